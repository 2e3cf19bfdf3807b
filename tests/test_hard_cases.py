"""Cases on which general ODE libraries are known to fail, on both back ends.

Times are from closed forms or a 40-digit integrator.
"""

import os

import numpy as np
import pytest
from cases import DIVERGED, EVENTS, INTEGRATORS, INVALID, OK, SANK, STEP_LIMIT, assert_close, config
from conftest import assert_same_bits


@pytest.fixture(params=["openmp", pytest.param("opencl", marks=pytest.mark.xdist_group("opencl_cpu"))])
def run(request, sweep):
    def run_case(t_end, **keys):
        start = {} if "model" in keys else {"theta0": 0.5}
        return sweep(config(t_end, **{**start, **keys}), backend=request.param)

    return run_case


def assert_contacts(result, times, within=1e-10):
    assert (result.status, result.contact_count) == (OK, len(times))
    assert_close(result.contact_time[: len(times)], times, within)
    assert np.isnan(result.contact_time[len(times) :]).all()


def test_contact_in_and_out_within_one_step(run):
    result = run(1.5, study="timing", wall=-0.4999, dt=0.1, events=EVENTS)
    assert_contacts(result.sel(events="locate"), [1.0124127723409])
    for events in ("step_end", "bisect"):
        missed = result.sel(events=events)
        assert_contacts(missed, [])
        assert (missed.ref_contact_count, missed.matched_contacts) == (1, 0)
        assert_close(missed.max_timing_error, 1.5 - 1.0124127723409, 1e-10)


def test_grazing_contact_is_found(run):
    assert_contacts(run(1.5, wall=-0.499999999), [1.018913336095])


def test_near_miss_is_no_contact(run):
    assert_contacts(run(1.5, wall=-0.500000001), [])


def test_later_bounce_is_not_taken_for_the_first(run):
    result = run(6, study="timing", theta0=0.5001, wall=-0.5, dt=0.05, events="step_end")
    assert result.contact_count == 1
    assert_close(result.contact_time[0], 5.1, 1e-10)
    assert (result.ref_contact_count, result.matched_contacts, result.max_timing_error) == (3, 0, np.inf)
    assert np.isnan(result.timing_error).all()


def test_start_on_the_wall(run):
    result = run(1.5, theta0=0, omega0=[-1, 1], wall=0, dt=1e-3, events=EVENTS)
    assert_contacts(result.sel(omega0=-1, events="locate"), [0, 1.0095169744887])
    assert_contacts(result.sel(omega0=1, events="locate"), [1.0095169744887])
    assert (result.contact_time.sel(omega0=-1)[:, 0] == 0).all()
    assert result.contact_count.values.tolist() == [[2, 1]] * 3


def test_start_in_the_wall_is_invalid(run):
    result = run(1.5, theta0=[-0.1, 0.5], wall=0)
    assert result.status[0] == INVALID
    assert np.isnan([result.theta_end[0], result.omega_end[0], *result.contact_time[0]]).all()
    assert_same_bits(result.isel(theta0=1, drop=True), run(1.5, wall=0))


def test_no_contact_fires_twice(run):
    assert_contacts(run(10, wall=0, record={"contacts": 12}), np.arange(1, 20, 2) * 0.5094669787895)


def test_endless_bounces_end_in_rest(run):
    result = run(5, wall=0.2, restitution=0.5)
    assert_close(result.contact_time[0], 0.3766246253978, 1e-10)
    assert_close(result.rest_time, 1.61287, 1e-5)
    assert (result.status, result.theta_end, result.omega_end) == (OK, 0.2, 0)


def test_no_rebound(run):
    result = run(5, wall=0.2, restitution=0)
    assert_contacts(result, [0.3766246253978])
    assert_close(result.rest_time, 0.3766246253978, 1e-10)


def test_lying_on_the_wall_with_no_force(run):
    result = run(5, theta0=0, wall=0)
    assert_contacts(result, [])
    assert (result.theta_end, result.omega_end) == (0, 0)


def test_pulled_off_the_wall(run):
    case = {"theta0": 0.2, "wall": 0.2, "drive_amplitude": -3}
    result = run(3, **case, dt=1e-4, integrator=INTEGRATORS, events=["bisect", "locate"])
    assert (result.contact_count == 0).all()
    assert (result.rest_time == 0).all()
    for integrator, within in zip(INTEGRATORS, [1e-3, 1e-3, 1e-10, 1e-10, 1e-10], strict=True):
        assert_close(result.theta_end.sel(integrator=integrator), 0.289715339337, within)
        assert_close(result.omega_end.sel(integrator=integrator), 0.271447392442, within)
    assert run(2.27791859339 - 1e-10, **case).omega_end == 0
    assert run(2.27791859339 + 1e-10, **case).omega_end > 0


def test_root_on_a_macro_point(run):
    result = run(2, g=0, theta0=1, omega0=-1, wall=0, dt=0.25, integrator=INTEGRATORS, events=EVENTS)
    choices = [(name, "locate", 1e-10) for name in INTEGRATORS]
    for integrator, events, within in [*choices, ("euler", "step_end", 1e-10), ("euler", "bisect", 2e-8)]:
        case = result.sel(integrator=integrator, events=events)
        assert_contacts(case, [1], within)
        assert_close(case.theta_end, 1, within)


def test_dt_that_does_not_divide_t_end(run):
    result = run(1, integrator="rk4", dt=0.3)
    assert result.steps == 4
    assert_close(result.theta_end, -0.4927011100247, 1e-12)


def test_more_contacts_than_are_stored(run):
    result = run(1000, wall=0, record={"contacts": 2})
    assert result.contact_count == 981
    assert_close(result.contact_time, [0.5094669787895, 3 * 0.5094669787895], 1e-10)


def test_overflow_is_diverged_promptly(run):
    result = run(10, b=1e6, integrator="euler", dt=0.01)
    assert result.status == DIVERGED
    assert result.steps < 100
    assert np.isnan(result.theta_end)


def test_one_stiff_case_harms_no_other(run):
    result = run(10, b=[0, 1e9])
    assert (result.status[1], result.steps[1]) == (STEP_LIMIT, 1_000_000)
    assert_same_bits(result.isel(b=0, drop=True), run(10))


def test_one_huge_angle_harms_no_other(run):
    result = run(10, theta0=[0.5, 1e300])
    assert result.status[1] == DIVERGED
    assert_same_bits(result.isel(theta0=0, drop=True), run(10))


def test_ball_rests_on_the_floor(run):
    result = run(3, model="bouncing_ball")
    assert_close(result.contact_time[:3], [0.4515236409857, 1.0836567383658, 1.5261499065318], 1e-12)
    assert_close(result.rest_time, 2.55863, 1e-5)
    assert (result.h_end, result.max_penetration) == (0, 0)


def test_ball_sinks_through_the_floor_under_step_end(sweep):
    """Not with Euler, which gains as much in each flight as the last bounces lose."""
    result = sweep(config(5, model="bouncing_ball", integrator=INTEGRATORS[1:], events="step_end", dt=0.01))
    assert (result.status == SANK).all()
    assert (result.h_end < -1).all()
    assert (result.max_penetration == -result.h_end).all()


@pytest.mark.skipif(not os.environ.get("PENDSWEEP_SLOW_TESTS"), reason="minutes; set PENDSWEEP_SLOW_TESTS=1")
def test_more_than_two_to_the_31_steps(run):
    result = run(3, integrator="euler", dt=1e-9)
    assert (result.status, result.steps) == (OK, 3_000_000_000)
    assert_close(result.theta_end, run(3).theta_end, 1e-7)
