"""A suite: benchmarks with weights, whose weighted mean is a model's total."""

from datetime import datetime
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, field_validator, model_validator

from . import limits
from .errors import InputError
from .language import _
from .numbers import TypedCount, TypedNumber
from .options import parse_range
from .text import clean_name

MOST_PARTS = 500
LIGHTEST, HEAVIEST = 1e-6, 1e9
NARROWEST_RANGE = 1e-9

Name = Annotated[str, Field(max_length=limits.NAME_LENGTH), AfterValidator(clean_name)]
Limit = Annotated[float, Field(ge=-1e12, le=1e12)]


class Part(BaseModel):
    # A misspelt field, if it were ignored, would change the total unseen.
    model_config = ConfigDict(frozen=True, allow_inf_nan=False, extra="forbid")

    benchmark: Name
    metric: Name | None = Field(None, description="By default, the headline metric of most runs.")
    group: Name | None = Field(None, description="The id of any run in the group. By default, the largest group.")
    weight: TypedNumber = Field(le=HEAVIEST, description="More than 0. Only the ratios between weights matter.")
    range: tuple[Limit, Limit] | None = Field(
        None, description="The lowest and highest possible score, as `[1, 10]` or `1..10`. By default, the metric's."
    )
    assumed_n: TypedCount | None = Field(
        None, ge=1, le=1_000_000_000, description="For runs that state no number of items."
    )
    assumed_sd: TypedNumber | None = Field(
        None, ge=1e-9, le=1e12, description="Of single ratings, in the metric's units, for runs with no standard error."
    )

    @field_validator("range", mode="before")
    @classmethod
    def _as_imports_spell_it(cls, given: Any) -> Any:
        return parse_range(given) if isinstance(given, str) else given


class SuiteDraft(BaseModel):
    name: Name
    parts: list[Part] = Field(max_length=MOST_PARTS)
    top: TypedCount | None = Field(
        None, ge=1, le=limits.RUNS, description="How many models go through, if there is a cut."
    )

    @model_validator(mode="after")
    def _can_be_totalled(self) -> Self:
        if not self.name:
            raise InputError(_("Give the suite a name."), field="name")
        if not self.parts:
            raise InputError(_("A suite needs at least one part. Choose a benchmark."), field="parts.0.benchmark")
        for index, part in enumerate(self.parts):
            if fault := _fault(part, self.parts[:index]):
                raise InputError(fault[1], field=f"parts.{index}.{fault[0]}")
        return self


class Suite(SuiteDraft):
    id: str
    # By benchmark, runs that were in the part's group. A chosen group is found again through them, as its place
    # changes when runs are added and its conditions change when they are corrected.
    known_runs: dict[str, list[str]] = {}
    updated_at: datetime
    updated_by: str | None = None
    archived: bool = False


def _fault(part: Part, earlier: list[Part]) -> tuple[str, str] | None:
    """The field and the message."""
    name = part.benchmark
    if any(other.benchmark == name for other in earlier):
        return "benchmark", _(
            "“{name}” is listed twice, which would count its items twice. Keep one part and add up the weights.",
            name=name,
        )
    if part.weight <= 0:
        return "weight", _(
            "The weight of “{name}” must be more than 0. To leave a benchmark out, remove its part. "
            "Where lower scores are better, the suite turns them round by itself.",
            name=name,
        )
    if part.weight < LIGHTEST:
        return "weight", _("The weight of “{name}” must be at least {least:f}.", name=name, least=LIGHTEST)
    if part.range and part.range[1] - part.range[0] < NARROWEST_RANGE:
        return "range", _("The range of “{name}” must run from a lower score to a higher one.", name=name)
    return None
