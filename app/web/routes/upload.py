"""The upload form: files, a pasted table or one typed result. Each leads to a preview."""

from collections.abc import Mapping
from typing import Literal

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse, JSONResponse

from ...domain import limits
from ...domain.errors import InputError, TooLarge
from ...domain.language import _
from ...domain.notices.importing import FILE_SKIPPED
from ...importers.tables.typed import FIELDS, checked_fields
from ...ingest.pending_uploads import Checked, Place, options_from, start_text_upload, start_typed_upload, start_upload
from ...ingest.staging import Stage
from ...store.database import Database
from ...store.presets import list_presets
from ..answer_fields import AnswerFields, changed_answers
from ..dependencies import Store
from ..errors import status_of
from ..forms import Posted
from ..receiving import Staged, Upload
from ..rendering import redirect, render, url
from ..security.access import EDITORS, Author

Way = Literal["files", "paste", "type"]

router = APIRouter(dependencies=[EDITORS], include_in_schema=False)


def upload_form(
    request: Request,
    database: Database,
    way: Way = "files",
    status: int = 200,
    *,
    typed: Mapping[str, str] | None = None,
    errors: Mapping[str, str] | None = None,
    fields: AnswerFields | None = None,
    token: str | None = None,
) -> HTMLResponse:
    """`token` is that of a pasted table which could not be read, but may be with answers."""
    with database.read() as tx:
        presets = list_presets(tx)
    state = {"typed": typed or {}, "errors": errors or {}, "fields": fields or AnswerFields({}, {}), "token": token}
    return render(request, "pages/upload.html", status, way=way, presets=presets, limits=limits, **state)


@router.get("/upload")
def upload_page(request: Request, database: Store, way: Way = "files") -> HTMLResponse:
    return upload_form(request, database, way)


@router.post("/upload")
def upload_files(request: Request, database: Store, author: Author, upload: Upload) -> Response:
    try:
        start_upload(upload.stage, upload.files, author)
    except InputError as error:
        return upload_form(request, database, "files", 422, errors={"files": str(error)})
    # The page's script asks for the address, so that it can show progress while the files are read.
    if request.headers.get("accept") == "application/json":
        return JSONResponse({"preview": url(request, f"/upload/preview/{upload.stage.token}")}, 201)
    return _to_preview(request, upload.stage)


@router.post("/upload/paste")
def paste_table(request: Request, database: Store, author: Author, posted: Posted, stage: Staged) -> Response:
    typed = {"table": posted.get("table", "")}
    if not typed["table"].strip():
        return upload_form(request, database, "paste", 422, errors={"table": _("Paste a table with its header row.")})
    try:
        checked = start_text_upload(stage, "pasted.txt", typed["table"], author, {}).check(database)
    except TooLarge as error:
        stage.discard()
        return upload_form(request, database, "paste", status_of(error), typed=typed, errors={"table": str(error)})
    if checked.can_save or checked.prepared.questions:
        return _to_preview(request, stage)
    errors = {"table": _why_unread(checked)}
    return upload_form(request, database, "paste", 422, typed=typed, errors=errors, token=stage.token)


@router.post("/upload/type")
def type_result(request: Request, database: Store, author: Author, posted: Posted, stage: Staged) -> Response:
    typed = {name: posted.get(name, "") for name in FIELDS}
    answers: dict[Place, str] = changed_answers(posted.multi_items(), {})
    cells, errors = checked_fields(typed)
    refused = options_from(answers)[1]
    if not errors and not refused:
        checked = start_typed_upload(stage, cells, author, answers).check(database)
        if checked.can_save or checked.prepared.questions:
            return _to_preview(request, stage)
        stage.discard()
        refused = checked.errors
        errors = {} if refused else {"score": _why_unread(checked)}
    fields = AnswerFields(answers, refused)
    return upload_form(request, database, "type", 422, typed=typed, errors=errors, fields=fields)


def _to_preview(request: Request, stage: Stage) -> Response:
    return redirect(request, f"/upload/preview/{stage.token}")


def _why_unread(checked: Checked) -> str:
    notices = checked.prepared.notices
    reasons = [
        str(each.params.get("problem") or each.params["reason"]) if each.code == FILE_SKIPPED.code else each.in_a_form
        for each in notices
    ]
    return "\n".join(reasons) or _("No results were found, so nothing was stored.")
