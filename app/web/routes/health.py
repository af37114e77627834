"""For a container's health check or a load balancer."""

from fastapi import APIRouter

from ..dependencies import Snapshot
from ..security.access import ANYONE

router = APIRouter(dependencies=[ANYONE], tags=["operations"])


@router.get("/healthz")
def health(_tx: Snapshot) -> dict[str, str]:
    """200 while the database answers, else 503."""
    return {"status": "ok"}
