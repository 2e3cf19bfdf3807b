"""Every config in configs/ runs, on a coarser grid where it is large."""

import pytest
import yaml
from conftest import ROOT

EXAMPLES = sorted((ROOT / "configs").glob("*.yaml"))


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_example_runs_and_every_case_is_sound(sweep, path):
    config = yaml.safe_load(path.read_text())
    ranges = [
        name for name, value in config["parameters"].items() if isinstance(value, dict) and "count" in value
    ]
    keys = [f"{name}.count" for name in ranges] + (["samples.count"] if "samples" in config else [])
    result = sweep(path, *(word for key in keys for word in ("--set", f"{key}=6")))
    assert result.status.isin([1, 2]).all()  # ok, or sank under step_end
    if config.get("study") == "basin":
        assert (result.attractor >= 0).mean() > 0.5


def test_quickstart_example_has_over_a_million_cases(cli):
    done = cli("run", ROOT / "configs" / "contact_timing.yaml", "--dry-run", "--backend", "openmp")
    assert "1179648" in done.stdout.replace(",", "")
