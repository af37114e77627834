"""Every Eval Ever's instance lines: one for each attempt and metric."""

from dataclasses import dataclass, field
from typing import Any

from ...domain.conversations import agent_transcript
from ...domain.errors import AnswerNeeded
from ...domain.items import SUBJECT
from ...domain.language import _
from ...domain.options import ImportOptions
from ..collector import fingerprint
from ..files import InputFile
from ..parts import Item
from ..recorded import without_secrets
from ..values import as_count, as_name

SCORE = "score"


@dataclass
class Instances:
    """The lines of one result."""

    file: InputFile
    model: str
    evaluation_id: str
    name: str
    result_id: str
    items: dict[str, Item] = field(default_factory=dict)
    rows: int = 0
    tokens: int = 0


def is_instances(file: InputFile) -> bool:
    return file.has_keys("sample_id", "evaluation", "model_id")


def read_instances(file: InputFile, options: ImportOptions) -> list[Instances]:
    results: dict[tuple[str, ...], Instances] = {}
    for line, row in file.json_values():
        model, name = without_secrets(as_name(row["model_id"])), as_name(row["evaluation_name"])
        key = (model, as_name(row["evaluation_id"]), name, as_name(row.get("evaluation_result_id") or ""))
        instances = results.setdefault(key, Instances(file, *key))
        question, item_id = _question(row), as_name(row["sample_id"])
        if item_id in instances.items and instances.items[item_id].fingerprint != question.fingerprint:
            # The lines can drop the split or subject that kept two ids apart.
            item_id = f"{item_id}-{question.fingerprint}"
        is_repeat = instances.result_id or "epoch" in (row.get("metadata") or {})
        if item_id in instances.items and not is_repeat and options.get("duplicates") != "repeats":
            message = _(
                "Line {line} scores {item} again without naming a metric, so it may be a repeat or another metric. "
                "Say that it is a repeat, or give each line its evaluation_result_id.",
                line=line,
                item=item_id,
            )
            raise AnswerNeeded(message, field="duplicates", options=["duplicates=repeats"])
        item = instances.items.setdefault(item_id, question)
        item.add(SCORE, None if row.get("error") else row["evaluation"]["score"])
        item.responses.append(_response(row))
        instances.rows += 1
        instances.tokens += as_count((row.get("token_usage") or {}).get("total_tokens")) or 0
    return list(results.values())


def _question(row: Any) -> Item:
    asked, metadata = row.get("input") or {}, row.get("metadata") or {}
    reference, choices = _texts(asked.get("reference")), _texts(asked.get("choices"))
    # `sample_hash` covers the prompt, with its examples and chat template, so it differs between models.
    known = fingerprint(reference, choices) if reference or choices else ""
    labels = {name: value for name, value in metadata.items() if name != "epoch" and isinstance(value, str)}
    labels |= {SUBJECT: as_name(metadata[SUBJECT])} if metadata.get(SUBJECT) else {}
    return Item(known, str(asked.get("raw", "")), "\n".join(reference), labels)


def _response(row: Any) -> str:
    turns = [each.get("content") for each in row.get("messages") or [] if each.get("role") == "assistant"]
    return "\n".join(
        _texts((row.get("output") or {}).get("raw")) or _texts(agent_transcript(row.get("messages")) or turns[-1:])
    )


def _texts(value: object) -> list[str]:
    """Earlier schemas have one text where later ones have a list."""
    return [str(each) for each in (value if isinstance(value, list) else [value]) if each is not None]
