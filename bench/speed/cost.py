"""What a command costs, and a row of the table that says so."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Sequence, Union

Command = Sequence[Union[str, Path]]
PEAK_TO = ["/usr/bin/time", "--quiet", "--format=%M", "--output"]
"""A child of this process would start out with Python's own peak."""


@dataclass
class Cost:
    seconds: float
    cpu_seconds: float
    megabytes: float = 0


@dataclass
class Row:
    work: str
    measured: str
    figure: float
    target: float
    unit: str = "×"
    at_least: bool = False

    @property
    def met(self) -> bool:
        return self.figure >= self.target if self.at_least else self.figure <= self.target

    def __str__(self) -> str:
        bound = "≥" if self.at_least else "≤"
        return (f"| {self.work} | {self.measured} | {self.figure:.2f}{self.unit} "
                f"| {bound} {self.target:g}{self.unit}{'' if self.met else ', MISSED'} |")


def cost(command: Command, exit_code: int = 0) -> Cost:
    started = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) != exit_code:
        sys.exit(f"failed: {' '.join(map(str, command))}")
    return Cost(time.perf_counter() - started, usage.ru_utime + usage.ru_stime)


def megabytes_in(report: Path) -> float:
    return int(report.read_text()) / 1024


def cost_with_memory(command: Command, exit_code: int = 0) -> Cost:
    with tempfile.NamedTemporaryFile() as report:
        spent = cost([*PEAK_TO, report.name, *command], exit_code)
        spent.megabytes = megabytes_in(Path(report.name))
    return spent


def median_seconds(rounds: int, *commands: Command) -> list[float]:
    """The commands take turns, so that a busy spell slows them alike."""
    times = [[cost(command).seconds for command in commands] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*times)]
