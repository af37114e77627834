"""Getting results in through the API."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from fastapi import APIRouter, File, Form, Response, UploadFile
from pydantic import BaseModel

from ...analysis.run_summaries import RunSummary, summarise
from ...domain import limits
from ...domain.notices import Notice
from ...domain.options import ImportOptions
from ...importers.files import InputFile
from ...ingest.importing import import_files
from ..dependencies import Store
from ..security.access import EDITORS, Author

router = APIRouter(
    dependencies=[EDITORS], tags=["imports"], max_body_size=limits.UPLOAD_BYTES, form_limits={"max_files": limits.FILES}
)


class Imported(BaseModel):
    runs: list[RunSummary]
    notices: list[Notice]


@router.post("/api/v1/imports", status_code=201)
def create_import(
    database: Store,
    author: Author,
    response: Response,
    files: Annotated[list[UploadFile], File()],
    answers: Annotated[list[str] | None, Form(alias="set")] = None,
) -> Imported:
    """Store the runs in these files, in one transaction. The status is 200 if all were stored already."""
    options = ImportOptions.parse(answers or [])
    with TemporaryDirectory() as folder:
        inputs = []
        for number, upload in enumerate(files):
            inputs.append(InputFile(upload.filename or "upload", Path(folder, f"upload-{number}")))
            with inputs[-1].location.open("wb") as copy:
                shutil.copyfileobj(upload.file, copy)
        saved = import_files(database, inputs, options, Path(folder), author)
    response.status_code = 201 if saved.changed else 200
    with database.read() as tx:
        return Imported(runs=summarise(tx, saved.runs), notices=saved.notices)
