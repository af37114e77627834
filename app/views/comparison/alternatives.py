"""Stored runs of the same two models that may be compared, for when these two may not."""

from collections.abc import Sequence
from datetime import datetime
from itertools import islice, product

from pydantic import BaseModel

from ...analysis.comparability import assess, doubted
from ...analysis.errored import check_pair_errors
from ...analysis.measurements import Measurement
from ...analysis.pairs import Pair, PairQuery, load_pair
from ...analysis.pass_at_k import metric_named
from ...analysis.statuses import Status
from ...domain.conditions import ConditionValue
from ...domain.runs import Run
from ...domain.tags import TagFilter
from ...store.database import Transaction
from ...store.runs import RunFilter, find_runs
from ...store.waivers import saved_waivers

OFFERED = 3
# Every two candidates are assessed, so only each model's newest are.
CANDIDATES = 20


class Alternative(BaseModel):
    base: str
    new: str
    metric: str
    status: Status
    # The values that its runs have of the conditions that stood in the way.
    changed: dict[str, ConditionValue | None]
    base_measured_at: datetime
    new_measured_at: datetime


def alternatives(tx: Transaction, pair: Pair, tags: TagFilter) -> list[Alternative]:
    """The strongest status first, and within it those that keep one of the two runs."""
    base, new = pair.base.run, pair.new.run
    if base.model == new.model:
        return []
    metric, waivers = pair.base.metric.name, saved_waivers(tx, base.benchmark)
    stored = find_runs(tx, RunFilter(benchmark=base.benchmark, tags=tags))
    # Conditions rule most candidates out before any scores are loaded.
    likely = [
        (
            -list(Status).index(assessment.status),
            -len({one.run.id, other.run.id} & {base.id, new.id}),
            one.run.id,
            other.run.id,
        )
        for one, other in product(_candidates(stored, base, metric), _candidates(stored, new, metric))
        if (assessment := assess(one, other, waivers)).allows_verdict
    ]
    likely.sort(key=lambda entry: entry[:2])
    loaded = (
        load_pair(tx, PairQuery(base=one, new=other, metric=metric, tag=tags.pairs))
        for *_order, one, other in likely[:CANDIDATES]
    )
    return [
        _offer(each, pair.assessment.differing) for each in islice((each for each in loaded if each.verdict), OFFERED)
    ]


def _candidates(stored: Sequence[Run], like: Run, metric: str) -> list[Measurement]:
    runs = sorted((run for run in reversed(stored) if run.model == like.model), key=lambda run: run.id != like.id)
    return [Measurement(run, its) for run in runs if (its := metric_named(run, metric))][:CANDIDATES]


def _offer(pair: Pair, differing: Sequence[str]) -> Alternative:
    base, new = pair.base.run, pair.new.run
    return Alternative(
        base=base.id,
        new=new.id,
        metric=pair.base.metric.name,
        status=doubted(pair.assessment.status, check_pair_errors(pair).doubts),
        changed={each.key: each.base for each in pair.assessment.conditions if each.key in differing},
        base_measured_at=base.measured_at,
        new_measured_at=new.measured_at,
    )
