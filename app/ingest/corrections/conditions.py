"""State a run's conditions. Where that contradicts the file, a notice says so for as long as it does."""

from collections.abc import Mapping

from pydantic import BaseModel

from ...domain.conditions import Conditions, ConditionValue, ValueType, kind_of, label_of, normalise_key
from ...domain.conditions import normalise_value as normalised
from ...domain.errors import InputError
from ...domain.language import _
from ...domain.metrics import Metric
from ...domain.notices import Notice
from ...domain.notices.correcting import CONDITION_CLEARED
from ...domain.notices.importing import SET_CONTRADICTS_FILE
from ...domain.options import is_condition
from ...domain.runs import Run, Statement
from ..runs import quoted
from .draft import Draft, settled

KEY_LENGTH = 60
TEXT_LENGTH = 2000
LONG_TEXT_LENGTH = 500_000
LARGEST_SETTING = 10**9
MOST_CONDITIONS = 100

# None is unknown.
TypedConditions = Mapping[str, ConditionValue | None]


class Conflict(BaseModel):
    """A known value that differs from the one being filled in."""

    run_id: str
    model: str
    benchmark: str
    key: str
    metric: str | None
    value: ConditionValue
    stated: bool


def checked_conditions(typed: TypedConditions) -> dict[str, ConditionValue | None]:
    _check_count(len(typed))
    checked: dict[str, ConditionValue | None] = {}
    for spelling, value in typed.items():
        key = _checked_key(spelling)
        if key in checked:
            raise InputError(_("The condition “{name}” is given twice.", name=label_of(key)), field=spelling)
        checked[key] = _checked_value(key, value)
    return checked


def known_conditions(typed: TypedConditions) -> Conditions:
    known = {key: value for key, value in checked_conditions(typed).items() if value is not None}
    if not known:
        raise InputError(_("Fill in at least one condition."))
    return known


def state_condition(draft: Draft, key: str, value: ConditionValue | None, metric_name: str) -> None:
    """Scorer, judge and aggregation are set for this metric alone, and any other key for the run."""
    metric = draft.metric(metric_name)
    scope = metric_name if kind_of(key).of_metric else None
    if not draft.record(key, draft.run.conditions_of(metric).get(key), value, scope):
        return
    statement = Statement(key=key, metric=scope, in_file=_in_file(draft.run, key, metric))
    is_stated = value != statement.in_file
    notices = [_contradiction(statement, value)] if is_stated and statement.in_file is not None else []
    others = [each for each in draft.run.statements if (each.key, each.metric) != (key, scope)]
    draft.update(statements=others + [statement] * is_stated)
    if scope is None:
        stated = {*draft.run.stated} - {key} | ({key} if is_stated and value is not None else set())
        draft.update(conditions=_with(draft.run.conditions, key, value), stated=sorted(stated))
        draft.update(notices=settled(draft.run.notices, key) + notices)
        _check_count(len(draft.run.conditions))
    else:
        _hand_to_metrics(draft, key)
        conditions = _with(draft.metric(scope).conditions, key, value)
        draft.update_metric(scope, conditions=conditions, notices=settled(metric.notices, key) + notices)


def fill_conditions(draft: Draft, conditions: Conditions, overwrite: bool) -> list[Conflict]:
    """Fill in what is unknown, for every metric. Gives the known values that differ, which stay unless `overwrite`."""
    conflicts = []
    for key, value in conditions.items():
        of_metric = kind_of(key).of_metric
        for metric in draft.run.metrics if of_metric else [draft.run.headline]:
            run = draft.run
            known = run.conditions_of(metric).get(key)
            if known is None or overwrite:
                state_condition(draft, key, value, metric.name)
            elif known != value:
                conflicts.append(
                    Conflict(
                        run_id=run.id,
                        model=run.model,
                        benchmark=run.benchmark,
                        key=key,
                        metric=metric.name if of_metric else None,
                        value=known,
                        stated=run.is_stated(key, metric),
                    )
                )
    return conflicts


def _checked_key(spelling: str) -> str:
    key = normalise_key(spelling)
    if not key or len(key) > KEY_LENGTH:
        raise InputError(_("A condition's name has 1 to {limit} characters.", limit=KEY_LENGTH), field=spelling)
    if not is_condition(key) or key in ("questions", "archived", "headline", "same_as", "items", "pooled_from"):
        raise InputError(_("“{name}” cannot be the name of a condition. Choose another.", name=key), field=spelling)
    return key


def _checked_value(key: str, typed: ConditionValue | None) -> ConditionValue | None:
    value_type = kind_of(key).value_type
    limit = LONG_TEXT_LENGTH if value_type is ValueType.LONG_TEXT else TEXT_LENGTH
    if isinstance(typed, str) and len(typed) > limit:
        raise InputError(_("This can have at most {max_length:,} characters.", max_length=limit), field=key)
    value = normalised(key, typed)
    if value_type in (ValueType.COUNT, ValueType.NUMBER) and isinstance(value, int | float) and value > LARGEST_SETTING:
        raise InputError(_("This must be at most {le:,.10g}.", le=LARGEST_SETTING), field=key)
    return value


def _check_count(count: int) -> None:
    if count > MOST_CONDITIONS:
        raise InputError(_("A run can have at most {limit} conditions.", limit=MOST_CONDITIONS))


def _in_file(run: Run, key: str, metric: Metric) -> ConditionValue | None:
    if earlier := run.statement(key, metric):
        return earlier.in_file
    if key not in run.stated:
        return run.conditions_of(metric).get(key)
    # Where the import itself overruled the file, only its notice remembers.
    overruled = (each.params for each in run.notices if each.code == SET_CONTRADICTS_FILE.code)
    return next((normalised(key, params["in_file"]) for params in overruled if params["key"] == key), None)


def _contradiction(statement: Statement, value: ConditionValue | None) -> Notice:
    in_file, stated = quoted(statement.in_file), quoted(value)
    if value is None:
        return CONDITION_CLEARED(key=statement.key, in_file=in_file)
    return SET_CONTRADICTS_FILE(key=statement.key, in_file=in_file, stated=stated)


def _hand_to_metrics(draft: Draft, key: str) -> None:
    """A file may give one scorer for the whole run. Each metric needs its own before one of them can lose it."""
    if key in draft.run.conditions:
        for metric in draft.run.metrics:
            draft.update_metric(metric.name, conditions={key: draft.run.conditions[key]} | metric.conditions)
        draft.update(conditions=_with(draft.run.conditions, key, None))


def _with(conditions: Conditions, key: str, value: ConditionValue | None) -> Conditions:
    return {name: each for name, each in (conditions | {key: value}).items() if each is not None}
