"""What the pages of a suite show."""

from functools import cached_property

from pydantic import BaseModel, Field

from ...analysis.scores import small_sample_notices
from ...analysis.sentences import contested_lead, status_meaning
from ...analysis.statuses import Status
from ...domain.estimates import Estimate
from ...domain.language import _, ngettext
from ...domain.metrics import UNIT, MetricKind
from ...domain.notices import Notice
from ...domain.suites import Suite
from ...domain.units import Units, relative
from ...domain.waivers import Waiver
from ...stats import RankRange
from ..view import View
from .cutoff import Cutoff
from .parts import PartScore, PartView
from .queries import SuiteQuery
from .resolution import Resolution
from .weights import WeightReach

TOTAL = Units(metric="total", kind=MetricKind.PROPORTION, bounds=UNIT, higher_is_better=True)
CELLS_PER_PAGE, FEWEST_ROWS = 1000, 20


class Measured(BaseModel):
    """The parts of a total that have an interval: their share of the weight, and their own weighted mean."""

    share: float
    score: Estimate

    @property
    def text(self) -> str:
        if not self.share:
            return _("None of the weight is measured.")
        return _(
            "{share} of the weight is measured: {score} {interval}",
            share=relative(self.share, signed=False),
            score=TOTAL.score(self.score.value),
            interval=TOTAL.interval(self.score),
        )


class Total(BaseModel):
    # A total comes from several runs, so this is always null. `parts` names them.
    run_id: None = None
    model: str
    # A fraction of the maximum. Its value is null where the model lacks a part.
    score: Estimate
    # Only where the total has a value but no interval.
    measured: Measured | None = None
    # In the order of the suite's parts; null where the model lacks one.
    parts: list[PartScore | None]
    # The runs that the model needs.
    notices: list[Notice] = []

    @property
    def assumed(self) -> bool:
        return any(cell and cell.assumed for cell in self.parts)


class SuiteRow(Total):
    rank: RankRange | None = None
    # Ranked, and not shown to be worse than the best total.
    level_with_leader: bool = False


class SuiteView(View):
    suite: Suite
    # The weakest part's.
    status: Status
    notices: list[Notice]
    parts: list[PartView]
    # Whether any interval on the page rests on an assumed n or standard deviation.
    assumed: bool
    resolution: Resolution | None

    @property
    def run_ids(self) -> list[str]:
        return [run_id for part in self.parts for run_id in part.run_ids]

    @property
    def metrics_by_run(self) -> dict[str, str]:
        return {run_id: part.metric for part in self.parts for run_id in part.run_ids}

    @property
    def rows_per_page(self) -> int:
        """Of a table with a cell for each part."""
        return max(FEWEST_ROWS, CELLS_PER_PAGE // len(self.parts))

    @property
    def units(self) -> Units:
        return TOTAL

    @property
    def waivers(self) -> list[Waiver]:
        listed = [waiver for part in self.parts for waiver in part.waivers]
        return [waiver for place, waiver in enumerate(listed) if waiver not in listed[:place]]

    @property
    def status_in_words(self) -> str:
        """Names the parts that the status comes from."""
        names = ", ".join(part.benchmark for part in self.parts if part.status is self.status)
        if self.status is Status.VALID or not names:
            return status_meaning(self.status, self.notices)
        return _("{meaning} This applies to: {names}.", meaning=self.status.meaning, names=names)

    @property
    def rule(self) -> str:
        return _("Each part draws on one group of runs, and uses a model's latest complete run in it, never its best.")

    @property
    def resolution_sentence(self) -> str | None:
        if self.resolution is None:
            return None
        names = ", ".join(self.resolution.benchmarks)
        if self.resolution.n is None:
            return _(
                "With these scores, even {n:,} items on {names} would not resolve the whole order.",
                n=self.resolution.limit,
                names=names,
            )
        return _(
            "With these scores, the order would be resolved from n = {n:,} on {names}.",
            n=self.resolution.n,
            names=names,
        )

    def qualified(self, sentence: str) -> str:
        """A finding with the doubts that must travel with it."""
        if self.assumed:
            sentence = _("{sentence} This rests on assumed figures.", sentence=sentence)
        return self.status.qualified(sentence)


class SuiteRanking(SuiteView):
    query: SuiteQuery
    rows: list[SuiteRow]
    cutoff: Cutoff | None
    # For the leader, and for the cut-off if there is one.
    weights: list[WeightReach]
    # What became of runs that the suite lacks. They are not on the page, so a share leaves this out.
    whereabouts: list[Notice] = Field(default_factory=list)

    def is_marked_level(self, row: SuiteRow) -> bool:
        return row.level_with_leader and row is not self.rows[0]

    @property
    def totalled(self) -> list[SuiteRow]:
        return [row for row in self.rows if row.score.value is not None]

    @cached_property
    def has_errors(self) -> bool:
        return any(cell and cell.counts.errors for row in self.rows for cell in row.parts)

    @property
    def title(self) -> str:
        return self.suite.name

    @property
    def summary(self) -> str:
        ranked = [row for row in self.rows if row.rank]
        if not self.totalled:
            return _("No model has every part, so there is no total.")
        if len(ranked) < 2:
            return _("No ranking: that takes two totals with intervals.")
        level = [(row.model, row.score) for row in ranked if row.level_with_leader]
        if len(level) > 1:
            sentence = contested_lead(level)
        else:
            sentence = _("{leader} leads, and is separated from every other ranked model.", leader=level[0][0])
        if unranked := len(self.totalled) - len(ranked):
            sentence = ngettext(
                "{sentence} {count:,} total has no interval and is left out of this.",
                "{sentence} {count:,} totals have no interval and are left out of this.",
                unranked,
                sentence=sentence,
            )
        return self.qualified(sentence)


def small_sample(one: Total, other: Total) -> list[Notice]:
    """Going by the smallest part: a large benchmark does not make a panel of ten any surer."""
    gap = (one.score.value or 0) - (other.score.value or 0)
    return small_sample_notices(gap, (cell.counts.n for cell in one.parts + other.parts if cell), UNIT)
