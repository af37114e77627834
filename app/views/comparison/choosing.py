"""The runs to choose from, before two are named."""

from dataclasses import dataclass

from ...analysis.excerpts import differing_conditions
from ...analysis.measurements import measure
from ...analysis.scores import scored_run
from ...domain.conditions import label_of
from ...domain.runs import Run
from ...domain.tags import TagFilter
from ...domain.units import Units
from ...stats import Inference
from ...store.database import Transaction
from ...store.runs import RunFilter, benchmark_counts, get_runs, newest_runs

OFFERED_RUNS = 500
CONDITIONS_SHOWN = 3


@dataclass(frozen=True)
class RunChoices:
    benchmarks: list[str]
    benchmark: str | None
    # Each run's id, and what tells it from the others.
    runs: list[tuple[str, str]]


def choices(tx: Transaction, benchmark: str | None, named: list[str], tags: TagFilter) -> RunChoices:
    """Of the benchmark asked for, or else that of a run named already, or else the latest with two runs."""
    counts = benchmark_counts(tx, RunFilter(tags=tags))
    chosen = list(get_runs(tx, named).values())
    wishes = [benchmark, *(run.benchmark for run in chosen), *(name for name in counts if counts[name] > 1), *counts]
    benchmark = next((name for name in wishes if name in counts), None)
    newest, _more = newest_runs(tx, RunFilter(benchmark=benchmark, tags=tags), OFFERED_RUNS, None)
    runs = {run.id: run for run in (*newest, *chosen) if run.benchmark == benchmark}
    return RunChoices(sorted(counts, key=str.casefold), benchmark, _labelled(tx, list(runs.values())))


def _labelled(tx: Transaction, runs: list[Run]) -> list[tuple[str, str]]:
    by_metric: dict[str, list[Run]] = {}
    for run in runs:
        by_metric.setdefault(run.headline.name, []).append(run)
    measured = [each for name, its in by_metric.items() for each in measure(tx, its, name)]
    differing = differing_conditions([each.conditions for each in measured])
    labelled = []
    for place, each in enumerate(measured):
        scored = scored_run(each, Inference())
        settings = [f"{label_of(key)}: {its[place]}" for key, its in differing.items() if key in each.conditions]
        words = [
            each.run.model,
            Units.of(each.metric).score(scored.score.value),
            *settings[:CONDITIONS_SHOWN],
            scored.origin,
        ]
        labelled.append((each.run.id, " · ".join(words)))
    return sorted(labelled, key=lambda pair: pair[1].partition(" · ")[0].casefold())


def base_and_new(tx: Transaction, upper: str, lower: str) -> tuple[str, str]:
    """Of two ticked rows the upper is the run in question, except that a model's later run follows its earlier one."""
    runs = get_runs(tx, [upper, lower])
    if len(runs) == 2 and runs[upper].model == runs[lower].model and runs[upper].measured_at < runs[lower].measured_at:
        return upper, lower
    return lower, upper
