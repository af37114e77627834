"""A stored text that is a JSON list of chat messages, as OpenAI, Anthropic, Inspect or ShareGPT write them."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from pydantic_core import from_json

from .text import shortened

_OPENING = re.compile(r'\s*(\{\s*"messages"\s*:\s*)?\[\s*\{')
_ROLES = {"human": "user", "gpt": "assistant", "model": "assistant", "developer": "system", "function": "tool"}
# Half an emoji, as a response that was cut off may end in. The parser refuses it.
_LONE_SURROGATE = re.compile(r"\\ud[89ab]..(?!\\ud[c-f])", re.IGNORECASE)


@dataclass(frozen=True)
class ToolCall:
    name: str
    arguments: str


@dataclass(frozen=True)
class Message:
    role: str
    text: str
    calls: list[ToolCall]
    # The tool that answered.
    name: str = ""


def conversation_in(text: str) -> list[Message] | None:
    """None for any other text. One that was cut short gives the messages up to there."""
    if not _OPENING.match(text):
        return None
    try:
        value = from_json(_LONE_SURROGATE.sub("?", text), allow_partial="trailing-strings")
    except ValueError:
        return None
    entries = value["messages"] if isinstance(value, dict) else value
    messages = [_message(entry) for entry in entries if entry]
    return list(filter(None, messages)) if messages and all(messages[:-1] or messages) else None


def as_text(messages: list[Message], longest: int | None = None) -> str:
    """What `conversation_in` reads. With `longest`, each text is cut to that length."""

    def cut(text: str) -> str:
        return shortened(text, longest) if longest else text

    entries = [
        {"role": each.role, "content": cut(each.text)}
        | ({"name": each.name} if each.name else {})
        | (
            {"tool_calls": [{"name": its.name, "arguments": cut(its.arguments)} for its in each.calls]}
            if each.calls
            else {}
        )
        for each in messages
    ]
    return json.dumps(entries, ensure_ascii=False)


def agent_transcript(entries: Any) -> str:
    """Empty for a single answer, which is better shown by itself."""
    messages = list(filter(None, map(_message, entries if isinstance(entries, list) else [])))
    is_agent = any(each.calls for each in messages) or [each.role for each in messages].count("assistant") > 1
    return as_text(messages) if is_agent else ""


def _message(entry: Any) -> Message | None:
    role = entry.get("role", entry.get("from")) if isinstance(entry, dict) else None
    if not isinstance(role, str) or not entry.keys() & {"content", "value", "tool_calls", "function_call"}:
        return None
    content = entry.get("content", entry.get("value"))
    parts = content if isinstance(content, list) else [content]
    blocks = [part for part in parts if isinstance(part, dict)]
    listed = entry.get("tool_calls") or [entry.get("function_call")]
    calls = [
        *(listed if isinstance(listed, list) else []),
        *(each for each in blocks if each.get("type") == "tool_use"),
    ]
    is_result = bool(blocks) and all(each.get("type") == "tool_result" for each in blocks)
    return Message(
        role="tool" if is_result else _ROLES.get(role.lower(), role.lower()),
        text="\n".join(_texts(parts)),
        calls=[_call(each) for each in calls if isinstance(each, dict)],
        name=str(entry.get("name") or entry.get("function") or ""),
    )


def _texts(parts: list[Any]) -> Iterator[str]:
    for part in parts:
        if not isinstance(part, dict):
            yield from [] if part is None else [str(part)]
        elif part.get("type") == "tool_result":
            yield from _texts(inner if isinstance(inner := part.get("content"), list) else [inner])
        elif isinstance(part.get("text"), str):
            yield part["text"]
        elif part.get("type") != "tool_use":
            yield f"[{part['type']}]" if "type" in part else _spelled(part)


def _call(call: dict[str, Any]) -> ToolCall:
    function = call.get("function")
    fields = function if isinstance(function, dict) else call
    return ToolCall(
        str(fields.get("name") or function or ""), _spelled(fields.get("arguments", fields.get("input", "")))
    )


def _spelled(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
