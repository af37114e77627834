"""What can be corrected. The names are those of an import's `set`."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from ...domain import limits
from ...domain.conditions import ConditionValue
from ...domain.metrics import MetricKind
from ...domain.series import LARGEST_STEP, parse_step
from ...domain.tags import MOST_TAGS, NOTE_LENGTH
from ...domain.text import clean_name, paragraphs

Name = Annotated[str, Field(max_length=limits.NAME_LENGTH), AfterValidator(clean_name)]
# A form sends text.
Scale = Annotated[Literal[1, 100], BeforeValidator(lambda given: int(given) if given in ("1", "100") else given)]
LARGEST_COUNT = 9_999_999_999


def _typed_step(given: object) -> object:
    return parse_step(str(given)) if isinstance(given, str | bool) else given


class Labels(BaseModel):
    """A field that is left out stays as it is. Null clears one that can be unknown."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    tags: dict[str, str | int | float | None] = Field({}, description="Only the keys given change. Null removes one.")
    note: Annotated[str, Field(max_length=NOTE_LENGTH), AfterValidator(paragraphs)] | None = None
    pipeline: Name | None = Field(None, description="The name of one unchanged set-up that the run came from.")
    series: Name | None = Field(None, description="Null takes the run out of its series.")
    step: Annotated[float, BeforeValidator(_typed_step), Field(ge=0, le=LARGEST_STEP)] | None = None
    date: Name | None = Field(None, description="When it was measured, such as `2026-01-31`. Null is the file's time.")
    to_point: list[Name] = Field(
        [],
        max_length=3,
        description="Conditions to become the `series`, the `date` or, under any other name, the step.",
    )
    to_tags: list[Name] = Field(
        [], max_length=MOST_TAGS, description="Conditions that only label runs, to become tags."
    )

    def __contains__(self, name: str) -> bool:
        return name in self.model_fields_set


class SharedChanges(Labels):
    """What can be stated of many runs at once."""

    scale: Scale | None = Field(None, description="100 where the file's numbers are percentages, 1 for fractions.")
    n: int | None = Field(None, ge=1, le=LARGEST_COUNT, description="For a score without per-item scores.")
    n_basis: Literal["stated", "assumed"] = "stated"


class RunChanges(SharedChanges):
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
    range: Name | None = Field(None, description="Such as `1..10`. Null is unbounded.")
    direction: Literal["higher", "lower"] = "higher"
    kind: MetricKind = MetricKind.GRADED
    plus_minus: Literal["stderr", "sd", "ci95", "unknown"] = Field("unknown", description="What a stored ± is.")


class DirectionChange(BaseModel):
    benchmark: Name
    metric: Name
    direction: Literal["higher", "lower"]
