"""One model against another, on every benchmark."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import RedirectResponse

from ...analysis.queries import BenchmarksQuery
from ...domain.errors import InputError
from ...domain.language import _
from ...domain.tags import TagFilter
from ...domain.text import clean_name
from ...views.report import Report, ReportQuery, report
from ...views.report.choosing import earlier_and_later, side_choices
from ..dependencies import Snapshot
from ..forms import despite_mistakes
from ..rendering import redirect, render, tag_filter
from ..security.access import VIEWERS

router = APIRouter(dependencies=[VIEWERS], tags=["report"])


@router.get("/report", include_in_schema=False)
def report_page(request: Request, tx: Snapshot) -> Response:
    typed = ReportQuery.fields_in(request.url.query)
    errors: dict[str, str] = {}
    if typed.get("base") and typed.get("new"):
        try:
            view, errors = despite_mistakes(lambda fields: report(tx, ReportQuery.model_validate(fields)), typed)
            return render(request, "pages/report.html", 422 if errors else 200, view=view, errors=errors, typed=typed)
        except InputError as error:
            if error.field not in ("base", "new"):
                raise
            errors = {error.field: str(error)}
    choices = side_choices(tx, TagFilter.parse(tag_filter(request)))
    return render(
        request, "pages/choose_models.html", 422 if errors else 200, choices=choices, errors=errors, typed=typed
    )


@router.get("/report/ticked", include_in_schema=False)
def report_of_ticked(request: Request, tx: Snapshot, query: Annotated[BenchmarksQuery, Query()]) -> RedirectResponse:
    ticked = list(dict.fromkeys(map(clean_name, request.query_params.getlist("model"))))
    if len(ticked) != 2:
        raise InputError(_("Tick exactly two models to compare them."))
    base, new = earlier_and_later(tx, ticked, query.tags)
    return redirect(request, "/report", base=base, new=new, **query.params())


@router.get("/api/v1/report")
def get_report(tx: Snapshot, query: Annotated[ReportQuery, Query()]) -> Report:
    """Whether the new side is worse than the base on any benchmark, allowing for how many there are."""
    return report(tx, query)
