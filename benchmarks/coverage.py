"""How often a nominal 95% interval holds the truth, and how often it finds a true difference.

Run from the repository's root: python -m benchmarks.coverage. The data are synthetic and seeded, and every interval
comes from the functions that the pages call.
"""

import argparse
import math
import zlib
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import Any, NamedTuple, SupportsFloat

import numpy as np
from numpy.random import Generator
from scipy import special

from app import stats
from app.domain.items import Floats
from app.domain.method_changes import methods_of_1_0
from app.stats import Inference, Proportion

from . import judges, series
from .designs import SIMULATIONS, SIZES, Measure, Trial, difficulties, pass_fail
from .hard_settings import HARD_SETTINGS, UNTUNED
from .plans import PLANS, planned_power

METHODS = (Inference(), Inference(normal=True))


class Cell(NamedTuple):
    """One setting, by its design's own method and by mean ± z·SE."""

    coverage: float
    normal_coverage: float
    relative_width: float
    # How often the interval lay wholly on the truth's side of zero. It means something only for a difference.
    power: float = math.nan
    normal_power: float = math.nan


def outcome(measure: Measure, truth: float, inference: Inference) -> tuple[float, float, float]:
    """Whether the interval covers, its width, and whether it finds the truth's sign. NaN where there is none."""
    found = measure(inference)
    if found is None or found.low is None:
        return math.nan, math.nan, 0.0 if truth else math.nan
    high = math.inf if found.high is None else found.high
    finds = float(found.low > 0 if truth > 0 else high < 0) if truth else math.nan
    return float(found.low <= truth <= high), math.nan if found.high is None else high - found.low, finds


def simulated(draw: Callable[..., Trial], setting: Sequence[Any], rng: Generator, replicates: int) -> Cell:
    trials = (draw(rng, *setting) for _ in range(replicates))
    outcomes = np.array([[outcome(*trial, inference) for inference in METHODS] for trial in trials])
    (covers, width, finds), (normal, normal_width, normal_finds) = np.ma.masked_invalid(outcomes).mean(0).filled(np.nan)
    return Cell(covers, normal, width / normal_width if normal_width else math.nan, finds, normal_finds)


def grid_cells(name: str, grid: Sequence[Any], replicates: int) -> list[Cell]:
    draw, *axes = grid
    rng = np.random.default_rng(zlib.crc32(name.encode()))
    return [simulated(draw, setting, rng, replicates) for setting in product(*axes)]


def hard_cell(name: str, replicates: int) -> Cell:
    return grid_cells(name, [HARD_SETTINGS[name]], replicates)[0]


def enumerated_cells() -> Iterator[Cell]:
    """One pass/fail run needs no simulation: each number of passes is weighted by its binomial probability."""
    for n in (10, 20, 50, 100, 300, 1000):
        passes = np.arange(n + 1)
        found = [[stats.estimate(Proportion(x / n, n), inference) for x in range(n + 1)] for inference in METHODS]
        low, high = np.array([[(one.low, one.high) for one in row] for row in found]).transpose(2, 0, 1)
        for rate in np.arange(1, 200) / 200:
            chances = np.diff(special.bdtr(passes, n, rate), prepend=0)
            (covers, normal), (width, normal_width) = ((low <= rate) & (rate <= high)) @ chances, (high - low) @ chances
            yield Cell(covers, normal, width / normal_width)


def rank_cells(replicates: int, runs: int = 8) -> Iterator[Cell]:
    """Runs that are all tied, where any separation is an error, and runs in tied pairs two points apart."""
    rng = np.random.default_rng(0)
    for n, step in product(SIZES, (0.0, 0.02)):
        losses = step * (np.arange(runs) // 2)
        best, worst = 1 + (losses[:, None] > losses).sum(axis=1), (losses[:, None] >= losses).sum(axis=1)
        held = []
        for _ in range(replicates):
            passes = rng.random((runs, n)) < difficulties(rng, 0.7, n) * (1 - losses[:, None] / 0.7)
            samples = [pass_fail(row) for row in passes]
            boards = (stats.pairwise(samples, np.ones((runs, runs), dtype=bool), inference) for inference in METHODS)
            found = (stats.outcomes(board, 0.05, True) for board in boards)
            ranks = np.array([[(r.best, r.worst) for r in stats.rank_ranges(its)] for its in found])
            held.append(((ranks[..., 0] <= best) & (worst <= ranks[..., 1])).mean(axis=1))
        covers, normal = np.mean(held, axis=0)
        yield Cell(covers, normal, math.nan)


def _percent(share: SupportsFloat) -> str:
    return "" if math.isnan(share) else f"{100 * float(share):.1f}"


def _print_table(*header: str) -> None:
    print(f"\n| {' | '.join(header)} |\n|{'---|' * len(header)}")


def _print_row(name: str, cells: Sequence[Cell], has_power: bool = False) -> None:
    covers, normal, widths, power, normal_power = np.array(cells).T
    spans = " | ".join(f"{_percent(np.nanmin(each))} / {_percent(np.nanmean(each))}" for each in (covers, normal))
    width = "" if np.isnan(widths).all() else f"{np.nanmedian(widths):.2f}"
    powers = f"{100 * np.nanmean(power):.0f} / {100 * np.nanmean(normal_power):.0f}" if has_power else ""
    print(f"| {name} | {len(cells):,} | {spans} | {width} | {powers} |", flush=True)


def print_designs(replicates: int) -> None:
    _print_table(
        "Design", "Settings", "Coverage, least / mean", "Normal interval", "Width vs normal", "Power / normal's"
    )
    _print_row("Pass/fail", list(enumerated_cells()))
    for name, grid in SIMULATIONS.items():
        _print_row(name, grid_cells(name, grid, replicates), has_power="difference" in name)
    _print_row("Rank range, pass/fail, per row", list(rank_cells(max(1, replicates // 4))))


def print_hard_settings(replicates: int) -> None:
    _print_table("Setting", "Coverage", "Power", "Coverage in 1.0", "Power in 1.0", "Normal coverage", "Normal power")
    for name in HARD_SETTINGS:
        now = hard_cell(name, replicates)
        with methods_of_1_0():
            then = hard_cell(name, replicates) if "these items" not in name else Cell(math.nan, 0, 0)
        shares = (now.coverage, now.power, then.coverage, then.power, now.normal_coverage, now.normal_power)
        print(f"| {name} | {' | '.join(map(_percent, shares))} |", flush=True)


def print_untuned(replicates: int) -> None:
    _print_table(
        "Method", "Settings", "Coverage, least / mean", "Normal interval", "Width vs normal", "Power / normal's"
    )
    _print_row("Guarded", grid_cells("untuned", UNTUNED, replicates), has_power=True)
    with methods_of_1_0():
        _print_row("Padded", grid_cells("untuned", UNTUNED, replicates), has_power=True)


def print_plans(replicates: int) -> None:
    _print_table("True gain", "Items planned", "Real power", "By the textbook", "Real power there")
    for name, runs in PLANS.items():
        found = (planned_power(runs, replicates, normal) for normal in (False, True))
        print(f"| {name} | {' | '.join(f'{n:,} | {_percent(power)}' for n, power in found)} |", flush=True)


def print_series(replicates: int) -> None:
    coverage = ("Best point's coverage, least / mean", "Ordinary interval", "Width vs ordinary")
    errors = ("True best a contender, least", "False drop, most / mean", "False trend, most / mean")
    _print_table("Points", *coverage, *errors)
    for name, design in series.DESIGNS.items():
        flat, rising = (
            [series.series_rates(design, *size, rises, replicates) for size in product(series.POINTS, series.ITEMS)]
            for rises in (False, True)
        )
        covered, plainly, widths, contends, _drops, _trends = np.array(flat + rising).T
        cells = [f"{_percent(each.min())} / {_percent(each.mean())}" for each in (covered, plainly)]
        cells += [f"{np.median(widths):.2f}", _percent(contends.min())]
        cells += [f"{_percent(each.max())} / {_percent(each.mean())}" for each in np.array(flat).T[-2:]]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


def _least_and_mean(settings: Floats) -> str:
    return " | ".join(f"{_percent(each.min())} / {_percent(each.mean())}" for each in settings.T)


def print_judges(replicates: int) -> None:
    _print_table("Grades", "Coverage, least / mean", "Normal interval", "The judge's score alone")
    for name, design in judges.DESIGNS.items():
        print(f"| {name} | {_least_and_mean(judges.judge_settings(design, replicates))} |", flush=True)


def print_votes(replicates: int) -> None:
    _print_table("Prompts", "Ratings' coverage, least / mean", "Votes taken as independent", "Win rate's coverage")
    for prompts in judges.PROMPTS:
        print(f"| {prompts} | {_least_and_mean(judges.vote_settings(prompts, replicates))} |", flush=True)


TABLES = {
    "designs": print_designs,
    "hard": print_hard_settings,
    "untuned": print_untuned,
    "plans": print_plans,
    "series": print_series,
    "judges": print_judges,
    "votes": print_votes,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--table", choices=TABLES, help="only this one")
    parser.add_argument("--replicates", type=int, default=2000, help="simulated data sets for each setting")
    options = parser.parse_args()
    for name in [options.table] if options.table else TABLES:
        TABLES[name](options.replicates)


if __name__ == "__main__":
    main()
