"""A model over time."""

from typing import Annotated

from fastapi import APIRouter, Query, Request
from fastapi.responses import HTMLResponse

from ...store.database import Transaction
from ...views.series import SeriesCurves, SeriesQuery, series_curves
from ...views.series.listing import SeriesList, series_list
from ..dependencies import Snapshot
from ..rendering import render
from ..security.access import VIEWERS

router = APIRouter(dependencies=[VIEWERS], tags=["series"])


@router.get("/series", include_in_schema=False)
def series_page(request: Request, tx: Snapshot, query: Annotated[SeriesQuery, Query()]) -> HTMLResponse:
    if not query.name:
        return render(request, "pages/series_list.html", stored=series_list(tx, query.tags))
    return render(request, "pages/series.html", **series_context(tx, query))


@router.get("/api/v1/series")
def get_series(tx: Snapshot, query: Annotated[SeriesQuery, Query()]) -> SeriesCurves | SeriesList:
    """Each benchmark's curve, with its trend, its best point and its drops. Without a name, the stored series."""
    return series_curves(tx, query) if query.name else series_list(tx, query.tags)


def series_context(tx: Transaction, query: SeriesQuery) -> dict[str, object]:
    """For every page that shows the curves."""
    return {"view": series_curves(tx, query), "stored": series_list(tx, query.tags)}
