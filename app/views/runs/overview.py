"""The stored benchmarks, and what needs attention in each."""

import math

from pydantic import BaseModel, Field

from ...analysis.comparability import group_key
from ...analysis.queries import Name, TagQuery
from ...domain.conditions import CORE_KEYS
from ...domain.runs import Run
from ...domain.text import folded
from ...domain.votes import VoteBatch
from ...domain.waivers import Waiver
from ...store.database import Transaction
from ...store.runs import RunFilter, benchmark_counts, typical_runs
from ...store.votes import batches_in_use
from ...store.waivers import waivers_by_benchmark
from ..votes.groups import grouped
from .spellings import Suggestion, suggestions

PAGE_SIZE = 40


class OverviewQuery(TagQuery):
    q: Name = Field("", description="Words to find in the names of benchmarks, models and sources.")
    page: int = Field(1, ge=1, le=1_000_000)


class BenchmarkSummary(BaseModel):
    name: str
    runs: int
    # The sets of conditions under which the runs' headline metrics were measured.
    groups: int
    runs_with_unknown_conditions: int
    runs_without_interval: int
    # Pairwise votes, which `/votes` rates, and their groups.
    votes: int
    vote_groups: int


class Overview(BaseModel):
    benchmarks: list[BenchmarkSummary]
    pages: int
    # How many names may have several spellings, and the first of them.
    names_alike: int
    name_suggestion: Suggestion | None
    query: OverviewQuery


def overview(tx: Transaction, query: OverviewQuery) -> Overview:
    return tx.remembered(query, lambda: _build(tx, query), lambda _view: 1000 * PAGE_SIZE)


def _build(tx: Transaction, query: OverviewQuery) -> Overview:
    voted: dict[str, list[VoteBatch]] = {}
    for batch in reversed(batches_in_use(tx, tags=query.tags)):
        voted.setdefault(batch.benchmark, []).append(batch)
    names = [name for name, batches in voted.items() if _matches(batches, query.q)]
    names = list(dict.fromkeys([*names, *benchmark_counts(tx, RunFilter(search=query.q, tags=query.tags))]))
    shown = names[(query.page - 1) * PAGE_SIZE : query.page * PAGE_SIZE]
    typical: dict[str, list[tuple[Run, int]]] = {name: [] for name in shown}
    for run, count in typical_runs(tx, shown, query.tags):
        typical[run.benchmark].append((run, count))
    alike, waivers = suggestions(tx), waivers_by_benchmark(tx, shown)
    return Overview(
        names_alike=len(alike),
        name_suggestion=next(iter(alike), None),
        benchmarks=[_summary(name, runs, voted.get(name, []), waivers[name]) for name, runs in typical.items()],
        pages=math.ceil(len(names) / PAGE_SIZE),
        query=query,
    )


def _matches(batches: list[VoteBatch], search: str) -> bool:
    text = folded(" ".join({name for each in batches for name in (each.benchmark, *each.models)})) if search else ""
    return all(word in text for word in folded(search).split())


def _summary(
    name: str, typical: list[tuple[Run, int]], batches: list[VoteBatch], waivers: list[Waiver]
) -> BenchmarkSummary:
    return BenchmarkSummary(
        name=name,
        runs=sum(count for _run, count in typical),
        groups=len({group_key(run, run.headline, waivers) for run, _count in typical}),
        runs_with_unknown_conditions=sum(
            count for run, count in typical if set(CORE_KEYS) - run.conditions.keys() and not run.pipeline
        ),
        votes=sum(each.votes for each in batches),
        vote_groups=len(grouped(batches, waivers)),
        runs_without_interval=sum(count for run, count in typical if not run.headline.has_uncertainty),
    )
