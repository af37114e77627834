"""An import's answers as form fields: `set:KEY`, or `set@SCOPE:KEY` with the scope percent-encoded."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from urllib.parse import quote, unquote

from ..domain.conditions import label_of
from ..domain.errors import InputError
from ..domain.language import N_, _
from ..domain.options import COLUMN_PREFIX, TAG_PREFIX, ImportOptions
from ..domain.tags import parse_tags
from ..domain.text import storable
from ..importers.tables.vocabulary import LAYOUTS, ROLES
from ..ingest.pending_uploads import Place

_NAME = re.compile(r"set(?:@([^:]+))?:(.+)", re.DOTALL)
_LABELS = {
    "layout": N_("layout"),
    "scale": N_("scores are written as"),
    "direction": N_("better scores are"),
    "kind": N_("kind of score"),
    "range": N_("range"),
    "n": N_("number of items"),
    "n_basis": N_("the number of items is"),
    "plus_minus": N_("± stands for"),
    "decimal": N_("decimal mark"),
    "duplicates": N_("rows with one id are"),
    "encoding": N_("encoding"),
    "sheet": N_("sheet"),
    "reported_by": N_("reported by"),
    "preset": N_("preset"),
    "remember": N_("answers and renames from before"),
    "model_from": N_("name each model after"),
    "pipeline": N_("pipeline"),
    "replace": N_("the earlier runs are"),
    "note": N_("note"),
    "grades": N_("the graded items were"),
    "join": N_("tasks that are subjects of one benchmark"),
}
_CHOICES = {
    "layout": LAYOUTS,
    "scale": {"1": N_("fractions, as in 0.92"), "100": N_("percentages, as in 92")},
    "direction": {"higher": N_("higher"), "lower": N_("lower")},
    "kind": {
        "proportion": N_("share of items passed"),
        "graded": N_("mean of graded items"),
        "corpus": N_("one figure for the whole set, such as BLEU"),
    },
    "n_basis": {"stated": N_("known"), "assumed": N_("assumed")},
    "plus_minus": {
        "stderr": N_("standard error"),
        "sd": N_("standard deviation over items"),
        "ci95": N_("half of a 95% interval"),
        "unknown": N_("unknown"),
    },
    "decimal": {"point": N_("point, as in 0.92"), "comma": N_("comma, as in 0,92")},
    "duplicates": {"repeats": N_("repeats of one question"), "separate": N_("different questions")},
    "model_from": {"folder": N_("its file's folder")},
    "replace": {"no": N_("kept beside the corrected ones")},
    "grades": {"random": N_("drawn at random"), "picked": N_("picked by hand")},
    "remember": {"yes": N_("use and remember"), "no": N_("ignore and forget")},
}
_EXAMPLES = {"range": "1..10", "step": "2000", "date": "2026-01-31", "encoding": "utf-8, cp949, utf-16"}


@dataclass(frozen=True)
class AnswerField:
    name: str
    label: str
    value: str
    error: str | None
    # Each value with its words, or empty for free text.
    choices: dict[str, str]
    example: str


@dataclass(frozen=True)
class AnswerFields:
    answers: Mapping[Place, str]
    errors: Mapping[Place, str]
    # Those that the page has shown so far.
    shown: set[Place] = field(default_factory=set)

    def once(self, key: str, scope: str = "") -> AnswerField | None:
        """None if the page has that field already. A twin that was left blank would erase the answer."""
        if (key, scope) in self.shown:
            return None
        self.shown.add((key, scope))
        return self.field(key, scope)

    def shown_in(self, scope: str = "") -> list[str]:
        return [key for key, its_scope in self.shown if its_scope == scope]

    def prefix(self, scope: str = "") -> str:
        return f"set@{quote(scope, safe='')}:" if scope else "set:"

    def field(self, key: str, scope: str = "") -> AnswerField:
        is_role = key.startswith(COLUMN_PREFIX)
        value = self.answers.get((key, scope), "")
        choices = {each: _(words) for each, words in (ROLES if is_role else _CHOICES.get(key, {})).items()}
        if choices and value and value not in choices:
            choices[value] = value
        if is_role:
            label = _("role of the column “{header}”", header=key.removeprefix(COLUMN_PREFIX))
        elif key.startswith(TAG_PREFIX):
            label = _("tag “{name}”", name=key.removeprefix(TAG_PREFIX))
        else:
            label = _(_LABELS[key]) if key in _LABELS else label_of(key)
        error = self.errors.get((key, scope))
        return AnswerField(self.prefix(scope) + key, label, value, error, choices, _EXAMPLES.get(key, ""))

    @property
    def tag_lines(self) -> str:
        """The whole upload's tags, as their one field shows them."""
        tags = ImportOptions(self.values_in()).under(TAG_PREFIX)
        return "\n".join(f"{key}: {value}" for key, value in tags.items())

    def values_in(self, scope: str = "") -> dict[str, str]:
        return {key: value for (key, its_scope), value in self.answers.items() if its_scope == scope}

    def errors_in(self, scope: str = "") -> dict[str, str]:
        return {key: message for (key, its_scope), message in self.errors.items() if its_scope == scope}


def changed_answers(posted: Iterable[tuple[str, str]], current: Mapping[Place, str]) -> dict[Place, str]:
    """A button may give an answer that has a field too: the one that was changed counts."""
    changed = {}
    for name, value in posted:
        if match := _NAME.fullmatch(name):
            place, text = (match[2], storable(unquote(match[1] or ""))), value.replace("\r\n", "\n")
            if text != current.get(place, ""):
                changed[place] = text
    return changed


def tag_answers(lines: str, current: Mapping[Place, str]) -> tuple[dict[Place, str], str | None]:
    """The field of tags as answers, in place of the earlier ones, or else why it cannot be used."""
    try:
        tags = parse_tags(lines)
    except InputError as error:
        return {}, str(error)
    withdrawn = {(key, scope): "" for key, scope in current if key.startswith(TAG_PREFIX) and not scope}
    return withdrawn | {(TAG_PREFIX + key, ""): value for key, value in tags.items()}, None


def written_answers(lines: str) -> tuple[dict[Place, str], str | None]:
    """Answers typed as on the command line, one to a line, or else why they cannot be used."""
    try:
        options = ImportOptions.parse(filter(str.strip, lines.splitlines()))
    except InputError as error:
        return {}, str(error)
    by_scope = {"": options.answers, **options.scoped}
    return {(key, scope): value for scope, each in by_scope.items() for key, value in each.items()}, None
