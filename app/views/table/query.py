"""What a reader can ask of the table."""

from pydantic import Field

from ...analysis.folding import FoldQuery
from ...analysis.queries import Assignments, BenchmarksQuery, Name, Names

AVERAGE = "average"


class TableQuery(FoldQuery, BenchmarksQuery):
    model: Names = Field((), description="The rows, in this order. By default, the most recently uploaded.")
    upload: Name | None = Field(None, description="An upload's id, whose models and benchmarks are then the default.")
    label: Assignments = Field((), description="`NAME=SHOWN`: what to call a model or a benchmark.")
    sort: Name | None = Field(None, description="A benchmark, or `average`, to put the best row first.")
