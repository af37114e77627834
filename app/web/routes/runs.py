"""Stored runs."""

from fastapi import APIRouter

from ...analysis.run_summaries import RunSummary, summarise
from ...store.runs import get_run
from ..dependencies import Snapshot
from ..security.access import VIEWERS

router = APIRouter(dependencies=[VIEWERS], tags=["runs"])


@router.get("/api/v1/runs/{run_id}")
def read_run(tx: Snapshot, run_id: str) -> RunSummary:
    return summarise(tx, [get_run(tx, run_id)])[0]
