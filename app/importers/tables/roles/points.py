"""Which columns say where in a series a row's run stands."""

import re
from itertools import combinations

from ....domain.conditions import KINDS
from ....domain.series import DATE, SERIES, STEP, checkpoint_in, step_in
from ..grid import Column, Groups
from ..points import dates_of
from ..vocabulary import word_of
from .assignment import RoleAssignment
from .guesses import holds, is_name

_HEADERS = {
    STEP: re.compile(r"(trainer|train|training|checkpoint|ckpt)?(global)?step|(학습)?스텝"),
    DATE: re.compile(r"(run|eval|evaluation|build|test)?date|datetime|timestamp|날짜|일자|일시|(평가|실행|측정)일자?"),
    SERIES: re.compile(r"series(name)?|시리즈"),
}
# A bare number under these is a step too. In a table of items, an epoch is a repeat.
_COUNTED = re.compile(r"checkpoint|ckpt|체크포인트")
_EPOCH = re.compile(r"epoch|에폭|에포크")
# The share of a run's items that a point must have, on average.
_CROSSED = 0.8


def find_point_columns(roles: RoleAssignment, per_item: bool, has_stated_model: bool) -> None:
    def headed(pattern: re.Pattern[str]) -> list[Column]:
        columns = roles.guessed(None, "recorded", "model", "repeat")
        return [each for each in columns if pattern.fullmatch(word_of(each.header))]

    numbered = headed(_COUNTED) + ([] if per_item else headed(_EPOCH))
    found = {
        STEP: [each for each in headed(_HEADERS[STEP]) if holds(each, _is_step)]
        + [each for each in numbered if holds(each, lambda text: text[0].isdigit() and _is_step(text), 1)],
        DATE: [each for each in headed(_HEADERS[DATE]) if dates_of(each)],
        SERIES: [each for each in headed(_HEADERS[SERIES]) if holds(each, is_name, 1)],
    }
    chosen = {role: columns[0] for role, columns in found.items() if columns and not roles.having(role)}
    if per_item:
        chosen = _of_whole_runs(roles, chosen)
    series = chosen.pop(SERIES, None)
    roles.by_column |= {column: role for role, column in chosen.items()}
    if series and not (roles.having("model") or has_stated_model) and roles.having(STEP, DATE):
        # A series takes its model's name, so here the one column gives both.
        roles.by_column[series] = "model"
    elif series and _has_an_order(roles, series):
        roles.by_column[series] = SERIES


def _is_step(text: str) -> bool:
    return step_in(text) is not None


def _has_an_order(roles: RoleAssignment, series: Column) -> bool:
    """Otherwise it names a family of models, such as “Llama 2”."""
    models = roles.having("model")
    is_stepped = any(holds(each, lambda name: checkpoint_in(name) is not None) for each in models)
    return bool(roles.having(STEP, DATE)) or is_stepped or not Groups.of(len(roles.table), series).varies(*models).any()


def _of_whole_runs(roles: RoleAssignment, chosen: dict[str, Column]) -> dict[str, Column]:
    """An item may have a date or a number of steps of its own. A point has the same items as the other points."""
    runs = Groups.of(len(roles.table), *roles.having("model", "benchmark", "run", "tag", *_HEADERS, *KINDS))
    ids = roles.having("item_id") or roles.having("question", "prompt")[:1]
    order = [role for role in (STEP, DATE, SERIES) if role in chosen]
    for count in range(len(order), 0, -1):
        for tried in combinations(order, count):
            points = runs.split(*(chosen[role] for role in tried))
            if points.count == runs.count or _are_crossed(roles, runs, points, ids):
                return {role: chosen[role] for role in tried}
    return {}


def _are_crossed(roles: RoleAssignment, runs: Groups, points: Groups, ids: list[Column]) -> bool:
    if not ids:
        sizes = points.sizes()
        return bool(sizes.min() >= max(3, _CROSSED * sizes.max()))
    attempts = [*ids, *roles.having("repeat", "subject")]
    return points.split(*attempts).count / points.count >= _CROSSED * runs.split(*attempts).count / runs.count
