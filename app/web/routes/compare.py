"""Two runs compared."""

from typing import Annotated

from fastapi import APIRouter, Query, Request
from fastapi.responses import HTMLResponse, RedirectResponse

from ...analysis.comparison import CompareQuery, Comparison, comparison
from ...domain.errors import InputError
from ...domain.language import _
from ..dependencies import Snapshot
from ..rendering import redirect, render
from ..security.access import VIEWERS

router = APIRouter(dependencies=[VIEWERS], tags=["compare"])


@router.get("/compare", include_in_schema=False)
def compare_page(request: Request, tx: Snapshot, query: Annotated[CompareQuery, Query()]) -> HTMLResponse:
    return render(request, "pages/compare.html", view=comparison(tx, query))


@router.get("/compare/ticked", include_in_schema=False)
def compare_ticked(request: Request) -> RedirectResponse:
    """Two ticked rows of a table. The upper one is the run in question, and the lower its base."""
    ticked = request.query_params.getlist("run")
    if len(ticked) != 2:
        raise InputError(_("Tick exactly two runs to compare them."))
    carried = {
        key: request.query_params.getlist(key) for key in request.query_params if key in CompareQuery.model_fields
    }
    return redirect(request, "/compare", **{"base": ticked[1], "new": ticked[0]} | carried)


@router.get("/api/v1/compare")
def get_comparison(tx: Snapshot, query: Annotated[CompareQuery, Query()]) -> Comparison:
    """Whether two runs were measured the same way and, if so, whether their difference is real."""
    return comparison(tx, query)
