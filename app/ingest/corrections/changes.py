"""What can be corrected. The names are those of an import's `set`."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from ...domain import limits
from ...domain.conditions import ConditionValue
from ...domain.metrics import MetricKind
from ...domain.text import clean_name

Name = Annotated[str, Field(max_length=limits.NAME_LENGTH), AfterValidator(clean_name)]
LARGEST_COUNT = 9_999_999_999


class RunChanges(BaseModel):
    """A field that is left out stays as it is. Null clears one that can be unknown."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    model: Name = ""
    benchmark: Name = ""
    reported_by: Name | None = None
    cluster: Name | None = Field(None, description="The item label that names the sampled unit.")
    headline: Name = Field("", description="The metric to show first.")
    archived: bool = False
    same_as: None = Field(None, description="Null withdraws “measured the same way as that run”.")
    conditions: dict[str, ConditionValue | None] = Field(
        {}, description="Only the keys given change. Scorer, judge and aggregation are those of `metric`."
    )

    metric: Name | None = Field(None, description="The metric that the fields below correct; by default the headline.")
    metric_name: Name = ""
    n: int | None = Field(None, ge=1, le=LARGEST_COUNT, description="For a score without per-item scores.")
    n_basis: Literal["stated", "assumed"] = "stated"
    range: Name | None = Field(None, description="Such as `1..10`. Null is unbounded.")
    direction: Literal["higher", "lower"] = "higher"
    kind: MetricKind = MetricKind.GRADED
    plus_minus: Literal["stderr", "sd", "ci95", "unknown"] = Field("unknown", description="What a stored ± is.")

    def __contains__(self, name: str) -> bool:
        return name in self.model_fields_set
