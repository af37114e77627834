"""What an import answers, through the API and on the command line."""

from pydantic import BaseModel

from ..domain.notices import Notice
from .run_summaries import RunSummary


class Imported(BaseModel):
    runs: list[RunSummary]
    notices: list[Notice]
