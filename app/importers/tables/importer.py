"""The table format: each file's tables, understood with the answers given now and those remembered."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ...domain.errors import AnswerNeeded, InputError, spelled_out
from ...domain.language import _
from ...domain.notices import Notice
from ...domain.notices.tables import (
    ANSWERS_REMEMBERED,
    COLUMNS_DIFFER,
    COLUMNS_UNUSED,
    NAMES_KEPT,
    NUMBERS_SET_ASIDE,
    ROWS_SHORT,
    TABLE_SKIPPED,
    TABLE_UNREAD,
)
from ...domain.options import ImportOptions
from ...domain.text import digest
from ..collector import check_run_count
from ..directions import is_a_way_of_scoring
from ..files import InputFile
from ..parsed import ParsedRun
from ..reading import ColumnReading, Format, Reading, TableReading
from .aggregates.runs import aggregate_runs
from .cells import is_number, parse_score
from .context import Context, condition_columns, listed, role_needed
from .grid import Column, Groups, Table
from .headings import is_benchmark_like, models_over_benchmarks, says_something
from .items.reshaping import per_item_runs, with_items_in_rows, with_predictions_in_rows, with_repeats_in_rows
from .layout import LONG, VOTES, Layout
from .points import point_notices, with_plain_dates
from .roles.understanding import understand
from .sections import keep_apart, titles_of
from .sources.detection import holds_table, tables_of
from .sources.statistics import as_metrics
from .variants import with_variants
from .vocabulary import word_of
from .votes.reading import votes_in


def _read(files: Sequence[InputFile], reading: Reading) -> None:
    for file in files:
        with reading.attempt(file):
            _read_file(file, reading)
        check_run_count(len(reading.runs))


def _read_file(file: InputFile, reading: Reading) -> None:
    options = reading.options.for_file(file.name)
    tables = [as_metrics(table) for table in tables_of(file, options) if len(table)]
    understood = [_understood(table, Context(file, options), reading) for table in tables]
    for layout, context in (each for each in understood if each[0].shape == VOTES):
        reading.votes += votes_in(layout, context)
        reading.notices += context.notices
    understood = [each for each in understood if each[0].shape != VOTES]
    has_votes = len(understood) < len(tables)
    scored = [
        (layout, context) for layout, context in understood if has_scores(layout) and _is_results(layout, context)
    ]
    if not (scored or has_votes):
        raise _no_scores([layout for layout, _context in understood])
    notices = [
        TABLE_SKIPPED(file=file.name, headers=[column.header for column in layout.table.columns])
        for layout, context in understood
        if (layout, context) not in scored
    ]
    by_sheet = len({layout.table.sheet for layout, _context in scored}) > 1
    read: list[tuple[Table, str | None, list[ParsedRun]]] = []
    unread = []
    titles = titles_of([layout.table for layout, _context in scored])
    names = [layout.table.sheet for layout, _context in scored] if by_sheet else titles
    leaning = models_over_benchmarks([name for name in names if name])
    for (layout, context), title in zip(scored, titles, strict=True):
        is_chosen = layout.table.sheet is not None and options.get("sheet") and says_something(layout.table.sheet)
        context.title, context.by_sheet, context.leaning = title, by_sheet or bool(is_chosen), leaning
        try:
            read.append((layout.table, title, runs_in(layout, context)))
            notices += context.notices
        except InputError as error:
            # A document has tables of all sorts, and one of them must not cost the others.
            is_named = layout.all("model", "benchmark") and error.field != "layout"
            is_of_its_scores = isinstance(error, AnswerNeeded) and is_named
            if is_of_its_scores or not layout.table.in_prose:
                raise
            unread.append(error)
    runs = [run for _table, _title, its in read for run in its]
    if not (runs or has_votes):
        raise unread[0] if unread else InputError(_("Its table has a header but no scores."))
    notices += [TABLE_UNREAD(file=file.name, **error.as_params) for error in unread]
    notices += keep_apart(file.name, read) + _keep_names(file.name, runs, options)
    reading.runs += runs
    reading.notices += {repr(notice): notice for notice in notices}.values()


def _keep_names(file: str, runs: Sequence[ParsedRun], options: ImportOptions) -> list[Notice]:
    """A name stated for a whole file fills its gaps. It would merge the several names that the file has of its own."""
    notices = []
    for key in ("model", "benchmark"):
        if options.get(key) and len({getattr(run, key) for run in runs}) > 1:
            named = [run for run in runs if key not in run.unnamed and getattr(run, key)]
            for run in named:
                run.own_names.append(key)
            notices += [NAMES_KEPT(file=file, key=key, stated=options.get(key))] if named else []
    return notices


def _understood(table: Table, context: Context, reading: Reading) -> tuple[Layout, Context]:
    header_digest = digest([column.header.casefold() for column in table.columns])
    stated = context.options
    recalled = [f"{option}={value}" for option, value in reading.recall(header_digest).items()]
    remembered = dict(pair.rpartition("=")[::2] for pair in recalled if not _is_overruled(pair, stated))
    earlier = ImportOptions.parse(f"{option}={value}" for option, value in remembered.items()).for_file(
        context.file.name
    )
    scopes = {*earlier.scoped, *stated.scoped}
    by_scope = {scope: {**earlier.scoped.get(scope, {}), **stated.scoped.get(scope, {})} for scope in scopes}
    context = replace(context, options=ImportOptions({**earlier.answers, **stated.answers}, by_scope))
    if remembered:
        answers = [f"{option}={value}" for option, value in remembered.items()]
        context.notices.append(ANSWERS_REMEMBERED(file=context.file.name, answers=answers))

    def show(layout: Layout) -> None:
        pairs = zip(table.columns, layout.roles, strict=True)
        columns = [ColumnReading(column.header, role, column.examples) for column, role in pairs]
        reading.tables.append(
            TableReading(context.file.name, header_digest, layout.shape, table.encoding, columns, remembered)
        )

    try:
        layout = understand(table, context.options)
    except AnswerNeeded:
        show(understand(table, ImportOptions()))
        raise
    show(layout)
    return layout, context


def _is_overruled(pair: str, stated: ImportOptions) -> bool:
    answer = ImportOptions.parse([pair])
    by_scope = {"": answer.answers, **answer.scoped}
    return any(stated.within(scope).get(key) for scope, answers in by_scope.items() for key in answers)


def has_scores(layout: Layout) -> bool:
    if layout.all("score") or (layout.one("target") and layout.one("prediction")):
        return True
    return bool(layout.one("successes") and layout.one("n")) or (
        bool(layout.all("successes", "failures")) and not layout.per_item
    )


def _is_results(layout: Layout, context: Context) -> bool:
    """A document's layer counts and learning rates are numbers too, but are whole or belong to no model."""
    is_stated = any(column.header in context.options.columns for column in layout.table.columns)
    if not layout.table.in_prose or is_stated or layout.per_item or layout.all("n", "successes"):
        return True
    names = [name for column in layout.all("benchmark") for name in column.values]
    if any(map(is_benchmark_like, [*names, *(column.header for column in layout.all("score"))])):
        return True
    cells = [cell for column in layout.all("score") for text in column.values if (cell := parse_score(text, "."))]
    fractional = sum(bool(cell.percent or cell.out_of or cell.number.as_tuple().exponent) for cell in cells)
    is_fractional = 3 * fractional > len(cells)
    headings = [
        *(each.header for each in layout.all("score")),
        *(name for each in layout.all("metric") for name in each.values),
    ]
    if is_fractional and any(is_a_way_of_scoring(name) or word_of(name) == "score" for name in headings):
        return True
    return bool(layout.all("model", "benchmark")) and (is_fractional or layout.shape == LONG)


def _no_scores(layouts: list[Layout]) -> InputError:
    if not layouts:
        return InputError(_("No table with a header and rows was found in it."))
    message = _(
        "No column holds scores. Its columns are: {headers}. Head one of them “score”, or give it that role.",
        headers=", ".join(column.header[:40] for column in layouts[0].table.columns[:20]),
    )
    return InputError(message, field="score", options=["column.HEADER=score"])


def runs_in(layout: Layout, context: Context) -> list[ParsedRun]:
    table, file = layout.table, context.file.name
    if layout.doubted:
        raise _which_role(layout.doubted.header, layout)
    if layout.undecided:
        layouts = spelled_out("layout", "models_in_columns", LONG if layout.per_item else "models_in_rows")
        raise AnswerNeeded(_which_layout(layout), field="layout", options=layouts)
    if short := set(table.short_lines).intersection(table.lines.tolist() if table.short_lines else ()):
        context.notices.append(ROWS_SHORT(file=file, lines=listed(list(short))))
    context.notices += _on_unused_columns(layout, file)
    context.notices += [NUMBERS_SET_ASIDE(file=file, headers=list(layout.set_aside))] if layout.set_aside else []
    context.notices += point_notices(layout, file)
    layout = with_predictions_in_rows(with_variants(with_plain_dates(layout), context))
    layout = with_repeats_in_rows(layout if context.options.get("layout") else with_items_in_rows(layout))
    try:
        return per_item_runs(layout, context) if layout.per_item else aggregate_runs(layout, context)
    except InputError as error:
        if not context.by_sheet:
            raise
        message = _("Sheet “{sheet}”: {problem}", sheet=table.sheet, problem=error)
        raise type(error)(message, field=error.field) from error


def _on_unused_columns(layout: Layout, file: str) -> list[Notice]:
    headers = set(layout.unused)
    unused = [column for column in layout.table.columns if column.header in headers]
    if not layout.per_item and layout.shape != LONG:
        # A wide table's text is kept as notes, but a column that looks like scores is missed if it goes unsaid.
        unused = [each for each in unused if is_benchmark_like(each.header) or any(map(is_number, each.values))]
    differing = []
    if unused and (conditions := condition_columns(layout)):
        # With its conditions stated, a comparison can be valid, so a setting that was not understood matters.
        runs = Groups.of(len(layout.table), *layout.all("model", "benchmark"), *conditions.values())
        settings = [each for each in unused if 1 < len(each.values) <= runs.count and not _has_decimals(each)]
        differing = [each.header for each in settings if runs.split(each).count == runs.count]
    rest = [column.header for column in unused if column.header not in differing]
    found = ((COLUMNS_DIFFER, differing), (COLUMNS_UNUSED, rest))
    return [kind(file=file, headers=names) for kind, names in found if names]


def _has_decimals(column: Column) -> bool:
    """Such a column more likely holds a result than a setting."""
    return any(re.fullmatch(r"-?\d+[.,]\d{2,}%?", value) for value in column.values)


def _which_role(header: str, layout: Layout) -> AnswerNeeded:
    if layout.one("prediction"):
        message = _(
            "The column “{column}” looks like the model's confidence, not its marks. Ignore it to mark the "
            "predictions, or take it as the score to average it.",
            column=header,
        )
    else:
        message = _(
            "The column “{column}” could hold a model's predictions or its scores. Say which.",
            column=header,
        )
    return role_needed(message, header, "ignore" if layout.one("prediction") else "prediction", "score")


def _which_layout(layout: Layout) -> str:
    headers = ", ".join(column.header for column in layout.all("score")[:4])
    if layout.per_item:
        return _(
            "The columns {headers} could be models or metrics. Choose the layout.",
            headers=headers,
        )
    return _(
        "The columns {headers} could be models or benchmarks. Choose the layout.",
        headers=headers,
    )


TABLES = Format("table", holds_table, _read)
