"""A table's rows: models, with a series shown by its latest point unless it is unfolded."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from ...analysis.folding import position
from ...analysis.queries import MOST_NAMES
from ...domain.runs import Run
from ...domain.text import natural_order
from ...store.database import Transaction
from ...store.runs import RunFilter, recent_models
from ...store.series import models_outside_series, stored_points
from ..series_sides import SERIES_SIDE, runs_at, side_of
from .query import TableQuery

RECENT_MODELS = 20


class Rows(NamedTuple):
    names: list[str]
    # The series whose earlier points have no row.
    folded: set[str]
    # Whether the default left any model out.
    more: bool = False


def default_rows(tx: Transaction, offered: RunFilter, benchmarks: Collection[str], query: TableQuery) -> Rows:
    points = stored_points(tx, offered, benchmarks)
    latest = dict(sorted((line, position(each)) for each in points if (line := query.folded_line(each))))
    current = {each.model for each in points if not (line := query.folded_line(each)) or position(each) == latest[line]}
    earlier = {each.model for each in points} - current
    earlier -= models_outside_series(tx, offered, earlier)
    unfolded = {each.model for each in points if query.unfolds(each.series)}
    most = MOST_NAMES if query.upload else RECENT_MODELS
    recent = recent_models(tx, offered, benchmarks, most + 1 + len(earlier) + len(unfolded))
    recent = [model for model in recent if model not in earlier]
    # An unfolded series pushes no other model out.
    others = [model for model in recent if model not in unfolded]
    names = [*others[:most], *(model for model in recent if model in unfolded)][:MOST_NAMES]
    shown = set(names)
    folded = {each.series for each in points if each.model in shown} & {
        each.series for each in points if each.model in earlier
    }
    return Rows(sorted(names, key=natural_order), folded, len(recent) > len(names))


def chosen_points(tx: Transaction, query: TableQuery) -> dict[str, list[Run]]:
    """The runs of those rows that were asked for as points."""
    return {name: runs_at(tx, name, query.tags) for name in query.model if name.startswith(SERIES_SIDE)}


def with_points(rows: Rows, runs: Sequence[Run], query: TableQuery) -> tuple[Rows, dict[str, str]]:
    """A model that has one name at many points gets a row for each, if unfolded. Also gives those rows, by run id."""
    of_model: dict[tuple[str, str], list[Run]] = defaultdict(list)
    for run in sorted((run for run in runs if run.series), key=position):
        of_model[run.model, str(run.series)].append(run)
    point_rows: dict[str, str] = {}
    points: dict[str, list[str]] = defaultdict(list)
    folded = set(rows.folded)
    for (model, series), its in of_model.items():
        if len({(run.benchmark, position(run)) for run in its}) == len({run.benchmark for run in its}):
            continue
        if query.unfolds(series):
            point_rows |= {run.id: side_of(run) for run in its}
            points[model] += [point_rows[run.id] for run in its]
        else:
            folded.add(series)
    emptied = points.keys() - {run.model for run in runs if run.id not in point_rows}
    names = (name for model in rows.names for name in [model] * (model not in emptied) + points[model])
    return Rows(list(dict.fromkeys(names)), folded, rows.more), point_rows
