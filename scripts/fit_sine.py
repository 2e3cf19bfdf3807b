"""Fits the polynomial of kernels/math/trig.h and prints its constants.

sin r = r + r^3 P(r^2) on |r| <= pi/2, by Remez exchange on the relative error. The coefficients are rounded
to doubles one at a time, lowest first, and the rest refitted, so that later ones absorb the rounding.
"""

from __future__ import annotations

from typing import Any

import mpmath as mp

TERMS = 8
GRID_POINTS = 1000


def relative_error(coefficients: list[Any], r: Any) -> Any:
    return (r + r**3 * mp.polyval(coefficients[::-1], r * r)) / mp.sin(r) - 1


def alternating_peaks(coefficients: list[Any], grid: list[Any], count: int) -> list[Any]:
    peaks: list[tuple[Any, Any]] = []
    for r in grid:
        error = relative_error(coefficients, r)
        if not peaks or error * peaks[-1][1] < 0:
            peaks.append((r, error))
        elif abs(error) > abs(peaks[-1][1]):
            peaks[-1] = (r, error)
    return [r for r, _ in peaks[-count:]]


def best_remainder(fixed: list[Any], grid: list[Any]) -> list[Any]:
    """The minimax values of the coefficients that follow the fixed ones."""
    free = range(len(fixed), TERMS)
    count = len(free) + 1
    nodes = [grid[-1] * mp.sin(mp.pi / 2 * (i + 1) / count) for i in range(count)]
    for _ in range(6):
        rows = [[r ** (2 * k + 3) / mp.sin(r) for k in free] + [(-1) ** i] for i, r in enumerate(nodes)]
        wanted = [-relative_error([*fixed, 0], r) for r in nodes]
        remainder = list(mp.lu_solve(mp.matrix(rows), mp.matrix(wanted)))[:-1]
        nodes = alternating_peaks(fixed + remainder, grid, count)
    return remainder


def main() -> None:
    mp.mp.dps = 60
    # A little past pi/2, as the reduction may round to the farther multiple of pi.
    grid = [mp.pi / 2 * mp.mpf("1.001") * (i + 1) / GRID_POINTS for i in range(GRID_POINTS)]
    coefficients: list[Any] = []
    while len(coefficients) < TERMS:
        coefficients.append(mp.mpf(float(best_remainder(coefficients, grid)[0])))
    print("P, lowest first:", *(float(c).hex() for c in coefficients), sep="\n  ")
    print("relative error:", mp.nstr(max(abs(relative_error(coefficients, r)) for r in grid), 3))
    rest = +mp.pi
    for _ in range(3):
        print("part of pi:", float(rest).hex())
        rest -= float(rest)


if __name__ == "__main__":
    main()
