"""An upload's preview, its saving, and the page that says what was saved."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import HTMLResponse, JSONResponse

from ...domain import limits
from ...domain.errors import InputError, NotFound, TooLarge
from ...domain.language import _
from ...domain.notices.uploading import RUNS_CHANGED
from ...ingest.pending_uploads import Checked, PendingUpload, open_upload, progress_of
from ...ingest.staging import Gone, Stage
from ...store.database import Database, Transaction
from ...store.receipts import Receipt, find_receipt
from ...store.runs import RunFilter, find_runs, recent_models
from ...views.leaderboard import LeaderboardQuery, leaderboard
from ...views.leaderboard.boards import benchmark_runs, metric_names
from ...views.series import SeriesQuery
from ...views.series.listing import curves_of_upload
from ...views.table import TableQuery
from ...views.votes.board import VoteBoardQuery, vote_board
from ..answer_fields import changed_answers, tag_answers, written_answers
from ..dependencies import Snapshot, Store
from ..errors import status_of
from ..forms import Posted
from ..rendering import redirect, render
from ..security.access import EDITORS, Author
from ..upload_preview import preview
from .series import series_context
from .table import table_context
from .upload import upload_form

router = APIRouter(dependencies=[EDITORS], include_in_schema=False)

RunNumber = Annotated[int | None, Query(ge=1, le=limits.RUNS)]


@router.get("/upload/preview/{token}")
def preview_page(request: Request, database: Store, author: Author, token: str, run: RunNumber = None) -> Response:
    try:
        with open_upload(token, author) as pending:
            return _shown(request, database, pending, _checked(pending, database), run)
    except (Gone, TooLarge) as error:
        return _without_upload(request, database, token, error)


@router.post("/upload/preview/{token}")
def answer_or_save(
    request: Request, database: Store, author: Author, posted: Posted, token: str, run: RunNumber = None
) -> Response:
    """The button that was pressed is `action`: save, discard, or none to update. `run` is the run being edited."""
    action, lines = posted.get("action", ""), posted.get("lines", "")
    written, error = written_answers(lines)
    try:
        with open_upload(token, author) as pending:
            if action == "discard":
                pending.stage.discard()
                return redirect(request, "/upload")
            tags, tags_error = tag_answers(posted["tags"], pending.answers) if "tags" in posted else ({}, None)
            refused = {name: (posted[name], why) for name, why in (("lines", error), ("tags", tags_error)) if why}
            given = changed_answers(posted.multi_items(), pending.answers) | tags | written
            pending.answer(given, posted.get("numbering", ""))
            checked = _checked(pending, database)
            was_seen = checked.outline == posted.get("outline", "")
            if action == "save" and checked.can_save and was_seen and not refused:
                pending.save(checked)
                return redirect(request, f"/upload/saved/{pending.stage.id}")
            if action == "save" and not was_seen:
                checked.prepared.notices.insert(0, RUNS_CHANGED())
            status = 422 if refused or checked.errors or action == "save" else 200
            return _shown(request, database, pending, checked, run, status, refused)
    except (Gone, TooLarge) as gone:
        return _without_upload(request, database, token, gone)


@router.get("/upload/preview/{token}/progress")
def reading_progress(token: str) -> JSONResponse:
    return JSONResponse(progress_of(token).model_dump(), headers={"Cache-Control": "no-store"})


@router.get("/upload/saved/{receipt_id}")
def saved_page(request: Request, tx: Snapshot, receipt_id: str) -> HTMLResponse:
    receipt = find_receipt(tx, receipt_id)
    if receipt is None:
        raise NotFound(_("There is nothing at this address."))
    # Its runs may have been archived or renamed since, or be too many for a page.
    with suppress(InputError, NotFound):
        if names := receipt.upload and curves_of_upload(tx, receipt.upload):
            curves = SeriesQuery(name=tuple(names))
            return _landing(request, receipt, "series", curves.params(), **series_context(tx, curves))
        if len(receipt.votes) == 1 and not receipt.benchmarks:
            board = VoteBoardQuery(benchmark=receipt.votes[0].benchmark)
            return _landing(request, receipt, "votes", board.params(), view=vote_board(tx, board))
        if len(receipt.benchmarks) == 1 and not receipt.votes:
            query = _board_of(tx, receipt)
            return _landing(request, receipt, "leaderboard", query.params(), view=leaderboard(tx, query))
        if receipt.upload and not receipt.votes and len(recent_models(tx, RunFilter(upload=receipt.upload), (), 2)) > 1:
            of_upload = TableQuery(upload=receipt.upload)
            return _landing(request, receipt, "table", of_upload.params(), **table_context(tx, of_upload))
    return render(request, "pages/upload_saved.html", receipt=receipt)


def _board_of(tx: Transaction, receipt: Receipt) -> LeaderboardQuery:
    """By the usual metric, unless none of the upload's runs has it."""
    [benchmark] = receipt.benchmarks
    usual = metric_names(benchmark_runs(tx, benchmark))[0]
    own = metric_names(find_runs(tx, RunFilter(benchmark, upload=receipt.upload)))
    return LeaderboardQuery(benchmark=benchmark, metric=own[0] if own and usual not in own else None)


def _checked(pending: PendingUpload, database: Database) -> Checked:
    try:
        return pending.check(database)
    except TooLarge:
        pending.stage.discard()
        raise


def _shown(
    request: Request,
    database: Database,
    pending: PendingUpload,
    checked: Checked,
    run: int | None,
    status: int = 200,
    refused: Mapping[str, tuple[str, str]] | None = None,
) -> HTMLResponse:
    """`refused` holds what was typed into a field of several lines, and why it cannot be used."""
    with database.read() as tx:
        view = preview(tx, pending, checked, run)
    typed = {"tags": view.fields.tag_lines} | {name: text for name, (text, _why) in (refused or {}).items()}
    errors = {name: why for name, (_text, why) in (refused or {}).items()}
    return render(
        request, "pages/upload_preview.html", status, view=view, token=pending.stage.token, typed=typed, errors=errors
    )


def _without_upload(request: Request, database: Database, token: str, error: Gone | TooLarge) -> Response:
    receipt_id = Stage(token).id
    with database.read() as tx:
        if find_receipt(tx, receipt_id):
            return redirect(request, f"/upload/saved/{receipt_id}")
    return upload_form(request, database, "files", status_of(error), errors={"files": str(error)})


def _landing(
    request: Request, receipt: Receipt, page: str, params: Mapping[str, object], **shown: object
) -> HTMLResponse:
    """Sharing and exports take a page's own address, which here must be that of the page under the receipt."""
    address = {
        "path": f"{request.scope.get('root_path', '')}/{page}",
        "query_string": urlencode(params, doseq=True).encode(),
    }
    return render(
        Request({**request.scope, **address}), "pages/upload_landing.html", page=page, receipt=receipt, **shown
    )
