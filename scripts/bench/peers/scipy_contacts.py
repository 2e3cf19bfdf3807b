"""SciPy's DOP853 with a terminal event for an elastic wall at theta = 0, in one process a thread."""

from __future__ import annotations

import math
import multiprocessing

import numpy as np
from scipy.integrate import solve_ivp

from .protocol import GRAVITY, Array, read_cases, threads, time_and_write


class Wall:
    terminal = True
    direction = -1

    def __call__(self, t: float, y: Array) -> float:
        return float(y[0])


def solve(theta: float, omega: float, b: float, length: float, t_end: float) -> tuple[float, ...]:
    stiffness = GRAVITY / length

    def pendulum(t: float, y: Array) -> tuple[float, float]:
        return y[1], -stiffness * math.sin(y[0]) - b * y[1]

    contacts, last_contact = 0, 0.0
    while True:
        flight = solve_ivp(
            pendulum, (last_contact, t_end), (theta, omega), "DOP853", events=Wall(), rtol=1e-13, atol=1e-13
        )
        if flight.status != 1:
            return *flight.y[:, -1], contacts, last_contact
        contacts, last_contact = contacts + 1, flight.t[-1]
        theta, omega = 0.0, -flight.y[1, -1]


def main() -> None:
    cases = read_cases()
    rows = list(zip(*(cases[name].tolist() for name in ("theta0", "omega0", "b", "L", "t_end"))))
    with multiprocessing.get_context("fork").Pool(threads()) as pool:
        time_and_write(lambda: np.transpose(pool.starmap(solve, rows, chunksize=1)))


if __name__ == "__main__":
    main()
