"""Check a suite against what is stored, and save, delete or restore it."""

from collections.abc import Sequence
from datetime import UTC, datetime
from secrets import token_hex

from ...analysis.queries import AnalysisQuery
from ...domain import limits
from ...domain.errors import InputError, NotFound
from ...domain.language import _
from ...domain.notices.suites import PART_SD_TOO_LARGE
from ...domain.suites import Part, Suite, SuiteDraft
from ...store.database import Database, Transaction
from ...store.runs import RunFilter, find_runs
from ...store.suites import all_suites, find_suite, put_suite
from ..leaderboard.boards import metric_names, no_such_metric
from .draws import Draw, draw, part_groups

RUNS_REMEMBERED = 50


def get_suite(tx: Transaction, suite_id: str, even_deleted: bool = False) -> Suite:
    suite = find_suite(tx, suite_id)
    if suite is None:
        raise NotFound(_("There is no such suite."))
    if suite.archived and not even_deleted:
        raise NotFound(_("The suite “{name}” was deleted. The list of suites can restore it.", name=suite.name))
    return suite


def save_suite(
    database: Database, draft: SuiteDraft, author: str | None, suite_id: str | None = None, once: bool = False
) -> Suite:
    """With an id, it replaces that suite. With `once`, a new one that has just been saved is not saved again."""
    # Checking reads every score, so no writer is kept waiting for it.
    with database.read() as tx:
        before = None if suite_id is None else get_suite(tx, suite_id)
        draws = [
            _checked(tx, part, known_runs(before, part.benchmark, part.group), f"parts.{index}")
            for index, part in enumerate(draft.parts)
        ]
    suite = Suite(
        id=before.id if before else token_hex(6),
        name=draft.name,
        top=draft.top,
        parts=[each.part for each in draws],
        known_runs=_remembered(draws),
        updated_at=datetime.now(UTC),
        updated_by=author,
    )
    with database.write() as tx:
        if once and not before and (twin := next((each for each in all_suites(tx) if _is_twin(each, suite)), None)):
            return twin
        put_suite(tx, suite)
    return suite


def _is_twin(earlier: Suite, suite: Suite) -> bool:
    is_recent = (suite.updated_at - earlier.updated_at).total_seconds() < limits.DOUBLE_CLICK_SECONDS
    return is_recent and earlier.model_copy(update={"id": suite.id, "updated_at": suite.updated_at}) == suite


def archive_suite(database: Database, suite_id: str, archived: bool, author: str | None) -> Suite:
    with database.write() as tx:
        changes = {"archived": archived, "updated_at": datetime.now(UTC), "updated_by": author}
        suite = get_suite(tx, suite_id, even_deleted=True).model_copy(update=changes)
        put_suite(tx, suite)
    return suite


def known_runs(saved: Suite | None, benchmark: str, group: str | None) -> list[str]:
    """A part that an edit leaves in its group keeps what the suite remembers of that group."""
    if saved and any((part.benchmark, part.group) == (benchmark, group) for part in saved.parts):
        return saved.known_runs.get(benchmark, [])
    return [group] if group else []


def as_shown(suite: Suite, draws: Sequence[Draw]) -> Suite:
    """The definition inside a view. It names no account, and finds its groups again from the view's own runs."""
    return suite.model_copy(update={"known_runs": _remembered(draws), "updated_by": None})


def _remembered(draws: Sequence[Draw]) -> dict[str, list[str]]:
    return {each.part.benchmark: each.run_ids[:RUNS_REMEMBERED] for each in draws}


def _checked(tx: Transaction, part: Part, known: Sequence[str], place: str) -> Draw:
    """The metric is fixed here, so that later runs cannot change what the part measures."""
    runs = find_runs(tx, RunFilter(benchmark=part.benchmark))
    if not runs:
        message = _(
            "No run of the benchmark “{name}” is stored. Check its spelling, or upload it first.", name=part.benchmark
        )
        raise InputError(message, field=f"{place}.benchmark")
    metrics = metric_names(runs)
    if part.metric and part.metric not in metrics:
        raise InputError(no_such_metric(runs, part.metric), field=f"{place}.metric")
    pinned = part.model_copy(update={"metric": part.metric or metrics[0], "group": part.group or None})
    drawn = draw(pinned, part_groups(tx, pinned, known, AnalysisQuery())[0])
    if drawn.group is None:
        message = _(
            "No group of {benchmark} ({metric}) holds the run “{id}”. Choose the group again.",
            benchmark=part.benchmark,
            metric=pinned.metric,
            id=part.group,
        )
        raise InputError(message, field=f"{place}.group")
    if problem := drawn.problem:
        field = "assumed_sd" if problem.code == PART_SD_TOO_LARGE.code else "range"
        message = _("{problem} {remedy}", problem=problem.message, remedy=problem.remedy)
        raise InputError(message, field=f"{place}.{field}")
    return drawn
