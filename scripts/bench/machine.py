"""What the benchmark runs on."""

from __future__ import annotations

import os
import platform
import re
from pathlib import Path

ISA_NAMES = {"avx512": "AVX-512", "avx2": "AVX2", "portable": "portable"}
ISA_DOUBLES = {"avx512": 8, "avx2": 4, "portable": 2}


def cpu_field(name: str) -> str:
    found = re.search(rf"^{name}\s*: (.*)$", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return found[1] if found else ""


def widest_isa() -> str:
    flags = set(cpu_field("flags").split())
    if {"avx512f", "avx512dq", "avx512vl"} <= flags:
        return "avx512"
    return "avx2" if {"avx2", "fma"} <= flags else "portable"


def vector_isas() -> list[str]:
    """The instruction sets that are worth a table, the widest first."""
    return ["avx512", "avx2"] if widest_isa() == "avx512" else [widest_isa()]


def usable_threads() -> int:
    return len(os.sched_getaffinity(0))


def description() -> str:
    cpu = cpu_field("model name") or platform.machine()
    if cpu_field("cpu family"):
        cpu += f" (family {cpu_field('cpu family')}, model {cpu_field('model')})"
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    kind = "a virtual machine" if "hypervisor" in cpu_field("flags").split() else "a machine"
    return f"{kind} with {cpu}, {ISA_NAMES[widest_isa()]}, {usable_threads()} threads and {memory:.0f} GiB"
