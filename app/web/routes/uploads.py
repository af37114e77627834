"""Saved uploads: list, tag and undo them. The form that makes one is in `upload.py`."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel

from ...domain.language import _
from ...ingest.corrections.changes import SharedChanges
from ...ingest.corrections.removing import undo_upload
from ...ingest.corrections.runs import Changed, Stated, correct_runs
from ...ingest.votes.correcting import label_upload
from ...store.uploads import get_upload, run_ids_of
from ...views.runs.uploads import UploadsQuery, UploadSummary, summarise_uploads, upload_page
from ..dependencies import Snapshot, Store
from ..outcomes import saying
from ..rendering import public_url, redirect, render, url
from ..security.access import EDITORS, VIEWERS, Author
from .run_batches import runs_changed

router = APIRouter(tags=["uploads"])


class UploadList(BaseModel):
    uploads: list[UploadSummary]
    next: str | None


@router.get("/uploads", dependencies=[VIEWERS], include_in_schema=False)
def uploads_page(request: Request, tx: Snapshot, query: Annotated[UploadsQuery, Query()]) -> Response:
    return render(request, "pages/uploads.html", view=upload_page(tx, query), query=query)


@router.get("/api/v1/uploads", dependencies=[VIEWERS])
def list_uploads(request: Request, tx: Snapshot, query: Annotated[UploadsQuery, Query()]) -> UploadList:
    """The newest first. Follow `next` until it is null."""
    page = upload_page(tx, query)
    query_string = url(request, "", query.params(page=query.page + 1)).partition("?")[2]
    following = f"{public_url(request, '/api/v1/uploads')}?{query_string}" if query.page < page.pages else None
    return UploadList(uploads=page.uploads, next=following)


@router.get("/api/v1/uploads/{upload_id}", dependencies=[VIEWERS])
def read_upload(tx: Snapshot, upload_id: str) -> UploadSummary:
    """`/api/v1/runs?upload=ID` lists its runs."""
    return summarise_uploads(tx, [get_upload(tx, upload_id)])[0]


@router.patch("/api/v1/uploads/{upload_id}", dependencies=[EDITORS])
def patch_upload(database: Store, author: Author, upload_id: str, changes: SharedChanges) -> Stated:
    """State the same of all its runs. Its votes take the tags and the pipeline."""
    with database.write() as tx:
        label_upload(tx, upload_id, changes)
        return correct_runs(tx, run_ids_of(tx, upload_id), changes, author)


@router.post("/uploads/{upload_id}/undo", dependencies=[EDITORS], include_in_schema=False)
def undo_from_form(request: Request, database: Store, author: Author, upload_id: str) -> Response:
    sentence = _("The upload was undone. {changes}", changes=runs_changed(undo(database, author, upload_id)))
    return saying(request, sentence, redirect(request, "/uploads"))


@router.post("/api/v1/uploads/{upload_id}/undo", dependencies=[EDITORS])
def undo(database: Store, author: Author, upload_id: str) -> Changed:
    """Archive what it added or restored, restore the runs that it replaced, and withdraw its options and grades."""
    with database.write() as tx:
        return undo_upload(tx, upload_id, author)
