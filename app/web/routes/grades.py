"""Human grades, and what they show of a run's judge."""

from typing import Annotated
from urllib.parse import unquote

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import HTMLResponse
from pydantic import Field, ValidationError

from ...analysis.queries import Name
from ...analysis.queries import Query as PageQuery
from ...domain.errors import InputError
from ...domain.escaping import csv_chunks
from ...domain.numbers import TypedNumber
from ...domain.text import storable
from ...ingest.grading import GivenGrades, Rater, answer_drawn_item, take_grades
from ...store.database import Transaction
from ...store.runs import get_run
from ...views.judges.grading import grading_page
from ...views.judges.view import GradeList, JudgeQuery, JudgeView, ListedGrade, grade_list, judge_view
from ..dependencies import Snapshot, Store
from ..downloads import download
from ..forms import Posted, complaints
from ..rendering import redirect, render
from ..security.access import EDITORS, VIEWERS, Author
from .imports import LargeBody

router = APIRouter(tags=["grades"])


class GradesQuery(PageQuery):
    metric: Name | None = Field(None, description="By default, the headline.")


class GradingQuery(GradesQuery):
    # Without accounts, people give their own names.
    rater: Rater = ""
    item: str | None = None


class TypedRater(PageQuery):
    rater: Rater


class TypedScore(PageQuery):
    score: TypedNumber


@router.get("/api/v1/runs/{run_id}/judge", dependencies=[VIEWERS])
def read_judge(tx: Snapshot, run_id: str, query: Annotated[JudgeQuery, Query()]) -> JudgeView:
    """The judged and the corrected score, and how far the judge agrees with people."""
    return judge_view(tx, get_run(tx, run_id), query)


@router.get("/api/v1/runs/{run_id}/grades", dependencies=[VIEWERS])
def list_grades(tx: Snapshot, run_id: str, query: Annotated[GradesQuery, Query()]) -> GradeList:
    """Every grade and skip, the oldest first."""
    return grade_list(tx, get_run(tx, run_id), query.metric)


@router.get("/api/v1/runs/{run_id}/grades.csv", dependencies=[VIEWERS], response_class=Response)
def export_grades(tx: Snapshot, run_id: str, query: Annotated[GradesQuery, Query()]) -> Response:
    """The same as a table."""
    rows = [list(each.model_dump(mode="json").values()) for each in list_grades(tx, run_id, query).grades]
    return download(csv_chunks(list(ListedGrade.model_fields), rows), f"{run_id} grades.csv", "text/csv")


@router.post(
    "/api/v1/runs/{run_id}/grades",
    dependencies=[EDITORS],
    openapi_extra={
        "requestBody": {"required": True, "content": {"application/json": {"schema": GivenGrades.model_json_schema()}}}
    },
)
def give_grades(database: Store, author: Author, run_id: str, body: LargeBody) -> JudgeView:
    """Store all of these grades or none. A rater's earlier grade of an item is replaced."""
    given = GivenGrades.model_validate_json(body)
    with database.write() as tx:
        metric = take_grades(tx, get_run(tx, run_id), given, author)
    with database.read() as tx:
        return judge_view(tx, get_run(tx, run_id), JudgeQuery(metric=metric.name))


@router.get("/runs/{run_id}/grade", dependencies=[EDITORS], include_in_schema=False)
def grading(
    request: Request, tx: Snapshot, author: Author, run_id: str, query: Annotated[GradingQuery, Query()]
) -> Response:
    return _shown(request, tx, run_id, query, author, {}, {})


@router.post("/runs/{run_id}/grade", dependencies=[EDITORS], include_in_schema=False)
def grade_from_form(
    request: Request,
    database: Store,
    author: Author,
    posted: Posted,
    run_id: str,
    query: Annotated[GradesQuery, Query()],
) -> Response:
    """The button that was pressed gives a `score`, or the `action` skip. Enter in the name's field gives stay."""
    # A form would change the line breaks in an id.
    item, action = storable(unquote(posted.get("item", ""))), posted.get("action")
    rater = ""
    try:
        rater = TypedRater.model_validate({"rater": author or posted.get("rater", "").strip()}).rater
        if action != "stay":
            typed = {"score": posted.get("score", "")}
            score = None if action == "skip" else TypedScore.model_validate(typed).score
            with database.write() as tx:
                answer_drawn_item(tx, get_run(tx, run_id), query.metric, rater, item, score)
    except (InputError, ValidationError) as error:
        with database.read() as tx:
            again = GradingQuery(metric=query.metric, rater=rater, item=item)
            return _shown(request, tx, run_id, again, author, dict(posted), complaints(error))
    return redirect(request, f"/runs/{run_id}/grade", metric=query.metric, rater=None if author else rater)


def _shown(
    request: Request,
    tx: Transaction,
    run_id: str,
    query: GradingQuery,
    author: str | None,
    typed: dict[str, str],
    errors: dict[str, str],
) -> HTMLResponse:
    rater = author or query.rater
    view = grading_page(tx, get_run(tx, run_id), query.metric, rater, query.item)
    state = {"rater": rater, "is_signed_in": bool(author), "typed": typed, "errors": errors}
    return render(request, "pages/grade.html", 422 if errors else 200, view=view, **state)
