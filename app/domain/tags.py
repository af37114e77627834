"""Tags and notes: labels for finding runs, which never affect whether runs may be compared."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from . import limits
from .errors import InputError
from .language import _
from .text import clean_name

KEY_LENGTH = 60
MOST_TAGS = 50
NOTE_LENGTH = 2000

Tags = dict[str, str]


def tag_key(spelling: str, field: str = "tags") -> str:
    """In lower case, with underscores for spaces."""
    key = clean_name(spelling).lower().replace(" ", "_")
    if not key or len(key) > KEY_LENGTH or re.search("[:=@]", key):
        message = _("A tag's name has 1 to {limit} characters, and none of : = @.", limit=KEY_LENGTH)
        raise InputError(message, field=field)
    return key


def tag_value(text: str, field: str = "tags") -> str:
    value = clean_name(text)
    if len(value) > limits.NAME_LENGTH:
        raise InputError(_("A tag can have at most {limit} characters.", limit=limits.NAME_LENGTH), field=field)
    return value


def parse_tags(lines: str, field: str = "tags") -> Tags:
    """One `KEY: VALUE` or `KEY=VALUE` on each line."""
    tags = {}
    for line in filter(str.strip, lines.splitlines()):
        key, *value = re.split("[:=]", line, maxsplit=1)
        if not "".join(value).strip():
            raise InputError(_("Write each tag on a line of its own, such as “team: safety”."), field=field)
        tags[tag_key(key, field)] = tag_value(value[0], field)
    return tags


@dataclass(frozen=True)
class TagFilter:
    """A run must have every key, with one of its values. A key with no values takes any."""

    wanted: tuple[tuple[str, tuple[str, ...]], ...] = ()

    @classmethod
    def parse(cls, pairs: Iterable[str]) -> Self:
        """Each is `KEY:VALUE`, or a key alone."""
        by_key: dict[str, list[str]] = {}
        for pair in filter(str.strip, pairs):
            key, *value = re.split("[:=]", pair, maxsplit=1)
            by_key.setdefault(tag_key(key, "tag"), []).extend(filter(None, map(clean_name, value)))
        return cls(tuple((key, tuple(dict.fromkeys(values))) for key, values in by_key.items()))

    def admits(self, tags: Tags) -> bool:
        return all(key in tags and (not values or tags[key] in values) for key, values in self.wanted)

    @property
    def pairs(self) -> tuple[str, ...]:
        return tuple(pair for key, values in self.wanted for pair in [f"{key}:{each}" for each in values] or [key])


NO_TAGS = TagFilter()
