"""How a score was measured.

A set of conditions maps a key to one scalar. A missing key is *unknown*; `NOT_APPLICABLE` is a known value.
Structured settings are kept as canonical text (see `describe`), so that any condition can be shown, typed and diffed.
"""

import json
import math
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from .errors import InputError
from .language import N_, _
from .method_changes import MethodChange, as_in_1_0
from .text import clean_name, shortened, storable

ConditionValue = bool | int | float | str
Conditions = dict[str, ConditionValue]

NOT_APPLICABLE = "n/a"
# How a comparison shows one of `HARNESS_OPTIONS` that a run is known not to have.
NOT_SET = "not set"
QUOTED_LENGTH = 60


class ValueType(StrEnum):
    TEXT = "text"
    LONG_TEXT = "long_text"
    COUNT = "count"
    NUMBER = "number"
    SWITCH = "switch"


@dataclass(frozen=True)
class ConditionKind:
    label: str
    value_type: ValueType = ValueType.TEXT
    core: bool = False
    of_metric: bool = False


KINDS = {
    "harness": ConditionKind(N_("harness"), core=True),
    "harness_version": ConditionKind(N_("harness version"), core=True),
    "prompt_template": ConditionKind(N_("prompt template"), ValueType.LONG_TEXT, core=True),
    "shots": ConditionKind(N_("shots"), ValueType.COUNT, core=True),
    "repeats": ConditionKind(N_("repeats"), ValueType.COUNT, core=True),
    "temperature": ConditionKind(N_("temperature"), ValueType.NUMBER, core=True),
    "chain_of_thought": ConditionKind(N_("chain of thought"), ValueType.SWITCH),
    "chat_template": ConditionKind(N_("chat template"), ValueType.SWITCH),
    "reasoning": ConditionKind(N_("reasoning"), ValueType.SWITCH),
    "max_tokens": ConditionKind(N_("token limit"), ValueType.COUNT),
    "sampling": ConditionKind(N_("sampling")),
    "scorer": ConditionKind(N_("scorer"), ValueType.LONG_TEXT, of_metric=True),
    "judge": ConditionKind(N_("judge"), of_metric=True),
    "dataset": ConditionKind(N_("dataset")),
    "subset": ConditionKind(N_("subset")),
    "aggregation": ConditionKind(N_("aggregation"), of_metric=True),
}
CORE_KEYS = tuple(key for key, kind in KINDS.items() if kind.core)

# A harness writes these only when they are set, and no form offers them.
HARNESS_OPTIONS = {
    "max_length": ConditionKind(N_("context limit")),
    "add_bos_token": ConditionKind(N_("start token added")),
    "think_end_token": ConditionKind(N_("end of thinking")),
    "chat_template_args": ConditionKind(N_("chat template arguments")),
    "verbosity": ConditionKind(N_("verbosity")),
    "max_tool_output": ConditionKind(N_("limit on tool output")),
    "reasoning_history": ConditionKind(N_("reasoning history")),
    "fallback_models": ConditionKind(N_("fallback models")),
    "model_roles": ConditionKind(N_("other models in the task")),
    "transform": ConditionKind(N_("output transform"), ValueType.LONG_TEXT),
    "metric_options": ConditionKind(N_("metric options"), of_metric=True),
}

_OTHER_LABELS = {
    # Conditions that only one harness has, which no form offers.
    "fewshot_as_multiturn": N_("examples as chat turns"),
    "prompt_parts": N_("known parts of the prompt"),
    "passes_of": N_("passes counted on"),
    "question_set": N_("question set"),
    "sample_limits": N_("limits on each item"),
    # Not conditions, but they too can differ between two runs, or be corrected.
    "benchmark": N_("benchmark"),
    "metric": N_("metric"),
    "questions": N_("questions"),
    "correction": N_("correction by human grades"),
    "model": N_("model"),
    "reported_by": N_("source"),
    "cluster": N_("cluster"),
    "items": N_("items"),
    "series": N_("series"),
    "step": N_("step"),
    "date": N_("date"),
    "unclassified": N_("unclassified settings"),
}

# The values of `aggregation` for a run whose items fall into subjects.
ITEM_WEIGHTED = "micro"
SUBJECT_WEIGHTED = "macro"

_KEY_ALIASES = {
    "cot": "chain_of_thought",
    "few_shot": "shots",
    "fewshot": "shots",
    "n_shot": "shots",
    "n_shots": "shots",
    "num_fewshot": "shots",
    "shot": "shots",
    "temp": "temperature",
    "template": "prompt_template",
}
_HARNESS_ALIASES = {
    "lm-evaluation-harness": "lm-eval",
    "lm-eval-harness": "lm-eval",
    "inspect-ai": "inspect",
}
_UNKNOWN_WORDS = {
    "",
    "-",
    "–",
    "—",
    "?",
    "unknown",
    "null",
    "nan",
    "tbd",
    "undisclosed",
    "모름",
    "미상",
    "미공개",
    "알 수 없음",
}
_UNKNOWN_WORDS |= {start + word for start in ("un", "not ") for word in ("known", "reported", "specified", "stated")}
# Providers' defaults differ, so these say nothing of a temperature.
_UNSET_WORDS = {"default", "auto", "none", "unset", "기본", "기본값"}
_NOT_APPLICABLE_WORDS = {"n/a", "not applicable", "해당 없음", "해당없음"}
_SWITCH_WORDS = dict.fromkeys(["true", "yes", "y", "on", "o", "1", "예", "사용", "있음"], True) | dict.fromkeys(
    ["false", "no", "n", "off", "x", "0", "아니오", "아니요", "미사용", "없음"], False
)
_NUMBER_WORDS = {"greedy": 0, "zero": 0, "zero-shot": 0, "zero shot": 0, "one-shot": 1}
_NUMBER = re.compile(r"([-+]?(?:\d+[.,]?\d*|\.\d+)(?:e[-+]?\d+)?)(?:[- ]?(?:shots?|샷))?")
_THOUSANDS = re.compile(r"\d{1,3}(,\d{3})+")
_HUB_NAME = re.compile(r"(?:^|(?<==))[\w.-]+/[\w.-]+(?=,|$)")


def kind_of(key: str) -> ConditionKind:
    """A key that a user adds is an extended condition, labelled as typed."""
    return KINDS.get(key) or HARNESS_OPTIONS.get(key) or ConditionKind(key)


def label_of(key: str) -> str:
    label = kind_of(key).label if key in KINDS or key in HARNESS_OPTIONS else _OTHER_LABELS.get(key)
    return _(label) if label else key.replace("_", " ")


def value_text(value: ConditionValue | None) -> str:
    """A value as a reader sees it. `normalise_value` reads the same words back."""
    if value is None:
        return _("unknown")
    if isinstance(value, bool):
        return _("yes") if value else _("no")
    if value == NOT_SET:
        return _("not set")
    return _("not applicable") if value == NOT_APPLICABLE else str(value)


def as_compared(key: str, value: ConditionValue | None) -> ConditionValue | None:
    """Hugging Face ignores letter case in a dataset's `owner/name`."""
    if key == "dataset" and isinstance(value, str):
        folded = _HUB_NAME.sub(lambda name: name[0].lower(), value)
        return value if folded != value and as_in_1_0(MethodChange.DATASET_CASE) else folded
    return value


def in_display_order(keys: set[str]) -> list[str]:
    return [key for key in KINDS if key in keys] + sorted(keys - KINDS.keys())


def normalise_key(key: str) -> str:
    spelled = re.sub(r"[\s-]+", "_", clean_name(key).lower())
    return _KEY_ALIASES.get(spelled, spelled)


def normalise_value(key: str, value: object) -> ConditionValue | None:
    """The one spelling of a value, so that `0`, `0.0` and `"0"` are equal. None is unknown."""
    if value is None:
        return None
    text = unicodedata.normalize("NFC", storable(str(value)))
    word = text.strip().lower()
    if word in _UNKNOWN_WORDS or (key == "temperature" and word in _UNSET_WORDS):
        return None
    if word in _NOT_APPLICABLE_WORDS:
        return NOT_APPLICABLE
    value_type = kind_of(key).value_type
    if value_type is ValueType.LONG_TEXT:
        # Spaces in a prompt move scores, so only line ends are unified.
        return text.replace("\r\n", "\n")
    if key == "harness":
        spelled = re.sub(r"[\s_]+", "-", word)
        return _HARNESS_ALIASES.get(spelled, spelled)
    if key == "aggregation" and word in (ITEM_WEIGHTED, SUBJECT_WEIGHTED):
        return word
    if key == "harness_version":
        # Never a number: 0.40 is not 0.4.
        return re.sub(r"^v(?=\d)", "", word)
    if (value_type is ValueType.SWITCH and word in _SWITCH_WORDS) or word in ("true", "false"):
        return _SWITCH_WORDS[word]
    number = _as_number(word, value_type)
    if number is not None and value_type in (ValueType.COUNT, ValueType.NUMBER):
        _check_setting(key, number, value_type)
    return clean_name(text) if number is None else number


def normalise(conditions: Mapping[str, object]) -> Conditions:
    values = {normalise_key(key): normalise_value(normalise_key(key), value) for key, value in conditions.items()}
    return {key: value for key, value in values.items() if value is not None}


def describe(settings: Mapping[str, object], separator: str = ", ") -> str:
    """Structured settings as canonical text, such as `top_k=40, top_p=0.9`. Unset ones are left out."""
    parts = [f"{name}={_spell(value)}" for name, value in sorted(settings.items()) if value is not None]
    return separator.join(parts) or "none"


def _spell(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, str) and re.fullmatch(r"[\w./:@+-]+", value):
        return value
    return json.dumps(value, sort_keys=True, ensure_ascii=False, default=str)


def _as_number(word: str, value_type: ValueType) -> int | float | None:
    if value_type in (ValueType.COUNT, ValueType.NUMBER) and word in _NUMBER_WORDS:
        return _NUMBER_WORDS[word]
    if value_type is ValueType.COUNT and _THOUSANDS.fullmatch(word):
        word = word.replace(",", "")
    match = _NUMBER.fullmatch(word)
    # A long run of digits is an id or a hash, and a float would round it.
    if not match or (len(word) > 15 and word.isdigit()):
        return None
    number = float(match[1].replace(",", "."))
    if not math.isfinite(number) or ("e" in match[1] and value_type is ValueType.TEXT):
        return None
    return int(number) if number.is_integer() else number


def _check_setting(key: str, number: float, value_type: ValueType) -> None:
    if value_type is ValueType.COUNT and not isinstance(number, int):
        message = _("The condition “{name}” must be a whole number, not {value}.", name=label_of(key), value=number)
        raise InputError(message, field=key)
    lowest = 1 if key == "repeats" else 0
    if number < lowest:
        message = _("The condition “{name}” cannot be below {lowest}.", name=label_of(key), lowest=lowest)
        raise InputError(message, field=key)


def quoted(value: ConditionValue | None) -> ConditionValue | None:
    """Short enough for a notice."""
    return shortened(value, QUOTED_LENGTH) if isinstance(value, str) else value
