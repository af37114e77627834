"""Users' text, made safe to store and to compare."""

import hashlib
import json
import math
import re
import unicodedata

# A terminal would obey these.
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_NEGATIVE_NUMBER = re.compile(r"-[0-9]+(\.[0-9]+)?")
# Apostrophes count too, so that text which already starts with one survives an export and an import.
_FORMULA = re.compile(r"'*(?:[\t\r\n]|\s*[=+\-@＝＋－＠])")


def storable(text: str) -> str:
    """Both databases refuse lone surrogates, and PostgreSQL refuses NUL."""
    return text.encode("utf-8", "replace").decode().replace("\0", "\ufffd")


def clean_name(text: str) -> str:
    """One line in one Unicode normal form: macOS hands out Korean file names decomposed."""
    if text.isascii() and text.isprintable():
        return " ".join(text.split())
    return " ".join(_CONTROLS.sub(" ", unicodedata.normalize("NFC", storable(text))).split())


def paragraphs(text: str) -> str:
    return "\n".join(storable(text).splitlines()).strip()


def digest(*parts: object) -> str:
    """SHA-256 of JSON values. Digests are stored, so this spelling of JSON must never change."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()


def folded(text: str) -> str:
    """The form in which text is searched."""
    return clean_name(text).casefold()


def natural_order(text: str) -> list[tuple[float, str]]:
    """A sort key by which 200 comes before 1000, and 0.25 before 0.3."""
    if re.fullmatch(r"-?[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]+)?", text):
        return [(-math.inf, ""), (float(text), "")]
    pieces = re.split(r"([0-9]+)", text.casefold())
    return [(float(piece), "") if place % 2 else (-math.inf, piece) for place, piece in enumerate(pieces)]


def guarded(cell: str) -> str:
    """An apostrophe keeps a spreadsheet from running text as a formula."""
    return f"'{cell}" if _FORMULA.match(cell) and not _NEGATIVE_NUMBER.fullmatch(cell) else cell


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[:length]}…"


def abridged(name: str, length: int) -> str:
    """Cut in the middle, as long names tend to differ at their ends."""
    return name if len(name) <= length else f"{name[: length // 2]}…{name[-length // 2 :]}"
