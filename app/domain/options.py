"""What a person tells an import that its files do not: the `KEY=VALUE` answers of `--set`, `set` and the preview."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

from . import limits
from .conditions import Conditions, normalise, normalise_key
from .errors import InputError
from .language import _
from .metrics import Bounds, CountBasis
from .numbers import plain_number
from .series import DATE, SERIES, STEP, parse_date, parse_step
from .tags import NOTE_LENGTH, tag_key, tag_value
from .text import clean_name, paragraphs, storable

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
    "model_from": ("folder",),
    "replace": ("yes", "no"),
    "grades": ("random", "picked"),
}
FREE_TEXT = (
    "model",
    "benchmark",
    "metric",
    "reported_by",
    "n",
    "range",
    "cluster",
    "encoding",
    "sheet",
    "pipeline",
    "join",
    SERIES,
    STEP,
    DATE,
)
NOTE = "note"
COLUMN_PREFIX = "column."
TAG_PREFIX = "tag."
RECORDED_PREFIX = "recorded:"
# For a condition whose name is also an option's.
CONDITION_PREFIX = "condition:"
_PREFIXED = re.compile(r"(tag)[.:](.*)|(recorded|condition)\s*:(.*)", re.IGNORECASE | re.DOTALL)
_ARCHIVE_SUFFIX = re.compile(r"\.(zip|tgz|tar(\.\w+)?)$", re.IGNORECASE)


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
        if not self.scoped:
            return self
        answers = dict(self.answers)
        for scope in scopes:
            answers |= self.scoped.get(clean_name(scope or ""), {})
        return type(self)(answers, self.scoped)

    def for_file(self, path: str) -> Self:
        """An importer takes the folder's name as it takes a stated model."""
        options = self.as_typed_for(path)
        folder = options.folder_model(path)
        return type(self)({**options.answers, "model": folder}, self.scoped) if folder else options

    def as_typed_for(self, path: str) -> Self:
        return self.within(path.rpartition("/")[2], path)

    def folder_model(self, path: str) -> str | None:
        return folder_of(path) if self.get("model_from") and not self.get("model") else None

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
        return self.under(COLUMN_PREFIX)

    def under(self, prefix: str) -> dict[str, str]:
        return {key.removeprefix(prefix): value for key, value in self.answers.items() if key.startswith(prefix)}

    @cached_property
    def conditions(self) -> Conditions:
        return normalise(
            {key.removeprefix(CONDITION_PREFIX): text for key, text in self.answers.items() if is_condition(key)}
        )


def is_condition(key: str) -> bool:
    return not (key in CHOICES or key in FREE_TEXT or key.startswith(COLUMN_PREFIX) or is_label(key))


def is_label(key: str) -> bool:
    """Whether an option only describes runs, and so changes neither their reading nor their groups."""
    return key == NOTE or key.startswith((TAG_PREFIX, RECORDED_PREFIX))


def folder_of(path: str) -> str | None:
    """The name of the folder or archive that a file lies in."""
    folder = path.rpartition("/")[0].rpartition("/")[2]
    return clean_name(_ARCHIVE_SUFFIX.sub("", folder))[: limits.NAME_LENGTH] or None


def parse_count(text: str, field: str = "n") -> int:
    digits = re.sub(r"(?<=\d)[, _](?=\d{3}(\D|$))", "", plain_number(text))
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
    return _normalised_key(key), clean_name(scope)


def _normalised_key(spelling: str) -> str:
    prefixed = _PREFIXED.fullmatch(spelling.strip())
    if not prefixed:
        return normalise_key(spelling)
    if prefixed[1]:
        return TAG_PREFIX + tag_key(prefixed[2], "set")
    if prefixed[3].lower() == "recorded":
        return clean_name(prefixed[4]) and RECORDED_PREFIX + clean_name(prefixed[4])[: limits.NAME_LENGTH]
    return condition_option(normalise_key(prefixed[4]))


def condition_option(key: str) -> str:
    return key if is_condition(key) else CONDITION_PREFIX + key


def _checked(key: str, value: str) -> str:
    if is_condition(key):
        normalise({key: value})
        return value
    if key.startswith(TAG_PREFIX):
        return tag_value(value, key)
    if is_label(key):
        if len(value) > NOTE_LENGTH:
            raise InputError(_("This can have at most {max_length:,} characters.", max_length=NOTE_LENGTH), field=key)
        return paragraphs(value)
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
    elif key == STEP:
        parse_step(value)
    elif key == DATE:
        parse_date(value)
    elif len(value) > limits.NAME_LENGTH:
        raise InputError(_("A name can have at most {limit} characters.", limit=limits.NAME_LENGTH), field=key)
    return value
