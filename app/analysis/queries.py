"""What a reader can ask of any analysis. The fields are the query parameters of a page and its JSON twin."""

from typing import Annotated, Any, Literal, Self, get_origin
from urllib.parse import parse_qs

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from ..domain import limits
from ..domain.conditions import normalise_key
from ..domain.errors import InputError
from ..domain.language import _
from ..domain.text import clean_name
from ..domain.waivers import Waiver
from ..stats import Inference

REASON_LENGTH = 1000
DEFAULT_LEVEL = 0.95

Name = Annotated[str, Field(max_length=limits.NAME_LENGTH), AfterValidator(clean_name)]
Reason = Annotated[str, Field(max_length=REASON_LENGTH), AfterValidator(clean_name)]
ConditionKeys = Annotated[
    tuple[Name, ...], AfterValidator(lambda keys: tuple(dict.fromkeys(normalise_key(key) for key in keys if key)))
]


class Query(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, given: Any) -> Any:
        """A form sends its empty fields too."""
        return {key: value for key, value in given.items() if value != ""} if isinstance(given, dict) else given

    @classmethod
    def fields_in(cls, query_string: str) -> dict[str, str | list[str]]:
        """This query's fields as they were typed, before any is checked."""
        return {
            key: values if get_origin(cls.model_fields[key].annotation) is tuple else values[-1]
            for key, values in parse_qs(query_string, keep_blank_values=True).items()
            if key in cls.model_fields
        }

    def params(self, **changed: object) -> dict[str, Any]:
        """The query string of the same view, or of one with some fields changed. None resets a field."""
        params = self.model_dump(mode="json", exclude_defaults=True, by_alias=True) | changed
        return {key: value for key, value in params.items() if value is not None}


class InferenceQuery(Query):
    level: float = Field(DEFAULT_LEVEL, ge=0.5, le=0.9999, description="The confidence level, as a fraction.")
    method: Literal["auto", "normal"] = Field("auto", description="`normal` gives mean ± z·SE, as papers do.")

    @property
    def inference(self) -> Inference:
        return Inference(self.level, normal=self.method == "normal")


class AnalysisQuery(InferenceQuery):
    errors: Literal["skip", "fail"] = Field("skip", description="`fail` counts errored attempts as failures.")
    waive: ConditionKeys = Field((), description="Conditions whose differences are accepted. Needs `reason`.")
    reason: Reason = ""

    @model_validator(mode="after")
    def _waiver_has_a_reason(self) -> Self:
        if self.waive and not self.reason:
            raise InputError(_("A waiver needs a reason, which is shown beside the result."), field="reason")
        return self

    @property
    def waivers(self) -> list[Waiver]:
        return [Waiver(key=key, reason=self.reason) for key in self.waive]
