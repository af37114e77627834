"""EvalScope's per-item reviews."""

from typing import Any

from ..collector import fingerprint
from ..files import InputFile
from ..parts import Item
from ..values import as_name


def is_reviews(file: InputFile) -> bool:
    return file.has_keys("index", "sample_score") or _earlier_layout_has(file, "review")


def is_predictions(file: InputFile) -> bool:
    """True of the earlier layout's reviews too, which add to the predictions."""
    return file.has_keys("index", "model", "model_output") or _earlier_layout_has(file, "message")


def _earlier_layout_has(file: InputFile, key: str) -> bool:
    choices = file.first_value["choices"] if file.has_keys("choices", "raw_input") and file.first_value else None
    return isinstance(choices, list) and any(isinstance(choice, dict) and key in choice for choice in choices)


def read_reviews(file: InputFile, headline: str) -> dict[str, Item]:
    """`headline` names the score of the earlier layout, which may give a bare number."""
    items: dict[str, Item] = {}
    seen = set()
    for _line, row in file.json_values():
        if "sample_score" not in row:
            items[as_name(row["index"]) if "index" in row else fingerprint(row["raw_input"])] = _earlier(row, headline)
            continue
        sample, score = row["sample_score"], row["sample_score"]["score"]
        attempt = as_name(row["index"] if sample.get("sample_id") is None else sample["sample_id"])
        # A resumed run can write a row again.
        if attempt in seen:
            continue
        seen.add(attempt)
        question, target = _prompt(row), str(row.get("target") or "")
        item_id = attempt if sample.get("group_id") is None else as_name(sample["group_id"])
        item = items.setdefault(item_id, Item(fingerprint(question, target), question, target))
        item.responses.append(str(score.get("prediction") or ""))
        _add_scores(item, score["value"])
    # An attempt that could not be scored has no values at all.
    for name in {name for item in items.values() for name in item.scores}:
        for item in items.values():
            for _missing in range(len(item.responses) - len(item.scores.get(name, ()))):
                item.add(name, None)
    return items


def _prompt(row: Any) -> str:
    if not row.get("messages"):
        return str(row.get("input") or "")
    # Later turns depend on the model's answers, and message ids are random.
    content = next((message["content"] for message in row["messages"] if message["role"] == "user"), "")
    return content if isinstance(content, str) else "\n".join(each.get("text", "") for each in content)


def _earlier(row: Any, headline: str) -> Item:
    item = Item(fingerprint(row["raw_input"]), "\n".join(map(str, row["raw_input"].values())))
    for choice in row["choices"]:
        result = choice["review"]["result"]
        item.target = str(choice["review"].get("gold", ""))
        item.responses.append(str(choice["message"]["content"]))
        _add_scores(item, result if isinstance(result, dict) else {headline: result})
    return item


def _add_scores(item: Item, values: Any) -> None:
    for name, value in values.items():
        # Some benchmarks keep labels and lists beside their scores.
        if not isinstance(value, str | list | dict):
            item.add(name, value)
