"""JAX: one compiled loop over whole arrays. With the option `diffrax`, that library's solver under vmap."""

from __future__ import annotations

import sys
from typing import Any, Callable

import jax
import jax.numpy as jnp
import numpy as np

from .protocol import read_cases, shared_settings, threads, time_and_write

Solver = Callable[[Any, Any], Any]


def array_loop(stiffness: float, b: float, dt: float, steps: int) -> Solver:
    # The state is one array: as a pair, XLA computes each sine once for each member, and takes twice as long.
    def slope(y: Any) -> Any:
        return jnp.stack((y[1], -stiffness * jnp.sin(y[0]) - b * y[1]))

    def step(_: Any, y: Any) -> Any:
        k1 = slope(y)
        k2 = slope(y + dt / 2 * k1)
        k3 = slope(y + dt / 2 * k2)
        k4 = slope(y + dt * k3)
        return y + dt / 6 * (k1 + 2 * k2 + 2 * k3 + k4)

    return lambda theta, omega: jax.lax.fori_loop(0, steps, step, jnp.stack((theta, omega)))


def diffrax_solver(stiffness: float, b: float, dt: float, steps: int) -> Solver:
    import diffrax

    # diffrax ships no classic RK4, but takes a tableau.
    class Rk4(diffrax.AbstractERK):  # type: ignore[misc]
        tableau = diffrax.ButcherTableau(
            a_lower=(np.array([0.5]), np.array([0, 0.5]), np.array([0, 0, 1.0])),
            b_sol=np.array([1, 2, 2, 1]) / 6,
            b_error=np.zeros(4),
            c=np.array([0.5, 0.5, 1]),
        )
        interpolation_cls = diffrax.ThirdOrderHermitePolynomialInterpolation.from_k

        def order(self, terms: Any) -> int:
            return 4

    term = diffrax.ODETerm(lambda t, y, args: (y[1], -stiffness * jnp.sin(y[0]) - b * y[1]))

    def solve(theta: Any, omega: Any) -> Any:
        solution = diffrax.diffeqsolve(
            term, Rk4(), 0, steps * dt, dt, (theta, omega), max_steps=steps + 1, throw=False
        )
        return solution.ys[0][0], solution.ys[1][0]

    return lambda theta, omega: jax.vmap(solve)(theta, omega)


def main() -> None:
    jax.config.update("jax_enable_x64", True)
    # XLA keeps all cores busy only when each is a device with its own share of the cases.
    jax.config.update("jax_num_cpu_devices", threads())
    devices = jax.devices() if jax.default_backend() == "cpu" else jax.devices()[:1]
    sharding = jax.sharding.NamedSharding(
        jax.sharding.Mesh(np.array(devices), ("case",)), jax.sharding.PartitionSpec("case")
    )
    cases = read_cases()
    count = len(cases["theta0"])
    padded = count + -count % len(devices)
    starts = [jax.device_put(np.resize(cases[name], padded), sharding) for name in ("theta0", "omega0")]
    solver = diffrax_solver if sys.argv[3:] == ["diffrax"] else array_loop
    compiled = jax.jit(solver(*shared_settings(cases))).lower(*starts).compile()
    time_and_write(lambda: np.asarray(compiled(*starts))[:, :count])


if __name__ == "__main__":
    main()
