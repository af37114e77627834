"""What a table's rows and surroundings say of a run, apart from its scores."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from ...domain.conditions import KINDS, kind_of, normalise, normalise_key
from ...domain.errors import AnswerNeeded, InputError, spelled_out
from ...domain.language import _
from ...domain.metrics import Bounds, MetricKind
from ...domain.notices import Notice
from ...domain.notices.tables import CONDITIONS_FROM_TITLE, NAME_FROM_FILE
from ...domain.options import COLUMN_PREFIX, ImportOptions, parse_range
from ...domain.text import shortened
from ..files import InputFile
from ..parsed import ParsedRun
from .cells import is_missing, parse_score
from .grid import Column
from .headings import Heading, is_a_title, models_over_benchmarks, read_file_name, read_heading, read_range, shots_in
from .layout import Layout
from .points import set_point
from .vocabulary import role_of, without_role, word_of

CONDITION_ROLES = (*KINDS, "condition")
# The role of a column whose cell is added to the model's name.
VARIANT = "variant"
_QUOTED_LENGTH = 40
_VERSIONED = re.compile(r"(.+?)[ @=]+(v?\d+(?:\.\w+)+|(?=[a-f]*\d)[0-9a-f]{7,40})")
_SCALES = dict.fromkeys(["1", "0-1", "fraction", "proportion", "비율"], 1)
_SCALES |= dict.fromkeys(["100", "0-100", "%", "percent", "percentage", "퍼센트", "백분율"], 100)
_HIGHER = dict.fromkeys(["higher", "high", "up", "max", "↑", "높을수록"], True)
_HIGHER |= dict.fromkeys(["lower", "low", "down", "min", "↓", "낮을수록"], False)


@dataclass(frozen=True)
class Meaning:
    """What is stated of a metric's numbers. `scale` is 100 where proportions are written as percentages."""

    scale: int | None = None
    bounds: Bounds | None = None
    kind: MetricKind | None = None
    higher_is_better: bool | None = None
    # A “%” in a heading, which a spreadsheet may also put over fractions.
    headed_percent: bool = False


@dataclass
class Context:
    file: InputFile
    options: ImportOptions
    # Notices on the import. Those on one run go with the run.
    notices: list[Notice] = field(default_factory=list)
    # Whether the file has several sheets of results, so that their names tell them apart.
    by_sheet: bool = False
    # What tells this table from the others beside it.
    title: str | None = None
    # Above zero where the file's sheets or titles are named like models, and below where like benchmarks.
    leaning: float = 0
    # The model and the benchmark for rows that name none.
    fallbacks: dict[str, str | None] = field(default_factory=dict)

    def names(self, layout: Layout, has_model: bool, has_benchmark: bool) -> tuple[str | None, str | None]:
        """The model and the benchmark for rows that name none: as stated, or else from the file's name."""
        from_file = read_file_name(self.file.path)
        name = layout.table.sheet if self.by_sheet else from_file.name
        printed = re.search(r"pretrained=([^,)\s]+)", " ".join([*layout.table.titles, *layout.table.footnotes]))
        model = self.options.get("model") or (printed[1] if printed else None)
        benchmark = self.options.get("benchmark")
        guesses = {}
        title = self.title
        if not has_model and title and self.leaning > 0.5:
            model, title = title, None
            guesses["model"], has_model = model, True
        elif name and not (has_benchmark or benchmark or from_file.tag) and self._names_benchmark(name):
            title = name
            if not (has_model or model) and self.by_sheet and from_file.name:
                model = guesses["model"] = from_file.name
        elif (
            not has_model
            and not model
            and name
            and (self.options.get("benchmark") or models_over_benchmarks([name]) >= 0)
        ):
            model = guesses["model"] = name
            name = from_file.name if self.by_sheet else None
        elif not name and layout.per_item and has_model and from_file.stem != "pasted":
            name = from_file.stem
        if not has_benchmark and not benchmark and (guess := title or from_file.tag or name):
            benchmark = guesses["benchmark"] = guess
        self.notices += [NAME_FROM_FILE(file=self.file.name, key=key, name=guess) for key, guess in guesses.items()]
        self.fallbacks = {"model": None if has_model else model, "benchmark": None if has_benchmark else benchmark}
        return model, benchmark

    def _names_benchmark(self, name: str) -> bool:
        """`gsm8k_results.json` is no model's name."""
        return not self.title and (self.leaning if self.by_sheet else models_over_benchmarks([name])) < 0

    def surrounding_conditions(self, layout: Layout) -> dict[str, object]:
        """From the title or the file's name. A column or a stated condition is surer than either."""
        conditions = dict(read_file_name(self.file.path).conditions)
        benchmarks = layout.one("benchmark")
        names = benchmarks.filled if benchmarks else [column.header for column in layout.all("score")]
        # “MMLU is 5-shot” says nothing of the benchmarks beside it.
        titles = [each for each in layout.table.titles if len(names) < 2 or not any(name in each for name in names)]
        titles += [layout.table.lead_in] if is_a_title(layout.table.lead_in) else []
        if shots := shots_in([*titles, layout.table.sheet or ""]):
            conditions["shots"] = shots
        given = {*self.options.answers, *condition_columns(layout)}
        conditions = {key: value for key, value in conditions.items() if key not in given}
        if conditions:
            self.notices.append(CONDITIONS_FROM_TITLE(file=self.file.name, conditions=list(conditions)))
        return conditions

    def new_run(self, layout: Layout, row: int, model: str | None, benchmark: str | None) -> ParsedRun:
        reporter = reporter_column(layout)
        if model and (variants := [cell for column in layout.all(VARIANT) if (cell := cell_at(column, row))]):
            model = f"{model} ({', '.join(variants)})"
        run = ParsedRun(model, benchmark, [], [self.file], reported_by=cell_at(reporter, row) or None)
        run.tags = {without_role(column.header): cell_at(column, row) for column in layout.all("tag")}
        set_point(run, layout, row)
        run.unnamed = [key for key, name in self.fallbacks.items() if name and name == getattr(run, key)]
        return run


@contextmanager
def at_line(line: int) -> Iterator[None]:
    """Put the place before an error's message."""
    try:
        yield
    except InputError as error:
        error.line = int(line)
        raise


def require_filled(column: Column, layout: Layout) -> None:
    if "" in column.values:
        message = _("The column “{column}” is empty. Fill it in on every row.", column=column.header)
        raise InputError(message, line=int(layout.table.lines[~column.where(bool)][0]))


def role_needed(message: str, header: str, *roles: str) -> AnswerNeeded:
    return AnswerNeeded(message, field=COLUMN_PREFIX + header, options=spelled_out(COLUMN_PREFIX + header, *roles))


def scoped(option: str, benchmark: str | None) -> str:
    return f"{option}@{benchmark}" if benchmark else option


def listed(lines: list[int]) -> str:
    distinct = sorted(set(lines))
    return ", ".join(map(str, distinct[:8])) + ("…" if len(distinct) > 8 else "")


def quoted(text: str) -> str:
    return shortened(text, _QUOTED_LENGTH)


def cell_at(column: Column | None, row: int) -> str:
    return "" if column is None or is_missing(column[row]) else column[row]


def not_a_score(text: str, column: Column) -> InputError:
    message = _(
        "“{text}” in the column “{column}” is not a score. Write it as 0.92, 92%, 920/1000 or pass, or leave it empty.",
        text=quoted(text),
        column=column.header,
    )
    return InputError(message, field="score")


def outside_range(line: int, value: object, bounds: Bounds) -> InputError:
    message = _(
        "The score {value} lies outside {low:g} to {high:g}. Correct it, or give its scale or its range.",
        value=value,
        low=bounds[0],
        high=bounds[1],
    )
    return InputError(message, field="score", line=int(line), options=["scale=100", "range=1..10"])


def reporter_column(layout: Layout) -> Column | None:
    """Scores from several sources are not one source's, even where no column says who reported them."""
    sources = [each for each in layout.all("recorded") if word_of(each.header) in ("source", "출처")]
    several = sources[0] if sources and len(sources[0].values) > 1 and not layout.per_item else None
    return layout.one("reported_by") or several


def condition_columns(layout: Layout) -> dict[str, Column]:
    pairs = zip(layout.table.columns, layout.roles, strict=True)
    return {
        role if role in KINDS else normalise_key(without_role(column.header)): column
        for column, role in pairs
        if role in CONDITION_ROLES
    }


def read_conditions(cells: dict[str, str], model: str | None = None) -> dict[str, object]:
    """Normalised here, so that rows with `5` and `5-shot` are one run."""
    conditions: dict[str, object] = dict(cells)
    if (versioned := _VERSIONED.fullmatch(cells.get("harness", ""))) and not cells.get("harness_version"):
        conditions["harness"], conditions["harness_version"] = versioned.groups()
    # eval-arena writes its settings so.
    if temperature := re.fullmatch(r"temp(\d+(?:\.\d+)?)", cells.get("hyperparams", "")):
        conditions = {"temperature": temperature[1]} | conditions | {"hyperparams": None}
    if model and model.endswith("+cot"):
        conditions.setdefault("chain_of_thought", True)
    return dict(normalise(conditions))


def split_conditions(conditions: dict[str, object]) -> tuple[dict[str, object], dict[str, object]]:
    """The run's, and the metric's."""
    of_metric = {key: value for key, value in conditions.items() if kind_of(key).of_metric}
    return {key: value for key, value in conditions.items() if key not in of_metric}, of_metric


def metric_heading(column: Column) -> Heading:
    """A score column's header as a metric: `Accuracy (%)` is accuracy, and `점수` is unnamed."""
    if without_role(column.header) != column.header:
        return Heading(metric=without_role(column.header))
    heading = read_heading(column.header)
    if heading.name and role_of(heading.name) != "score":
        heading.metric = f"{heading.name} ({heading.metric})" if heading.metric else heading.name
    return heading


def read_meaning(layout: Layout, row: int, heading: Heading, options: ImportOptions) -> Meaning:
    """The file's own columns and headings come first. A stated kind always holds."""
    scale_text, range_text = cell_at(layout.one("scale"), row), cell_at(layout.one("range"), row)
    scale = _SCALES.get(re.sub(r"\s*(\.\.|–|~|to)\s*| - ", "-", scale_text.lower()))
    bounds = parse_range(range_text) if range_text else read_range(scale_text) if scale is None else None
    if scale_text.isdigit() and scale is None:
        bounds = bounds or read_range(f"/{scale_text}")
    kind = options.get("kind") or cell_at(layout.one("kind"), row).lower()
    directions = (_direction(layout.one("direction"), row), heading.higher_is_better)
    return Meaning(
        scale or int(options.get("scale") or 0) or None,
        bounds or heading.bounds,
        MetricKind(kind) if kind in tuple(MetricKind) else None,
        next((each for each in directions if each is not None), None),
        heading.percent,
    )


def _direction(column: Column | None, row: int) -> bool | None:
    text = cell_at(column, row)
    if column is None or not text:
        return None
    answer = parse_score(text, ".")
    if answer is not None and word_of(column.header).endswith("isbetter"):
        return bool(answer.number) == word_of(column.header).startswith("higher")
    higher = _HIGHER.get(re.split(r"[\s_]", text.lower())[0])
    if higher is None:
        message = _("The direction must be higher or lower, not “{text}”.", text=quoted(text))
        raise AnswerNeeded(message, field=f"column.{column.header}")
    return higher
