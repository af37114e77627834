"""lighteval's Parquet details, in the nested layout (`doc`, `metric`) and the earlier flat one."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from ...domain import limits
from ...domain.errors import InputError
from ...domain.language import _
from ...domain.metrics import MetricKind
from ..collector import check_item_count, fingerprint
from ..files import InputFile
from ..parts import Item, Part, scored_metrics
from ..values import as_count

_NESTED = {"doc", "metric", "model_response"}
_FLAT = {"example", "full_prompt", "metrics"}
# Where each field is in either layout. Token and logit columns, most of a file, are never loaded.
_FIELDS = {
    "id": ("doc.id",),
    "task": ("doc.task_name",),
    "query": ("doc.query", "example"),
    "instruction": ("doc.instruction", "instruction"),
    "choices": ("doc.choices", "choices"),
    "gold_index": ("doc.gold_index", "gold_index"),
    "gold": ("gold",),
    "scores": ("metric", "metrics"),
    "responses": ("model_response.text", "predictions"),
}


def is_details(file: InputFile) -> bool:
    if file.head.startswith(b"PAR1"):
        with suppress(InputError), _scanned(file) as table:
            columns = set(table.collect_schema())
            return columns >= _NESTED or columns >= _FLAT
    return False


def task_named_in(file: InputFile) -> str | None:
    """The flat layout has its task only in the file's name."""
    in_rows = [row.get("task") for row in _rows(file, limit=1)]
    in_name = re.fullmatch(r"details_(.+?)(_\d{4}-\d\d-\d\dT.*)?", file.path.stem)
    if in_rows and re.search(r"\|\d+$", in_rows[0] or ""):
        return str(in_rows[0])
    return in_name[1] if in_name else None


def read_details(file: InputFile, part: Part) -> None:
    rows = _rows(file, limit=limits.ITEMS + 1)
    check_item_count(len(rows))
    questions = [_question(row) for row in rows]
    # Ids restart in each of a task's splits.
    sharing_an_id = Counter(own_id for own_id, _fingerprint in set(_keys(rows, questions)))
    repeats = as_count(part.conditions.get("repeats")) or 1
    copies: Counter[str] = Counter()
    items: dict[str, Item] = {}
    pooled = set()
    for row, question in zip(rows, questions, strict=True):
        if row.get("id"):
            item_id = str(row["id"]) if sharing_an_id[row["id"]] == 1 else f"{row['id']}-{question.fingerprint}"
        else:
            # Rows are shuffled and have no id, so the question is the id. A dataset may hold one question twice.
            copy = copies[question.fingerprint] // repeats
            copies[question.fingerprint] += 1
            item_id = f"{question.fingerprint}-{copy + 1}" if copy else question.fingerprint
        item = items.setdefault(item_id, question)
        item.responses.extend(each for each in row.get("responses") or [] if isinstance(each, str))
        for name, value in row["scores"].items():
            if isinstance(value, list | dict):
                pooled.add(name)
            else:
                item.add(name, value)
    # Such a row holds the inputs of a corpus score, not a score.
    for name in pooled.difference(scored_metrics(items)).intersection(part.metrics):
        part.metrics[name].kind = MetricKind.CORPUS
    part.items = items
    part.files.append(file)


def _keys(rows: list[dict[str, Any]], questions: list[Item]) -> Iterator[tuple[object, str]]:
    return ((row.get("id"), question.fingerprint) for row, question in zip(rows, questions, strict=True))


def _question(row: dict[str, Any]) -> Item:
    query = row["query"].removeprefix(row.get("instruction") or "")
    choices, indexes = row.get("choices") or [], row.get("gold_index")
    indexes = indexes if isinstance(indexes, list) else [indexes]
    gold = [choices[each] for each in indexes if each in range(len(choices))] or row.get("gold") or []
    return Item(fingerprint(query, choices, gold), query, "\n".join(map(str, gold)))


def _rows(file: InputFile, limit: int) -> list[dict[str, Any]]:
    import polars as pl

    with _scanned(file) as table:
        schema = table.collect_schema()
        available = {column: pl.col(column) for column in schema}
        for column in ("doc", "model_response"):
            if isinstance(inner := schema.get(column), pl.Struct):
                available |= {f"{column}.{each.name}": pl.col(column).struct.field(each.name) for each in inner.fields}
        if not isinstance(schema.get("metric", schema.get("metrics")), pl.Struct):
            raise InputError(_("Its scores are stored as text, as early lighteval did. The reported score is used."))
        found = {name: [available[each] for each in places if each in available] for name, places in _FIELDS.items()}
        selected = table.select(**{name: columns[0] for name, columns in found.items() if columns})
        return list(selected.head(limit).collect().to_dicts())


@contextmanager
def _scanned(file: InputFile) -> Iterator[Any]:
    import polars as pl

    try:
        yield pl.scan_parquet(file.location, glob=False, hive_partitioning=False)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        raise InputError(_("The Parquet file is damaged. Copy it again from where lighteval wrote it.")) from error
