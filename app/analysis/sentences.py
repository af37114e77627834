"""Conditions, waivers and caveats as plain text, for reports and exports."""

from collections.abc import Iterable, Mapping, Sequence
from math import isclose

from ..domain.conditions import ConditionValue, in_display_order, label_of, value_text
from ..domain.estimates import Estimate
from ..domain.language import _
from ..domain.notices import Notice, Severity
from ..domain.notices.comparing import (
    ERRORS_CHANGE_VERDICT,
    ERRORS_NOT_COUNTED,
    ITEMS_DIFFER,
    PROTOCOL_UNSTATED,
    SETTINGS_DIFFER,
    UNKNOWN_CONDITIONS,
)
from ..domain.series import Step, checkpoint_in, step_text
from ..domain.text import digest
from ..domain.waivers import Waiver
from .statuses import Status

QUOTED_LENGTH = 60
_ON_ERRORS = {ERRORS_CHANGE_VERDICT.code, ERRORS_NOT_COUNTED.code}
_ON_CONDITIONS = {kind.code for kind in (UNKNOWN_CONDITIONS, SETTINGS_DIFFER, ITEMS_DIFFER, PROTOCOL_UNSTATED)}


def listed(keys: Iterable[str]) -> str:
    return ", ".join(map(label_of, keys))


def conditions_sentence(conditions: Mapping[str, ConditionValue | None]) -> str:
    listed = "; ".join(f"{label_of(key)}: {short_value(value)}" for key, value in conditions.items())
    return _("Conditions: {listed}.", listed=listed)


def short_value(value: ConditionValue | None) -> str:
    """A long value's start, with a checksum so that two different ones never read alike."""
    text = " ".join(value_text(value).split())
    return text if len(text) <= QUOTED_LENGTH else f"{text[:QUOTED_LENGTH]}… ({digest(value)[:8]})"


def waiver_sentences(waivers: Sequence[Waiver]) -> list[str]:
    by_a_person = [
        _("Waived: {condition}. Reason: “{reason}”", condition=label_of(waiver.key), reason=waiver.reason)
        for waiver in waivers
        if not waiver.pipeline
    ]
    return by_a_person + pipeline_sentences(waivers)


def pipeline_sentences(waivers: Sequence[Waiver]) -> list[str]:
    """One for each pipeline, however many conditions it sets aside."""
    keys: dict[str, set[str]] = {}
    for waiver in waivers:
        if waiver.pipeline:
            keys.setdefault(waiver.pipeline, set()).add(waiver.key)
    return [
        _(
            "A person stated that these runs came from one unchanged pipeline, “{name}”. "
            "So what none of them records is taken to be the same: {conditions}.",
            name=name,
            conditions=listed(in_display_order(its)),
        )
        for name, its in keys.items()
    ]


def status_meaning(status: Status, notices: Sequence[Notice]) -> str:
    """Errors make a result provisional, though the runs may well have been measured alike."""
    codes = {notice.code for notice in notices}
    if status is Status.UNVERIFIED and codes & _ON_ERRORS and not codes & _ON_CONDITIONS:
        return _("Attempts that errored could change this, so the result is provisional.")
    return status.meaning


def training_sentence() -> str:
    return _(
        "A verdict is on the models as they are, and not on how they were made: "
        "training one again with another seed could change it."
    )


def level_mark() -> str:
    return _("level with the leader")


def step_mark(model: str, step: Step | None) -> str:
    """Empty where the model's name shows it."""
    return "" if step is None or ((named := checkpoint_in(model)) and named.step == step) else step_text(step)


def tags_sentence(pairs: Sequence[str]) -> str:
    return _("Only runs tagged {tags}.", tags=", ".join(pairs))


def caveats(notices: Sequence[Notice]) -> list[str]:
    return list(dict.fromkeys(notice.message for notice in notices if notice.severity is not Severity.INFO))


NAMED_AT_MOST = 3


def contested_lead(level: Sequence[tuple[str, Estimate]]) -> str:
    """`level` are the names and scores of the leader and of those who cannot be separated from it, the best first."""
    (leader, best), *rest = level
    names = [name for name, _score in rest]
    others = ", ".join(names) if len(names) <= NAMED_AT_MOST else _("{count:,} others", count=len(names))
    if isclose(best.value or 0, rest[0][1].value or 0):
        return _(
            "{leader} ties for the best score, and cannot be separated from {others}.", leader=leader, others=others
        )
    return _("{leader} has the best score, but cannot be separated from {others}.", leader=leader, others=others)
