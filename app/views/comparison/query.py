"""What a reader can ask of a comparison."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from ...analysis.pairs import PairQuery
from ...analysis.queries import CutQuery, Query
from ...domain.numbers import TypedNumber, from_percent, plain_number
from ..calculators.plan import PlanQuery

LARGEST_MARGIN = 1e12


class CompareQuery(PairQuery):
    margin: TypedNumber | None = Field(
        None,
        gt=0,
        le=LARGEST_MARGIN,
        description="The largest difference that would not matter, in the metric's units: 0.02 is 2 points.",
    )

    @property
    def plan_params(self) -> dict[str, Any]:
        return self.carried_to(PlanQuery)

    @property
    def board_params(self) -> dict[str, Any]:
        return self.carried_to(CutQuery)


class MarginInPoints(Query):
    """A proportion's margin as people type it."""

    margin_points: Annotated[float, BeforeValidator(lambda text: plain_number(text.strip().removesuffix("%")))] = Field(
        ge=0.0001, lt=100
    )

    @property
    def margin(self) -> float:
        return from_percent(self.margin_points)
