"""Two runs made ready to compare: whether they may be, and on which items."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from ..domain.errors import InputError, NotFound
from ..domain.estimates import Estimate, Method
from ..domain.language import _
from ..domain.runs import Run
from ..stats import Contrast, Inference, ItemSample, Sample, Verdict, compare, estimate, verdict
from ..store.database import Transaction
from ..store.runs import RunFilter, find_runs, get_run
from ..store.waivers import saved_waivers
from .alignment import Alignment
from .comparability import Assessment, assess
from .measurements import Measurement, measure, on_one_range
from .queries import AnalysisQuery, ConditionKeys, Name


class PairQuery(AnalysisQuery):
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

    @cached_property
    def samples(self) -> tuple[Sample, Sample]:
        """Paired runs are narrowed to their shared items, so that their two scores differ by the difference."""
        if not self.paired:
            return self.base.sample, self.new.sample
        base, new = self.alignment.samples
        return self._narrowed(base), self._narrowed(new)

    @cached_property
    def estimates(self) -> tuple[Estimate, Estimate]:
        return estimate(self.samples[0], self.inference), estimate(self.samples[1], self.inference)

    @cached_property
    def contrast(self) -> Contrast:
        if self.assessment.allows_verdict:
            return compare(*self.samples, self.paired, self.inference)
        base, new = (each.value for each in self.estimates)
        same_scale = base is not None and new is not None and "metric" not in self.assessment.differing
        gap = (new or 0) - (base or 0) if same_scale else None
        return Contrast(Estimate(gap, method=Method.ARITHMETIC), None)

    @property
    def verdict(self) -> Verdict | None:
        return verdict(self.contrast.difference, self.base.metric.higher_is_better)

    def with_errors(self, fail: bool) -> "Pair":
        return replace(self, base=self.base.with_errors(fail), new=self.new.with_errors(fail))

    def _narrowed(self, sample: Sample) -> Sample:
        assert isinstance(sample, ItemSample)
        return sample if self.shared.all() else replace(sample, means=np.where(self.shared, sample.means, np.nan))


def load_pair(tx: Transaction, query: PairQuery) -> Pair:
    if query.base == query.new:
        raise InputError(_("Choose two different runs."), field="new")
    runs = get_run(tx, query.base), get_run(tx, query.new)
    names = _metric_names(*runs, query.metric)
    base, new = (measure(tx, [run], name, query.errors == "fail")[0] for run, name in zip(runs, names, strict=True))
    benchmark = base.run.benchmark
    waivers = query.waivers + saved_waivers(tx, benchmark)
    assessment = assess(base, new, waivers, query.vary, find_runs(tx, RunFilter(benchmark=benchmark)))
    if assessment.allows_verdict:
        base, new = on_one_range([base, new])
    return Pair(base, new, assessment, query.inference)


def shared_metrics(base: Run, new: Run) -> list[str]:
    return [metric.name for metric in base.metrics if new.metric(metric.name)]


def _metric_names(base: Run, new: Run, wanted: str | None) -> tuple[str, str]:
    """A run that lacks the metric stands with its headline, which makes the comparison invalid."""
    if wanted and not base.metric(wanted) and not new.metric(wanted):
        raise NotFound(_("Neither run has the metric “{name}”.", name=wanted))
    name = wanted or next(iter(shared_metrics(base, new)), base.headline.name)
    return (base.metric(name) or base.headline).name, (new.metric(name) or new.headline).name
