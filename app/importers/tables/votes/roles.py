"""Whether a table holds votes, and what each of its columns is for."""

import re

from ....domain.conditions import KINDS
from ....domain.grades import JUDGE
from ..cells import is_number, is_score
from ..grid import Column, Table
from ..headings import models_over_benchmarks
from ..roles.guesses import SAMPLE, holds, is_name, is_prose
from ..vocabulary import preference, role_of, word_of
from .headers import FIRST, FLAGS, SECOND, SIDES, VOTER, VOTERS, WINNER, WINNER_AND_LOSER, WINNERS

# A column with more values than this describes single votes, and is no setting.
MOST_SETTINGS = 20
_PERSON = re.compile(r"(arena[_ -]?user|expert|author|user|worker|annotator|rater|human)[_ -]?\w*\d\w*", re.IGNORECASE)
_ROW_NUMBERS = ("id", "uid", "idx", "번호", "아이디")


def vote_roles(table: Table, stated: dict[Column, str]) -> dict[Column, str] | None:
    """None unless two columns name models and another says which won. Other columns have no entry."""
    roles = dict(stated)
    by_word = {word_of(column.header): column for column in reversed(table.columns) if column not in stated}
    if not {FIRST, SECOND} <= {*roles.values()}:
        pairs = ([by_word.get(word) for word in pair] for pair in (*SIDES, WINNER_AND_LOSER))
        sides = next((pair for pair in pairs if all(map(_holds_names, pair)) and not _are_scores(pair)), None)
        if sides is None:
            return None
        roles |= {column: role for column, role in zip(sides, (FIRST, SECOND), strict=True) if column}
    if WINNER not in roles.values():
        named = [column for word in WINNERS if (column := by_word.get(word)) and column not in roles]
        outcomes = [by_word[word] for word in FLAGS] if by_word.keys() >= FLAGS.keys() else named[:1]
        if not outcomes and {word_of(column.header) for column in roles}.isdisjoint(WINNER_AND_LOSER[1:]):
            return None
        roles |= dict.fromkeys(outcomes, WINNER)
    guessed = {column: role for column in table.columns if column not in roles and (role := _guess(column))}
    for column in sorted(guessed, key=_standing):
        if guessed[column] == "condition" or guessed[column] not in roles.values():
            roles[column] = guessed[column]
    return roles


def _are_scores(pair: list[Column | None]) -> bool:
    """Under `model_a` there may as well be that model's scores. Models X and Y are no fail and pass."""
    texts = {text.casefold() for column in pair if column for text in column.filled[:SAMPLE]}
    if all(len(text) == 1 and text.isascii() and text.isalpha() for text in texts):
        return any(texts <= set(marks) for marks in ("yn", "ox", "tf", "pf"))
    return 2 * sum(map(is_score, texts)) > len(texts)


def _holds_names(column: Column | None) -> bool:
    """And not a model's answers."""
    if column is None or not holds(column, is_name, 1):
        return False
    return not (is_prose(column) and len(column.values) > max(MOST_SETTINGS, len(column.codes) / 2))


def _guess(column: Column) -> str | None:
    word, role, is_many = word_of(column.header), role_of(column.header), len(column.values) > MOST_SETTINGS
    if not column.filled:
        return None
    if word in VOTERS:
        return JUDGE if models_over_benchmarks(column.filled[:SAMPLE]) > 0.5 and not is_many else VOTER
    if role == JUDGE:
        return VOTER if is_many or holds(column, lambda name: bool(_PERSON.fullmatch(name))) else JUDGE
    if role in ("item_id", "question", "prompt") or (word == "task" and (is_many or holds(column, is_number))):
        return "item_id"
    is_setting = role in (*KINDS, "condition", "benchmark") and not is_many
    return role if is_setting and not (role == "reasoning" and is_prose(column)) else None


def _standing(column: Column) -> tuple[int, int]:
    """A prompt's id comes before its text, and both before an `id` that may only number the pairs."""
    is_text = role_of(column.header) in ("question", "prompt")
    return 2 if word_of(column.header) in _ROW_NUMBERS else int(is_text), preference(column.header)
