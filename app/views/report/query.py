"""What a reader can ask of a report."""

import math
import re
from typing import Annotated, Any, NamedTuple, Self

from pydantic import AfterValidator, Field, model_validator

from ...analysis.pairs import PairQuery
from ...analysis.queries import MOST_NAMES, BenchmarksQuery, ConditionKeys, CorrectionQuery
from ...domain import limits
from ...domain.errors import InputError
from ...domain.language import _
from ...domain.metrics import UNIT, Bounds
from ...domain.numbers import as_difference, plain_number
from ...domain.text import clean_name
from ..comparison.query import LARGEST_MARGIN

LONGEST_SIDE = limits.NAME_LENGTH + len("series:@2026-01-31T09:30:00.000000")

Side = Annotated[str, Field(max_length=LONGEST_SIDE), AfterValidator(clean_name)]
Margins = Annotated[
    tuple[Annotated[str, Field(max_length=limits.NAME_LENGTH + 30), AfterValidator(clean_name)], ...],
    Field(max_length=MOST_NAMES + 1),
    AfterValidator(lambda margins: tuple(filter(None, margins))),
]
_MARGIN = re.compile(r"(?:(.+?) ?[=:] ?)?([^=:%]+?) ?(%)?")


class Margin(NamedTuple):
    number: float
    is_percent: bool


class ReportQuery(CorrectionQuery, BenchmarksQuery):
    base: Side = Field(description="A model's name, `upload:ID`, `baseline:NAME` or `series:NAME@STEP`.")
    new: Side = Field(description="The side in question, written the same way.")
    margin: Margins = Field(
        (),
        description="The largest loss that would not matter, in the metric's units: `0.02`, `2%` or `BENCHMARK=0.02`.",
    )
    vary: ConditionKeys = Field((), description="Conditions changed on purpose between two uploads of one model.")
    allow_unverified: bool = Field(False, description="Let the gate accept provisional verdicts.")

    @model_validator(mode="after")
    def _margins_are_numbers(self) -> Self:
        _margins = self.margins
        return self

    @property
    def margins(self) -> dict[str | None, Margin]:
        """By benchmark. The one for all others is under None."""
        return dict(map(_parsed_margin, self.margin))

    def margin_of(self, benchmark: str, bounds: Bounds | None, base_score: float | None) -> float | None:
        """In the metric's units. A percentage is of its range, or else of the base's score."""
        margins = self.margins
        margin = margins.get(benchmark, margins.get(None))
        if margin is None or not margin.is_percent:
            return margin and as_difference(margin.number, is_of_shares=bounds == UNIT)
        whole = bounds[1] - bounds[0] if bounds else abs(base_score or 0) or 1
        return float(f"{margin.number / 100 * whole:.12g}")

    def pair_query(self, base_run: str, new_run: str, metric: str | None) -> PairQuery:
        names = ("level", "method", "scope", "errors", "corrected", "waive", "reason", "vary", "tag")
        shared = {name: getattr(self, name) for name in names}
        return PairQuery(base=base_run, new=new_run, metric=metric, **shared)

    def compare_params(self, base_run: str, new_run: str, metric: str, margin: float | None) -> dict[str, Any]:
        return self.pair_query(base_run, new_run, metric).params(margin=margin)


def _parsed_margin(text: str) -> tuple[str | None, Margin]:
    match = _MARGIN.fullmatch(text)
    try:
        number = float(plain_number(match[2])) if match else math.nan
    except ValueError:
        number = math.nan
    if not match or not 0 < number <= LARGEST_MARGIN:
        message = _("A margin is a number above 0, such as 0.02, 2% or BENCHMARK=0.02, not “{text}”.", text=text)
        raise InputError(message, field="margin")
    return match[1], Margin(number, is_percent=bool(match[3]))
