"""A document as LaTeX. Its tables fit the line and break across pages, whatever their names and their size."""

import re
from collections.abc import Callable, Iterator, Sequence
from unicodedata import east_asian_width

from ..domain.escaping import latex_text
from .documents import Document, Section

# In widths of a digit at \small, on the narrowest usual page: 345 pt, as in the class `article`.
LINE = 72
GAP = 2
LONGEST_NAME = 30
SHORTEST_NAME = 16
# Past these, a paper's table would not fit a page, or would be scaled down too far to read.
FLOAT_LINES = 32
FLOAT_WIDTH = 1.8 * LINE

_HANGUL = re.compile("[가-힣]")
# A long word may break after a separator, or else after every few letters.
_PIECE = re.compile(r"[^\W_]{1,12}(?![^\W_])[/_.,:=@+-]?|[^\W_]{1,6}|.")
_LONG_WORD = 14

Cell = Callable[[str, bool], str]


def as_latex(document: Document) -> str:
    blocks, packages = [], {"array", "booktabs"}
    for section in document.sections:
        if not section.rows:
            blocks.append(f"\\paragraph{{{_text(section.heading)}}} {_paragraph([*section.sentences, *section.notes])}")
        elif document.is_a_papers_table and _fits_a_float(section):
            blocks.append(_float(section, document.latex_score or latex_cell))
            packages.add("graphicx")
        else:
            blocks.append(_long_tables(section, document.latex_score or latex_cell))
            packages.add("longtable")
    body = "\n\n".join(blocks)
    needs = " ".join(f"\\usepackage{{{name}}}" for name in sorted(packages) + ["kotex"] * bool(_HANGUL.search(body)))
    lines = [f"% Needs {needs}"]
    if r"\Umathchar" in body:
        lines.append("% Some characters need XeLaTeX or LuaLaTeX. pdfLaTeX prints their code points.")
    return "\n".join([*lines, body]) + "\n"


def latex_cell(text: str, is_bold: bool) -> str:
    return f"\\textbf{{{_text(text)}}}" if is_bold else _text(text)


def _text(text: str) -> str:
    return " ".join(r"\allowbreak{}".join(map(latex_text, _pieces(word))) for word in text.split())


def _pieces(word: str) -> list[str]:
    is_number = not any(map(str.isalpha, word))
    return _PIECE.findall(word) if len(word) > _LONG_WORD * (1 + is_number) else [word]


def _paragraph(sentences: Sequence[str], size: str = "") -> str:
    return f"{{{size}\\raggedright\\hyphenpenalty=10000 {_text(' '.join(sentences))}\\par}}"


def _caption(section: Section) -> str:
    """The short form is for a list of tables."""
    whole = " ".join([f"{section.heading}.", *section.sentences])
    return f"\\caption[{latex_text(section.heading[:60])}]{{{_text(whole)}}}"


def _width(text: str) -> float:
    return sum(
        2 if east_asian_width(sign) in "WF" or sign in "MW%@m" else 1.6 if sign.isupper() or sign in "w+−±→" else 1.1
        for sign in text
    )


def _widths(section: Section) -> list[float]:
    """Each column's widest cell, within reason. A heading may wrap."""
    widths = []
    for place, heading in enumerate(section.header):
        cells = [row[place] for row in section.rows]
        unbroken = (piece for text in {heading, *cells} for word in text.split() for piece in _pieces(word))
        widths.append(max(min(max(map(_width, cells)), LONGEST_NAME), *map(_width, unbroken), 2))
    return widths


def _rows(section: Section, columns: Sequence[int], score: Cell) -> Iterator[str]:
    for place, row in enumerate(section.rows):
        writers = (latex_cell if column < section.text_columns else score for column in columns)
        cells = (write(row[at], (place, at) in section.bold) for write, at in zip(writers, columns, strict=True))
        yield " & ".join(cells) + r" \\"


def _head(section: Section, columns: Sequence[int]) -> str:
    return "\n".join([r"\toprule", " & ".join(_text(section.header[at]) for at in columns) + r" \\", r"\midrule"])


def _fits_a_float(section: Section) -> bool:
    lines = sum(1 + _width(row[0]) // LONGEST_NAME for row in section.rows)
    lines += len(" ".join([*section.sentences, *section.notes])) / LINE
    return lines <= FLOAT_LINES and sum(width + GAP for width in _widths(section)) <= FLOAT_WIDTH


def _float(section: Section, score: Cell) -> str:
    """Unlike a long table, it also works on a page of two columns."""
    columns, sides = range(len(section.header)), ""
    for place in columns:
        is_long = max(_width(row[place]) for row in (section.header, *section.rows)) > LONGEST_NAME
        sides += _wrapped(section, place, f"{LONGEST_NAME / 2:g}em") if is_long else "lr"[place >= section.text_columns]
    lines = [
        r"\begin{table}[t]",
        r"\centering\renewcommand{\arraystretch}{1.2}\hyphenpenalty=10000",
        _caption(section),
        # Scaled down to the line's width, and never up.
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        f"\\begin{{tabular}}{{{sides}}}",
        _head(section, columns),
        *_rows(section, columns, score),
        r"\bottomrule",
        r"\end{tabular}}",
        r"\par\smallskip" + _paragraph(section.notes, r"\footnotesize"),
        r"\end{table}",
    ]
    return "\n".join(lines)


def _wrapped(section: Section, place: int, width: str) -> str:
    side = "right" if place < section.text_columns else "left"
    return f">{{\\ragged{side}\\arraybackslash}}p{{{width}}}"


def _long_tables(section: Section, score: Cell) -> str:
    """Columns that do not fit go on in a further table, under the same names."""
    widths = _widths(section)
    lines = [r"\begingroup\small\hyphenpenalty=10000 \setlength{\tabcolsep}{4pt}\setlength{\LTcapwidth}{\linewidth}"]
    for number, columns in enumerate(_blocks(section, widths)):
        head = _head(section, columns)
        sides = (
            _wrapped(section, place, f"\\dimexpr{share:.3f}\\linewidth-2\\tabcolsep\\relax")
            for place, share in zip(columns, _shares([widths[place] for place in columns]), strict=True)
        )
        lines += [f"\\begin{{longtable}}{{{''.join(sides)}}}", *[_caption(section) + r" \\"] * (number == 0)]
        lines += [head, r"\endfirsthead", head, r"\endhead", r"\bottomrule", r"\endfoot"]
        lines += [*_rows(section, columns, score), r"\end{longtable}"]
        # Each long table takes a number, also without a caption.
        lines += [r"\addtocounter{table}{-1}"] * (number > 0)
    notes = [r"\noindent" + _paragraph(section.notes, r"\footnotesize")] * bool(section.notes)
    return "\n".join([*lines, r"\endgroup", *notes])


def _blocks(section: Section, widths: Sequence[float]) -> list[list[int]]:
    names = list(range(min(section.text_columns, 2)))
    needed = [GAP + (min(width, SHORTEST_NAME) if width >= LONGEST_NAME else width) for width in widths]
    blocks = [[*names]]
    for place in range(len(names), len(widths)):
        if len(blocks[-1]) > len(names) and sum(needed[each] for each in (*blocks[-1], place)) > LINE:
            blocks.append([*names])
        blocks[-1].append(place)
    return blocks


def _shares(widths: Sequence[float]) -> list[float]:
    """Of the line. Columns of long texts take the room that is left, or give up what is lacking."""
    long = [width >= LONGEST_NAME for width in widths]
    left = LINE - sum(width + GAP for width, is_long in zip(widths, long, strict=True) if not is_long)
    final = [
        max(left / sum(long), SHORTEST_NAME) if is_long else width + GAP
        for width, is_long in zip(widths, long, strict=True)
    ]
    return [int(1000 * width / max(sum(final), LINE)) / 1000 for width in final]
