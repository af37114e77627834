"""Names that look like spellings of one model or benchmark. They are only ever suggested."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel, Field

from ..store.database import Transaction
from ..store.runs import all_names, name_counts
from .queries import Query

NameField = Literal["model", "benchmark"]

_SEPARATOR_SIGNS = " _-‐–—"
_SEPARATORS = f"[{re.escape(_SEPARATOR_SIGNS)}]+"
_BETWEEN_DIGITS = re.compile(rf"(?<=\d){_SEPARATORS}(?=\d)")
_BETWEEN_WORDS = re.compile(rf"(?<=[^\W_]){_SEPARATORS}(?=[^\W_])")
BYTES_PER_SUGGESTION = 2000
PAGE_SIZE = 50


class Spelling(BaseModel):
    name: str
    runs: int


class Suggestion(BaseModel):
    field: NameField
    # The one with the most runs first.
    spellings: list[Spelling]


class NamesQuery(Query):
    page: int = Field(1, ge=1, le=1_000_000)


class Suggestions(BaseModel):
    suggestions: list[Suggestion]
    pages: int


def spelling_key(name: str) -> str:
    """Letter case and the separators between words do not count.

    A break between two numbers does (`3-8B` is not `38B`), as does every other sign (`humaneval+`).
    """
    folded = unicodedata.normalize("NFKC", name).casefold()
    return _BETWEEN_WORDS.sub("", _BETWEEN_DIGITS.sub("\0", folded))


def suggestions(tx: Transaction) -> list[Suggestion]:
    def find() -> list[Suggestion]:
        return _alike(tx, "benchmark") + _alike(tx, "model")

    return tx.remembered("spellings", find, lambda found: BYTES_PER_SUGGESTION * len(found))


def suggestion_page(tx: Transaction, query: NamesQuery) -> Suggestions:
    found = suggestions(tx)
    shown = found[(query.page - 1) * PAGE_SIZE : query.page * PAGE_SIZE]
    return Suggestions(suggestions=shown, pages=-(-len(found) // PAGE_SIZE))


def _candidates(names: Sequence[str]) -> list[str]:
    """Those that are equal without any separator. The home page asks, so all are folded in one pass."""
    folded = unicodedata.normalize("NFKC", "\n".join(names)).casefold()
    for separator in _SEPARATOR_SIGNS:
        folded = folded.replace(separator, "")
    keys = folded.split("\n")
    uses = Counter(keys)
    return [name for name, key in zip(names, keys, strict=True) if uses[key] > 1] if names else []


def _alike(tx: Transaction, field: NameField) -> list[Suggestion]:
    counts = name_counts(tx, field, _candidates(all_names(tx, field)))
    by_key = defaultdict(list)
    for name in counts:
        by_key[spelling_key(name)].append(name)
    sets = sorted(sorted(names, key=lambda name: (-counts[name], name)) for names in by_key.values() if len(names) > 1)
    return [
        Suggestion(field=field, spellings=[Spelling(name=name, runs=counts[name]) for name in names]) for names in sets
    ]
