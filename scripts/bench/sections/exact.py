"""Benchmarks B and C: accuracy to rounding error, without a wall and with one."""

from __future__ import annotations

import math
from dataclasses import replace

from .. import problems
from ..contest import SAME_CONTACTS, SAME_END, Contest, Tolerances, Trial
from ..context import Bench
from ..measure import BenchError
from ..sample import Sample
from ..table import Table, at_least

BATCH_SIZES = (4, 8, 12, 16, 24, 32)


def heyoka_trials(bench: Bench, sample: Sample, tolerances: Tolerances, wall: str = "") -> list[Trial]:
    """One for each batch size. Neighbours in a batch should be alike, so the sample is a whole grid."""
    heyoka = bench.toolchain.heyoka()
    if heyoka.absence:
        return [Trial(bench, heyoka, sample, tolerances)]
    sizes = BATCH_SIZES[:2] if bench.quick else BATCH_SIZES
    peers = [replace(heyoka, name=f"{heyoka.name}, batch {size}", option=f"{size}{wall}") for size in sizes]
    return [Trial(bench, peer, sample, tolerances) for peer in peers]


def benchmark_b(bench: Bench) -> list[Table]:
    run = bench.program.openmp(problems.damped(bench.side(400), problems.EXACT))
    run.seconds()
    trials = heyoka_trials(bench, run.sample(), SAME_END)
    contest = Contest(bench, {"OpenMP": run.seconds_per_case}, trials)
    table = contest.table("B. Rounding-error accuracy", f"`exact` on {run.problem.cases:,} damped pendulums.")
    contest.add(table, "OpenMP", min(trials, key=contest.time_of), at_least(1))
    return [table]


def require_known_contacts(whole: Sample) -> None:
    count = sum(whole.columns["contact_count"])
    mean = math.fsum(whole.columns["last_contact_time"]) / len(whole)
    if count != problems.C_CONTACTS or not abs(mean - problems.C_MEAN_LAST_CONTACT) <= 1e-9:
        raise BenchError(
            f"C has {count:.0f} contacts and a mean last contact time of {mean:.9f} s, "
            f"not {problems.C_CONTACTS} and {problems.C_MEAN_LAST_CONTACT}"
        )


def benchmark_c(bench: Bench) -> list[Table]:
    run = bench.program.openmp(problems.contacts(problems.C_SIDE))
    run.seconds()
    whole = run.sample()
    require_known_contacts(whole)
    trials = heyoka_trials(bench, whole.thinned(bench.size(len(whole), 1024)), SAME_CONTACTS, "wall")
    cvode = Trial(bench, bench.toolchain.cvode(), whole.thinned(bench.cases(700)), SAME_CONTACTS)
    scipy = Trial(bench, bench.toolchain.scipy(), whole.thinned(bench.cases(64)), SAME_CONTACTS)
    contest = Contest(bench, {"OpenMP": run.seconds_per_case}, [*trials, cvode, scipy])
    table = contest.table(
        "C. Reference with contacts",
        f"`exact` and `locate` on {len(whole):,} cases with {problems.C_CONTACTS:,} contacts.",
    )
    contest.add(table, "OpenMP", min(trials, key=contest.time_of), at_least(2))
    contest.add(table, "OpenMP", cvode, at_least(250))
    contest.add(table, "OpenMP", scipy)
    return [table]
