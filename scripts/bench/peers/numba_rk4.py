"""numba: a parallel loop over the cases, with fast-math."""

import math

import numba
import numpy as np

from .protocol import Array, read_cases, shared_settings, threads, time_and_write


def main() -> None:
    cases = read_cases()
    stiffness, b, h, steps = shared_settings(cases)

    def solve(theta0: Array, omega0: Array) -> Array:
        ends = np.empty((2, len(theta0)))
        for i in numba.prange(len(theta0)):
            theta, omega = theta0[i], omega0[i]
            for _ in range(steps):
                alpha1 = -stiffness * math.sin(theta) - b * omega
                omega2 = omega + h / 2 * alpha1
                alpha2 = -stiffness * math.sin(theta + h / 2 * omega) - b * omega2
                omega3 = omega + h / 2 * alpha2
                alpha3 = -stiffness * math.sin(theta + h / 2 * omega2) - b * omega3
                omega4 = omega + h * alpha3
                alpha4 = -stiffness * math.sin(theta + h * omega3) - b * omega4
                theta += h / 6 * (omega + 2 * omega2 + 2 * omega3 + omega4)
                omega += h / 6 * (alpha1 + 2 * alpha2 + 2 * alpha3 + alpha4)
            ends[0, i], ends[1, i] = theta, omega
        return ends

    numba.set_num_threads(threads())
    compiled = numba.njit(solve, parallel=True, fastmath=True)
    compiled(cases["theta0"][:2], cases["omega0"][:2])
    time_and_write(lambda: compiled(cases["theta0"], cases["omega0"]))


if __name__ == "__main__":
    main()
