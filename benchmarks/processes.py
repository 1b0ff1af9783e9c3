"""Measures whole processes: CPU, wall time and peak memory."""

import os
import subprocess
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from statistics import median


@dataclass(frozen=True)
class Command:
    arguments: list[str]
    folder: Path
    statuses: tuple[int, ...] = (0,)


@dataclass(frozen=True)
class Cost:
    cpu_seconds: float
    wall_seconds: float
    peak_megabytes: float


def measure(commands: Mapping[str, Command], rounds: int, warm: bool = False) -> dict[str, Cost]:
    """Medians of interleaved runs, so that a busy moment touches every command alike."""
    for command in () if warm else commands.values():
        _run(command)  # Fills the bytecode and file caches.
    runs = [{name: _run(command) for name, command in commands.items()} for _ in range(rounds)]
    return {
        name: Cost(
            median(run[name].cpu_seconds for run in runs),
            median(run[name].wall_seconds for run in runs),
            median(run[name].peak_megabytes for run in runs),
        )
        for name in commands
    }


def _run(command: Command) -> Cost:
    started = time.perf_counter()
    process = subprocess.Popen(command.arguments, cwd=command.folder, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    wall = time.perf_counter() - started
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in command.statuses:
        raise SystemExit(f"{command.arguments[0]} exited with {process.returncode}")
    return Cost(usage.ru_utime + usage.ru_stime, wall, usage.ru_maxrss / 1024)
