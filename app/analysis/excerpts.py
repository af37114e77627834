"""Short labels that tell long values apart."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise as adjacent
from os.path import commonprefix

from ..domain.conditions import ConditionValue, in_display_order, value_text

LENGTH = 48
LEAD_IN = 16
# Spaces that a page would swallow. They move scores all the same.
_HIDDEN_SPACES = re.compile(r"\A +| +(?=\n|\Z)|(?<=\n) +| {2,}")


def differing_conditions(setups: Sequence[Mapping[str, ConditionValue | None]]) -> dict[str, list[str]]:
    """For each condition in which they differ, an excerpt of each one's value."""
    keys = in_display_order({key for each in setups for key in each})
    texts = {key: [value_text(each.get(key)) for each in setups] for key in keys}
    return {key: excerpts(its) for key, its in texts.items() if len(set(its)) > 1}


def excerpts(texts: Sequence[str]) -> list[str]:
    """Of each text, the stretch where it parts from the one most like it."""
    visible = {text: _visible(text) for text in texts}
    shared = dict.fromkeys(visible.values(), 0)
    # In sorted order, a text's longest common start is with one of its neighbours.
    for one, other in adjacent(sorted(shared)):
        length = len(commonprefix([one, other]))  # noqa: RUF071 (these are no paths)
        shared[one], shared[other] = max(shared[one], length), length
    return [_excerpt(visible[text], shared[visible[text]]) for text in texts]


def _visible(text: str) -> str:
    return _HIDDEN_SPACES.sub(lambda spaces: "␣" * len(spaces[0]), text).replace("\n", "↵").replace("\t", "⇥")


def _excerpt(text: str, parting: int) -> str:
    start = 0 if len(text) <= LENGTH or parting <= 2 * LEAD_IN else parting - LEAD_IN
    return "…" * (start > 0) + text[start : start + LENGTH] + "…" * (start + LENGTH < len(text))
