"""What a person tells an import that its files do not: the `KEY=VALUE` answers of `--set`, `set` and the preview."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Self

from . import limits
from .conditions import Conditions, normalise, normalise_key
from .errors import InputError
from .language import _
from .metrics import Bounds, CountBasis
from .text import clean_name, storable

# Any other key is a condition. `column.HEADER` gives a table's column its role.
CHOICES = {
    "scale": ("1", "100"),
    "direction": ("higher", "lower"),
    "kind": ("proportion", "graded", "corpus"),
    "plus_minus": ("stderr", "sd", "ci95", "unknown"),
    "n_basis": ("stated", "assumed"),
    "layout": ("long", "models_in_rows", "models_in_columns"),
    "decimal": ("point", "comma"),
    "duplicates": ("repeats", "separate"),
}
FREE_TEXT = ("model", "benchmark", "metric", "reported_by", "n", "range", "cluster", "encoding", "sheet")
COLUMN_PREFIX = "column."


@dataclass(frozen=True)
class ImportOptions:
    """`KEY@SCOPE=VALUE` holds for one file, one benchmark, one metric, or one run of the preview (`#3`)."""

    answers: Mapping[str, str] = field(default_factory=dict)
    scoped: Mapping[str, Mapping[str, str]] = field(default_factory=dict)

    @classmethod
    def parse(cls, pairs: Iterable[str]) -> Self:
        by_scope: dict[str, dict[str, str]] = {"": {}}
        for pair in pairs:
            target, equals, value = storable(pair).partition("=")
            key, scope = _split_scope(target)
            if not equals or not key:
                raise InputError(_("“{text}” is not of the form KEY=VALUE, such as shots=5.", text=pair), field="set")
            if value.strip():
                by_scope.setdefault(scope, {})[key] = _checked(key, value)
        return cls(by_scope.pop(""), by_scope)

    def within(self, *scopes: str | None) -> Self:
        """The answers that hold in these scopes, the later ones winning."""
        answers = dict(self.answers)
        for scope in scopes:
            answers |= self.scoped.get(clean_name(scope or ""), {})
        return type(self)(answers, self.scoped)

    def for_file(self, path: str) -> Self:
        return self.within(path.rpartition("/")[2], path)

    def get(self, key: str) -> str | None:
        return self.answers.get(key)

    @property
    def n(self) -> int | None:
        return parse_count(self.answers["n"]) if "n" in self.answers else None

    @property
    def n_basis(self) -> CountBasis:
        return CountBasis(self.answers.get("n_basis", CountBasis.STATED))

    @property
    def bounds(self) -> Bounds | None:
        return parse_range(self.answers["range"]) if "range" in self.answers else None

    @property
    def higher_is_better(self) -> bool | None:
        return self.answers["direction"] == "higher" if "direction" in self.answers else None

    @property
    def columns(self) -> dict[str, str]:
        roles = self.answers.items()
        return {key.removeprefix(COLUMN_PREFIX): role for key, role in roles if key.startswith(COLUMN_PREFIX)}

    @property
    def conditions(self) -> Conditions:
        return normalise({key: value for key, value in self.answers.items() if is_condition(key)})


def is_condition(key: str) -> bool:
    return key not in CHOICES and key not in FREE_TEXT and not key.startswith(COLUMN_PREFIX)


def parse_count(text: str, field: str = "n") -> int:
    digits = re.sub(r"(?<=\d)[, _](?=\d{3}(\D|$))", "", text.strip())
    if not re.fullmatch(r"[0-9]{1,10}", digits) or int(digits) < 1:
        message = _("The number of items must be a whole number of at least 1, not “{text}”.", text=text)
        raise InputError(message, field=field)
    return int(digits)


def parse_range(text: str) -> Bounds:
    match = re.fullmatch(r"\s*(-?\d+(?:\.\d+)?)\s*(?:\.\.|–|-|~|to)\s*(-?\d+(?:\.\d+)?)\s*", text)
    if not match or not -math.inf < float(match[1]) < float(match[2]) < math.inf:
        message = _("A range is the lowest and the highest possible score, such as 1..10, not “{text}”.", text=text)
        raise InputError(message, field="range")
    return float(match[1]), float(match[2])


def _split_scope(target: str) -> tuple[str, str]:
    if target.strip().lower().startswith(COLUMN_PREFIX):
        # A header such as pass@1 may hold the sign itself, so a column's scope takes two: column.pass@1@@a.csv.
        key, _sign, scope = target.strip()[len(COLUMN_PREFIX) :].partition("@@")
        return COLUMN_PREFIX + clean_name(key), clean_name(scope)
    key, _sign, scope = target.partition("@")
    return normalise_key(key), clean_name(scope)


def _checked(key: str, value: str) -> str:
    if is_condition(key):
        normalise({key: value})
        return value
    value = clean_name(value)
    if key in CHOICES:
        if value.lower() not in CHOICES[key]:
            choices = ", ".join(CHOICES[key])
            message = _("{key} must be one of {choices}, not “{text}”.", key=key, choices=choices, text=value)
            raise InputError(message, field=key)
        return value.lower()
    if key == "n":
        parse_count(value)
    elif key == "range":
        parse_range(value)
    elif len(value) > limits.NAME_LENGTH:
        raise InputError(_("A name can have at most {limit} characters.", limit=limits.NAME_LENGTH), field=key)
    return value
