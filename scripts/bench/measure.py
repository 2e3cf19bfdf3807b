"""Runs commands and times them against each other."""

from __future__ import annotations

import os
import shlex
import subprocess
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Callable, Union

Command = Sequence[Union[str, Path]]
Environment = Mapping[str, str]
Timer = Callable[[], float]

PATIENCE = 30  # seconds; a race that has lasted so long ends after its second round


class BenchError(Exception):
    """A command failed or two results disagree, so the figures around it mean nothing."""


def start(command: Command, env: Environment | None = None) -> subprocess.Popen[str]:
    try:
        return subprocess.Popen(
            command,
            env={**os.environ, **(env or {})},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
    except OSError as error:
        raise BenchError(f"cannot run {command[0]}: {error.strerror}") from error


def finish(process: subprocess.Popen[str], command: Command) -> str:
    output, messages = process.communicate()
    if process.returncode != 0:
        words = shlex.join(map(str, command))
        raise BenchError(f"`{words}` ended with status {process.returncode}\n{messages.strip()}")
    return output


def output_of(command: Command, env: Environment | None = None) -> str:
    return finish(start(command, env), command)


def seconds_of(commands: Sequence[Command], env: Environment | None = None) -> float:
    """The wall time from starting all the commands to the end of the last."""
    begin = time.perf_counter()
    processes = [start(command, env) for command in commands]
    try:
        for process, command in zip(processes, commands):
            finish(process, command)
    finally:
        for process in processes:
            process.kill()
            process.wait()
    return time.perf_counter() - begin


def race(timers: Mapping[str, Timer], repeats: int) -> dict[str, float]:
    """The best time of each. They take turns, so that a drift of the machine's speed touches all alike."""
    begin = time.perf_counter()
    rounds: list[dict[str, float]] = []
    while len(rounds) < repeats and (len(rounds) < 2 or time.perf_counter() - begin < PATIENCE):
        rounds.append({name: timer() for name, timer in timers.items()})
    return {name: min(times[name] for times in rounds) for name in timers}
