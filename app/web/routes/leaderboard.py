"""A benchmark's leaderboard."""

from typing import Annotated

from fastapi import APIRouter, Query, Request
from fastapi.responses import HTMLResponse

from ...analysis.leaderboard import Leaderboard, LeaderboardQuery, leaderboard
from ..dependencies import Snapshot
from ..rendering import render
from ..security.access import VIEWERS

router = APIRouter(dependencies=[VIEWERS], tags=["leaderboard"])


@router.get("/leaderboard", include_in_schema=False)
def leaderboard_page(request: Request, tx: Snapshot, query: Annotated[LeaderboardQuery, Query()]) -> HTMLResponse:
    return render(request, "pages/leaderboard.html", view=leaderboard(tx, query))


@router.get("/api/v1/leaderboard")
def get_leaderboard(tx: Snapshot, query: Annotated[LeaderboardQuery, Query()]) -> Leaderboard:
    """A benchmark's runs, ranked within groups that were measured the same way."""
    return leaderboard(tx, query)
