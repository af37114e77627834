"""One benchmark of a report."""

from dataclasses import replace
from typing import Literal

from pydantic import BaseModel, computed_field

from ...analysis.expenses import ExpensePair
from ...analysis.gate import Judgement
from ...analysis.sentences import listed
from ...analysis.statuses import Status
from ...domain.conditions import ConditionValue
from ...domain.estimates import Estimate
from ...domain.language import _
from ...domain.notices import Notice
from ...domain.notices.comparing import NEEDS_REPEATS, PROTOCOL_UNSTATED
from ...domain.units import Units
from ...domain.waivers import Waiver
from ...stats import MarginVerdict, Verdict
from ..tally import finding_words, is_worth_a_look

NO_SCORE = Estimate(None)


class ReportRow(BaseModel):
    benchmark: str
    # Null only for a suite's part that neither side has, which counts as missing from the new one.
    metric: str | None
    base_run: str | None = None
    new_run: str | None = None
    missing: Literal["base", "new"] | None = None
    # Null where a side is missing.
    status: Status | None = None
    base: Estimate = NO_SCORE
    new: Estimate = NO_SCORE
    # New minus base, with its interval at the report's corrected level, and at the plain one.
    difference: Estimate = NO_SCORE
    difference_alone: Estimate = NO_SCORE
    verdict: Verdict | None = None
    verdict_alone: Verdict | None = None
    margin: float | None = None
    margin_verdict: MarginVerdict | None = None
    # With the attempts that errored counted as failures, where they were left out.
    errors_as_failures: Judgement | None = None
    # By the judge's scores alone, where these are corrected.
    as_judged: Judgement | None = None
    paired: bool = False
    # Each side's own, as an invalid pair may differ in them.
    base_units: Units | None = None
    new_units: Units | None = None
    # The base's value and the new one's.
    conditions: dict[str, tuple[ConditionValue | None, ConditionValue | None]] = {}
    differing: list[str] = []
    unknown: list[str] = []
    settings: list[str] = []
    varied: list[str] = []
    waivers: list[Waiver] = []
    expenses: list[ExpensePair] = []
    notices: list[Notice] = []

    @computed_field  # type: ignore[prop-decorator]
    @property
    def reason(self) -> str | None:
        """Why it has no verdict."""
        if self.verdict:
            return None
        if self.base_units is None and self.new_units is None:
            return _("Neither side has a run.")
        if self.missing:
            return _("Only the new model has a run.") if self.missing == "base" else _("Only the base has a run.")
        if self.status is Status.INVALID:
            return _("Measured differently: {conditions}.", conditions=listed(self.differing))
        if any(notice.code == PROTOCOL_UNSTATED.code for notice in self.notices):
            return _("From different sources, with no harness or prompt template stated.")
        if needs := next((notice for notice in self.notices if notice.code == NEEDS_REPEATS.code), None):
            return needs.message
        return _("No interval, so a gap cannot be told from chance.")

    @property
    def is_worth_a_look(self) -> bool:
        return is_worth_a_look(self.verdict, self.verdict_alone)

    @property
    def finding(self) -> str:
        return finding_words(self.verdict, self.verdict_alone)

    @property
    def margin_finding(self) -> str:
        if self.margin_verdict is None or self.base_units is None:
            return ""
        margin = self.base_units.change(self.margin, signed=False)
        if self.margin_verdict is MarginVerdict.NOT_SHOWN:
            return _("may have lost more than {margin}", margin=margin)
        return _("within the margin of {margin}", margin=margin)

    @property
    def scores_text(self) -> str:
        """Side by side, two scores that were measured differently would be read as a change."""
        if self.status is Status.INVALID:
            return "–"
        sides = ((self.base_units, self.base), (self.new_units, self.new))
        return " → ".join(units.score(score.value) if units else "–" for units, score in sides)

    @property
    def gain(self) -> Estimate | None:
        """The difference as a share of the metric's range, with higher as better. None with no verdict or no range."""
        units, change = self.base_units, self.difference
        if self.verdict is None or units is None or units.bounds is None:
            return None
        factor = (1 if units.higher_is_better else -1) / (units.bounds[1] - units.bounds[0])
        low, high = sorted(factor * (limit or 0) for limit in (change.low, change.high))
        return replace(change, value=factor * (change.value or 0), low=low, high=high, stderr=None)

    @property
    def place(self) -> tuple[int, float, str]:
        """The worst first, and those with no verdict last."""
        ranks = {Verdict.WORSE: 0, Verdict.UNRESOLVED: 2, Verdict.BETTER: 3, None: 4}
        gain = (self.gain and self.gain.value) or 0.0
        return 1 if self.is_worth_a_look else ranks[self.verdict], round(gain, 12), self.benchmark
