"""What every piece of work is timed with, and against."""

import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from statistics import median
from typing import Self

from . import inputs
from .server import Server, fresh_database, serving

REFERENCES = Path(__file__).parents[1] / "references"
ITEMS = 14_000
BOARD = "/leaderboard?benchmark=bench"
ROUNDS = 3
# Ten times the size may take this many times as long, and still count as linear.
LINEAR = 12


@dataclass(frozen=True)
class Figure:
    work: str
    value: float
    unit: str
    # None where the figure is only reported.
    most: float | None = None
    rule: str = ""
    # At ten times the size, the most that it may be of the figure at the usual size.
    growth: float | None = None


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def typical(measure: Callable[[], float], rounds: int = ROUNDS) -> float:
    return median(measure() for _round in range(rounds))


def medians(measure: Callable[[], tuple[float, ...]], rounds: int = ROUNDS) -> tuple[float, ...]:
    return tuple(map(median, zip(*(measure() for _round in range(rounds)), strict=True)))


def process_seconds(*command: str | Path) -> float:
    return typical(lambda: seconds(lambda: subprocess.run(command, check=True, capture_output=True)))


class Bench:
    def __init__(self, folder: Path, reference_python: str) -> None:
        self.folder = folder
        self.python = reference_python
        self.postgres_url: str | None = None

    def on(self, postgres_url: str | None) -> Self:
        self.postgres_url = postgres_url
        return self

    def table(self, models: int, items: int = ITEMS) -> Path:
        return self.made(inputs.long_table, models, items)

    @cached_property
    def b(self) -> float:
        return process_seconds(self.python, REFERENCES / "baseline.py", self.table(200))

    @cached_property
    def evalstats(self) -> float:
        return process_seconds(self.python, REFERENCES / "evalstats_leaderboard.py", self.table(20))

    @cached_property
    def lm_eval(self) -> list[Path]:
        return inputs.lm_eval_output(self.folder, 200_000_000)

    @cached_property
    def inspect(self) -> tuple[Path, float]:
        log = inputs.inspect_log(self.folder / "large.eval", ITEMS)
        return log, float(subprocess.check_output([self.python, REFERENCES / "read_inspect_log.py", log]))

    @cached_property
    def votes(self) -> tuple[Path, float]:
        table = inputs.vote_table(self.folder / "votes.csv", 1_000_000, 200, prompts=False)
        return table, process_seconds(self.python, REFERENCES / "arena_ratings.py", table)

    @contextmanager
    def fresh(self) -> Iterator[Server]:
        with fresh_database(self.postgres_url) as url, serving(url) as server:
            yield server

    def in_b(self, work: str, value: float, share: float, growth: float | None = None) -> Figure:
        return Figure(work, value, "s", share * self.b, f"{share:g} B", growth)

    def made(self, write: Callable[..., Path], *sizes: object) -> Path:
        """Written once, for both databases."""
        path = self.folder / f"{write.__name__}-{'-'.join(map(str, sizes))}{inputs.SUFFIXES.get(write, '.csv')}"
        return path if path.exists() else write(path, *sizes)
