"""Runs from a table that has one score for each model and benchmark."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable
from dataclasses import replace
from decimal import Decimal

from ....domain.errors import InputError
from ....domain.language import _
from ....domain.metrics import Aggregate, MetricKind
from ....domain.notices import Notice
from ....domain.notices.tables import (
    COLUMNS_DIFFER,
    PLUS_MINUS_UNSTATED,
    SCORE_FOOTNOTE,
    SCORES_CONFLICT,
    SECTIONS_KEPT_APART,
)
from ...collector import check_run_count
from ...parsed import ParsedMetric, ParsedRun
from ..cells import parse_score, parse_whole
from ..context import VARIANT, Context, cell_at, listed, reporter_column, role_needed, split_conditions
from ..grid import Column
from ..headings import is_benchmark_like
from ..layout import LONG, Layout
from ..points import POINT_ROLES
from ..sections import SECTION
from ..vocabulary import is_average, without_role, word_of
from .entries import entries_of
from .entry import Entry
from .scales import Scale, scales_of

_FOOTNOTE_LENGTH = 300
# A category, a type or a language may describe the model instead.
_PARTS_OF_A_BENCHMARK = ("subject", "slice", "subtask", "topic", "difficulty", "과목", "주제", "난이도")
_EXPLAINS_SIGN = re.compile(
    r"± ?(?:is |are |= ?|: ?)?(?:the |one |1 )?"
    r"(?:(s\.?e\.?m?\b|std ?err|standard error|표준 ?오차)|95 ?% ?(?:ci|conf|신뢰))",
    re.IGNORECASE,
)


def aggregate_runs(layout: Layout, context: Context) -> list[ParsedRun]:
    entries = entries_of(layout, context)
    _part_sections(entries, layout, context)
    _tell_apart(entries, layout)
    labels = layout.all("label") if layout.shape == LONG else []
    if differing := [each.header for each in labels if _differs_within_a_benchmark(each, entries)]:
        context.notices.append(COLUMNS_DIFFER(file=context.file.name, headers=differing))
    # Runs that agree in everything but their scores share a key.
    runs: dict[Hashable, list[ParsedRun]] = defaultdict(list)
    seen: dict[Hashable, list[tuple[int, ParsedMetric]]] = defaultdict(list)
    for entry, scale in zip(entries, scales_of(entries, layout, context), strict=True):
        key, metric = _run_key(entry, layout), _metric(entry, scale, layout, context)
        earlier = seen[key, entry.metric]
        check_run_count(len(runs) + len(earlier))
        rivals = [(line, each) for line, each in earlier[-100:] if each.conditions == metric.conditions]
        if any(each.reported == metric.reported for _line, each in rivals):
            continue
        if rivals:
            _mark_conflict([*rivals, (entry.line, metric)])
        if len(earlier) == len(runs[key]):
            runs[key].append(_run(entry, layout, context))
        runs[key][len(earlier)].metrics.append(metric)
        earlier.append((entry.line, metric))
    return [run for same_key in runs.values() for run in same_key]


def _mark_conflict(rivals: list[tuple[int, ParsedMetric]]) -> None:
    conflict = SCORES_CONFLICT(lines=listed([line for line, _metric in rivals]))
    for _line, metric in rivals:
        metric.notices = [*(notice for notice in metric.notices if notice.code != conflict.code), conflict]


def _run_key(entry: Entry, layout: Layout) -> Hashable:
    conditions = frozenset(split_conditions(entry.conditions)[0].items())
    telling = reporter_column(layout), *layout.all("run", "tag", VARIANT, *POINT_ROLES)
    others = [cell_at(each, entry.row) for each in telling]
    return entry.model, entry.benchmark, conditions, *others


def _repeated(entries: list[Entry], layout: Layout) -> list[list[Entry]]:
    same: dict[Hashable, list[Entry]] = defaultdict(list)
    for entry in entries:
        same[_run_key(entry, layout), entry.metric, frozenset(entry.conditions.items())].append(entry)
    return [group for group in same.values() if len({entry.cell for entry in group}) > 1]


def _part_sections(entries: list[Entry], layout: Layout, context: Context) -> None:
    """Where a model has a score under each of two section rows, the section is a condition of that benchmark."""
    repeated = _repeated(entries, layout) if layout.table.sections else []
    benchmarks = {group[0].benchmark for group in repeated if len({entry.section for entry in group}) > 1}
    parted = [entry for entry in entries if entry.benchmark in benchmarks]
    for entry in parted:
        entry.conditions = entry.conditions | {SECTION: entry.section or "top"}
    if sections := list(dict.fromkeys(entry.section for entry in parted if entry.section)):
        context.notices.append(SECTIONS_KEPT_APART(file=context.file.name, sections=sections))


def _tell_apart(entries: list[Entry], layout: Layout) -> None:
    """Scores on different subjects are never ranked together. Where a model has several, a column may say why."""
    for column in layout.all("subject", "label") if layout.shape == LONG else ():
        if word_of(column.header) in _PARTS_OF_A_BENCHMARK:
            subjects = {(entry.benchmark, cell_at(column, entry.row)) for entry in entries}
            sizes = Counter(benchmark for benchmark, _subject in subjects)
            _divide(entries, column, {benchmark for benchmark, size in sizes.items() if size > 1})
    repeated = _repeated(entries, layout)
    for column in [*layout.all("subject", "label"), *layout.all("recorded")]:
        differing = [group for group in repeated if len({column[entry.row] for entry in group}) > 1]
        if differing and column.header in layout.unused:
            message = _(
                "Lines {lines} give scores of one model on one benchmark and differ in the column “{column}”. Say "
                "what it is: a model, variant, benchmark, condition, step or subject, or only recorded.",
                lines=listed([entry.line for entry in differing[0]]),
                column=column.header,
            )
            raise role_needed(message, column.header, "ROLE")
        if differing and column not in layout.all("recorded"):
            _divide(entries, column, {group[0].benchmark for group in differing})
            repeated = _repeated(entries, layout)


def _differs_within_a_benchmark(column: Column, entries: list[Entry]) -> bool:
    """Scores in two languages, say, which will be ranked together."""
    values = {(entry.benchmark, column[entry.row]) for entry in entries if column[entry.row]}
    return len(values) > len(dict(values))


def _divide(entries: list[Entry], column: Column, benchmarks: set[str | None]) -> None:
    for entry in entries:
        subject = cell_at(column, entry.row)
        if entry.benchmark in benchmarks and subject and not is_average(subject) and subject.lower() != "all":
            entry.benchmark = f"{entry.benchmark}/{subject}" if entry.benchmark else subject


def _run(entry: Entry, layout: Layout, context: Context) -> ParsedRun:
    run = context.new_run(layout, entry.row, entry.model, entry.benchmark)
    run.conditions = split_conditions(entry.conditions)[0]
    noted = layout.all("recorded", "run", *POINT_ROLES)
    run.recorded = {without_role(each.header): cell_at(each, entry.row) for each in noted}
    if entry.section and SECTION not in run.conditions:
        run.recorded.setdefault(SECTION, entry.section)
    cost = parse_score(cell_at(layout.one("cost"), entry.row).lstrip("$"), layout.decimal_mark or ".")
    run.cost = float(cost.number) if cost else None
    run.tokens = parse_whole(cell_at(layout.one("tokens"), entry.row), layout.decimal_mark or ".")
    return run


def _metric(entry: Entry, scale: Scale, layout: Layout, context: Context) -> ParsedMetric:
    cell, notices = entry.cell, [scale.notice] if scale.notice else []
    options = context.options.within(entry.benchmark, entry.metric)
    value = cell.number.scaleb(scale.power)
    n, typed = entry.n, f"{value:f}"
    is_count = cell.out_of is not None and scale.bounds == (0, 1)
    if cell.out_of is not None and is_count:
        if entry.n not in (None, cell.out_of):
            message = _(
                "The score is out of {out_of}, but n is {n:,}. "
                "Correct one of them, or write a rating as a plain number and state its range.",
                out_of=cell.out_of,
                n=entry.n,
            )
            raise InputError(message, field="n", line=entry.line)
        value, n = cell.number / cell.out_of, int(cell.out_of)
    spread = None if cell.plus_minus is None else float(cell.plus_minus.scaleb(scale.power))
    stderr = _stated_stderr(entry, scale, is_count)
    meaning = None
    if spread is not None and stderr is None:
        meaning = options.get("plus_minus") or _stated_meaning(layout)
        notices += [PLUS_MINUS_UNSTATED()] if meaning is None else []
    if cell.footnote or cell.remark:
        notices.append(_footnote(entry, layout))
    reported = Aggregate(
        value=float(value),
        n=n,
        n_basis=entry.n_basis,
        stderr=stderr,
        plus_minus=spread if stderr is None else None,
        typed=None if is_count else typed,
    )
    conditions = split_conditions(entry.conditions)[1]
    metric = ParsedMetric(
        entry.metric, None, reported, scale.kind, scale.bounds, scale.higher_is_better, conditions, notices
    )
    metric.headed_by_benchmark = layout.shape != LONG and not is_benchmark_like(entry.benchmark or "")
    return replace(metric, scale=None if is_count else 100 if scale.power == -2 else 1, plus_minus=meaning)


def _stated_stderr(entry: Entry, scale: Scale, is_count: bool) -> float | None:
    """In the units of the score beside it. Counts have none, and need no standard error."""
    if entry.stderr is None or is_count:
        return None
    stderr = entry.stderr.number.scaleb(-2 if entry.stderr.percent and scale.bounds == (0, 1) else scale.power)
    if scale.kind is MetricKind.PROPORTION and stderr > Decimal("0.5"):
        message = _(
            "Line {line}: the standard error {value} is too large for this score. Write both in the same units.",
            line=entry.line,
            value=entry.stderr.number,
        )
        raise InputError(message, field="stderr")
    return float(stderr)


def _stated_meaning(layout: Layout) -> str | None:
    """A standard deviation may be over items or over seeds, so it is never taken from a header."""
    column = layout.one("plus_minus")
    if column is not None:
        return "ci95" if word_of(column.header) in ("ci95", "95ci") else None
    texts = [*layout.table.titles, *layout.table.footnotes, *(each.header for each in layout.all("score"))]
    found = {"stderr" if match[1] else "ci95" for match in _EXPLAINS_SIGN.finditer(" ".join(texts))}
    return found.pop() if len(found) == 1 else None


def _footnote(entry: Entry, layout: Layout) -> Notice:
    mark = entry.cell.footnote
    starts = re.compile(rf"\\?{re.escape(mark)}(?![*†‡])")
    explained = (note for note in layout.table.footnotes[:100] if mark and starts.match(note))
    return SCORE_FOOTNOTE(note=next(explained, mark or entry.cell.remark)[:_FOOTNOTE_LENGTH])
