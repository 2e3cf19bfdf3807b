"""Cases from `samples` and from case lists, through the program."""

import subprocess

import numpy as np
import pandas as pd
import pytest
from conftest import PROGRAM, assert_same_bits
from scipy import stats

BRIEF = {"model": "pendulum", "t_end": 1e-3, "record": {"variables": ["theta_end"]}}
# A parameter's place in the model is its dimension of the Sobol sequence. `sense`, the last, is never drawn.
CONTINUOUS = (
    "theta0 omega0 b L m g inertia torque drive_amplitude drive_frequency drive_phase wall restitution"
)


def sampled(parameters, **samples):
    return {**BRIEF, "samples": samples, "parameters": parameters}


def test_sobol_points_are_scipys_under_a_linear_scramble(sweep):
    names, bits = CONTINUOUS.split(), 12
    bounds = {name: {"uniform": [1e-300, 1]} for name in names}
    result = sweep(sampled(bounds, count=2**bits, seed=5, sequence="sobol"))
    plain = stats.qmc.Sobol(len(names), scramble=False).random_base2(bits)
    for name, column in zip(names, plain.T):
        theirs, ours = ((values * 2**bits).astype(int) for values in (column, result[name].values))
        ours ^= ours[0]  # the digital shift
        unscrambled = np.zeros_like(ours)
        for digit in range(bits):
            image = ours[theirs == 1 << digit].item()
            assert image.bit_length() == digit + 1, name  # a digit flips only less significant ones
            unscrambled ^= np.where(theirs >> digit & 1, image, 0)
        assert (unscrambled == ours).all(), name


@pytest.mark.parametrize("sequence", ["random", "sobol"])
def test_draws_follow_their_distributions_and_are_uncorrelated(sweep, sequence):
    parameters = {"theta0": {"uniform": [-1, 3]}, "omega0": {"normal": [2, 0.5]}}
    result = sweep(sampled(parameters, count=20_000, seed=1, sequence=sequence))
    assert result.theta_end.dims == result.coords["theta0"].dims == ("case",)
    assert stats.kstest(result.theta0.values, stats.uniform(-1, 4).cdf).pvalue > 0.01
    assert stats.kstest(result.omega0.values, stats.norm(2, 0.5).cdf).pvalue > 0.01
    assert stats.pearsonr(result.theta0.values, result.omega0.values)[1] > 0.01
    np.testing.assert_allclose(result.theta_end, result.theta0 + 1e-3 * result.omega0, atol=1e-5, rtol=0)


def test_normal_draw_is_scipys_quantile_of_the_uniform_one(sweep):
    uniform, normal = (
        sweep(sampled({"omega0": {kind: [0, 1]}}, count=5000)).omega0.values for kind in ("uniform", "normal")
    )
    np.testing.assert_allclose(normal, stats.norm.ppf(uniform), rtol=1e-14)


@pytest.mark.parametrize(
    ("study", "backend"), [("timing", "openmp"), ("basin", "openmp"), ("simulate", "opencl")]
)
def test_draw_outside_its_domain_is_an_invalid_case(sweep, study, backend):
    config = sampled({name: {"normal": [0.5, 1]} for name in ("L", "drive_frequency")}, count=200)
    result = sweep(config, "--set", f"study={study}", "--set", "drive_amplitude=1", backend=backend)
    outside = ((result.L <= 0) | (result.drive_frequency <= 0)).values
    assert 0 < outside.sum() < 200
    assert result.status.values.tolist() == np.where(outside, 5, 1).tolist()


@pytest.mark.parametrize(
    "dialect",
    [
        {},
        {"sep": ";", "decimal": ",", "encoding": "utf-8-sig", "lineterminator": "\r\n", "index": False},
        {"sep": "\t", "encoding": "utf-16", "index": False},
    ],
    ids=["pandas", "european csv", "unicode text"],
)
def test_case_list_gives_the_result_of_the_same_samples(sweep, tmp_path, dialect):
    drawn = sweep(sampled({"theta0": {"normal": [0, 1]}, "L": {"uniform": [1, 2]}}, count=10_000))
    (tmp_path / "study").mkdir()
    pd.DataFrame({"l": drawn.L, "THETA0": drawn.theta0}).to_csv(tmp_path / "study" / "list.csv", **dialect)
    config = tmp_path / "study" / "c.yaml"
    config.write_text("model: pendulum\nt_end: 1 ms\ncases: list.csv\nrecord: {variables: [theta_end]}")
    assert_same_bits(sweep(config), drawn)


def test_result_does_not_need_its_case_list(cli, sweep_file, tmp_path):
    (tmp_path / "list.csv").write_text("omega0\n" + "\n".join(map(str, range(20_000))))
    result = sweep_file({**BRIEF, "cases": "list.csv"})
    (tmp_path / "list.csv").unlink()
    cli("export", result, "-o", "out.csv")
    assert pd.read_csv(tmp_path / "out.csv").omega0.tolist() == list(range(20_000))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("L\n1" + " " * 2**20 + "\n2\n", "list.csv:2: the row is longer"),
        ("L" + ",b" * 40, "more than 32 columns"),
    ],
    ids=["long row", "wide header"],
)
def test_case_list_beyond_a_limit_is_refused(cli, tmp_path, text, message):
    (tmp_path / "list.csv").write_text(text)
    (tmp_path / "c.yaml").write_text("model: pendulum\nt_end: 1\ncases: list.csv")
    assert message in cli("run", "c.yaml", status=2).stderr


def peak_kib_of_dry_run(config):
    # A child of this large process would report its parent's peak; one of GNU time reports its own.
    command = ["/usr/bin/time", "-f", "%M", PROGRAM, "run", config, "--dry-run", "--backend", "openmp"]
    done = subprocess.run(command, cwd=config.parent, capture_output=True, text=True, check=True)
    return int(done.stderr.split()[-1])


def test_million_rows_are_all_read_in_flat_memory(sweep, tmp_path):
    config, rows, peaks = tmp_path / "c.yaml", 1_000_000, []
    config.write_text("model: pendulum\nt_end: 1 ms\ncases: list.csv\nrecord: {variables: [status]}")
    for count in (rows // 20, rows):
        lines = (f"{i}e-6;{i % 7},5\r\n" for i in range(count))
        (tmp_path / "list.csv").write_text("theta0;L\r\n" + "".join(lines))
        peaks.append(peak_kib_of_dry_run(config))
    assert peaks[1] - peaks[0] < 4096  # one column in memory would add 7,400 KiB
    result = sweep(config)
    assert (result.theta0.values == np.arange(rows) / 1e6).all()
    assert (result.L.values == np.arange(rows) % 7 + 0.5).all()
    assert (result.status == 1).all()


def test_long_list_without_a_temporary_folder_says_so(cli, tmp_path):
    (tmp_path / "list.csv").write_text("b\n" + "1\n" * 10_000)
    (tmp_path / "c.yaml").write_text("model: pendulum\nt_end: 1\ncases: list.csv")
    assert "set TMPDIR" in cli("run", "c.yaml", status=1, env={"TMPDIR": str(tmp_path / "gone")}).stderr
