"""Names that look like spellings of one model or benchmark. They are only ever suggested."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping
from typing import Literal

from pydantic import BaseModel, Field

from ..store.database import Transaction
from ..store.runs import RunFilter, benchmark_counts, model_counts
from .queries import Query

NameField = Literal["model", "benchmark"]

_SEPARATORS = r"[\s_\-‐‑–—]+"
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
        return _alike("benchmark", benchmark_counts(tx, RunFilter())) + _alike("model", model_counts(tx, RunFilter()))

    return tx.remembered("spellings", find, lambda found: BYTES_PER_SUGGESTION * len(found))


def suggestion_page(tx: Transaction, query: NamesQuery) -> Suggestions:
    found = suggestions(tx)
    shown = found[(query.page - 1) * PAGE_SIZE : query.page * PAGE_SIZE]
    return Suggestions(suggestions=shown, pages=-(-len(found) // PAGE_SIZE))


def _alike(field: NameField, counts: Mapping[str, int]) -> list[Suggestion]:
    by_key = defaultdict(list)
    for name in counts:
        by_key[spelling_key(name)].append(name)
    sets = sorted(sorted(names, key=lambda name: (-counts[name], name)) for names in by_key.values() if len(names) > 1)
    return [
        Suggestion(field=field, spellings=[Spelling(name=name, runs=counts[name]) for name in names]) for names in sets
    ]
