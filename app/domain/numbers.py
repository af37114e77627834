"""Numbers as people type them. Every form reads them by these rules."""

import re
import unicodedata
from typing import Annotated

from pydantic import BeforeValidator

_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}([, _'’]\d{3})+(\.\d+)?")
_DECIMAL_COMMA = re.compile(r"[-+]?\d*,\d+")
_PERCENTAGE = re.compile(r"(.+?) ?%p?")
_QUOTIENT = re.compile(r"(.+?) ?/ ?(.+)")
LONGEST = 80


def plain_number(text: str) -> str:
    """`1,000` as `1000`, and `0,5` as `0.5`. What is no number stays as it is."""
    text = unicodedata.normalize("NFKC", text).strip().replace("−", "-")
    if _THOUSANDS.fullmatch(text):
        return re.sub(r"[, _'’]", "", text)
    return text.replace(",", ".") if _DECIMAL_COMMA.fullmatch(text) else text


def _as_number(given: object) -> object:
    """Also `3%` and `1/9`."""
    if not isinstance(given, str) or len(given) > LONGEST:
        return given
    text = plain_number(given)
    try:
        if percentage := _PERCENTAGE.fullmatch(text):
            return float(f"{plain_number(percentage[1])}e-2")
        quotient = _QUOTIENT.fullmatch(text)
        return float(plain_number(quotient[1])) / float(plain_number(quotient[2])) if quotient else text
    except (ValueError, ZeroDivisionError):
        return given


def from_percent(number: float) -> float:
    return float(f"{number / 100:.12g}")


def _as_share(given: object) -> object:
    """A bare number above 1 can only be a percentage, as in a table."""
    number = _as_number(given)
    is_bare = isinstance(number, str) and re.fullmatch(r"[0-9]+\.?[0-9]*", number)
    return from_percent(float(str(number))) if is_bare and float(str(number)) > 1 else number


def as_difference(number: float, is_of_shares: bool) -> float:
    """Two shares differ by less than 1, so a difference of 2 is one of 2 points."""
    return from_percent(number) if is_of_shares and number >= 1 else number


TypedNumber = Annotated[float, BeforeValidator(_as_number)]
TypedShare = Annotated[float, BeforeValidator(_as_share)]
TypedCount = Annotated[int, BeforeValidator(lambda given: plain_number(given) if isinstance(given, str) else given)]
