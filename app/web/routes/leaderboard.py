"""A benchmark's leaderboard, and the pages that grow from it."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import HTMLResponse

from ...store.database import Transaction
from ...store.runs import RunFilter, count_runs
from ...store.votes import batches_in_use
from ...views.leaderboard import Leaderboard, LeaderboardQuery, leaderboard
from ...views.leaderboard.boards import only_benchmark
from ...views.leaderboard.costs import CostQuery, Costs, costs
from ...views.leaderboard.matrix import Matrix, MatrixQuery, matrix
from ...views.leaderboard.quality import Quality, QualityQuery, openings, quality
from ...views.leaderboard.view import BoardView
from ...views.sensitivity import ModelQuery, ModelView, Sensitivity, SensitivityQuery, model_view, sensitivity
from ..dependencies import Snapshot
from ..rendering import redirect, render
from ..security.access import VIEWERS

router = APIRouter(dependencies=[VIEWERS], tags=["leaderboard"])


@router.get("/leaderboard", include_in_schema=False)
def leaderboard_page(request: Request, tx: Snapshot, query: Annotated[LeaderboardQuery, Query()]) -> Response:
    if not (query.benchmark or only_benchmark(tx, query.tags)):
        return redirect(request, "/")
    if (
        query.benchmark
        and batches_in_use(tx, query.benchmark, query.tags)
        and not count_runs(tx, RunFilter(query.benchmark, tags=query.tags))
    ):
        return redirect(request, "/votes", benchmark=query.benchmark)
    return render(request, "pages/leaderboard.html", view=leaderboard(tx, query))


@router.get("/api/v1/leaderboard")
def get_leaderboard(tx: Snapshot, query: Annotated[LeaderboardQuery, Query()]) -> Leaderboard:
    """A benchmark's runs, ranked within groups that were measured the same way."""
    return leaderboard(tx, query)


@router.get("/leaderboard/matrix", include_in_schema=False)
def matrix_page(request: Request, tx: Snapshot, query: Annotated[MatrixQuery, Query()]) -> HTMLResponse:
    return _tab(request, tx, query, "matrix", matrix(tx, query))


@router.get("/api/v1/leaderboard/matrix")
def get_matrix(tx: Snapshot, query: Annotated[MatrixQuery, Query()]) -> Matrix:
    """Every run of one group against every other, as the rank ranges count them."""
    return matrix(tx, query)


@router.get("/leaderboard/cost", include_in_schema=False)
def cost_page(request: Request, tx: Snapshot, query: Annotated[CostQuery, Query()]) -> HTMLResponse:
    return _tab(request, tx, query, "cost", costs(tx, query))


@router.get("/api/v1/leaderboard/cost")
def get_costs(tx: Snapshot, query: Annotated[CostQuery, Query()]) -> Costs:
    """One group's scores against the cost or tokens that its runs record."""
    return costs(tx, query)


@router.get("/leaderboard/quality", include_in_schema=False)
def quality_page(request: Request, tx: Snapshot, query: Annotated[QualityQuery, Query()]) -> HTMLResponse:
    view = quality(tx, query)
    return _tab(request, tx, query, "quality", view, openings=openings(tx, view))


@router.get("/api/v1/leaderboard/quality")
def get_quality(tx: Snapshot, query: Annotated[QualityQuery, Query()]) -> Quality:
    """What the benchmark can tell apart in one group, and a page of its items that tell nothing or mislead."""
    return quality(tx, query)


@router.get("/leaderboard/sensitivity", include_in_schema=False)
def sensitivity_page(request: Request, tx: Snapshot, query: Annotated[SensitivityQuery, Query()]) -> HTMLResponse:
    return _tab(request, tx, query, "sensitivity", sensitivity(tx, query))


@router.get("/api/v1/leaderboard/sensitivity")
def get_sensitivity(tx: Snapshot, query: Annotated[SensitivityQuery, Query()]) -> Sensitivity:
    """The models that were measured in several ways, and where their order changes. It gives no verdict."""
    return sensitivity(tx, query)


@router.get("/model", include_in_schema=False)
def model_page(request: Request, tx: Snapshot, query: Annotated[ModelQuery, Query()]) -> HTMLResponse:
    return render(request, "pages/model.html", view=model_view(tx, query))


@router.get("/api/v1/model")
def get_model(tx: Snapshot, query: Annotated[ModelQuery, Query()]) -> ModelView:
    """A model's runs, and how far conditions move its score on each benchmark. It gives no verdict."""
    return model_view(tx, query)


def _tab(
    request: Request, tx: Transaction, query: LeaderboardQuery, name: str, view: BoardView, **more: object
) -> HTMLResponse:
    """The controls come from the whole leaderboard, as a view that can be shared holds only what it shows."""
    return render(request, f"pages/{name}.html", view=view, board=leaderboard(tx, query.board), **more)
