"""What may be kept of a harness's config. Configs hold API keys, so whatever is kept of one passes through here.

Pick fields with `pick`. Pass any other value that is copied from a config (a model name, a template, an argument that
becomes a condition) through `without_secrets`.
"""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any, TypeVar, cast

T = TypeVar("T")

REMOVED = "[removed]"

_SECRET_NAME = re.compile(
    r"(^|_)(api_?keys?|api_?token|secrets?|passwords?|passwd|pwd|passphrase|credentials?|auth|authorization|bearer"
    r"|cookies?|headers|connection_string|access_key)(_|$)|(^|_)(key|token)$"
)
# A tokenizer's special tokens and the names of a dataset's fields are settings.
_SETTING_NAME = re.compile(
    r"(^|_)(bos|eos|eot|pad|unk|sep|cls|mask|stop|start|end|prefix|per|max|first|last)_token$"
    r"|(^|_)(answer|question|text|label|input|output|target|prompt|choices?|id|sort|group|metadata|score)_key$"
)
# In `a=1,b=2`, a URL ends where the next argument starts.
_IN_URL = r"(?:(?!,[\w-]+=)[^\s\"'<>])"
_USER_INFO = rf"(?:(?!/){_IN_URL}){{0,2000}}@|[\w.-]+:(?!\d+[/,]){_IN_URL}{{0,200}}?@"
_URL = re.compile(rf"(?<=://)(?:{_USER_INFO})?((?:(?![?#]|://){_IN_URL})*)(?:[?#]{_IN_URL}*)?")
_ASSIGNMENT = re.compile(r"""(?<![\w-])([\w-]{1,80})(\\?["']?[ \t]*[=:][ \t]*)""")
_ASSIGNED = re.compile(r"""\{[^{}]{0,2000}\}|\\?"[^"\n]*"|'[^'\n]*'|(?:(?:Bearer|Basic|Token) )?[^\s,;&)}]+""")
_KEY_SHAPED = re.compile(
    r"(?<![A-Za-z0-9])(?:sk-(?=[\w-]{0,200}[A-Z0-9])[\w-]{20,}|(?:hf|gsk|ghp|gho|r8)_[A-Za-z0-9]{20,}|AIza[\w-]{30,}"
    r"|(?:xai|nvapi|pplx)-[\w-]{30,}|AKIA[A-Z0-9]{16}|Bearer [\w.~+/=-]{16,})"
)


@lru_cache(maxsize=1024)
def is_secret(name: object) -> bool:
    """Whether an argument of this name holds a credential: `api_key` and `hfToken` do, `max_tokens` does not."""
    spelled = re.sub(r"[^a-z0-9]+", "_", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", str(name)).lower())
    return bool(_SECRET_NAME.search(spelled) and not _SETTING_NAME.search(spelled))


def without_secrets(value: T) -> T:
    """A JSON value without credentials at any depth: secret arguments, and the user-info and query of URLs."""
    if isinstance(value, str):
        return cast(T, _KEY_SHAPED.sub(REMOVED, _without_assigned_secrets(_URL.sub(r"\1", value))))
    if isinstance(value, Mapping):
        kept = {without_secrets(name): without_secrets(each) for name, each in value.items() if not is_secret(name)}
        return cast(T, kept)
    if isinstance(value, list | tuple):
        return cast(T, [without_secrets(each) for each in value])
    return value


def pick(config: object, fields: Iterable[str] | Mapping[str, str]) -> dict[str, Any]:
    """The allow-listed fields that are set, without secrets. `a.b` is a nested field; a mapping is {name: field}."""
    names = fields if isinstance(fields, Mapping) else {field: field for field in fields}
    picked = {}
    for name, field in names.items():
        value = config
        for step in field.split("."):
            value = value.get(step) if isinstance(value, Mapping) and not is_secret(step) else None
        if value not in (None, "", [], {}):
            picked[name] = without_secrets(value)
    return picked


def arguments(value: object) -> dict[str, Any]:
    """Arguments written as `a=1,b=2` or as an object, without the secret ones. Text values stay text."""
    if isinstance(value, str):
        # A comma inside brackets belongs to a value.
        parts = re.findall(r"(?:\[[^\[\]]*\]|\{[^{}]*\}|[^,])+", without_secrets(value))
        value = {name.strip(): each.strip() for name, sign, each in (part.partition("=") for part in parts) if sign}
    return without_secrets(dict(value)) if isinstance(value, Mapping) else {}


def _without_assigned_secrets(text: str) -> str:
    pieces, kept_from = [], 0
    for match in _ASSIGNMENT.finditer(text):
        # In a prompt, "Key:" and "Password:" are prose, and a change after them must still show.
        is_prose = (
            match[2].strip() == ":" and match[1].isalpha() and match[1].lower() not in ("authorization", "apikey")
        )
        if match.start() >= kept_from and not is_prose and is_secret(match[1]):
            assigned = _ASSIGNED.match(text, match.end())
            # In a task's source code, only a literal can be a credential: `key=len` is none.
            if assigned and (assigned[0][0] in "\"'" or not text.startswith("def ")):
                pieces += [text[kept_from : match.end()], REMOVED]
                kept_from = assigned.end()
    return "".join(pieces) + text[kept_from:]
