#!/usr/bin/env bash
# Measures pendsweep against its peers, and prints the tables of docs/performance.md. See --help.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

peers=${XDG_CACHE_HOME:-$HOME/.cache}/pendsweep/peers
conda_packages=(heyoka=7.9 gxx libboost-headers=1.88.0 tbb-devel fmt jax numba scipy python)

harness() {
    PYTHONPATH=$root/scripts python3 -m bench "$@"
}

has_conda_peers() {
    local package
    for package in "${conda_packages[@]}"; do
        compgen -G "$peers/conda-meta/${package%=*}-[0-9]*.json" >/dev/null || return 1
    done
}

install_conda_peers() {
    local tool
    if ! tool=$(type -P micromamba || type -P mamba || type -P conda); then
        echo "heyoka and JAX come from conda-forge: put micromamba, mamba or conda on the PATH." >&2
        return 1
    fi
    stage "Installing ${conda_packages[*]} in $peers"
    "$tool" create --yes --quiet --prefix "$peers" --override-channels --channel conda-forge \
        "${conda_packages[@]}" >&2
}

command -v python3 >/dev/null || install_packages python3
# Without a program the harness only reads its command line, so a typo or --help installs nothing.
help=$(harness "$@")
if [[ -n $help ]]; then
    echo "$help"
    exit
fi

install_packages "${build_packages[@]}" g++ binutils time libboost-dev libsundials-dev pocl-opencl-icd \
    libopenmpi-dev openmpi-bin
options=(--folder "$root/build")
if has_conda_peers || install_conda_peers; then
    options+=(--conda "$peers")
else
    install_packages python3-numba python3-scipy
fi

mkdir -p "$root/build"
if [[ -z ${PENDSWEEP_PROGRAM:-} ]]; then
    stage "Building"
    build build/release -DCMAKE_BUILD_TYPE=Release
fi
harness --program "$(realpath "${PENDSWEEP_PROGRAM:-$root/build/release/pendsweep}")" "${options[@]}" "$@"
