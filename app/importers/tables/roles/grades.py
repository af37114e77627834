"""Which columns of a per-item table hold people's grades, beside the judge's scores."""

import re

from ...directions import is_a_way_of_scoring
from ..cells import is_score
from ..grid import Column
from ..vocabulary import word_of
from .assignment import RoleAssignment
from .guesses import holds, holds_item_scores

_HEADER = re.compile(r"(human|사람|인간)(grades?|labels?|scores?|ratings?|judge?ments?|점수|평가|채점)?\d{0,2}")


def says_human(column: Column) -> bool:
    return bool(_HEADER.fullmatch(word_of(column.header)))


def find_grade_columns(roles: RoleAssignment) -> None:
    """Among columns that are models, `human` is one more of them. A full `human_score` is a metric as well."""
    named = [each for each in roles.guessed(None) if says_human(each) and (holds_item_scores(each) or not each.filled)]
    if not (named or roles.having("human")) or not roles.having("item_id", "question", "prompt"):
        return
    if not roles.having("score"):
        # Here `judge` heads its scores, and not its name.
        roles.assign([each for each in roles.guessed("judge") if holds(each, is_score, 1)], "score")
    others = [each for each in roles.guessed(None) if each not in named and holds_item_scores(each)]
    if roles.having("score") or (others and (roles.having("model") or any(map(_names_a_score, others)))):
        roles.assign([each for each in named if "" in each.values or not _names_a_score(each)], "human")


def _names_a_score(column: Column) -> bool:
    return is_a_way_of_scoring(column.header) or bool(re.search("score|judge", column.header, re.IGNORECASE))
