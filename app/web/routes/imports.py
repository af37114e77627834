"""Getting results in through the API."""

from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response

from ...domain import limits
from ...domain.errors import InputError
from ...domain.language import _
from ...domain.options import ImportOptions
from ...ingest.importing import import_files
from ...ingest.logged_runs import LoggedRun, log_run
from ...ingest.saving.writing import Saved
from ...store.database import Database
from ...views.runs.summaries import Imported, imported
from ..body_limit import allow_upload
from ..dependencies import Store
from ..receiving import Upload
from ..security.access import EDITORS, Author

_FIELDS = {
    "files": {
        "type": "array",
        "items": {"type": "string", "format": "binary"},
        "description": "Result files, tables or archives. A name may hold folders.",
    },
    "set": {"type": "array", "items": {"type": "string"}, "description": "KEY=VALUE, or KEY@SCOPE=VALUE."},
}
_BODY = {"multipart/form-data": {"schema": {"type": "object", "required": ["files"], "properties": _FIELDS}}}
_RUN_BODY = {"application/json": {"schema": LoggedRun.model_json_schema()}}

router = APIRouter(dependencies=[EDITORS], tags=["imports"])


async def _large_body(request: Request) -> bytes:
    """As a dependency, it is read only once the sender is known."""
    allow_upload(request, limits.LOGGED_RUN_BYTES)
    return await request.body()


LargeBody = Annotated[bytes, Depends(_large_body)]


@router.post(
    "/api/v1/imports",
    status_code=201,
    responses={200: {"model": Imported, "description": "All of the runs were stored already."}},
    openapi_extra={"requestBody": {"required": True, "content": _BODY}},
)
def create_import(database: Store, author: Author, response: Response, upload: Upload) -> Imported:
    """Store the runs in these files, in one transaction. An unreadable file among good ones is skipped."""
    if not upload.files:
        raise InputError(_("Send the files as multipart/form-data, each in a field named files."), field="files")
    saved = import_files(database, upload.files, ImportOptions.parse(upload.answers), upload.stage.folder, author)
    return _answer(database, response, saved)


@router.post(
    "/api/v1/runs",
    status_code=201,
    responses={200: {"model": Imported, "description": "The run was stored already."}},
    openapi_extra={"requestBody": {"required": True, "content": _RUN_BODY}},
)
def create_run(database: Store, author: Author, response: Response, body: LargeBody) -> Imported:
    """Store one run. Sending it twice stores it once."""
    logged = LoggedRun.model_validate_json(body)
    try:
        saved = log_run(database, logged, author)
    except InputError as error:
        raise type(error)(f"{error.field or 'scores'}: {error}") from error
    return _answer(database, response, saved)


def _answer(database: Database, response: Response, saved: Saved) -> Imported:
    response.status_code = 201 if saved.changed else 200
    with database.read() as tx:
        return imported(tx, *saved.answer)
