"""The home page, and the list of benchmarks that stands under its table."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from ...views.runs.overview import Overview, OverviewQuery, overview
from ...views.table import TableQuery
from ..dependencies import Snapshot
from ..rendering import render
from ..security.access import VIEWERS
from .table import table_context

router = APIRouter(dependencies=[VIEWERS], tags=["benchmarks"])


@router.get("/", include_in_schema=False)
def home_page(request: Request, tx: Snapshot, query: Annotated[OverviewQuery, Query()]) -> Response:
    listed = overview(tx, query)
    only_votes = listed.benchmarks and listed.pages == 1 and not any(each.runs for each in listed.benchmarks)
    if query.q or query.page > 1 or only_votes:
        return render(request, "pages/benchmarks.html", overview=listed)
    if not listed.benchmarks and not query.tag:
        return render(request, "pages/welcome.html")
    return render(request, "pages/home.html", overview=listed, **table_context(tx, TableQuery(tag=query.tag)))


@router.get("/benchmarks", include_in_schema=False)
def benchmarks_page(request: Request, tx: Snapshot, query: Annotated[OverviewQuery, Query()]) -> Response:
    return render(request, "pages/benchmarks.html", overview=overview(tx, query))


@router.get("/api/v1/benchmarks")
def list_benchmarks(tx: Snapshot, query: Annotated[OverviewQuery, Query()]) -> Overview:
    """Benchmarks with their run and group counts, the most recently added to first."""
    return overview(tx, query)
