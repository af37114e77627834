"""Is the difference between two runs real, and were they measured the same way?"""

import numpy as np
from pydantic import BaseModel

from ..domain.estimates import Estimate
from ..domain.language import _
from ..domain.notices import Notice, ranked
from ..domain.notices.comparing import ERRORS_CHANGE_VERDICT, PAIRED_ON_SHARED, SMALL_SAMPLE, UNPAIRED
from ..domain.units import Units
from ..domain.waivers import Waiver
from ..stats import RelativeChanges, Verdict, relative_changes
from ..store.database import Transaction
from .comparability import ConditionPair, Status
from .pairs import Pair, PairQuery, load_pair, shared_metrics
from .scores import Counts, ScoredRun, counts_of, is_small_claim, scored_run
from .verdicts import verdict_sentence
from .views import View


class CompareQuery(PairQuery):
    pass


class Failures(BaseModel):
    base: int
    new: int


class ItemChanges(BaseModel):
    improved: int
    regressed: int
    unchanged: int
    unmatched: int


class Comparison(View):
    status: Status
    differing: list[str]
    unknown: list[str]
    varied: list[str]
    waivers: list[Waiver]
    paired: bool
    # On the items that the comparison uses. Each run's score on all its items is under `base_run` and `new_run`.
    base: Estimate
    new: Estimate
    base_counts: Counts
    new_counts: Counts
    difference: Estimate
    p_value: float | None
    verdict: Verdict | None
    success_increase: Estimate | None
    failure_reduction: Estimate | None
    failures: Failures | None
    items: ItemChanges | None
    notices: list[Notice]
    conditions: list[ConditionPair]
    base_run: ScoredRun
    new_run: ScoredRun
    units: Units
    new_units: Units
    metrics: list[str]
    query: CompareQuery

    @property
    def run_ids(self) -> list[str]:
        return [self.base_run.run_id, self.new_run.run_id]

    @property
    def title(self) -> str:
        base, new = self.base_run, self.new_run
        return _("{new} against {base} on {benchmark}", new=new.model, base=base.model, benchmark=base.benchmark)

    @property
    def summary(self) -> str:
        return verdict_sentence(self.status, self.verdict, self.base_run.model, self.new_run.model, self.varied)


def comparison(tx: Transaction, query: CompareQuery) -> Comparison:
    return compare_pair(load_pair(tx, query), query)


def compare_pair(pair: Pair, query: CompareQuery) -> Comparison:
    assessment, inference, metric = pair.assessment, pair.inference, pair.base.metric
    base_run, new_run = scored_run(pair.base, inference), scored_run(pair.new, inference)
    base_counts = counts_of(pair.base, inference, pair.samples[0])
    new_counts = counts_of(pair.new, inference, pair.samples[1])
    changes = RelativeChanges(None, None)
    if assessment.allows_verdict:
        changes = relative_changes(*pair.samples, pair.paired, inference, metric.higher_is_better)
    items = _item_changes(pair) if pair.paired else None
    notices = assessment.notices + _caveats(pair, items) + base_run.notices + new_run.notices
    return Comparison(
        status=assessment.status,
        differing=assessment.differing,
        unknown=assessment.unknown,
        varied=assessment.varied,
        waivers=assessment.waivers,
        paired=pair.paired,
        base=pair.estimates[0],
        new=pair.estimates[1],
        base_counts=base_counts,
        new_counts=new_counts,
        difference=pair.contrast.difference,
        p_value=pair.contrast.p_value,
        verdict=pair.verdict,
        success_increase=changes.success_increase,
        failure_reduction=changes.failure_reduction,
        failures=_failures(base_counts, new_counts, metric.higher_is_better) if assessment.allows_verdict else None,
        items=items,
        notices=ranked(notices),
        conditions=assessment.conditions,
        base_run=base_run,
        new_run=new_run,
        units=Units.of(metric),
        new_units=Units.of(pair.new.metric),
        metrics=shared_metrics(pair.base.run, pair.new.run),
        query=query,
    )


def _failures(base: Counts, new: Counts, higher_is_better: bool) -> Failures | None:
    if base.passes is None or new.passes is None or base.n is None or new.n is None:
        return None
    if higher_is_better:
        return Failures(base=base.n - base.passes, new=new.n - new.passes)
    return Failures(base=base.passes, new=new.passes)


def _item_changes(pair: Pair) -> ItemChanges:
    base, new = pair.alignment.means
    gains = np.round(new - base, 12) * (1 if pair.base.metric.higher_is_better else -1)
    return ItemChanges(
        improved=int(np.count_nonzero(gains > 0)),
        regressed=int(np.count_nonzero(gains < 0)),
        unchanged=int(np.count_nonzero(gains == 0)),
        unmatched=int(np.count_nonzero(np.isnan(base) != np.isnan(new))),
    )


def _caveats(pair: Pair, items: ItemChanges | None) -> list[Notice]:
    caveats = []
    n = min(filter(None, (each.n for each in pair.estimates)), default=None)
    if is_small_claim(pair.contrast.difference.value, n, pair.base):
        caveats.append(SMALL_SAMPLE(n=n))
    if items and items.unmatched:
        caveats.append(PAIRED_ON_SHARED(shared=n, unmatched=items.unmatched))
    if pair.verdict and not pair.paired:
        caveats.append(UNPAIRED())
    has_errors = pair.base.errors or pair.new.errors
    if has_errors and pair.with_errors(fail=not pair.base.errors_fail).verdict != pair.verdict:
        caveats.append(ERRORS_CHANGE_VERDICT())
    return caveats
