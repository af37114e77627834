"""Tags, the note, the pipeline and the place in a series of a run."""

from ...domain.conditions import KINDS, normalise_key
from ...domain.errors import InputError
from ...domain.language import _
from ...domain.options import NOTE, TAG_PREFIX
from ...domain.series import DATE, SERIES, STEP, date_text, parse_date, parse_step, whole_if_it_can
from ...domain.spelled import condition_text
from ...domain.statements import Topic
from ...domain.tags import tag_key, tag_value
from .changes import Labels
from .editor import RunEditor


def correct_labels(editor: RunEditor, changes: Labels) -> None:
    run = editor.run
    tags = {tag_key(key): tag_value(condition_text(value)) or None for key, value in changes.tags.items()}
    for key, text in _taken_conditions(editor, changes.to_tags, "to_tags").items():
        tags.setdefault(tag_key(key.removeprefix(TAG_PREFIX).rpartition(":")[2], "to_tags"), tag_value(text))
    for key, value in tags.items():
        if value != run.tags.get(key):
            editor.state(key, value, topic=Topic.TAG)
    for key in (NOTE, "pipeline"):
        if key in changes and (getattr(changes, key) or None) != (getattr(run, key) or None):
            editor.state(key, getattr(changes, key) or None)
    _correct_point(editor, changes)


def _correct_point(editor: RunEditor, changes: Labels) -> None:
    taken = _taken_conditions(editor, changes.to_point, "to_point")
    series = (changes.series or None) if SERIES in changes else taken.get(SERIES, editor.run.series)
    if series != editor.run.series:
        editor.state(SERIES, series and tag_value(series, SERIES))
    if DATE in changes or DATE in taken:
        date = changes.date if DATE in changes else taken[DATE]
        editor.state(DATE, date_text(parse_date(date)) if date else None)
    steps = [changes.step] if STEP in changes else [parse_step(taken[key]) for key in taken.keys() - {SERIES, DATE}]
    for step in steps[:1]:
        if step is not None and (editor.run.series is None and SERIES not in changes):
            # It may have been taken out of its series before.
            editor.withdraw(SERIES)
        if step != editor.run.step:
            editor.state(STEP, None if step is None else whole_if_it_can(step))


def _taken_conditions(editor: RunEditor, names: list[str], field: str) -> dict[str, str]:
    """Those that the run has, as text. They are conditions no longer."""
    taken = {}
    for key in map(normalise_key, names):
        if key in KINDS:
            raise InputError(_("“{name}” can move a score, so it stays a condition.", name=key), field=field)
        if key in editor.run.conditions:
            taken[key] = condition_text(editor.run.conditions[key])
            # Not by withdrawing the option, which the same upload would then state anew.
            editor.state(key, None, topic=Topic.CONDITION)
    return taken
