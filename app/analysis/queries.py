"""What a reader can ask of any analysis. The fields are the query parameters of a page and its JSON twin."""

from collections.abc import Collection, Sequence
from enum import StrEnum
from functools import lru_cache
from typing import Annotated, Any, Literal, Self, get_origin
from urllib.parse import parse_qs

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from ..domain import limits
from ..domain.conditions import ITEM_WEIGHTED, SUBJECT_WEIGHTED, ConditionValue, normalise_key, normalise_value
from ..domain.errors import InputError
from ..domain.items import SUBJECT
from ..domain.language import _
from ..domain.tags import KEY_LENGTH, MOST_TAGS, TagFilter
from ..domain.text import clean_name
from ..domain.waivers import Waiver
from ..stats import Inference

REASON_LENGTH = 1000
MOST_NAMES = 500
DEFAULT_LEVEL = 0.95

Name = Annotated[str, Field(max_length=limits.NAME_LENGTH), AfterValidator(clean_name)]
Reason = Annotated[str, Field(max_length=REASON_LENGTH), AfterValidator(clean_name)]
Errors = Annotated[Literal["skip", "fail"], Field(description="`fail` counts errored attempts as failures.")]
ConditionKeys = Annotated[
    tuple[Name, ...], AfterValidator(lambda keys: tuple(dict.fromkeys(normalise_key(key) for key in keys if key)))
]
Names = Annotated[
    tuple[Name, ...],
    Field(max_length=MOST_NAMES),
    AfterValidator(lambda names: tuple(dict.fromkeys(filter(None, names)))),
]
Assignments = Annotated[
    tuple[
        Annotated[str, Field(max_length=2 * limits.NAME_LENGTH + 1, pattern="^$|.=."), AfterValidator(clean_name)], ...
    ],
    Field(max_length=2 * MOST_NAMES),
    AfterValidator(lambda pairs: tuple(filter(None, pairs))),
]
Metrics = Annotated[
    tuple[Annotated[str, Field(max_length=2 * limits.NAME_LENGTH + 1), AfterValidator(clean_name)], ...],
    Field(max_length=2 * MOST_NAMES),
    AfterValidator(lambda names: tuple(filter(None, names))),
]
TagPairs = Annotated[
    tuple[Annotated[str, Field(max_length=KEY_LENGTH + 1 + limits.NAME_LENGTH)], ...],
    Field(max_length=MOST_TAGS),
    AfterValidator(lambda pairs: TagFilter.parse(pairs).pairs),
]


# One for many rows, so that its quantile is worked out once.
_inference = lru_cache(Inference)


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
        return _inference(self.level, self.method == "normal")


class ScoreQuery(InferenceQuery):
    errors: Errors = "skip"

    @property
    def errors_fail(self) -> bool:
        return self.errors == "fail"


class ScopeQuery(Query):
    scope: Literal["items_like_these", "these_items"] = Field(
        "items_like_these", description="`these_items` takes the items as given, and counts only the noise of repeats."
    )

    @property
    def these_items(self) -> bool:
        return self.scope == "these_items"


class CorrectionQuery(ScopeQuery, ScoreQuery):
    corrected: bool = Field(False, description="Correct judges' scores by people's grades of a random sample.")

    @model_validator(mode="after")
    def _grades_apply(self) -> Self:
        if self.corrected and (self.errors_fail or self.these_items):
            message = _("Corrected scores speak of items like these, with errors left out. Choose one or the other.")
            raise InputError(message, field="corrected")
        return self


class TagQuery(Query):
    tag: TagPairs = Field((), description="`KEY:VALUE`. A run must have every key given, with one of its values.")

    @property
    def tags(self) -> TagFilter:
        return TagFilter.parse(self.tag)


class AnalysisQuery(TagQuery, ScoreQuery):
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


class Weighting(StrEnum):
    ITEMS = "items"
    SUBJECTS = "subjects"

    @property
    def aggregation(self) -> str:
        return ITEM_WEIGHTED if self is Weighting.ITEMS else SUBJECT_WEIGHTED


class CutQuery(Query):
    """Scores on one slice of the items, or with the items weighted another way. `cuts.py` computes them."""

    slice_by: Name | None = Field(None, description="The item label to slice by. By default, the subject.")
    slice: Name | None = Field(None, description="Only the items with this value of the label `slice_by`.")
    weighting: Weighting | None = Field(None, description="What weighs equally. By default, as each run was stored.")

    @property
    def slice_label(self) -> str:
        return self.slice_by or SUBJECT

    @property
    def within_one_subject(self) -> bool:
        """There the two weightings are the same."""
        return bool(self.slice) and self.slice_label == SUBJECT

    @property
    def is_cut(self) -> bool:
        """Whether scores are other than those of whole runs as they were stored."""
        return bool(self.slice or self.weighting)

    def subject(self, benchmark: str) -> str:
        """A score on a slice must never pass for one on the whole benchmark."""
        return f"{benchmark} ({self.slice_label}: {self.slice})" if self.slice else benchmark

    def carried_to(self, kind: type[Query]) -> dict[str, Any]:
        """The parameters that make another kind of page speak of the same scores."""
        params = self.params() if self.slice else self.params(slice_by=None)
        return {key: value for key, value in params.items() if key in kind.model_fields}


class BenchmarksQuery(AnalysisQuery):
    """For a page about many benchmarks."""

    benchmark: Names = Field((), description="Only these, in this order. By default, all.")
    suite: Name | None = Field(None, description="A suite's id, whose parts give the benchmarks and their metrics.")
    metric: Metrics = Field(
        (), description="In place of the headline: `BENCHMARK=METRIC`, or a name such as `pass^2` for all that have it."
    )
    condition: Assignments = Field((), description="`KEY=VALUE`: only runs with this condition, such as `shots=5`.")

    @property
    def metrics_by_benchmark(self) -> tuple[str, ...]:
        return tuple(each for each in self.metric if "=" in each.strip("="))

    @property
    def metrics_for_all(self) -> list[str]:
        return [each for each in self.metric if each not in self.metrics_by_benchmark]

    @property
    def wanted_conditions(self) -> dict[str, ConditionValue | None]:
        """None asks for the runs that do not record it."""
        pairs = (pair.split("=", 1) for pair in self.condition)
        return {normalise_key(key): normalise_value(normalise_key(key), value) for key, value in pairs}


def assigned(pairs: Sequence[str], names: Collection[str] = ()) -> dict[str, str]:
    """Either side may hold an equals sign itself. The last one counts, unless an earlier one ends one of `names`."""
    found = {}
    for pair in pairs:
        signs = [place for place, character in enumerate(pair) if character == "="]
        sign = next((place for place in reversed(signs) if pair[:place].strip() in names), signs[-1])
        found[pair[:sign].strip()] = pair[sign + 1 :].strip()
    return found
