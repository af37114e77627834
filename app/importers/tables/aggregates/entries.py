"""An aggregate table of any layout, as one entry for each score in it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from ....domain import limits
from ....domain.errors import AnswerNeeded, InputError, TooLarge
from ....domain.language import _
from ....domain.metrics import CountBasis
from ....domain.notices.tables import AVERAGES_LEFT_OUT, CELLS_UNREAD, NUMBERS_SET_ASIDE, ROWS_WITHOUT_SCORE
from ....domain.text import clean_name
from ...collector import check_run_count
from ...directions import direction_of, words_of
from ...known_metrics import known_metric
from ...parsed import UNNAMED_METRIC
from ..cells import Cell, is_missing, is_score, parse_score, parse_whole, plain
from ..context import (
    Context,
    at_line,
    cell_at,
    condition_columns,
    listed,
    metric_heading,
    not_a_score,
    quoted,
    read_conditions,
    read_meaning,
)
from ..grid import Column
from ..headings import Heading, is_benchmark_like, read_heading, read_model, read_range
from ..layout import LONG, MODELS_IN_COLUMNS, MODELS_IN_ROWS, Layout
from ..quantities import quantity_of
from ..roles.guesses import is_bookkeeping
from ..vocabulary import is_average, role_of
from .averages import average_rows, grand_totals
from .entry import Entry, with_companion_rows

_STATED = re.compile(r"(stated|reported|명시)\b.*", re.IGNORECASE)
# Rows of a wide table that describe its columns.
_DESCRIBING = ("n", "shots", "temperature", "metric", "recorded")


def entries_of(layout: Layout, context: Context) -> list[Entry]:
    if len(layout.table) * max(len(layout.all("score")), 1) > limits.TABLE_SCORES:
        raise TooLarge(_("A table with no item ids can hold at most {limit:,} scores.", limit=limits.TABLE_SCORES))
    entries, named = [], set()
    for entry in _Entries(layout, context).read():
        entries.append(entry)
        named.add((entry.model, entry.benchmark))
        check_run_count(len(named))
    return with_companion_rows(entries)


class _Entries:
    def __init__(self, layout: Layout, context: Context) -> None:
        self.layout, self.context = layout, context
        self.scores = layout.all("score") or layout.all("successes") or layout.all("failures")
        if layout.shape == LONG:
            self.scores.sort(key=_standing)
        self.conditions = condition_columns(layout)
        self.surrounding = context.surrounding_conditions(layout)
        self.models, self.benchmarks = (_filled_down(layout.one(role)) for role in ("model", "benchmark"))
        self.headings = {column: self._heading(column) for column in self.scores}
        named = all(heading.name for heading in self.headings.values())
        has_model = self.models is not None or (layout.shape == MODELS_IN_COLUMNS and named)
        has_benchmark = self.benchmarks is not None or (layout.shape == MODELS_IN_ROWS and named)
        self.model, self.benchmark = context.names(layout, has_model, has_benchmark)
        self.ranges = _ranges_in([*layout.table.titles, *layout.table.footnotes])
        self.titled_cost = (
            None if layout.shape == LONG else _cost_in([*layout.table.titles[-1:], context.file.path.stem])
        )
        self.unread: list[str] = []
        # Further down, a lone name may be a model that has no scores yet.
        self.has_sections = bool(cell_at(layout.table.sections, 0))

    def read(self) -> Iterator[Entry]:
        rows, averages = [], [each.header for each in self.layout.all("ignore") if is_average(each.header)]
        measures = []
        derived = average_rows(self.models, self.benchmarks, self.scores[0]) if self.scores else {}
        derived |= grand_totals(self.layout.one("model"), self.layout.one("benchmark"))
        unscored = []
        for row in range(len(self.layout.table)):
            if row in derived:
                averages.append(derived[row])
            elif role := self._describes(row):
                self._describe_columns(row, role)
            elif measure := self._measure(row):
                measures.append(measure)
            elif not self._is_note(row):
                rows.append(row)
        for row in rows:
            with at_line(self.layout.table.lines[row]):
                cells = {column: self._cell(column, row) for column in self.scores}
                yield from [self._entry(column, row, cell) for column, cell in cells.items() if cell]
            if self.layout.shape == LONG and not any(cells.values()):
                unscored.append(int(self.layout.table.lines[row]))
        file = self.context.file.name
        if unscored:
            self.context.notices.append(ROWS_WITHOUT_SCORE(file=file, lines=listed(unscored)))
        if averages:
            self.context.notices.append(AVERAGES_LEFT_OUT(file=file, names=list(dict.fromkeys(averages))))
        if measures:
            self.context.notices.append(NUMBERS_SET_ASIDE(file=file, headers=list(dict.fromkeys(measures))))
        if self.unread:
            self.context.notices.append(CELLS_UNREAD(file=file, cells=self.unread[:100]))

    def _heading(self, column: Column) -> Heading:
        if self.layout.shape == LONG:
            return replace(metric_heading(column), name="") if self.layout.all("score") else Heading()
        return read_model(column.header) if self.layout.shape == MODELS_IN_COLUMNS else read_heading(column.header)

    def _describes(self, row: int) -> str | None:
        """The role of a wide table's row that describes its columns."""
        names = self.models or self.benchmarks
        role = role_of(plain(cell_at(names or self.layout.one("metric"), row)))
        # A metric may well be called `time` or `max`.
        is_describing = role in _DESCRIBING and (names is not None or role != "recorded")
        return role if is_describing and self.layout.shape != LONG else None

    def _measure(self, row: int) -> str | None:
        """The name of a row that holds seconds or counts where a benchmark's or a model's scores would be."""
        for names in (self.benchmarks, self.models if self.layout.shape != LONG else None):
            name = plain(cell_at(names, row))
            is_open = len(self.layout.table) > 1 and not self.layout.all("successes") and quantity_of(name)
            if is_open and is_bookkeeping(Column.of(name, (column[row] for column in self.scores))):
                return name
        return None

    def _is_note(self, row: int) -> bool:
        """Text alone in a row, in whichever column it stands, or the task's name that lm-eval lists as a metric."""
        if cell_at(self.layout.one("metric"), row) == "alias":
            return True
        filled = [column[row] for column in self.layout.table.columns if column[row]]
        return len(filled) == 1 and len(self.layout.table.columns) > 1 and not is_score(filled[0])

    def _describe_columns(self, row: int, role: str | None) -> None:
        for column, heading in self.headings.items():
            text = cell_at(column, row)
            with at_line(self.layout.table.lines[row]):
                if text and role == "n":
                    heading.n = self._count(column, row)
                elif text and role == "metric":
                    heading.metric = text
                elif text and role and role != "recorded":
                    heading.conditions[role] = text

    def _cell(self, column: Column, row: int) -> Cell | None:
        successes = self.layout.one("successes")
        if successes is not None and column is self.scores[0] and cell_at(successes, row):
            counted = self._counted(successes, row, required=column is successes or not cell_at(column, row))
            if counted is not None:
                return counted
        text = column[row]
        if is_missing(text):
            return None
        if column is self.layout.one("failures") and (failed := self._counted(column, row, required=True)):
            return replace(failed, number=(failed.out_of or 1) - failed.number)
        cell = parse_score(text, self.layout.decimal_mark)
        if cell is not None and not cell.is_outcome and abs(cell.number) <= limits.LARGEST_SCORE:
            return cell
        if self.layout.shape == LONG and cell is None and len(self.scores) == 1:
            raise not_a_score(text, column)
        if self.layout.shape == LONG and cell is not None and cell.is_outcome:
            message = _("“{text}” is one item's result. Add an item_id column, or give the run's score.", text=text)
            raise InputError(message, field="score")
        self.unread.append(f"{column.header}:{self.layout.table.lines[row]} “{quoted(text)}”")
        return None

    def _counted(self, successes: Column, row: int, required: bool) -> Cell | None:
        """Successes out of n. Beside a score they are used only where they agree with it."""
        if "/" in successes[row] and (fraction := parse_score(successes[row], self.layout.decimal_mark)):
            return fraction
        count = parse_whole(successes[row], self.layout.decimal_mark)
        if count is None:
            message = _("A count of items must be a whole number, not “{text}”.", text=quoted(successes[row]))
            raise InputError(message, field="successes")
        n = self._n(self.scores[0], row) or self.context.options.within(cell_at(self.benchmarks, row)).n
        if n is None:
            if not required:
                return None
            raise AnswerNeeded(_("A count needs the number of items."), field="n", options=["n=NUMBER"])
        if count > n:
            message = _("A count of {count:,} cannot come from {n:,} items. Correct one of them.", count=count, n=n)
            raise InputError(message, field="successes")
        score = None if required else parse_score(self.scores[0][row], self.layout.decimal_mark)
        if score is not None and score.out_of is None and not agrees(score.number, Decimal(count) / n):
            message = _(
                "The score {score} is not {count:,} out of {n:,}. Correct one of them, or leave one empty.",
                score=self.scores[0][row],
                count=count,
                n=n,
            )
            raise InputError(message, field="score")
        return Cell(Decimal(count), out_of=Decimal(n))

    def _n(self, scores: Column, row: int) -> int | None:
        passed, failed = (cell_at(self.layout.one(role), row) for role in ("successes", "failures"))
        counts = [parse_whole(text, self.layout.decimal_mark) for text in (passed, failed) if passed and failed]
        both = sum(count or 0 for count in counts) if None not in counts else 0
        return self._count(self.layout.companion(scores, "n"), row) or both or None

    def _count(self, column: Column | None, row: int) -> int | None:
        text = cell_at(column, row)
        count = parse_whole(text, self.layout.decimal_mark) if text else None
        if text and not count:
            message = _("The number of items must be a whole number of at least 1, not “{text}”.", text=quoted(text))
            raise InputError(message, field="n")
        return count

    def _spread(self, column: Column | None, row: int) -> Cell | None:
        text = cell_at(column, row).removeprefix("±").strip()
        cell = parse_score(text, self.layout.decimal_mark) if text else None
        if text and (cell is None or cell.number < 0 or cell.out_of or cell.is_outcome):
            message = _("A standard error or ± must be a number of at least 0, not “{text}”.", text=quoted(text))
            raise InputError(message, field="stderr")
        return cell

    def _entry(self, column: Column, row: int, cell: Cell) -> Entry:
        layout, across = self.layout, self.headings[column]
        model = across if layout.shape == MODELS_IN_COLUMNS else self._name(self.models, row)
        benchmark = across if layout.shape == MODELS_IN_ROWS else self._name(self.benchmarks, row)
        metric = self._metric(row)
        headings = [metric, benchmark, across, model]
        name = benchmark.name or self.benchmark
        heading = Heading(
            higher_is_better=next(
                (each.higher_is_better for each in headings if each.higher_is_better is not None), None
            ),
            percent=any(each.percent for each in headings),
            bounds=next((each.bounds for each in headings if each.bounds), self.ranges.get((name or "").casefold())),
        )
        section = cell_at(layout.table.sections, row)
        conditions = self.surrounding | (read_heading(section).conditions if self.has_sections else {})
        conditions |= {key: value for each in headings for key, value in each.conditions.items()}
        cells = {key: str(value) for key, value in conditions.items()}
        cells |= {key: each[row] for key, each in self.conditions.items() if each[row]}
        cells |= {key: str(value) for key, value in read_heading(f"({cell.remark})").conditions.items()}
        metric_name = next((each.metric for each in headings if each.metric), UNNAMED_METRIC)
        if metric_name == UNNAMED_METRIC and self.titled_cost and direction_of(name or "").assumed:
            metric_name = UNNAMED_METRIC if is_benchmark_like(name or "") else self.titled_cost
        if metric.metric and across.metric and layout.shape == LONG and len(self.scores) > 1:
            metric_name = f"{metric.metric} ({across.metric})"
        spread = self._spread(layout.one("plus_minus"), row)
        footnote = cell.footnote or model.footnote or benchmark.footnote
        return Entry(
            row,
            int(layout.table.lines[row]),
            model.name or self.model,
            name,
            metric_name,
            replace(cell, footnote=footnote, plus_minus=spread.number if spread else cell.plus_minus),
            read_conditions(cells, model.name),
            read_meaning(layout, row, heading, self.context.options.within(name, metric_name)),
            self._n(column, row) or next((each.n for each in headings if each.n), None),
            _basis(cell_at(layout.one("n_basis"), row) or self.context.options.within(name).n_basis),
            self._spread(layout.companion(column, "stderr"), row) if layout.all("score") else None,
            section,
        )

    def _name(self, column: Column | None, row: int) -> Heading:
        """Where the table has columns for shots and the metric, its names are names and nothing more."""
        text = "" if column is None else re.sub(r"^- +", "", column[row])
        if self.layout.shape == LONG and self.layout.one("shots") and self.layout.one("metric"):
            return Heading(clean_name(text))
        heading = read_model(text) if column is self.models else read_heading(text)
        heading.name = heading.name or heading.metric or ""
        return heading

    def _metric(self, row: int) -> Heading:
        heading = read_heading(text := cell_at(self.layout.one("metric"), row))
        if text and (heading.name or not heading.conditions):
            is_bare = heading == Heading(heading.name, heading.metric, footnote=heading.footnote)
            heading.metric = text if is_bare else heading.metric or heading.name or None
        return heading


def _standing(column: Column) -> int:
    """The headline is the overall score, and no latency, nor a part's such as `algebra.accuracy`."""
    if quantity_of(column.header) or "loss" in words_of(column.header)[0]:
        return 3
    return 0 if is_average(column.header) else 2 if re.search(r"[^\W\d]\.[^\W\d]", column.header) else 1


def agrees(written: Decimal, share: Decimal) -> bool:
    last_digit = max(Decimal(1).scaleb(int(written.as_tuple().exponent)), Decimal("1e-9"))
    return any(abs(share * scale - written) <= last_digit for scale in (1, 100))


def _basis(text: str) -> CountBasis:
    if text.lower() in tuple(CountBasis):
        return CountBasis(text.lower())
    return CountBasis.STATED if _STATED.fullmatch(text) else CountBasis.ASSUMED


def _filled_down(column: Column | None) -> Column | None:
    """A name written once stands for the rows below it, as a merged cell does."""
    if column is None or not column.filled:
        return None
    cells = column.cells()
    for row in range(1, len(cells)):
        cells[row] = cells[row] or cells[row - 1]
    return Column.of(column.header, cells)


def _cost_in(titles: list[str]) -> str | None:
    """In `wer_summary.csv`, or under the title “Perplexity”, less is better in every column."""
    named = {word for title in titles for word in words_of(title)[0] if known_metric(word)}
    return named.pop() if len(named) == 1 and not direction_of(min(named)).higher_is_better else None


def _ranges_in(notes: list[str]) -> dict[str, tuple[float, float]]:
    """Notes such as `LogicKor [0,10], K2-Eval (1-5)`."""
    found = re.findall(r"([^\s,&]{1,60}) ?[\[(]([^()\[\]]{3,12})[\])]", " ".join(notes))
    return {name.casefold(): bounds for name, text in found if (bounds := read_range(text))}
