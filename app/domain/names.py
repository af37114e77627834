"""Names that look like spellings of one model or benchmark."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence

_SEPARATOR_SIGNS = " _-‐–—"
_SEPARATORS = f"[{re.escape(_SEPARATOR_SIGNS)}]+"
_BETWEEN_DIGITS = re.compile(rf"(?<=\d){_SEPARATORS}(?=\d)")
_BETWEEN_WORDS = re.compile(rf"(?<=[^\W_]){_SEPARATORS}(?=[^\W_])")


def spelling_key(name: str) -> str:
    """Letter case, the separators between words and a closing full stop do not count.

    A break between two numbers does (`3-8B` is not `38B`), as does every other sign (`humaneval+`).
    """
    folded = unicodedata.normalize("NFKC", name).casefold().removesuffix(".")
    return _BETWEEN_WORDS.sub("", _BETWEEN_DIGITS.sub("\0", folded))


def alike(names: Sequence[str]) -> list[list[str]]:
    """The sets of two or more spellings among distinct names."""
    by_key = defaultdict(list)
    for name in _candidates(names):
        by_key[spelling_key(name)].append(name)
    return [spellings for spellings in by_key.values() if len(spellings) > 1]


def _candidates(names: Sequence[str]) -> list[str]:
    """Those that are equal without any separator. The home page asks, so all are folded in one pass."""
    folded = unicodedata.normalize("NFKC", "\n".join(names)).casefold()
    for separator in f"{_SEPARATOR_SIGNS}.":
        folded = folded.replace(separator, "")
    keys = folded.split("\n")
    uses = Counter(keys)
    return [name for name, key in zip(names, keys, strict=True) if uses[key] > 1] if names else []
