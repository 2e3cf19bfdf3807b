"""Configs and expected values that the tests of the numerics share."""

import numpy as np
import pandas as pd
from conftest import ROOT

OK, SANK, DIVERGED, STEP_LIMIT, INVALID = 1, 2, 3, 4, 5
FIXED_STEP = ["euler", "symplectic_euler", "rk4"]
INTEGRATORS = [*FIXED_STEP, "dopri5", "exact"]
EVENTS = ["step_end", "bisect", "locate"]
SETTINGS = {"integrator", "events", "dt", "substeps", "step_phase", "rtol", "atol", "event_tol", "rest_speed"}
TOP_LEVEL = {"model", "study", "record", "samples", "basin"}


def config(t_end, **keys):
    """Sorts keys into the sections of a config; the model is the pendulum unless one is named."""
    result = {"model": "pendulum", "t_end": t_end, "parameters": {}, "solver": {}}
    for key, value in keys.items():
        is_setting = key in SETTINGS or key == "max_steps"
        section = result if key in TOP_LEVEL else result["solver" if is_setting else "parameters"]
        section[key] = value
    return result


def span(start, stop, count, **options):
    return {"from": start, "to": stop, "count": count, **options}


def reference_rows(name):
    return pd.read_csv(ROOT / "tests" / "reference" / name, float_precision="round_trip").to_dict("records")


def inputs_of(row):
    """The columns of a reference row that are inputs."""
    results = ("contact_", "impact_", "penetration", "theta_", "omega_", "fmu")
    return {key: value for key, value in row.items() if not key.startswith(results)}


def assert_close(actual, expected, within):
    np.testing.assert_allclose(actual, expected, rtol=0, atol=within)


def fitted_order(error):
    return np.polyfit(np.log(error["dt"]), np.log(error), 1)[0]
