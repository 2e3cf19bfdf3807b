"""Benchmarks A to D on an OpenCL device, in the shape that a GPU runs."""

from __future__ import annotations

from functools import partial

from .. import problems
from ..contest import SAME_END, Contest, Trial
from ..context import Bench
from ..measure import Timer
from ..program import Run
from ..table import Table, at_least, duration
from .fixed_step import limit_per_case
from .whole_job import plain_master


def on_device(bench: Bench, problem: problems.Problem) -> Run:
    return bench.program.opencl(problem, PENDSWEEP_OPENCL_SHAPE="gpu")


def stepping(bench: Bench) -> Table:
    """A GPU takes longer to start and to write A's file than to compute it, and the peers time only their
    kernels. The difference between a long run and a short one is pendsweep's equivalent."""
    side, factor = bench.size(1024, 32), bench.size(201, 11)
    short = on_device(bench, problems.damped(side, problems.RK4))
    long = on_device(bench, problems.damped(side, {**problems.RK4, "dt": problems.A_DT / factor}))
    short.seconds()
    sample, cuda = short.sample(), bench.toolchain.cuda()
    by_hand = Trial(bench, cuda, sample, SAME_END)
    diffrax = Trial(bench, bench.toolchain.diffrax(), sample, SAME_END)
    timers: dict[str, Timer] = {"short": short.seconds_per_case, "long": long.seconds_per_case}
    if not cuda.absence:
        timers["FMA limit"] = partial(limit_per_case, bench, cuda)
    contest = Contest(bench, timers, [by_hand, diffrax])
    contest.times["stepping"] = (contest.times["long"] - contest.times["short"]) / (factor - 1)

    table = contest.table("A on the device", f"RK4 on {len(sample):,} cases, without start and file.")
    contest.add(table, "stepping", by_hand, at_least(1))
    contest.add(table, "stepping", diffrax, at_least(10))
    if cuda.absence:
        table.add_absent("FMA limit", "the CUDA peer measures it")
    else:
        contest.add_share_of_limit(table, "stepping", "FMA limit", at_least(60))
    return table


def whole_runs(bench: Bench) -> Table:
    table = Table(
        "A to D on the device",
        "Whole runs, start and file included. The ratio is the other's time over the device's.",
        ("Problem", "Cases", "First run", "Device", "Other", "Ratio"),
    )
    sweeps = {
        "A": problems.damped(bench.size(2048, 32), problems.RK4),
        "B": problems.damped(bench.size(2048, 32), problems.EXACT),
        "C": problems.contacts(bench.size(40, 6)),
        "D": bench.contact_timing(),
    }
    for name, problem in sweeps.items():
        run = on_device(bench, problem)
        first = run.seconds()
        others: dict[str, Timer] = {"OpenMP": bench.program.openmp(problem).seconds_per_case}
        if name == "D":
            plain = plain_master(bench, run)
            others[plain.peer.name] = plain.seconds_per_case
        times = bench.race({"device": run.seconds_per_case, **others})
        for other in others:
            ours, theirs = (duration(times[who] * problem.cases) for who in ("device", other))
            cells = (name, f"{problem.cases:,}", duration(first), ours, f"{theirs} ({other})")
            table.add(*cells, figure=times[other] / times["device"], unit="×")
    return table


def benchmarks(bench: Bench) -> list[Table]:
    return [stepping(bench), whole_runs(bench)]
