"""What a reader can ask of a comparison."""

from pydantic import Field

from ..pairs import PairQuery
from ..queries import Name, Query

LARGEST_MARGIN = 1e12


class CompareQuery(PairQuery):
    margin: float | None = Field(
        None,
        gt=0,
        le=LARGEST_MARGIN,
        description="The largest difference that would not matter, in the metric's units: 0.02 is 2 points.",
    )
    slice_by: Name | None = Field(None, description="The item label to slice by. By default, the subject.")


class MarginInPoints(Query):
    """A proportion's margin as people type it."""

    margin_points: float = Field(ge=0.0001, lt=100)

    @property
    def margin(self) -> float:
        return float(f"{self.margin_points / 100:.12g}")
