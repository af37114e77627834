"""Gathers votes row by row, and checks any file's votes."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from ..domain import limits
from ..domain.errors import InputError, TooLarge
from ..domain.language import _
from ..domain.notices.voting import VOTES_AGAINST_ITSELF, VOTES_UNDECIDED
from ..domain.text import clean_name, storable
from ..domain.votes import Named, Votes
from .files import InputFile
from .parsed import ParsedVotes


def check_vote_count(votes: int) -> None:
    if votes > limits.VOTES:
        raise TooLarge(_("A file can have at most {limit:,} votes. Split it.", limit=limits.VOTES))


def usable(parsed: ParsedVotes) -> ParsedVotes:
    """Without the votes that have no verdict, whose share is NaN, or that set a model against itself."""
    votes, name = parsed.votes, parsed.file.source.name
    if any(not 0 < len(model) <= limits.NAME_LENGTH for model in votes.models.names):
        raise InputError(
            _("Each vote needs two models' names, of at most {limit} characters.", limit=limits.NAME_LENGTH)
        )
    undecided, alike = np.isnan(votes.shares), votes.models.codes[0] == votes.models.codes[1]
    for kind, left_out in ((VOTES_UNDECIDED, undecided), (VOTES_AGAINST_ITSELF, alike & ~undecided)):
        parsed.notices += [kind(file=name, count=int(left_out.sum()))] if left_out.any() else []
    parsed.votes = votes.take(~(undecided | alike)) if (undecided | alike).any() else votes
    if not len(parsed.votes):
        raise InputError(_("None of its rows is a verdict on two different models."))
    return parsed


@dataclass
class VoteCollector:
    """For a harness's file, which may hold several judges' votes."""

    file: InputFile
    _rows: dict[tuple[tuple[str, object], ...], list[tuple[str, str, float, str]]] = field(
        default_factory=lambda: defaultdict(list)
    )

    def add(self, first: str, second: str, share: float | None, prompt: str, **conditions: object) -> None:
        """`share` is the first model's, and None where the judge gave no verdict."""
        rows = self._rows[tuple(conditions.items())]
        rows.append((clean_name(first), clean_name(second), np.nan if share is None else share, storable(prompt)))
        check_vote_count(len(rows))

    def parsed(self, benchmark: str | None, ordered: bool = True) -> Iterator[ParsedVotes]:
        for conditions, rows in self._rows.items():
            firsts, seconds, shares, prompts = zip(*rows, strict=True)
            models = _named(firsts + seconds)
            votes = Votes(
                Named(models.names, models.codes.reshape(2, -1)),
                np.array(shares),
                _named(prompts),
                Named.unknown(len(rows)),
            )
            yield usable(ParsedVotes(votes, self.file, benchmark, dict(conditions), ordered))


def _named(texts: tuple[str, ...]) -> Named:
    seen: dict[str, int] = {}
    codes = np.array([seen.setdefault(text, len(seen)) for text in texts], dtype=np.int32)
    return Named(list(seen), codes)
