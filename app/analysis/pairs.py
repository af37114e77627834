"""Two runs made ready to compare: whether they may be, and on which items."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from ..domain.errors import InputError, NotFound, SliceMissing
from ..domain.estimates import Estimate, Method
from ..domain.grades import CORRECTION
from ..domain.language import _
from ..domain.metrics import Metric
from ..domain.notices import Notice
from ..domain.notices.changes import NO_SPREAD, ON_ONE_SLICE, WEIGHTED_BY_ITEM, WEIGHTED_BY_SUBJECT
from ..domain.notices.comparing import ERRORS_CHANGE_VERDICT, ON_THESE_ITEMS, PAIRED_ON_SHARED, UNPAIRED
from ..domain.notices.judging import GRADES_UNPAIRED
from ..domain.notices.ranking import NOT_REWEIGHTED
from ..domain.runs import Run
from ..domain.units import Units
from ..domain.waivers import Waiver
from ..stats import (
    Contrast,
    FixedItems,
    Inference,
    ItemNoise,
    ItemSample,
    MarginVerdict,
    Sample,
    Verdict,
    compare,
    estimate,
    fixed_items,
    item_noise,
    margin_verdict,
    verdict,
)
from ..store.database import Transaction
from ..store.runs import RunFilter, find_runs, get_run
from ..store.waivers import saved_waivers
from .alignment import Alignment
from .comparability import Assessment, WholeRuns, assess, whole_runs
from .cuts import Slicer, weighted
from .gate import Judgement
from .grades import corrected
from .measurements import Measurement, corrected_sample, measure_or_headline, on_one_range, with_errors_failed
from .pass_at_k import metric_named
from .queries import AnalysisQuery, ConditionKeys, CorrectionQuery, CutQuery, Name, Weighting
from .scores import small_sample_notices, width_notices


class PairQuery(CutQuery, CorrectionQuery, AnalysisQuery):
    base: Name = Field(description="The id of the run to compare against.")
    new: Name = Field(description="The id of the run in question.")
    metric: Name | None = Field(None, description="By default, the base run's headline metric.")
    vary: ConditionKeys = Field((), description="Conditions changed on purpose between two runs of one model.")


@dataclass(frozen=True, eq=False)
class Pair:
    base: Measurement
    new: Measurement
    assessment: Assessment
    inference: Inference
    # What `base` and `new` are of their stored runs.
    cut: CutQuery = field(default_factory=CutQuery)

    @cached_property
    def alignment(self) -> Alignment:
        return Alignment([self.base, self.new])

    @cached_property
    def paired(self) -> bool:
        return self.assessment.allows_verdict and bool(self.alignment.paired[0, 1])

    @cached_property
    def shared(self) -> NDArray[np.bool_]:
        """Which of the alignment's items both runs scored."""
        return ~np.isnan(self.alignment.means[0] + self.alignment.means[1])

    @property
    def unmatched(self) -> int:
        """How many items the pairing leaves out, as only one run scored them."""
        return (self.base.n or 0) + (self.new.n or 0) - 2 * int(self.shared.sum()) if self.paired else 0

    @cached_property
    def item_samples(self) -> tuple[ItemSample, ItemSample]:
        """Paired runs are narrowed to their shared items, so that their two scores differ by the difference."""
        return self._narrowed(self.alignment.item_sample(0)), self._narrowed(self.alignment.item_sample(1))

    @cached_property
    def samples(self) -> tuple[Sample, Sample]:
        if not self.paired:
            return self.base.tested_sample, self.new.tested_sample
        if self.is_corrected:
            base, new = (
                corrected_sample(sample, self.alignment.placed(side, side.grades))
                for side, sample in zip((self.base, self.new), self.item_samples, strict=True)
            )
            return base, new
        return self.fixed_samples if self.base.these_items else self.item_samples

    @property
    def is_corrected(self) -> bool:
        return self.base.is_corrected and self.new.is_corrected

    @cached_property
    def as_judged(self) -> "Pair":
        return replace(self, base=self.base.as_judged, new=self.new.as_judged)

    @cached_property
    def fixed_samples(self) -> tuple[FixedItems, FixedItems]:
        """Of paired runs, with their shared items taken as given."""

        def fixed(side: Measurement, sample: ItemSample) -> FixedItems:
            assert side.scores is not None
            noise = (self.alignment.placed(side, each) for each in item_noise(side.scores))
            return fixed_items(sample, ItemNoise(*noise))

        return fixed(self.base, self.item_samples[0]), fixed(self.new, self.item_samples[1])

    @cached_property
    def estimates(self) -> tuple[Estimate, Estimate]:
        return estimate(self.samples[0], self.inference), estimate(self.samples[1], self.inference)

    @property
    def can_be_tested(self) -> bool:
        """Runs on other items have no “these items” in common."""
        has_items = self.base.items is not None and self.new.items is not None
        return self.assessment.allows_verdict and not (self.base.these_items and has_items and not self.paired)

    @cached_property
    def contrast(self) -> Contrast:
        if self.can_be_tested:
            return compare(*self.samples, self.paired, self.inference)
        base, new = (each.value for each in self.estimates)
        same_scale = None not in (base, new) and {"metric", CORRECTION}.isdisjoint(self.assessment.differing)
        gap = (new or 0) - (base or 0) if same_scale else None
        return Contrast(Estimate(gap, method=Method.ARITHMETIC), None)

    @property
    def verdict(self) -> Verdict | None:
        return verdict(self.contrast.difference, self.base.metric.higher_is_better)

    @cached_property
    def errors_switched(self) -> "Pair | None":
        """With errors counted as failures where they were left out, and the other way round. None without errors."""
        both = [self.base, self.new]
        if not self.assessment.allows_verdict or self.is_corrected or not any(each.errors for each in both):
            return None
        base, new = (
            [each.with_errors(fail=False) for each in both] if self.base.errors_fail else with_errors_failed(both)
        )
        return replace(self, base=base, new=new)

    def judged(self, difference: Estimate, margin: float | None, plain: Estimate | None = None) -> Judgement:
        """`plain` is the difference at the level that was asked for, where `difference` is at a corrected one."""
        units = Units.of(self.base.metric)
        return Judgement(
            difference=difference,
            verdict=verdict(difference, units.higher_is_better),
            margin_verdict=margin_met(plain or difference, margin, units),
        )

    def _narrowed(self, sample: ItemSample) -> ItemSample:
        if self.shared.all():
            return sample
        return replace(sample, means=np.where(self.shared, sample.means, np.nan), observed=sample.extremes)


@dataclass(frozen=True)
class Sides:
    """Two runs as a query cuts them, with what their comparison needs to know of the store."""

    base: Measurement
    new: Measurement
    waivers: Sequence[Waiver]
    whole: WholeRuns


def load_pair(tx: Transaction, query: PairQuery) -> Pair:
    return pair_of(load_sides(tx, query), query)


def load_sides(tx: Transaction, query: PairQuery) -> Sides:
    if query.base == query.new:
        raise InputError(_("Choose two different runs."), field="new")
    runs = get_run(tx, query.base), get_run(tx, query.new)
    metrics = compared_metrics(*runs, query.metric)
    base, new = (
        measure_or_headline(tx, run, its.name, query.errors_fail) for run, its in zip(runs, metrics, strict=True)
    )
    peers = find_runs(tx, RunFilter(benchmark=base.run.benchmark, tags=query.tags))
    return cut_sides(base, new, query, saved_waivers(tx, base.run.benchmark), peers, partial(corrected, tx))


def cut_sides(
    base: Measurement,
    new: Measurement,
    query: PairQuery,
    saved: Sequence[Waiver] = (),
    peers: Sequence[Run] = (),
    correct: Callable[[Measurement], Measurement] | None = None,
) -> Sides:
    """`saved` and `peers` are the benchmark's stored waivers and runs."""
    sides, waivers = [weighted(base, query), weighted(new, query)], [*query.waivers, *saved]
    if query.corrected:
        if correct is None:
            raise InputError(_("Corrected scores need stored runs. Import the files first."), field="corrected")
        sides = list(map(correct, sides))
    whole = whole_runs(sides, peers, waivers, sliced=bool(query.slice))
    base, new = _sliced(sides, Slicer(query.slice_label, query.slice)) if query.slice else sides
    return Sides(base, new, waivers, whole)


def pair_of(sides: Sides, query: PairQuery) -> Pair:
    both = [sides.base, sides.new]
    assessment = assess(sides.base, sides.new, sides.waivers, query.vary, sides.whole)
    base, new = on_one_range(both) if assessment.allows_verdict else both
    notices = assessment.notices + _cut_notices(both, query)
    if query.these_items:
        base, new = replace(base, these_items=True), replace(new, these_items=True)
        notices.append(ON_THESE_ITEMS())
    return Pair(base, new, replace(assessment, notices=notices), query.inference, query)


def shared_metrics(base: Run, new: Run) -> list[str]:
    return [metric.name for metric in base.metrics if new.metric(metric.name)]


def compared_metrics(base: Run, new: Run, wanted: str | None) -> tuple[Metric, Metric]:
    """A run that lacks the metric stands with its headline, which makes the comparison invalid."""
    if wanted and not metric_named(base, wanted) and not metric_named(new, wanted):
        raise NotFound(_("Neither run has the metric “{name}”.", name=wanted))
    name = wanted or next(iter(shared_metrics(base, new)), base.headline.name)
    return metric_named(base, name) or base.headline, metric_named(new, name) or new.headline


def _sliced(sides: Sequence[Measurement], slicer: Slicer) -> list[Measurement]:
    parts = []
    for whole in sides:
        if not (part := slicer.of(whole)):
            names = {"model": whole.run.model, "label": slicer.label, "value": slicer.value}
            raise SliceMissing(_("The run of {model} has no items whose {label} is “{value}”.", **names))
        parts.append(part)
    return parts


def _cut_notices(sides: Sequence[Measurement], query: CutQuery) -> list[Notice]:
    notices = [ON_ONE_SLICE(label=query.slice_label, value=query.slice)] if query.slice else []
    if query.weighting is None or query.within_one_subject:
        return notices
    if any(each.conditions.get("aggregation") != query.weighting.aggregation for each in sides):
        return [*notices, NOT_REWEIGHTED()]
    return [*notices, WEIGHTED_BY_ITEM() if query.weighting is Weighting.ITEMS else WEIGHTED_BY_SUBJECT()]


def pair_caveats(pair: Pair, difference: Estimate) -> list[Notice]:
    """On the pair's difference at its own level."""
    found = verdict(difference, pair.base.metric.higher_is_better)
    n = min(filter(None, (each.n for each in pair.estimates)), default=None)
    caveats = width_notices(difference) + small_sample_notices(difference.value, [n], pair.base.metric.bounds)
    if pair.unmatched:
        caveats.append(PAIRED_ON_SHARED(shared=n, unmatched=pair.unmatched))
    if found and not pair.paired:
        caveats.append(GRADES_UNPAIRED() if pair.is_corrected else UNPAIRED())
    if pair.paired and not found and all(each.has_interval or not pair.base.these_items for each in pair.estimates):
        caveats.append(NO_SPREAD())
    if pair.base.metric.bounds and pair.errors_switched and pair.errors_switched.verdict != found:
        caveats.append(ERRORS_CHANGE_VERDICT())
    return caveats


def margin_met(difference: Estimate, margin: float | None, units: Units) -> MarginVerdict | None:
    if margin is None:
        return None
    if units.is_percent and margin >= 1:
        raise InputError(_("A margin must be under 100 points. Write 2 points as 2% or as 0.02."), field="margin")
    return margin_verdict(difference, margin, units.higher_is_better)
