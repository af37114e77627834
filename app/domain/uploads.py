"""One import as a unit: who sent what, and what became of its runs."""

from datetime import datetime
from enum import StrEnum

from pydantic import BaseModel


class Outcome(StrEnum):
    """What saving does with one run."""

    ADD = "add"
    KEEP = "keep"
    RESTORE = "restore"
    COMPLETE = "complete"
    REREAD = "reread"
    RESTATE = "restate"
    # Of a stored run that the upload does not hold: a corrected run takes its place.
    REPLACED = "replaced"


class UploadedVotes(BaseModel):
    benchmark: str
    added: int
    # Those that were stored already.
    stored: int


class Upload(BaseModel):
    id: str
    created_at: datetime
    created_by: str | None = None
    # The first few names, and how many files gave runs.
    files: list[str] = []
    file_count: int = 0
    files_skipped: int = 0
    # How many human grades it added or changed.
    grades: int = 0
    votes: list[UploadedVotes] = []
    undone_at: datetime | None = None
    undone_by: str | None = None
