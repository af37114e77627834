"""The numbers of a comparison. `view.py` adds the sentences."""

from pydantic import BaseModel

from ...analysis.classes import Classes
from ...analysis.comparability import ConditionPair, ConditionState, can_waive
from ...analysis.expenses import ExpensePair
from ...analysis.gate import Judgement
from ...analysis.scores import Counts, ScoredRun
from ...analysis.sentences import short_value
from ...analysis.statuses import Status
from ...domain.estimates import Estimate
from ...domain.grades import JUDGE
from ...domain.notices import Notice
from ...domain.units import Units
from ...domain.waivers import Waiver
from ...stats import MarginVerdict, Verdict
from ..judges.agreement import TwoJudges
from .alternatives import Alternative
from .diffs import Span
from .failures import FailureRates, Failures
from .mixes import Mix, common_verdict
from .outcomes import Breakdown, ItemChanges
from .outlook import Outlook
from .query import CompareQuery
from .repeats import Repeats
from .slices import Slices


class Findings(BaseModel):
    status: Status
    # Where false, nothing below is inferred about the difference: its value is arithmetic.
    allows_verdict: bool
    differing: list[str]
    unknown: list[str]
    # Unclassified harness settings that differ.
    settings: list[str] = []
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
    margin_verdict: MarginVerdict | None
    # With the attempts that errored counted as failures, where they were left out.
    errors_as_failures: Judgement | None = None
    # With the items taken as given. It needs two scored repeats of each in both runs.
    these_items: Judgement | None = None
    # By the judge's scores alone, where these are corrected.
    as_judged: Judgement | None = None
    # Whether the runs are the same answers under two judges, and with grades how far each agrees with people.
    is_of_judges: bool = False
    judges: TwoJudges | None = None
    success_increase: Estimate | None
    failure_reduction: Estimate | None
    failures: Failures | None
    failure_rates: FailureRates | None
    items: ItemChanges | None
    breakdown: Breakdown | None
    slices: Slices | None
    mix: Mix | None
    classes: Classes | None = None
    base_repeats: Repeats | None
    new_repeats: Repeats | None
    # What both runs record, over all their items.
    expenses: list[ExpensePair] = []
    outlook: Outlook | None
    notices: list[Notice]
    conditions: list[ConditionPair]
    diffs: dict[str, list[Span]]
    alternatives: list[Alternative] = []
    base_run: ScoredRun
    new_run: ScoredRun
    units: Units
    new_units: Units
    metrics: list[str]
    # The usual pass@k and pass^k, which `metric` can name too.
    pass_metrics: list[str] = []
    # Whether `corrected` could change anything.
    has_grades: bool = False
    query: CompareQuery

    @property
    def one_model(self) -> bool:
        return self.base_run.model == self.new_run.model

    @property
    def judge_names(self) -> tuple[str, str]:
        pair = next(pair for pair in self.conditions if pair.key == JUDGE)
        return short_value(pair.base), short_value(pair.new)

    @property
    def speaks_of_two_models(self) -> bool:
        """Whether the verdict could be taken for one on two ways of training."""
        return self.verdict in (Verdict.BETTER, Verdict.WORSE) and not self.one_model

    @property
    def has_errors(self) -> bool:
        return bool(self.base_counts.errors or self.new_counts.errors)

    @property
    def owed_to_errors(self) -> bool:
        """Whether counting errors as failures would give another verdict, or another on the margin."""
        failed = self.errors_as_failures
        if failed is None or failed.verdict is None:
            return False
        return (failed.verdict, failed.margin_verdict) != (self.verdict, self.margin_verdict)

    @property
    def owed_to_mix(self) -> bool:
        """Whether a common mix of items would give another verdict."""
        return self.verdict_at_common_mix is not self.verdict

    @property
    def verdict_at_common_mix(self) -> Verdict | None:
        if self.paired or self.mix is None:
            return self.verdict
        return common_verdict(self.mix, self.difference, self.units.higher_is_better)

    @property
    def margin_as_typed(self) -> str:
        """Unrounded: 0.25 shown as 0.2 would claim a tighter margin than was tested."""
        return "" if self.query.margin is None else f"{self.query.margin * self.units.factor:.10g}"

    def conditions_that(self, *states: ConditionState) -> list[ConditionPair]:
        return [pair for pair in self.conditions if pair.state in states]

    def open_keys(self, *states: ConditionState) -> list[str]:
        """The conditions in these states that a waiver or an experiment could set aside."""
        pairs = self.conditions_that(*states)
        return [pair.key for pair in pairs if can_waive(pair.key, pair.base) and can_waive(pair.key, pair.new)]

    def has_notice(self, code: str) -> bool:
        return any(notice.code == code for notice in self.notices)
