"""Runs from a table with a row for each item, or for each attempt at one."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...domain.notices import Notice
from ...domain.notices.tables import (
    AVERAGES_LEFT_OUT,
    NAMES_ALIKE,
)
from ..parsed import ParsedRun
from .aggregates import aggregate_runs
from .context import (
    Context,
    cell_at,
)
from .grid import Groups, check_runs
from .item_runs import BenchmarkRows, names_in
from .layout import MODELS_IN_COLUMNS, Layout
from .roles import is_average


def per_item_runs(layout: Layout, context: Context) -> list[ParsedRun]:
    layout, runs = _without_summaries(layout, context)
    if not len(layout.table):
        return runs
    models, benchmarks = (names_in(layout, role) for role in ("model", "benchmark"))
    for names in (models, benchmarks):
        context.notices += _look_alikes(names.values, context) if names else []
    has_model = models is not None or layout.shape == MODELS_IN_COLUMNS
    model, benchmark = context.names(layout, has_model, benchmarks is not None)
    check_runs(Groups.of(len(layout.table), models, benchmarks).count)
    if benchmarks is None or len(benchmarks.values) == 1:
        return [*runs, *BenchmarkRows(layout, context, model, benchmarks[0] if benchmarks else benchmark).runs()]
    for rows in Groups.of(len(layout.table), benchmarks).rows():
        runs += BenchmarkRows(layout.take(rows), context, model, benchmarks[int(rows[0])]).runs()
    return runs


def _look_alikes(names: Sequence[str], context: Context) -> list[Notice]:
    """A slip in one row would split a run in two. Names are merged only when a person says so."""
    spellings = defaultdict(list)
    for name in names:
        spellings[re.sub(r"[\s_-]|\.$", "", unicodedata.normalize("NFKC", name).casefold())].append(name)
    return [NAMES_ALIKE(file=context.file.name, names=alike) for alike in spellings.values() if len(alike) > 1]


def _without_summaries(layout: Layout, context: Context) -> tuple[Layout, list[ParsedRun]]:
    """A row of totals is no item. A row with no item id, in a table that has a column n, is an aggregate result."""
    ids = layout.one("item_id")
    first = layout.table.columns[0]
    unnamed = ~ids.where(bool) if ids is not None else np.ones(len(layout.table), dtype=np.bool_)
    totals = np.zeros(len(layout.table), dtype=np.bool_)
    # Only the last row is looked at unless the id is empty: an item may well be called `sum` or `mean`.
    if is_average(first[-1]) and np.count_nonzero(first.codes == first.codes[-1]) == 1 and len(layout.table) > 1:
        totals[-1] = first is not ids or not cell_at(layout.one("model"), -1)
    if ids is not None and unnamed.any():
        totals |= unnamed & first.where(is_average)
    if totals.any():
        context.notices.append(AVERAGES_LEFT_OUT(file=context.file.name, names=list(first.take(totals).values)))
    reported = unnamed & ~totals & (ids is not None and layout.one("n") is not None)
    runs = aggregate_runs(replace(layout.take(reported), per_item=False), context) if reported.any() else []
    return layout.take(~(totals | reported)) if totals.any() or reported.any() else layout, runs
