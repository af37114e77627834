"""A side of a report is some runs: a model's, an upload's, a baseline's or those at one point of a series."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime

from ...analysis.choosing import oldest_first
from ...domain import limits
from ...domain.baselines import Baseline, BaselineMove
from ...domain.errors import InputError, NotFound
from ...domain.language import _
from ...domain.notices import Notice
from ...domain.notices.reporting import BASELINE_RUNS_ARCHIVED, BASELINE_RUNS_DELETED
from ...domain.options import folder_of
from ...domain.runs import Run
from ...domain.tags import TagFilter
from ...domain.text import clean_name
from ...store.baselines import add_move, find_baseline, get_baseline
from ...store.database import Transaction
from ...store.runs import RunFilter, find_runs, get_runs, runs_with
from ...store.uploads import get_upload
from ..series_sides import SERIES_SIDE, point_label, resolved_side, runs_at

UPLOAD, BASELINE, MODEL = "upload:", "baseline:", "model:"
# Of a side's runs on one benchmark, only this many of the newest are tried.
CANDIDATES = 20


@dataclass(frozen=True)
class SideRuns:
    label: str
    models: set[str]
    # The newest first.
    by_benchmark: dict[str, list[Run]]
    notices: list[Notice] = field(default_factory=list)
    files_skipped: int = 0
    # Of a series' point, for where its model's name does not tell it from the others.
    point: str | None = None


def side_of_model(name: str) -> str:
    return MODEL + name if name.startswith((UPLOAD, BASELINE, MODEL, SERIES_SIDE)) else name


def side_runs(tx: Transaction, side: str, tags: TagFilter, place: str) -> SideRuns:
    """`place` is the field that named it."""
    notices, label, files_skipped = [], None, 0
    if side.startswith(UPLOAD):
        upload = get_upload(tx, side.removeprefix(UPLOAD))
        runs, files_skipped = find_runs(tx, RunFilter(upload=upload.id, tags=tags)), upload.files_skipped
    elif side.startswith(BASELINE):
        baseline = get_baseline(tx, side.removeprefix(BASELINE), moves=1)
        # Whatever their tags: a filter must not take a benchmark out of the gate.
        runs, label = list(get_runs(tx, baseline.run_ids).values()), baseline.label
        lost = {
            BASELINE_RUNS_ARCHIVED: sum(run.archived for run in runs),
            BASELINE_RUNS_DELETED: len(baseline.run_ids) - len(runs),
        }
        notices = [kind(count=count) for kind, count in lost.items() if count]
    elif side.startswith(SERIES_SIDE):
        point = resolved_side(tx, side, tags)
        runs = runs_at(tx, point, tags)
        # A day may hold two builds, and is then its later one.
        newest = {run.benchmark: run.model for run in oldest_first(runs)}
        runs = [run for run in runs if run.model == newest[run.benchmark]]
    else:
        runs = find_runs(tx, RunFilter(model=side.removeprefix(MODEL), tags=tags))
    if not runs and tags.wanted:
        raise NotFound(_("No run of “{side}” is tagged {tags}.", side=side, tags=", ".join(tags.pairs)))
    if not runs:
        raise NotFound(
            _(
                "No run of “{side}” is in use. A side is a model's name, upload:ID, baseline:NAME or series:NAME@STEP.",
                side=side,
            )
        )
    by_benchmark: dict[str, list[Run]] = defaultdict(list)
    for run in oldest_first(runs)[::-1]:
        by_benchmark[run.benchmark].append(run)
    for benchmark, its in by_benchmark.items():
        # One model may go by several names, such as the paths that it was loaded from, but not on one benchmark.
        if len(models := sorted({run.model for run in its})) > 1:
            message = _(
                "“{side}” holds several models on {benchmark}, such as {one} and {other}. Name one model.",
                side=side,
                benchmark=benchmark,
                one=models[0],
                other=models[1],
            )
            raise InputError(message, field=place)
    label = _label(runs, side) or label or side
    point_name = point_label(point) if side.startswith(SERIES_SIDE) else None
    return SideRuns(label, {run.model for run in runs}, dict(by_benchmark), notices, files_skipped, point_name)


def labels_of(base: SideRuns, new: SideRuns) -> tuple[str, str]:
    """Two sides of one model go by its name, whatever folders their files lay in."""
    model, *others = base.models | new.models
    return (base.label, new.label) if others else (base.point or model, new.point or model)


def _label(runs: Sequence[Run], side: str) -> str | None:
    """Its one model, or else the one folder that its files lie in. That also serves better than a cluster's path."""
    models, folders = {run.model for run in runs}, {folder_of(file.name) for run in runs for file in run.files[:1]}
    model, folder = (names.pop() if len(names) == 1 else None for names in (models, folders))
    is_path = side.startswith((UPLOAD, BASELINE)) and (model or "").startswith("/")
    return (folder or model) if is_path else (model or folder)


def pin_baseline(
    tx: Transaction, name: str, side: str, tags: TagFilter, by: str | None, only: Collection[str] = ()
) -> Baseline:
    """To the side's present runs. Pinning the same runs again is no move.

    With `only`, just those of its runs move in, and the baseline keeps what it has of other benchmarks.
    """
    name = clean_name(name)
    # It is part of an address, where a slash or dots alone would lead elsewhere.
    if not name.strip(".") or "/" in name or len(name) > limits.NAME_LENGTH:
        message = _("A baseline needs a name of at most {limit} characters, with no slash.", limit=limits.NAME_LENGTH)
        raise InputError(message, field="name")
    found = side_runs(tx, side, tags, "side")
    runs = [run for its in found.by_benchmark.values() for run in its[:CANDIDATES] if not only or run.id in only]
    if len(runs) < len(set(only)):
        raise InputError(_("Not all of these runs belong to “{side}”.", side=side), field="runs")
    present, benchmarks = find_baseline(tx, name, moves=1), {run.benchmark for run in runs}
    earlier = runs_with(tx, "id", present.run_ids) if only and present else []
    run_ids = [run.id for run in (*runs, *(run for run in earlier if run.benchmark not in benchmarks))]
    label = found.point or found.label
    if present is None or set(present.run_ids) != set(run_ids):
        add_move(tx, name, BaselineMove(at=datetime.now(UTC), by=by, side=side, label=label, run_ids=run_ids))
    return get_baseline(tx, name)


def remove_baseline(tx: Transaction, name: str, by: str | None) -> None:
    """Its history stays, and goes on if the name is used again."""
    add_move(tx, get_baseline(tx, name, moves=1).name, BaselineMove(at=datetime.now(UTC), by=by, side=None))
