"""The table as pages, JSON, exports and shares give it."""

from pydantic import BaseModel, Field

from ...analysis.sentences import listed, step_mark
from ...analysis.statuses import Status
from ...domain.conditions import ConditionValue
from ...domain.estimates import Estimate
from ...domain.language import _, ngettext
from ...domain.notices import Notice
from ...domain.series import Step
from ...domain.units import Units
from ...domain.waivers import Waiver
from ..suites.view import TOTAL
from ..view import View
from .query import TableQuery


class TableCell(BaseModel):
    # Null in a share, for a run whose score is not shown.
    run_id: str | None
    # Null where the model was measured only in another way, or only in part.
    score: Estimate | None
    # The best of the column, or not shown to be worse than it.
    leading: bool = False
    apart: bool = False
    step: Step | None = None
    # What keeps the run apart.
    differing: list[str] = []
    # Its warnings that the column does not have as a whole.
    notices: list[Notice] = []

    @property
    def mark(self) -> str:
        return "†" if self.apart else "‡"

    @property
    def reason(self) -> str:
        """Why it has no score."""
        if self.apart:
            return _("Measured differently: {conditions}.", conditions=listed(self.differing))
        return _("Its only run is partial.")


class TableColumn(BaseModel):
    name: str
    label: str
    # These are null where no chosen model has a complete run.
    metric: str | None
    status: Status | None = None
    units: Units | None = None
    # Each condition's values. Only a waived one has several.
    conditions: dict[str, list[ConditionValue | None]] = {}
    waivers: list[Waiver] = []
    notices: list[Notice] = []
    # The one with the best score.
    best_run: str | None = None


class TableRow(BaseModel):
    model: str
    label: str
    # In the order of the benchmarks. Null where the model has no run.
    cells: list[TableCell | None]
    # Of every column, each as a share of its range and with higher as better. Null unless the row is complete.
    average: Estimate | None = None
    # Whether `model` is one point of a series, as `series:NAME@STEP`.
    is_point: bool = False

    @property
    def mark(self) -> str:
        """The steps of its scores, where its name does not show them."""
        steps = sorted({cell.step for cell in self.cells if cell and cell.step is not None})
        if len(steps) > 1:
            return _("steps {first:,} to {last:,}", first=steps[0], last=steps[-1])
        return step_mark(self.model, steps[0]) if steps and not self.is_point else ""


class ModelTable(View):
    query: TableQuery
    # The weakest column's.
    status: Status | None
    benchmarks: list[TableColumn]
    rows: list[TableRow]
    # On the rows, and on the average.
    notices: list[Notice] = Field(default_factory=list)
    # Whether the defaults left any out.
    more_models: bool
    more_benchmarks: bool
    # The usual pass@k and pass^k, which `metric` can name.
    pass_metrics: list[str] = Field(default_factory=list)

    @property
    def cells(self) -> list[tuple[TableColumn, TableCell]]:
        return [
            (column, cell) for row in self.rows for column, cell in zip(self.benchmarks, row.cells, strict=True) if cell
        ]

    @property
    def has_averages(self) -> bool:
        return any(row.average for row in self.rows)

    @property
    def average_units(self) -> Units:
        return TOTAL

    @property
    def waivers(self) -> list[Waiver]:
        return list({waiver.model_dump_json(): waiver for each in self.benchmarks for waiver in each.waivers}.values())

    @property
    def statuses_differ(self) -> bool:
        """Each column then shows its own."""
        return len({column.status for column in self.benchmarks if column.status}) > 1

    @property
    def provisional(self) -> list[TableColumn]:
        return [column for column in self.benchmarks if column.status is Status.UNVERIFIED]

    @property
    def said_once(self) -> list[Notice]:
        """What holds of the average, and of every column that has scores."""
        lists = [column.notices for column in self.benchmarks if column.status]
        return self.notices + [notice for its in lists[:1] for notice in its if all(notice in each for each in lists)]

    @property
    def key(self) -> list[str]:
        """What the marks that are in use mean."""
        cells = [cell for _column, cell in self.cells]
        sentences = {
            _("Bold is the best score of a column, and those that cannot be separated from it."): any(
                cell.leading for cell in cells
            ),
            _("A score with no interval is never bold."): any(
                cell.score and not cell.score.has_interval for cell in cells
            ),
            _("† Measured only in another way, so it gets no number here."): any(cell.apart for cell in cells),
            _("‡ Only a partial run."): any(not (cell.score or cell.apart) for cell in cells),
            _(
                "The average weighs all columns alike, each from its worst to its best possible score, "
                "and is given only for complete rows."
            ): self.has_averages,
        }
        return [sentence for sentence, applies in sentences.items() if applies]

    @property
    def run_ids(self) -> list[str]:
        return list(self.metrics_by_run)

    @property
    def metrics_by_run(self) -> dict[str, str]:
        return {cell.run_id: column.metric or "" for column, cell in self.cells if cell.run_id and cell.score}

    @property
    def title(self) -> str:
        return _("Models by benchmarks")

    @property
    def summary(self) -> str:
        models = ngettext("{count:,} model", "{count:,} models", len(self.rows))
        benchmarks = ngettext("{count:,} benchmark", "{count:,} benchmarks", len(self.benchmarks))
        sentence = _("{models} on {benchmarks}.", models=models, benchmarks=benchmarks)
        return self.status.qualified(sentence) if self.status and not self.statuses_differ else sentence
