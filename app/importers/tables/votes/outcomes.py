"""Who won each vote, in the words that people and harnesses write."""

import re

import numpy as np

from ....domain.errors import InputError
from ....domain.items import Floats
from ....domain.language import _
from ....domain.names import spelling_key
from ....domain.text import clean_name
from ....domain.votes import Named
from ..cells import is_missing, parse_score, plain
from ..context import at_line, quoted
from ..grid import Column
from ..layout import Layout
from ..vocabulary import word_of
from .headers import FIRST, FLAGS, SECOND, WINNER

_SIDE = r"(model|answer|response|assistant|system|output|모델)?({})(wins?|won|(is)?better)?"
_FIRST, _SECOND = (re.compile(_SIDE.format(words)) for words in ("a|1|left|first|왼쪽", "b|2|right|second|오른쪽"))
_TIE = re.compile(r"tied?.*|draw|equal|same|both.*|neither|nopreference|무승부|동점|비김|둘다.*")


def shares_of(layout: Layout, models: Named) -> Floats:
    """The first model's share of each vote. NaN where there is no verdict."""
    columns = layout.all(WINNER)
    if not columns:
        # Its columns are the winner and the loser.
        return np.ones(len(layout.table))
    if len(columns) > 1:
        return _from_flags(layout, columns)
    winner = columns[0].map(lambda cell: plain(clean_name(cell)))
    by_word = np.array([_share_in(cell, layout) for cell in winner.values])[winner.codes]
    places = {spelling_key(name): code for code, name in enumerate(models.names)} | {
        name: code for code, name in enumerate(models.names)
    }
    named = np.array([places.get(cell, places.get(spelling_key(cell), -1)) for cell in winner.values])[winner.codes]
    by_name = np.select([named == models.codes[0], named == models.codes[1]], [1.0, 0.0], np.nan)
    unread = np.isnan(by_word) & np.isnan(by_name) & ~winner.where(is_missing)
    if unread.any():
        row = int(np.argmax(unread))
        with at_line(layout.table.lines[row]):
            message = _(
                "“{text}” does not say who won. Write a, b or tie, or one of the row's two models.",
                text=quoted(winner[row]),
            )
            raise InputError(message)
    # Models may be called A and B. Then only a winner that is a name and no side shows which is meant.
    clashing = np.abs(by_word - by_name) > 0
    if clashing.any() and not (np.isnan(by_word) & ~np.isnan(by_name)).any():
        row = int(np.argmax(clashing))
        with at_line(layout.table.lines[row]):
            message = _(
                "“{text}” could be a model's name or a side. Write left or right for a side, or rename the models.",
                text=quoted(winner[row]),
            )
            raise InputError(message)
    return np.where(np.isnan(by_name), by_word, by_name)


def _share_in(cell: str, layout: Layout) -> float:
    """A 0 is a tie in some tools, the first model in others, and a loss in the rest, so it is not read."""
    word = re.sub(r"[\W_]+", "", re.sub(r"^([12])[.,]0$", r"\1", cell).casefold())
    if re.search(r"\d[.,]\d*[1-9]|^[-−]\d", cell):
        return np.nan
    for role, pattern, share in ((FIRST, _FIRST, 1.0), (SECOND, _SECOND, 0.0)):
        if pattern.fullmatch(word) or word == word_of(layout.all(role)[0].header):
            return share
    return 0.5 if _TIE.fullmatch(word) else np.nan


def _from_flags(layout: Layout, columns: list[Column]) -> Floats:
    flags = np.array(
        [each.where(lambda cell: (read := parse_score(cell, ".")) and read.number == 1) for each in columns]
    )
    if (several := flags.sum(axis=0) > 1).any():
        with at_line(layout.table.lines[several][0]):
            raise InputError(_("A vote can have only one outcome."))
    shares = np.array([FLAGS.get(word_of(each.header), np.nan) for each in columns])
    return np.where(flags.any(axis=0), shares[flags.argmax(axis=0)], np.nan)
