"""Pairwise votes: the board, two models head to head, and the files that the votes came in."""

from collections.abc import Mapping
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from pydantic import BaseModel, ValidationError

from ...analysis.queries import Name, TagQuery
from ...domain.errors import InputError
from ...domain.grades import JUDGE
from ...domain.language import _
from ...domain.tags import parse_tags
from ...domain.votes import VoteBatch
from ...ingest.votes.correcting import BatchChanges, correct_batch
from ...store.database import Transaction
from ...store.votes import batches_in_use, get_batch
from ...views.votes.board import VoteBoard, VoteBoardQuery, vote_board
from ...views.votes.groups import VotesQuery
from ...views.votes.head_to_head import HeadToHead, HeadToHeadQuery, head_to_head
from ..dependencies import Snapshot, Store
from ..forms import Fields, Posted, complaints
from ..rendering import redirect, render
from ..security.access import EDITORS, VIEWERS

router = APIRouter(dependencies=[VIEWERS], tags=["votes"])


class FilesQuery(TagQuery):
    benchmark: Name | None = None


class VoteFiles(BaseModel):
    files: list[VoteBatch]


@router.get("/votes", include_in_schema=False)
def votes_page(request: Request, tx: Snapshot, query: Annotated[VoteBoardQuery, Query()]) -> Response:
    if len({each.benchmark for each in batches_in_use(tx, tags=query.tags)}) != 1 and not query.benchmark:
        return redirect(request, "/benchmarks")
    return render(request, "pages/votes.html", view=vote_board(tx, query))


@router.get("/api/v1/votes")
def get_votes(tx: Snapshot, query: Annotated[VoteBoardQuery, Query()]) -> VoteBoard:
    """Ratings from a benchmark's votes, ranked within groups that were judged the same way."""
    return vote_board(tx, query)


@router.get("/votes/compare", include_in_schema=False)
def head_to_head_page(request: Request, tx: Snapshot, query: Annotated[HeadToHeadQuery, Query()]) -> HTMLResponse:
    return render(request, "pages/head_to_head.html", view=head_to_head(tx, query))


@router.get("/api/v1/votes/compare")
def get_head_to_head(tx: Snapshot, query: Annotated[HeadToHeadQuery, Query()]) -> HeadToHead:
    """One model's win rate against another, with a page of the votes behind it."""
    return head_to_head(tx, query)


@router.get("/votes/ticked", include_in_schema=False)
def head_to_head_of_ticked(request: Request, query: Annotated[VotesQuery, Query()]) -> RedirectResponse:
    """The higher-rated model, which comes first on the board, is the one in question."""
    ticked = request.query_params.getlist("model")
    if len(ticked) != 2:
        raise InputError(_("Tick exactly two models to compare them."))
    group = request.query_params.get("group")
    return redirect(request, "/votes/compare", **query.params(base=ticked[1], new=ticked[0], group=group))


@router.get("/votes/files", include_in_schema=False)
def files_page(request: Request, tx: Snapshot, query: Annotated[FilesQuery, Query()]) -> HTMLResponse:
    return _files(request, tx, query)


@router.get("/api/v1/votes/files")
def list_files(tx: Snapshot, query: Annotated[FilesQuery, Query()]) -> VoteFiles:
    """What each file added, with its conditions and tags, the oldest first."""
    return VoteFiles(files=batches_in_use(tx, query.benchmark, query.tags))


@router.patch("/api/v1/votes/files/{file_id}", dependencies=[EDITORS])
def patch_file(database: Store, file_id: str, changes: BatchChanges) -> VoteBatch:
    """Correct the benchmark, conditions or tags of one file's votes."""
    with database.write() as tx:
        return correct_batch(tx, get_batch(tx, file_id), changes)


@router.post("/votes/files/{file_id}", dependencies=[EDITORS], include_in_schema=False)
def correct_from_form(request: Request, database: Store, file_id: str, posted: Posted) -> Response:
    try:
        with database.write() as tx:
            batch = get_batch(tx, file_id)
            batch = correct_batch(tx, batch, _changes_in(posted, batch))
    except (InputError, ValidationError) as error:
        with database.read() as tx:
            query = FilesQuery(benchmark=get_batch(tx, file_id).benchmark)
            return _files(request, tx, query, (file_id, posted, complaints(error)))
    return redirect(request, "/votes", benchmark=batch.benchmark)


def _changes_in(posted: Fields, batch: VoteBatch) -> BatchChanges:
    """The form shows every value, so a blank clears one."""
    conditions = {key: posted.get(key) or None for key in (JUDGE, "prompt_template")}
    tags = dict.fromkeys(batch.tags) | parse_tags(posted.get("tags", ""))
    return BatchChanges.model_validate({"benchmark": posted.get("benchmark"), "conditions": conditions, "tags": tags})


def _files(
    request: Request,
    tx: Transaction,
    query: FilesQuery,
    refused: tuple[str, Mapping[str, str], dict[str, str]] | None = None,
) -> HTMLResponse:
    """`refused` is a file's id, with what was typed into its form and why that cannot be used."""
    file_id, typed, errors = refused or (None, {}, {})
    shown = {"files": list_files(tx, query).files, "benchmark": query.benchmark, "refused_id": file_id}
    return render(request, "pages/vote_files.html", 422 if refused else 200, typed=typed, errors=errors, **shown)
