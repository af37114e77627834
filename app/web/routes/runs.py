"""Stored runs: the list, one run, and its items."""

from typing import Annotated

from fastapi import APIRouter, Query, Request
from fastapi.responses import HTMLResponse
from pydantic import BaseModel

from ...store.runs import get_run
from ...views.judges.view import JudgeQuery, judge_view
from ...views.runs.detail import RunDetail, RunQuery, run_detail
from ...views.runs.items import ItemList, ItemQuery, ItemsQuery, RunItem, item_list, run_item
from ...views.runs.listing import RunListQuery, benchmark_names, offered_tags, run_page
from ...views.runs.summaries import RunSummary
from ..charts.figures import Axis
from ..dependencies import Snapshot
from ..rendering import public_url, render, url
from ..security.access import VIEWERS

router = APIRouter(dependencies=[VIEWERS], tags=["runs"])


class RunList(BaseModel):
    runs: list[RunSummary]
    next: str | None
    total: int


@router.get("/runs", include_in_schema=False)
def runs_page(request: Request, tx: Snapshot, query: Annotated[RunListQuery, Query()]) -> HTMLResponse:
    benchmarks = benchmark_names(tx, query.archived, query.tags)
    view = run_page(tx, query, most_metrics=1)
    return render(request, "pages/runs.html", view=view, query=query, benchmarks=benchmarks, tags=offered_tags(tx))


@router.get("/api/v1/runs")
def list_runs(request: Request, tx: Snapshot, query: Annotated[RunListQuery, Query()]) -> RunList:
    """The last stored first, unless `sort` says otherwise. Follow `next` until it is null."""
    page = run_page(tx, query)
    query_string = url(request, "", query.params(**page.following or {})).partition("?")[2]
    following = f"{public_url(request, '/api/v1/runs')}?{query_string}" if page.following else None
    return RunList(runs=page.runs, next=following, total=page.total)


@router.get("/runs/{run_id}", include_in_schema=False)
def one_run_page(request: Request, tx: Snapshot, run_id: str, query: Annotated[ItemsQuery, Query()]) -> HTMLResponse:
    run = get_run(tx, run_id)
    view = run_detail(tx, run, query)
    axis = Axis.around(each.score for each in view.slices)
    of_judge = JudgeQuery(metric=view.metric, level=query.level, method=query.method)
    judge = judge_view(tx, run, of_judge) if (metric := run.metric(view.metric)) and metric.per_item else None
    shown = {"view": view, "items": item_list(tx, run, query), "judge": judge, "has_texts": run.has_texts}
    return render(request, "pages/run.html", query=query, axis=axis, **shown)


@router.get("/api/v1/runs/{run_id}")
def read_run(tx: Snapshot, run_id: str, query: Annotated[RunQuery, Query()]) -> RunDetail:
    """A run with the origin of its conditions, its slices, source files, checklist and history."""
    return run_detail(tx, get_run(tx, run_id), query)


@router.get("/api/v1/runs/{run_id}/items")
def list_run_items(tx: Snapshot, run_id: str, query: Annotated[ItemsQuery, Query()]) -> ItemList:
    """A page of a run's items, in the order of their ids."""
    return item_list(tx, get_run(tx, run_id), query)


@router.get("/runs/{run_id}/item", include_in_schema=False)
def run_item_page(request: Request, tx: Snapshot, run_id: str, query: Annotated[ItemQuery, Query()]) -> HTMLResponse:
    return render(request, "pages/run_item.html", view=run_item(tx, get_run(tx, run_id), query.id))


@router.get("/api/v1/runs/{run_id}/item")
def read_run_item(tx: Snapshot, run_id: str, query: Annotated[ItemQuery, Query()]) -> RunItem:
    """One item's texts, and its scores on every metric."""
    return run_item(tx, get_run(tx, run_id), query.id)
