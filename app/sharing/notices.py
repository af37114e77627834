"""Notices that name a run, a metric or an item which a share does not show. Their caveats must stay."""

from collections.abc import Collection, Sequence
from typing import TypeVar

from pydantic import BaseModel

from ..domain.notices import Notice
from ..domain.notices.comparing import QUESTIONS_DIFFER, SAME_SCORES_ELSEWHERE, SAME_WAY_AS_ANOTHER
from ..domain.notices.correcting import METRICS_NOT_POOLED, SAME_WAY_STATED
from ..domain.notices.importing import METRICS_EMPTY, SAME_SCORES, SET_CONTRADICTS_FILE, SET_IGNORED, SUPERSEDES
from ..domain.notices.ranking import NOT_IN_SLICE, SOME_NOT_IN_SLICE
from ..domain.runs import Run
from ..views.inputs import HIDDEN
from .trees import objects_in

M = TypeVar("M", bound=BaseModel)


def discreet_notices(notices: Sequence[Notice], shown: Sequence[Run], item_ids: Collection[str]) -> list[Notice]:
    return [_discreet(notice, shown, item_ids) for notice in notices if not _only_lists_metrics(notice)]


def with_discreet_notices(holder: M, shown: Sequence[Run], item_ids: Collection[str] | None) -> M:
    """Wherever they lie in it. Without `item_ids` they are as format 1 had them, with any item and a file's model."""
    tree = holder.model_dump(by_alias=True, exclude_computed_fields=True)
    for fields in objects_in(tree):
        if fields.keys() == {"code", "params"}:
            fields.update(_discreet(Notice(**fields), shown, item_ids))
    return holder.model_validate(tree)


def without_notices(holder: M, codes: Collection[str]) -> M:
    tree = holder.model_dump(by_alias=True, exclude_computed_fields=True)
    for fields in objects_in(tree):
        if isinstance(notices := fields.get("notices"), list):
            fields["notices"] = [notice for notice in notices if notice["code"] not in codes]
    return holder.model_validate(tree)


def _only_lists_metrics(notice: Notice) -> bool:
    on_the_headline = notice.code == SET_IGNORED.code and notice.params["key"] == "metric"
    return on_the_headline or notice.code in (METRICS_EMPTY.code, METRICS_NOT_POOLED.code)


def _discreet(notice: Notice, shown: Sequence[Run], item_ids: Collection[str] | None) -> Notice:
    code, params = notice.code, notice.params
    if code == SAME_SCORES.code and all(
        (run.model, run.benchmark) != (params["model"], params["benchmark"]) for run in shown
    ):
        return SAME_SCORES_ELSEWHERE()
    if code == SAME_WAY_STATED.code and all(run.id != params["other"] for run in shown):
        return SAME_WAY_AS_ANOTHER(model=params["model"])
    if code == SET_CONTRADICTS_FILE.code and params["key"] == "model" and item_ids is not None:
        # The file's name for a model is often an internal one.
        return SET_CONTRADICTS_FILE(**params | {"in_file": "…"})
    if code == SUPERSEDES.code:
        return SUPERSEDES(**params | {"other": HIDDEN})
    if code == NOT_IN_SLICE.code and isinstance(models := params["models"], list):
        return SOME_NOT_IN_SLICE(count=len(models))
    if code == QUESTIONS_DIFFER.code and item_ids is not None and params["example"] not in item_ids:
        return QUESTIONS_DIFFER(**params | {"example": "…"})
    return notice
