"""What callers hold (dicts, rows, data frames, NumPy's and PyTorch's numbers) as JSON and as query parameters."""

from __future__ import annotations

import json
import math
import os
from collections.abc import Iterable, Mapping
from datetime import date
from decimal import Decimal
from enum import Enum
from typing import Any

from ._errors import InvalidInput


def plain(value: Any) -> Any:
    """NaN is how a data frame says that a score is missing, which JSON says with null."""
    if value is None or type(value) in (str, int, bool):
        return value
    if isinstance(value, (float, Decimal)):
        return None if math.isnan(value) else float(value)
    if isinstance(value, Mapping):
        return {_key(key): plain(each) for key, each in value.items()}
    if type(value).__name__ in ("NAType", "NaTType"):
        return None
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, Enum):
        return plain(value.value)
    if hasattr(value, "tolist"):
        return plain(value.tolist())
    if isinstance(value, (str, os.PathLike)):
        return str(value)
    if isinstance(value, Iterable) and not isinstance(value, bytes):
        return [plain(each) for each in value]
    raise InvalidInput(f"A value of the type {type(value).__name__} cannot be sent. Give text or numbers.")


def _key(key: Any) -> str:
    return "/".join(map(_key, key)) if isinstance(key, tuple) else str(plain(key))


def is_frame(value: Any) -> bool:
    return hasattr(value, "columns") and (hasattr(value, "to_dicts") or hasattr(value, "reset_index"))


def plain_scores(scores: Any) -> Any:
    """A pandas Series gives its index as the ids, and the scores under one id as repeats."""
    if is_frame(scores):
        return plain_rows(scores, index_as="item_id")
    if not hasattr(scores, "items"):
        return plain(scores)
    by_item: dict[str, list[Any]] = {}
    for item, score in scores.items():
        attempts = plain(score)
        by_item.setdefault(_key(item), []).extend(attempts if isinstance(attempts, list) else [attempts])
    return by_item


def plain_rows(rows: Any, index_as: str = "index") -> Any:
    """An index that only counts the rows is no id: rows are never matched by their position."""
    if hasattr(rows, "to_dicts"):
        rows = rows.to_dicts()
    elif is_frame(rows):
        if any(rows.index.names):
            rows = rows.reset_index(drop=set(rows.index.names) <= set(rows.columns))
        elif rows.index.dtype.kind == "O" and index_as not in rows.columns:
            rows = rows.rename_axis(index_as).reset_index()
        rows = rows.to_dict("records")
    return plain(rows)


def as_json(value: Any) -> bytes:
    """An infinite score is sent as it is, so that the server can name its item."""
    return json.dumps(value, separators=(",", ":")).encode()


def as_text(value: Any) -> str:
    value = plain(value)
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def as_params(given: Mapping[str, Any]) -> dict[str, list[str]]:
    """A list repeats its parameter, and a dict gives `KEY=VALUE` pairs. None is left out."""
    params = {}
    for name, value in plain(given).items():
        sign = ":" if name == "tag" else "="
        if isinstance(value, dict):
            value = [f"{key}{sign}{as_text(each)}" for key, each in value.items()]
        if value is not None:
            params[name] = [as_text(each) for each in (value if isinstance(value, list) else [value])]
    return params
