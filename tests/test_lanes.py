"""What lanes do by themselves has the bits that the scalar code gives. The extremes of a variable that is no
state take every step there."""

import numpy as np
import pytest
import xarray as xr
from cases import DIVERGED, EVENTS, FIXED_STEP, INTEGRATORS, OK, assert_close, config, span, uniform, varied
from conftest import assert_same_bits

RUNAWAY = """model Runaway
  parameter Real gain = 1, drive = 0;
  Real x(start = 0.5), v(start = 0), z(start = 0), sum = x + z;
equation
  der(x) = v;
  der(v) = gain*x^3 - x - 0.3*v + drive*time;
  der(z) = x - z;
end Runaway;"""


def recording(keys, *variables):
    return varied(keys, record={"variables": list(variables)})


def assert_scalar_code_agrees(sweep, keys, variables, observable):
    result = sweep(recording(keys, *variables))
    forced = f"{observable}_max"
    assert_same_bits(result, sweep(recording(keys, *variables, forced)).drop_vars(forced))
    return result


@pytest.mark.parametrize("extremes", ["theta_min theta_max", "theta_max omega_min omega_max"])
@pytest.mark.parametrize("wall", [None, -0.2])
def test_extremes_and_errors_of_states(sweep, wall, extremes):
    ranges = uniform(theta0=[0, 3], omega0=[-12, 12], b=[0, 12], torque=[-4, 4], restitution=[0, 1])
    keys = config(
        6,
        study="timing",
        samples={"count": 24, "seed": 5},
        integrator=INTEGRATORS,
        events=EVENTS,
        dt=[0.004, 0.07],
        substeps=[1, 3],
        step_phase=[0, 0.3],
        drive_amplitude=[0, 2],
        wall=wall,
        max_steps=20_000,
        **ranges,
    )
    result = assert_scalar_code_agrees(sweep, keys, ["max_state_error", *extremes.split()], "energy")
    assert (result.status == OK).mean() > 0.7


def test_a_free_pendulum_swings_as_far_as_its_energy_allows(sweep):
    speeds = np.array([0.5, 2, 6])
    keys = config(10, omega0=speeds.tolist(), integrator=["rk4", "dopri5", "exact"], dt=0.001)
    result = sweep(recording(keys, "theta_max", "omega_min"))
    for integrator in result.integrator:
        case = result.sel(integrator=integrator)
        assert_close(case.theta_max, np.arccos(1 - speeds**2 / (2 * 9.81)), 1e-9)
        assert_close(case.omega_min, -speeds, 1e-9)


def test_a_plain_model_diverges_in_the_same_step(sweep):
    ranges = uniform(gain=[-1, 9], drive=[0, 0.1])
    keys = config(9, model=RUNAWAY, samples={"count": 200, "seed": 2}, integrator="rk4", dt=0.01, **ranges)
    unobserved = assert_scalar_code_agrees(sweep, keys, ["steps", "x_end", "z_end"], "sum")
    assert set(np.unique(unobserved.status)) == {OK, DIVERGED}
    assert len(np.unique(unobserved.steps)) > 50
    assert_scalar_code_agrees(sweep, keys, ["x_min", "z_max"], "sum")


def textbook_rk4(slopes, y, times):
    for t, h in zip(times, np.diff(times), strict=False):
        k1 = slopes(t, y)
        k2 = slopes(t + h / 2, y + h / 2 * k1)
        k3 = slopes(t + h / 2, y + h / 2 * k2)
        y = y + h / 6 * (k1 + 2 * k2 + 2 * k3 + slopes(t + h, y + h * k3))
    return y


def test_cohorts_take_the_short_steps_at_both_ends(sweep):
    """531 cases are enough for cohorts, of which each setting's last is not full."""
    keys = config(
        0.5,
        theta0=span(-3, 3, 59),
        L=span(0.5, 2, 3),
        drive_amplitude=[0, 1, 2],
        integrator=FIXED_STEP,
        dt=[0.04, 0.7],
        step_phase=[0, 0.25],
        substeps=[1, 3],
    )
    result = assert_scalar_code_agrees(sweep, keys, ["steps", "theta_end", "omega_end"], "energy")
    ends = result.sel(integrator="rk4", dt=0.04, step_phase=0.25, substeps=1)
    theta, length, drive = (a.values for a in xr.broadcast(ends.theta0, ends.L, ends.drive_amplitude))

    def slopes(t, y):
        return np.array([y[1], drive / length**2 * np.cos(t) - 9.81 / length * np.sin(y[0])])

    times = np.array([0, *(0.01 + 0.04 * np.arange(13)), 0.5])
    expected = textbook_rk4(slopes, np.array([theta, 0 * theta]), times)
    assert_close(ends.theta_end.transpose("theta0", "L", "drive_amplitude"), expected[0], 1e-13)
    assert (ends.steps == len(times) - 1).all()


@pytest.mark.parametrize("budget", ["40", "100000"])
def test_a_cohort_with_a_member_that_diverges_is_run_again(sweep, budget):
    keys = config(3, model=RUNAWAY, gain=span(0, 9, 700), drive=0.1, integrator="rk4", dt=0.1)
    variables = ["steps", "x_end", "sum_end"]
    result = sweep(recording(keys, *variables), env={"PENDSWEEP_LAUNCH_BUDGET": budget})
    assert_same_bits(result, sweep(recording(keys, *variables, "sum_max")).drop_vars("sum_max"))
    assert (result.status[:100] == OK).all() and (result.status[-100:] == DIVERGED).all()


def test_a_lone_case_has_the_bits_that_it_has_among_others(sweep):
    shared = {"wall": -0.2, "drive_amplitude": 2, "restitution": 0.7, "dt": 0.01, "substeps": 2}
    starts = span(0.1, 1.1, 64)
    among = sweep(config(4, theta0=starts, integrator=FIXED_STEP, events=EVENTS, **shared)).isel(theta0=0)
    for events in EVENTS:
        alone = sweep(config(4, theta0=0.1, integrator=FIXED_STEP, events=events, **shared))
        assert (alone.contact_count > 0).all()
        for name in ("steps", "theta_end", "omega_end", "contact_time"):
            np.testing.assert_array_equal(alone[name], among[name].sel(events=events), name)


def test_dopri5_reuses_a_stage_at_minus_zero_with_the_same_bits(sweep):
    """x underflows to −0, and a budget of one step loads the lane anew for each."""
    model = "model M\nReal x(start = 0), w;\nequation der(x) = -1e-322; der(w) = atan(1/x); end M;"
    keys = config(1, model=model, integrator="dopri5", dt=1e-3, rtol=1, atol=1)
    assert_same_bits(sweep(keys), sweep(keys, env={"PENDSWEEP_LAUNCH_BUDGET": "1"}))
