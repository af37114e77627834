"""Rows of one model that only a version, a provider or a size tells apart are of different runs."""

import numpy as np

from ...domain.notices.tables import COLUMNS_DIFFER
from .context import VARIANT, Context, condition_columns
from .grid import Column, Groups
from .layout import Layout
from .points import POINT_ROLES
from .vocabulary import word_of

_OF_THE_MODEL = ("checkpoint", "provider", "backend", "size", "modelsize", "params", "parameters", "크기", "파라미터")
# It may as well be the benchmark's or the prompt's.
_OF_ANYTHING = ("version", "버전")
_IDENTIFYING = ("model", "benchmark", "metric", "run", "reported_by", "tag", "item_id", "question", "subject", "repeat")


def with_variants(layout: Layout, context: Context) -> Layout:
    """With a column of what to add to each model's name, for each such header."""
    rows = len(layout.table)
    for column in layout.all("recorded"):
        if word_of(column.header) not in (*_OF_THE_MODEL, *_OF_ANYTHING) or len(column.values) < 2:
            continue
        alike = Groups.of(rows, *layout.all(*_IDENTIFYING, *POINT_ROLES, VARIANT), *condition_columns(layout).values())
        models = Groups.of(rows, layout.one("model")).codes
        varies = np.isin(models, models[alike.varies(column)])
        if varies.any():
            cells = (cell if its else "" for cell, its in zip(column.cells(), varies.tolist(), strict=True))
            layout = layout.with_column(Column.of(column.header, cells), VARIANT)
            if word_of(column.header) in _OF_ANYTHING:
                context.notices.append(COLUMNS_DIFFER(file=context.file.name, headers=[column.header]))
    return layout
