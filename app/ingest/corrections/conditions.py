"""State a run's conditions. Where that contradicts the file, a notice says so for as long as it does."""

from collections.abc import Mapping

from pydantic import BaseModel

from ...domain.conditions import Conditions, ConditionValue, ValueType, kind_of, label_of, normalise_key
from ...domain.conditions import normalise_value as normalised
from ...domain.errors import InputError
from ...domain.language import _
from ...domain.metrics import Metric
from ...domain.options import CHOICES, COLUMN_PREFIX, FREE_TEXT
from ...domain.statements import Topic
from .editor import RunEditor

KEY_LENGTH = 60
TEXT_LENGTH = 2000
LONG_TEXT_LENGTH = 500_000
LARGEST_SETTING = 10**9
MOST_CONDITIONS = 100
# Release 1.0 took any other name for a condition, even those that have since become options.
_RESERVED = {*CHOICES, *FREE_TEXT, "questions", "archived", "headline", "same_as", "items", "pooled_from"} - {
    "pipeline",
    "model_from",
    "replace",
    "join",
    "series",
    "step",
    "date",
}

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


def state_condition(editor: RunEditor, key: str, value: ConditionValue | None, metric: Metric) -> None:
    """Scorer, judge and aggregation are set for this metric alone, and any other key for the run."""
    scope = metric if kind_of(key).of_metric else None

    def current() -> ConditionValue | None:
        return editor.run.conditions_of(editor.metric(metric.name)).get(key)

    if current() == value:
        return
    stated = editor.run.statement(key, metric)
    # Going back to the file's value withdraws the statement, so that a better reading can still reach the run.
    if stated and stated.in_file == value:
        editor.withdraw(key, scope, Topic.CONDITION)
    if current() != value:
        editor.state(key, value, scope, Topic.CONDITION)
    _check_count(len(editor.run.conditions))


def fill_conditions(editor: RunEditor, conditions: Conditions, overwrite: bool) -> list[Conflict]:
    """Fill in what is unknown, for every metric. Gives the known values that differ, which stay unless `overwrite`."""
    conflicts, run = [], editor.run
    for key, value in conditions.items():
        of_metric = kind_of(key).of_metric
        for metric in run.metrics if of_metric else [run.headline]:
            known = run.conditions_of(metric).get(key)
            if known is None and not run.statement(key, metric):
                editor.state(key, value, metric if of_metric else None, Topic.CONDITION)
            elif known is None or overwrite:
                state_condition(editor, key, value, metric)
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
    _check_count(len(editor.run.conditions))
    return conflicts


def _checked_key(spelling: str) -> str:
    key = normalise_key(spelling)
    if not key or len(key) > KEY_LENGTH:
        raise InputError(_("A condition's name has 1 to {limit} characters.", limit=KEY_LENGTH), field=spelling)
    if key in _RESERVED or key.startswith(COLUMN_PREFIX):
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
