"""Text that stays text in a spreadsheet, in Markdown and in LaTeX."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence

from .text import guarded

CsvValue = str | int | float | bool | None

# Excel reads a file as UTF-8, rather than as the local code page, only if it starts with this.
BYTE_ORDER_MARK = "\ufeff"
_CHUNK_CHARACTERS = 64 * 1024
_MARKDOWN = re.compile(r"[\\`*|<>~&$#@]|(?<![^\W_])_|_(?![^\W_])|\](?=[(\[:])|(?<=:)/(?=/)")
# TeX would join these into a dash or a quotation mark, and `org--model` is a usual name.
_LIGATURE = re.compile(r"(?<=-)(?=-)|(?<=')(?=')|(?<=[`!?])(?=`)")
# pdfLaTeX stops at any other character. Hangul takes the package kotex.
_BEYOND_PDFLATEX = re.compile("[^ -~À-ÏÑ-ÖØ-Ýß-ïñ-öø-ýÿĆćČčĞğİıŁłŃńŒœŘřŚśŞşŠšŹ-ž·°—‘’가-힣]")
_LATEX = str.maketrans(
    {sign: f"\\{sign}" for sign in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        # After a line break, a bare bracket or star would be read as that command's option.
        "[": "{[}",
        "]": "{]}",
        "*": "{*}",
        "−": "$-$",
        "–": "--",
        "±": r"$\pm$",
        "×": r"$\times$",
        "∞": r"$\infty$",
        "→": r"$\rightarrow$",
        "†": r"$\dagger$",
        "‡": r"$\ddagger$",
        "↓": r"$\downarrow$",
        "≥": r"$\geq$",
        "≤": r"$\leq$",
        '"': r"\texttt{\char34}",
        "“": "``",
        "”": "''",
        "…": r"\ldots{}",
    }
)


def csv_chunks(header: Sequence[str], rows: Iterable[Sequence[CsvValue]]) -> Iterator[str]:
    """A CSV file piece by piece, so that a large one is never held whole."""
    buffer = io.StringIO(BYTE_ORDER_MARK)
    buffer.seek(1)
    writer = csv.writer(buffer)
    writer.writerow(map(_csv_cell, header))
    for row in rows:
        writer.writerow(map(_csv_cell, row))
        if buffer.tell() > _CHUNK_CHARACTERS:
            yield buffer.getvalue()
            buffer.seek(0)
            buffer.truncate()
    yield buffer.getvalue()


def markdown_text(text: str) -> str:
    """On one line, with no emphasis, link, table cell or HTML."""
    return _MARKDOWN.sub(lambda sign: f"\\{sign[0]}", " ".join(text.split()))


def latex_text(text: str) -> str:
    parts = _LIGATURE.split(" ".join(text.split()))
    return "{}".join(_BEYOND_PDFLATEX.sub(_by_engine, part.translate(_LATEX)) for part in parts)


def _by_engine(sign: re.Match[str]) -> str:
    return f"\\ifdefined\\Umathchar {sign[0]}\\else\\allowbreak(U+{ord(sign[0]):04X})\\fi{{}}"


def _csv_cell(cell: CsvValue) -> CsvValue:
    if isinstance(cell, bool):
        return str(cell).lower()
    return guarded(cell) if isinstance(cell, str) else cell
