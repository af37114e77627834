"""A report as pages, JSON, exports and shares give it."""

from typing import Literal

from pydantic import BaseModel, Field, computed_field

from ...analysis.sentences import status_meaning
from ...analysis.statuses import Status
from ...domain.conditions import in_display_order
from ...domain.estimates import Estimate
from ...domain.grades import CORRECTION, JUDGE
from ...domain.language import _
from ...domain.notices import Notice, NoticeKind, Severity
from ...domain.notices.changes import (
    CLASS_WORSE,
    CONSISTENT_DIRECTION,
    MIX_DECIDES,
    MIX_REVERSAL,
    RESOLVED_ON_THESE_ITEMS,
)
from ...domain.notices.comparing import UNKNOWN_CONDITIONS
from ...domain.notices.judging import CORRECTION_CHANGES_VERDICT, JUDGE_VARIED
from ...domain.units import Units, level_text
from ...domain.waivers import Waiver
from ...stats import Verdict
from ..comparison.mixes import mix_labels
from ..suites.view import TOTAL
from ..tally import Judged, some_names, tally_sentences
from ..view import View
from .gate import Gate
from .query import ReportQuery
from .rows import ReportRow

ReportVerdict = Literal["regressed", "improved", "mixed", "unresolved"]


class VerdictCounts(BaseModel):
    worse: int
    better: int
    unresolved: int
    not_compared: int


class Overall(BaseModel):
    # The mean of the bounded rows' differences, each as a share of its range and with higher as better.
    difference: Estimate
    verdict: Verdict | None
    benchmarks: int


class Report(View):
    query: ReportQuery
    base_label: str
    new_label: str
    # The weakest among the rows that have a verdict. Null, as `verdict` is, where none has.
    status: Status | None
    verdict: ReportVerdict | None
    counts: VerdictCounts
    overall: Overall | None
    # Of each row's `difference` and of the overall one.
    corrected_level: float
    # The worst first.
    rows: list[ReportRow]
    gate: Gate
    # On the report, and on every row that has a verdict.
    notices: list[Notice]
    # The usual pass@k and pass^k, which `metric` can name.
    pass_metrics: list[str] = Field(default_factory=list)
    # Whether `corrected` could change anything.
    has_grades: bool = False

    @computed_field  # type: ignore[prop-decorator]
    @property
    def summary(self) -> str:
        return " ".join(self.findings)

    @property
    def findings(self) -> list[str]:
        """The first counts, and names the regressions."""
        if self.status is None:
            return [_("No verdict: none of the benchmarks could be compared.")]
        first, *others = tally_sentences([Judged(row.benchmark, row.verdict, row.verdict_alone) for row in self.rows])
        if self.overall and self.overall.verdict is Verdict.WORSE and not self.counts.worse:
            first = f"{self.overall_sentence} {first}"
        first = _("On these very items: {sentence}", sentence=first) if self.query.these_items else first
        if hinting := self._rows_with(RESOLVED_ON_THESE_ITEMS, CONSISTENT_DIRECTION):
            others.append(_("Short of a verdict, the data does show a difference on: {names}.", names=hinting))
        if mixed := self._rows_with(MIX_REVERSAL, MIX_DECIDES):
            others.append(_("The gap depends on a different mix of items on: {names}.", names=mixed))
        if missing := self._rows_with(CLASS_WORSE):
            others.append(_("The recall of a class fell on: {names}.", names=missing))
        if changed := self._rows_with(CORRECTION_CHANGES_VERDICT):
            others.append(_("The correction by human grades changed the verdict on: {names}.", names=changed))
        if rejudged := self._rows_with(JUDGE_VARIED):
            others.append(_("The judge differs, so the change is not the model's, on: {names}.", names=rejudged))
        return [self.status.qualified(first), *others]

    def _rows_with(self, *kinds: NoticeKind) -> str:
        codes = {kind.code for kind in kinds}
        return some_names([row.benchmark for row in self.judged if any(each.code in codes for each in row.notices)])

    @property
    def status_in_words(self) -> str:
        return status_meaning(self.status, [each for row in self.judged for each in row.notices]) if self.status else ""

    @property
    def labels_used(self) -> list[str]:
        return list(dict.fromkeys(mix_labels(notice for row in self.rows for notice in row.notices)))

    @property
    def runs_with_classes(self) -> list[str]:
        rows = (row for row in self.rows if any(notice.code == CLASS_WORSE.code for notice in row.notices))
        return [run_id for row in rows for run_id in (row.base_run, row.new_run) if run_id]

    @property
    def overall_sentence(self) -> str:
        if self.overall is None or self.overall.verdict is None:
            return ""
        fields = {
            "count": self.overall.benchmarks,
            "change": TOTAL.change_with_interval(self.overall.difference),
        }
        return {
            Verdict.WORSE: _("Over {count:,} benchmarks together, the new model is worse: {change}.", **fields),
            Verdict.BETTER: _("Over {count:,} benchmarks together, the new model is better: {change}.", **fields),
            Verdict.UNRESOLVED: _(
                "Over {count:,} benchmarks together, the two cannot be told apart: {change}.", **fields
            ),
        }[self.overall.verdict]

    @property
    def correction_sentence(self) -> str:
        level = level_text(self.query.level)
        if self.corrected_level == self.query.level:
            return _("The interval has {level} confidence.", level=level)
        return _("The intervals are widened so that all of them hold together with {level} confidence.", level=level)

    @property
    def total_units(self) -> Units:
        return TOTAL

    @property
    def judged(self) -> list[ReportRow]:
        return [row for row in self.rows if row.verdict]

    @property
    def statuses_differ(self) -> bool:
        """Otherwise the status is said once, above the rows."""
        return len({row.status for row in self.judged}) > 1

    @property
    def not_compared(self) -> list[ReportRow]:
        return [row for row in self.rows if not row.verdict]

    @property
    def waivers(self) -> list[Waiver]:
        return list({waiver.model_dump_json(): waiver for row in self.judged for waiver in row.waivers}.values())

    @property
    def open_keys(self) -> list[str]:
        """The conditions and settings that differ or are unknown in some row."""
        keys = {key for row in self.rows for key in (*row.differing, *row.unknown, *row.settings)}
        return in_display_order(keys - {CORRECTION})

    @property
    def keys_to_vary(self) -> list[str]:
        """Only between two uploads of one model can a condition be the thing under test."""
        differing = {key for row in self.rows for key in row.differing} if self.base_label == self.new_label else set()
        return in_display_order(differing - {CORRECTION, JUDGE} | set(self.query.vary))

    @property
    def varied(self) -> list[str]:
        return list(dict.fromkeys(key for row in self.rows for key in row.varied))

    def said_of(self, row: ReportRow) -> list[Notice]:
        """The row's caveats that `notices` does not cover."""
        own = (
            notice for notice in row.notices if notice not in self.notices and notice.code != UNKNOWN_CONDITIONS.code
        )
        return [notice for notice in own if notice.severity is not Severity.INFO]

    @property
    def run_ids(self) -> list[str]:
        return list(self.metrics_by_run)

    @property
    def metrics_by_run(self) -> dict[str, str]:
        sides = (side for row in self.rows for side in ((row.base_run, row.base_units), (row.new_run, row.new_units)))
        return {run_id: units.metric for run_id, units in sides if run_id and units}

    @property
    def shows_costs(self) -> bool:
        return any(row.expenses for row in self.rows)

    @property
    def names(self) -> tuple[str, str]:
        """With what tells the sides apart, where they are of one model."""
        if self.base_label != self.new_label:
            return self.base_label, self.new_label
        base, new = (
            side if side == self.base_label else f"{self.base_label} ({side})"
            for side in (self.query.base, self.query.new)
        )
        return base, new

    @property
    def title(self) -> str:
        return _("{new} against {base}", base=self.names[0], new=self.names[1])
