"""Which of a file's votes are stored already.

Two people often give the very same vote, so a vote is taken for a stored one only if it names its prompt and its
voter, or if one file holds the whole of the other.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ...domain.votes import Keys, Mask, Votes

# Two files that have more than this in common are likely to be versions of one.
MUCH_ALIKE = 0.9


@dataclass(frozen=True)
class Overlap:
    is_new: Mask
    # The stored batches that the file continues or repeats, and those that it only resembles.
    continued: list[str]
    resembled: list[str]


def overlap(votes: Votes, stored: Mapping[str, Votes]) -> Overlap:
    """`stored` is by batch id, the oldest first."""
    is_new, continued = np.ones(len(votes), dtype=np.bool_), list[str]()
    if not stored:
        return Overlap(is_new, [], [])
    has_prompts = "" not in votes.prompts.names
    if has_prompts and "" not in votes.voters.names:
        for batch_id, other in stored.items():
            if (same := _matched(votes.keys[is_new], other.keys)).any():
                is_new[is_new] = ~same
                continued.append(batch_id)
        return Overlap(is_new, continued, [])
    # A batch in the middle of the file is at one end only once those around it are found.
    while is_new.any() and (found := _next_held(votes.keys[is_new], stored, continued, has_prompts)):
        is_new[is_new] = ~found[1]
        continued.append(found[0])
    others = (batch_id for batch_id in stored if batch_id not in continued and is_new.any())
    return Overlap(
        is_new, continued, [each for each in others if _resembles(votes.keys[is_new], stored[each].keys, has_prompts)]
    )


def _next_held(keys: Keys, stored: Mapping[str, Votes], done: list[str], has_prompts: bool) -> tuple[str, Mask] | None:
    """A batch that these votes hold whole, or that holds all of them, with the votes that it accounts for."""
    for batch_id in (each for each in stored if each not in done):
        theirs = stored[batch_id].keys
        size = min(len(keys), len(theirs))
        if has_prompts or len(keys) == len(theirs):
            if np.count_nonzero(same := _matched(keys, theirs)) == size:
                return batch_id, same
        # With no prompts, a longer file has every shorter one's votes by chance. Only their order shows more.
        elif np.array_equal(keys[:size], theirs[:size]):
            return batch_id, np.arange(len(keys)) < size
        elif np.array_equal(keys[-size:], theirs[-size:]):
            return batch_id, np.arange(len(keys)) >= len(keys) - size
    return None


def _resembles(keys: Keys, theirs: Keys, has_prompts: bool) -> bool:
    size = min(len(keys), len(theirs))
    same = _matched(keys, theirs) if has_prompts else keys[:size] == theirs[:size]
    return bool(np.count_nonzero(same) >= MUCH_ALIKE * len(theirs))


def _matched(keys: Keys, theirs: Keys) -> Mask:
    """A vote that `theirs` has twice accounts for the first two like it."""
    order = np.argsort(keys, kind="stable")
    mine, theirs = keys[order], np.sort(theirs)
    repeat = np.arange(len(mine)) - np.searchsorted(mine, mine)
    matched = np.empty(len(keys), dtype=np.bool_)
    matched[order] = repeat < np.searchsorted(theirs, mine, side="right") - np.searchsorted(theirs, mine)
    return matched
