"""Getting results in through the API."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import APIRouter, FastAPI, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel

from ...analysis.run_summaries import RunSummary, summarise
from ...domain.errors import InputError, StorageUnavailable
from ...domain.language import _
from ...domain.notices import Notice
from ...domain.options import ImportOptions
from ...ingest.importing import import_files
from ...ingest.staging import sweep
from ..dependencies import Store
from ..receiving import Upload
from ..security.access import EDITORS, Author

SWEEP_SECONDS = 60
_FIELDS = {
    "files": {
        "type": "array",
        "items": {"type": "string", "format": "binary"},
        "description": "Result files, tables or archives. A name may hold folders.",
    },
    "set": {"type": "array", "items": {"type": "string"}, "description": "KEY=VALUE, or KEY@SCOPE=VALUE."},
}
_BODY = {"multipart/form-data": {"schema": {"type": "object", "required": ["files"], "properties": _FIELDS}}}


async def _sweep() -> None:
    try:
        await run_in_threadpool(sweep)
    except (OSError, StorageUnavailable) as error:
        logging.getLogger(__name__).warning("Temporary files could not be swept: %s", error)


@asynccontextmanager
async def _sweeping(_app: FastAPI) -> AsyncIterator[None]:
    async def now_and_then() -> None:
        while True:
            await asyncio.sleep(SWEEP_SECONDS)
            await _sweep()

    await _sweep()
    sweeper = asyncio.create_task(now_and_then())
    yield
    sweeper.cancel()


router = APIRouter(dependencies=[EDITORS], tags=["imports"], lifespan=_sweeping)


class Imported(BaseModel):
    runs: list[RunSummary]
    notices: list[Notice]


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
    response.status_code = 201 if saved.changed else 200
    with database.read() as tx:
        return Imported(runs=summarise(tx, saved.runs), notices=saved.notices)
