#!/usr/bin/env bash
# Remakes the README's pictures in docs/images/, or in the folder given. Build the program first.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
program=$(realpath -m "${PENDSWEEP_PROGRAM:-$root/build/pendsweep}")
images=${1:-$root/docs/images}
if [[ ! -x $program ]]; then
    echo "$program is missing: run scripts/quickstart.sh first" >&2
    exit 1
fi
results=$(mktemp -d)
trap 'rm -rf "$results"' EXIT
mkdir -p "$images"

# picture EXAMPLE KIND [OPTION]...
picture() {
    "$program" run "$root/configs/$1.yaml" -o "$results/$1.h5" --quiet >/dev/null
    "$program" plot "$results/$1.h5" "${@:2}" -o "$images/$2.png"
}

picture contact_timing convergence
picture fmu_tutorial compare
picture wada_basins basin
picture impact_bifurcation bifurcation
