"""Two runs compared."""

from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from pydantic import ValidationError

from ...domain.errors import InputError
from ...domain.language import _
from ...domain.tags import TagFilter
from ...domain.text import clean_name
from ...ingest.corrections.experiments import Experiment, state_experiment
from ...store.database import Transaction
from ...views.comparison import CompareQuery, Comparison, comparison
from ...views.comparison.choosing import base_and_new, choices
from ...views.comparison.query import MarginInPoints
from ..dependencies import Snapshot, Store
from ..forms import Posted, complaints, despite_mistakes
from ..rendering import redirect, render, tag_filter
from ..security.access import EDITORS, VIEWERS, Author

router = APIRouter(dependencies=[VIEWERS], tags=["compare"])


@router.get("/compare", include_in_schema=False)
def compare_page(request: Request, tx: Snapshot) -> Response:
    params = request.query_params
    typed = {
        key: params.getlist(key) if key in ("waive", "vary", "tag") else value for key, value in params.items() if value
    }
    if not typed.get("base") or not typed.get("new"):
        return _chooser(request, tx)
    if typed["base"] == typed["new"]:
        return _chooser(request, tx, _("Choose two different runs."))
    view, errors = despite_mistakes(partial(_comparison, tx), typed)
    if "margin_points" in typed and not errors:
        # Shares and exports take the page's address, so it must be the one that the JSON twin reads.
        return redirect(request, "/compare", **view.query.params())
    return render(request, "pages/compare.html", 422 if errors else 200, view=view, errors=errors, typed=typed)


@router.post("/compare/experiment", dependencies=[EDITORS], include_in_schema=False)
def experiment_from_form(
    request: Request, database: Store, author: Author, typed: Posted, query: Annotated[CompareQuery, Query()]
) -> Response:
    try:
        stated = Experiment.model_validate({name: text.replace("\r\n", "\n") for name, text in typed.items()})
        with database.write() as tx:
            state_experiment(tx, query.base, query.new, query.metric, stated, author)
    except (InputError, ValidationError) as error:
        with database.read() as tx:
            errors = {"experiment": " ".join(complaints(error).values())}
            return render(request, "pages/compare.html", 422, view=comparison(tx, query), errors=errors, typed=typed)
    return redirect(request, "/compare", **query.params(vary=stated.key))


@router.get("/compare/ticked", include_in_schema=False)
def compare_ticked(request: Request, tx: Snapshot) -> RedirectResponse:
    ticked = request.query_params.getlist("run")
    if len(ticked) != 2:
        raise InputError(_("Tick exactly two runs to compare them."))
    carried = {
        key: request.query_params.getlist(key) for key in request.query_params if key in CompareQuery.model_fields
    }
    base, new = base_and_new(tx, *map(clean_name, ticked))
    return redirect(request, "/compare", **{"base": base, "new": new} | carried)


@router.get("/api/v1/compare")
def get_comparison(tx: Snapshot, query: Annotated[CompareQuery, Query()]) -> Comparison:
    """Whether two runs were measured the same way and, if so, whether their difference is real."""
    return comparison(tx, query)


def _comparison(tx: Transaction, typed: dict[str, Any]) -> Comparison:
    in_points = {"margin": MarginInPoints.model_validate(typed).margin} if "margin_points" in typed else {}
    return comparison(tx, CompareQuery.model_validate(typed | in_points))


def _chooser(request: Request, tx: Transaction, error: str | None = None) -> HTMLResponse:
    base, new, benchmark = (clean_name(request.query_params.get(key, "")) for key in ("base", "new", "benchmark"))
    offered = choices(tx, benchmark, [base, new], TagFilter.parse(tag_filter(request)))
    return render(
        request, "pages/choose_runs.html", 422 if error else 200, choices=offered, base=base, new=new, error=error
    )
