"""What a reader can ask of a series."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field

from ...analysis.queries import MOST_NAMES, BenchmarksQuery, Names
from ...domain import limits
from ...domain.text import clean_name

MOST_SERIES = 8

Metrics = Annotated[
    tuple[Annotated[str, Field(max_length=2 * limits.NAME_LENGTH + 1), AfterValidator(clean_name)], ...],
    Field(max_length=MOST_NAMES),
    AfterValidator(lambda names: tuple(filter(None, names))),
]


class SeriesQuery(BenchmarksQuery):
    name: Names = Field((), description="The series. Up to 8 are drawn together. Without one, the list of series.")
    metric: Metrics = Field((), description="A metric's name, or `BENCHMARK=METRIC`, in place of the usual one.")
    axis: Literal["linear", "log"] = Field("linear", description="How the steps are spaced on a chart.")

    def report_params(self, base: str | None, new: str | None, benchmark: str, metric: str) -> dict[str, Any]:
        """Of the report on two points, with this benchmark by the metric that its curve follows."""
        return self.params(name=None, axis=None, benchmark=None, base=base, new=new, metric=f"{benchmark}={metric}")
