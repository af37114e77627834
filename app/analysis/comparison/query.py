"""What a reader can ask of a comparison."""

from pydantic import Field

from ..pairs import PairQuery
from ..queries import Name

LARGEST_MARGIN = 1e12


class CompareQuery(PairQuery):
    margin: float | None = Field(
        None,
        gt=0,
        le=LARGEST_MARGIN,
        description="The largest difference that would not matter, in the metric's units: 0.02 is 2 points.",
    )
    slice_by: Name | None = Field(None, description="The item label to slice by. By default, the subject.")
