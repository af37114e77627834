"""The suite builder's form: what was typed, kept as text until it is saved."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from numpy import format_float_positional

from ..domain.errors import InputError
from ..domain.language import _
from ..domain.options import parse_range
from ..domain.suites import MOST_PARTS, Part, Suite, SuiteDraft

FIELDS = tuple(Part.model_fields)
BLANK_PARTS = 3
# The group of a part that follows whichever is largest. A blank one stands for today's largest.
LARGEST = "largest"


@dataclass(frozen=True)
class SuiteForm:
    name: str
    top: str
    parts: list[dict[str, str]]

    @classmethod
    def blank(cls) -> Self:
        return cls("", "", [dict.fromkeys(FIELDS, "")] * BLANK_PARTS)

    @classmethod
    def of(cls, suite: Suite) -> Self:
        parts = [
            {name: _as_typed(value) for name, value in part} | {"group": part.group or LARGEST} for part in suite.parts
        ]
        return cls(suite.name, _as_typed(suite.top), parts)

    @classmethod
    def read(cls, typed: Mapping[str, str]) -> Self:
        parts = []
        for index in range(MOST_PARTS):
            if f"parts.{index}.benchmark" not in typed or typed.get("remove") == str(index):
                continue
            part = {name: typed.get(f"parts.{index}.{name}", "").strip() for name in FIELDS}
            # Without scripts, the lists of metrics and groups may still be those of an earlier choice.
            stale = typed.get(f"parts.{index}.listed_for", part["benchmark"]) != part["benchmark"]
            parts.append(part | {"metric": "", "group": ""} if stale else part)
        if "add" in typed and len(parts) < MOST_PARTS:
            parts.append(dict.fromkeys(FIELDS, ""))
        return cls(typed.get("name", ""), typed.get("top", "").strip(), parts)

    def without_blank_parts(self) -> Self:
        return type(self)(self.name, self.top, [part for part in self.parts if any(part.values())])

    def with_groups(self, groups: Sequence[str]) -> Self:
        """For the parts that name none."""
        parts = [part | {"group": part["group"] or group} for part, group in zip(self.parts, groups, strict=True)]
        return type(self)(self.name, self.top, parts)

    def draft(self) -> SuiteDraft:
        parts = [_part(part, f"parts.{index}") for index, part in enumerate(self.parts)]
        return SuiteDraft.model_validate({"name": self.name, "top": self.top or None, "parts": parts})


def _part(typed: dict[str, str], place: str) -> dict[str, object]:
    if not typed["benchmark"]:
        raise InputError(_("Choose a benchmark, or remove this part."), field=f"{place}.benchmark")
    part: dict[str, object] = {
        name: text for name, text in typed.items() if text and (name, text) != ("group", LARGEST)
    }
    if typed["weight"]:
        part["weight"] = typed["weight"].removesuffix("%").strip()
    if typed["range"]:
        try:
            part["range"] = parse_range(typed["range"])
        except InputError as error:
            raise InputError(str(error), field=f"{place}.range") from error
    return part


def _as_typed(value: object) -> str:
    if isinstance(value, tuple):
        return "..".join(map(_as_typed, value))
    if isinstance(value, float):
        # In full and without an exponent, so that it is read back as the same number.
        return format_float_positional(value, trim="-")
    return "" if value is None else str(value)
