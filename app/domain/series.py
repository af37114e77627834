"""Where a run stands in a series: its step, or else its date."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from .errors import InputError
from .language import _
from .text import shortened

SERIES, STEP, DATE = "series", "step", "date"
# As a series' name, it keeps a run out of the one that its model's name or its date would put it in.
NO_SERIES = "none"
# Whole numbers are exact in a float up to here, which leaves room for counts of tokens.
LARGEST_STEP = 9 * 10**15

Step = int | float

_POWERS = {"": 0, "k": 3, "m": 6, "b": 9, "t": 12}
_WORD = r"(?:global[-_ ]?)?step|checkpoint|ckpt|iter(?=_\d{4})"
_STEP = re.compile(rf"(?:(?:{_WORD})[-_= ]?)?(\d+(?:\.\d+)?(?:e\+?\d\d?)?) ?([kmbt]?)", re.IGNORECASE)
# OLMo's revisions also count the tokens, and TinyLlama's names the trillions of them.
_IN_A_NAME = re.compile(
    rf"(?<![a-z])(?P<word>{_WORD})[-_= ]?(?P<number>\d{{1,12}}k?)(?![a-z\d]|\.\d)(?:-tokens\d+[bt]|-[\d.]+t\b)?",
    re.IGNORECASE,
)
_SEPARATORS = "/\\@:-_., "
_YEAR_FIRST = re.compile(r"(\d{4}) ?[-/.년] ?(\d\d?) ?[-/.월] ?(\d\d?) ?[.일]?(?:[ T](\d\d?)(:\d\d.*))?")
_NAMED_MONTHS = ("%b %d %Y", "%B %d %Y", "%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%d-%b-%y")


class Checkpoint(NamedTuple):
    step: Step
    # The name on either side of the step.
    before: str
    after: str

    @property
    def series(self) -> str:
        """Empty where the name is nothing but the step."""
        before = re.sub("/+", "/", self.before).rstrip(_SEPARATORS)
        joined = before + self.after.lstrip(", ") if before.endswith("(") else before + self.after
        return joined.replace("()", "").rstrip(_SEPARATORS + "+").lstrip("_-@ ")


@lru_cache
def checkpoint_in(name: str, is_path: bool = False) -> Checkpoint | None:
    """The last `step113000`, `checkpoint-500` or `global_step2000` in a model's name, or in a file's path."""
    for match in reversed(list(_IN_A_NAME.finditer(name))):
        before, after = name[: match.start()], name[match.end() :]
        # Step-2 is a model of StepFun's, and step1.csv the first part of something.
        may_be_a_word = match["word"].lower() == "step" and len(match["number"]) == 1
        is_word = may_be_a_word and (is_path or "stepfun" in before.lower() or (not before and match[0][4] == "-"))
        if not is_word and (step := step_in(match["number"])) is not None:
            return Checkpoint(step, before, after)
    return None


def step_in(text: str) -> Step | None:
    """`2000`, `2,000`, `2k`, `2e3` or `step2000`. An epoch may have a fraction."""
    match = _STEP.fullmatch(re.sub(r"(?<=\d)[,\s_](?=\d{3}(\D|$))", "", text.strip()[:60]))
    step = Decimal(match[1]).scaleb(_POWERS[match[2].lower()]) if match else None
    return None if step is None or step > LARGEST_STEP else whole_if_it_can(float(step))


def whole_if_it_can(step: float) -> Step:
    return int(step) if step == int(step) else step


def parse_step(text: str) -> Step:
    if (step := step_in(text)) is None:
        message = _("A step is a number of at least 0, such as 2000, not “{text}”.", text=shortened(text, 40))
        raise InputError(message, field=STEP)
    return step


def date_in(text: str) -> datetime | None:
    """With the year first, or the month in words. A time with no zone is taken as UTC."""
    text = text.strip()[:60]
    if parts := _YEAR_FIRST.fullmatch(text):
        year, month, day, hour, rest = parts.groups()
        text = f"{year}-{month:0>2}-{day:0>2}" + (f"T{hour:0>2}{rest.removesuffix(' UTC')}" if hour else "")
    found = None
    with suppress(ValueError):
        found = datetime.fromisoformat(text)
    for form in () if found else _NAMED_MONTHS:
        with suppress(ValueError):
            found = datetime.strptime(text.replace(",", ""), form).replace(tzinfo=UTC)
    if found is None or not 1970 < found.year < 3000:
        return None
    return found.astimezone(UTC) if found.tzinfo else found.replace(tzinfo=UTC)


def parse_date(text: str) -> datetime:
    if (date := date_in(text)) is None:
        message = _("Write a date as 2026-01-31 or 2026-01-31T09:30Z, not “{text}”.", text=shortened(text, 40))
        raise InputError(message, field=DATE)
    return date


def date_text(moment: datetime) -> str:
    """As `parse_date` reads it. Midnight is left out."""
    return moment.astimezone(UTC).isoformat().removesuffix("+00:00").removesuffix("T00:00:00")


def step_text(step: Step) -> str:
    return _("step {step:,}", step=step)
