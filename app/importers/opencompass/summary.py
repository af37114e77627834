"""OpenCompass's summary table: dataset, version, metric, mode, then a column for each model."""

import csv
import json
import re
from collections import defaultdict
from dataclasses import dataclass, field
from decimal import Decimal

from ...domain import limits
from ...domain.errors import AnswerNeeded, InputError
from ...domain.language import _
from ..files import InputFile

_HEADER = re.compile(
    r'^[ |,;\t]*"?dataset"? *([,;\t|]) *"?version"? *\1 *"?metric"? *\1 *"?mode"? *\1', re.IGNORECASE | re.MULTILINE
)
# As it is printed to the console.
_ALIGNED = re.compile(r"^ *dataset +version +metric +mode +\S.*(\r?\n *[^\s`].*)*", re.IGNORECASE | re.MULTILINE)
_LABELS = ("dataset", "version", "metric", "mode")
# Those four in another order, or among the models.
_REORDERED = re.compile(
    "^" + "".join(rf'(?=(?:.*[,;\t])?"?{label}"?(?:[,;\t]|\r?$))' for label in _LABELS), re.I | re.M
)
_NUMBER = re.compile(r"-?\d{1,15}([.,]\d{1,17})?([eE][-+]?\d{1,2})?")
_LIKE_SCORE = re.compile(r"[-*\d][\d\W]*(e[-+]?\d+)?")
_MISSING = ("", "-", "/", "nan")
_MODES = ("gen", "ppl", "ll", "mixed", "unknown", "-", "")
# A column that some forks add.
_COUNT = "total_count"
_LARGEST_BYTES = 32 * limits.MEGABYTE


@dataclass(frozen=True)
class SummaryEntry:
    # None in a group's row.
    version: str | None
    metric: str
    mode: str | None
    value: Decimal
    n: int | None
    # What the columns of text that people add say in its row.
    notes: dict[str, str] = field(compare=False)


def is_summary(file: InputFile) -> bool:
    if file.starts_as_json or file.size > _LARGEST_BYTES:
        return False
    head = file.head.replace(b"\0", b"").decode("ascii", "ignore")
    # The .txt copy opens with a table for reading, and has the CSV further down.
    return bool(
        _HEADER.search(head)
        or _ALIGNED.search(head)
        or _REORDERED.search(head[:4000])
        or re.search(r"^tabulate format\r?\n\^{20}", head, re.MULTILINE)
    )


def read_summary(file: InputFile, encoding: str | None) -> dict[str, dict[str, list[SummaryEntry]]]:
    """The cells that hold a score, by model and dataset."""
    try:
        # OpenCompass writes UTF-8.
        text = file.location.read_bytes().decode(encoding or json.detect_encoding(file.head))
    except (LookupError, ValueError) as error:
        message = _("It is not text in a known encoding. Save it as UTF-8, or name its encoding.")
        raise AnswerNeeded(message, field="encoding", options=["encoding=cp949"]) from error
    if not _HEADER.search(text) and (aligned := _ALIGNED.search(text)):
        gap = r" {2,}" if re.match(r" *\w+  ", aligned[0]) else " +"
        text = text[: aligned.start()] + "\n".join(re.sub(gap, "\t", line.strip()) for line in aligned[0].splitlines())
    elif not _HEADER.search(text) and (reordered := _REORDERED.search(text[:4000])):
        text = text[: reordered.start()] + _with_labels_first(text[reordered.start() :])
    header = _HEADER.search(text)
    if header is None:
        raise InputError(_("It holds no scores."))
    first_line = len(text[: header.start()].splitlines()) + 1
    lines = text[header.start() :].partition("\n$$$$")[0].splitlines()
    try:
        rows = [[cell.strip() for cell in row] for row in csv.reader(lines, delimiter=header[1], skipinitialspace=True)]
    except csv.Error as error:
        raise InputError(
            _("A cell is too long or its quote is not closed. Upload it as OpenCompass wrote it.")
        ) from error
    margin = [cell.lower() for cell in rows[0]].index("dataset")
    columns = _trimmed(rows[0][margin + 4 :], 0)
    if len(set(columns)) < len(columns) or "" in columns:
        raise InputError(_("Each model's column needs a name of its own. Name them in the header."))

    body = {}
    for line, row in enumerate(rows[1:], start=first_line + 1):
        row = _trimmed(row[margin:], 4 + len(columns))
        # Dividers, titles and footnotes.
        if sum(bool(cell.strip("-: ")) for cell in row) > 1 and row != _trimmed(rows[0][margin:], 0):
            body[line] = row
    noted = _columns_of_text(list(body.values()), columns)
    cells: dict[str, dict[str, list[SummaryEntry]]] = defaultdict(lambda: defaultdict(list))
    for line, row in body.items():
        for model, cell in _cells(row, columns, noted, line).items():
            earlier = next((each for each in cells[model][row[0]] if each.metric == cell.metric), None)
            if earlier is None:
                cells[model][row[0]].append(cell)
            elif earlier != cell:
                message = _("Line {line} gives a second, different score for {name}. Keep one.", line=line, name=row[0])
                raise InputError(message)
    if not cells:
        raise InputError(_("It holds no scores."))
    return cells


def _with_labels_first(text: str) -> str:
    separator = max(",;\t", key=text.partition("\n")[0].count)
    rows = list(csv.reader(text.splitlines(), delimiter=separator))
    names = [cell.strip().lower() for cell in rows[0]]
    order = sorted(range(len(names)), key=lambda place: (*_LABELS, names[place]).index(names[place]))
    return "\n".join("\t".join([row[place] for place in order] if len(row) == len(names) else row) for row in rows)


def _trimmed(cells: list[str], at_least: int) -> list[str]:
    return cells[: max([at_least, *(place for place, cell in enumerate(cells, start=1) if cell)])]


def _columns_of_text(rows: list[list[str]], columns: list[str]) -> set[str]:
    """A column with no number in it holds no model's scores."""
    whole = [row[-len(columns) :] for row in rows if len(row) > len(columns)]
    texts = [{row[place].lower() for row in whole}.difference(_MISSING) for place in range(len(columns))]
    return {name for name, its in zip(columns, texts, strict=True) if its and not any(map(_LIKE_SCORE.fullmatch, its))}


def _cells(row: list[str], columns: list[str], noted: set[str], line: int) -> dict[str, SummaryEntry]:
    # Cells are not quoted, so a comma in a metric's name splits it. The mode marks where the scores start.
    labels, values = row[: -len(columns)], dict(zip(columns, row[-len(columns) :], strict=False))
    if len(labels) < 4 or (len(labels) > 4 and labels[-1].lower() not in _MODES):
        raise InputError(_("Line {line} does not have one cell for each column of the header.", line=line))
    dataset, version, *metric, mode = labels
    if not dataset or not any(metric):
        raise InputError(_("Line {line} lacks its dataset or its metric. Fill it in.", line=line))
    count = values.pop(_COUNT, "")
    notes = {name: values.pop(name) for name in columns if name in noted and name in values}
    cells = {}
    for model, text in values.items():
        if text.lower() in _MISSING:
            continue
        if not _NUMBER.fullmatch(text):
            message = _(
                "Line {line}: “{text}” is not a score. Write a number, or - for none.", line=line, text=text[:40]
            )
            raise InputError(message)
        cells[model] = SummaryEntry(
            # A spreadsheet drops the leading zeros of a hash that is all digits.
            version=None if version in _MISSING else version.zfill(6),
            metric=",".join(metric),
            mode=None if mode in (*_MISSING, "unknown") else mode.lower(),
            value=Decimal(text.replace(",", ".")),
            n=int(count) or None if count.isdecimal() else None,
            notes=notes,
        )
    return cells
