"""What a reader can ask of a series."""

from typing import Any, Literal

from pydantic import Field

from ...analysis.queries import BenchmarksQuery, Names

MOST_SERIES = 8


class SeriesQuery(BenchmarksQuery):
    name: Names = Field((), description="The series. Up to 8 are drawn together. Without one, the list of series.")
    axis: Literal["linear", "log"] = Field("linear", description="How the steps are spaced on a chart.")

    def report_params(self, base: str | None, new: str | None, benchmark: str, metric: str) -> dict[str, Any]:
        """Of the report on two points, with this benchmark by the metric that its curve follows."""
        return self.params(name=None, axis=None, benchmark=None, base=base, new=new, metric=f"{benchmark}={metric}")
