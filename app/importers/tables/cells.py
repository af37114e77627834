"""One cell, in the notations that people use for a score or a count."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal

from ...domain.errors import AnswerNeeded, spelled_out
from ...domain.language import _

DECIMAL_MARKS = {"point": ".", "comma": ","}

_PASS = "true t yes y pass passed correct right success resolved solved ok o ○ ◯ ⭕ ✓ ✔ ✅"
_PASS += " 정답 맞음 통과 성공 참 예 합격"
_FAIL = "false f no n fail failed incorrect wrong failure unresolved unsolved x × ✗ ✘ ❌"
_FAIL += " 오답 틀림 실패 거짓 아니오 아니요 불합격"
_OUTCOMES = dict.fromkeys(_PASS.split(), 1) | dict.fromkeys(_FAIL.split(), 0)
_MISSING = {"", "?", ".", "/", "n/a", "na", "n.a.", "#n/a", "nan", "<na>", "null", "none", "tbd", "tba", "not run"}
_MISSING |= {"skipped", "missing", "pending", "todo", "없음", "미측정", "미실시", "해당 없음", "해당없음"}
_ERRORS = {"error", "errored", "err", "timeout", "timed out", "oom", "오류", "에러"}

# Single letters that are scores only in a column of nothing else: Inspect's grades, and pass or fail.
_LETTER_GRADES = ({"C": 1.0, "P": 0.5, "I": 0.0, "N": 0.0}, {"P": 1.0, "F": 0.0})

RATING_TOPS = (1, 3, 4, 5, 7, 10, 20, 100)
_LONGEST = 80
_LONGEST_MARKUP = 1000
_NUMBER = r"[-+]?(?:\d+(?:[.,]\d+|[ '’]\d{3}(?!\d))*\.?|[.,]\d+)(?:e[-+]?\d{1,3})?"
_UNIT = r" ?(%|점)?"
_SCORE = re.compile(rf"({_NUMBER}){_UNIT}(?: ?\(? ?(?:±|\+/-|\+-|\\pm) ?({_NUMBER}){_UNIT}\)?)?")
_FRACTION = re.compile(rf"({_NUMBER}) ?(?:/|of|out of) ?({_NUMBER})")
_REMARK = re.compile(r"(.+?) ?[(\[]([^()\[\]±]+)[)\]]")
# As NumPy and PyTorch print a number.
_AS_CODE = re.compile(r"^(?:np\.float\d+|tensor)\(([^()]+)\)$")
_BOLD_PART = re.compile(r"\*\*([^*]+)\*\*|\\(?:textbf|mathbf|underline)\{([^{}]+)\}")
# Underscores around one word are part of a name: `__base__` is not `base`.
_EMPHASIS = re.compile(r"(\*\*|\*|`|\$|__?(?=[\d.]+%?_|.* ))(.+?)\1")
_TAG = re.compile(r"</?(?:b|i|u|em|strong|code|span|sub|small|a)(?: [^<>]*)?>", re.IGNORECASE)
_LINK = re.compile(r"^\[([^\[\]]+)\]\(https?:[^()]*\)")
_FOOTNOTE = re.compile(r"(?:\\?[*†‡§¹²³⁴⁵⁶⁷⁸⁹]|\[\^?\w{1,2}\])+$")
_GROUPED = {mark: re.compile(rf"[-+]?[1-9]\d{{0,2}}(\{mark}\d{{3}})+") for mark in ".,"}


@dataclass(frozen=True)
class Cell:
    """`920/1000` has the number 920 and is out of 1000."""

    number: Decimal
    percent: bool = False
    out_of: Decimal | None = None
    plus_minus: Decimal | None = None
    footnote: str = ""
    # What stood in brackets after the score.
    remark: str = ""
    is_outcome: bool = False


def is_missing(text: str) -> bool:
    return text.strip("-‐‑–—−_* \u00a0").casefold() in _MISSING or is_error(text)


def is_error(text: str) -> bool:
    return text.casefold() in _ERRORS


def is_score(text: str) -> bool:
    return parse_score(text, ".") is not None


def is_number(text: str) -> bool:
    cell = parse_score(text, ".")
    return cell is not None and not cell.is_outcome


def letter_grades(texts: Sequence[str]) -> dict[str, float]:
    """The score of each text, if all of them are letters of one grading. A P alone is a pass."""
    letters = {text.upper() for text in texts[:20] if not is_missing(text)}
    grading = next((each for each in reversed(_LETTER_GRADES) if letters <= each.keys()), {})
    return {text: grading[text.upper()] for text in texts[:20] if text.upper() in grading}


def plain(text: str) -> str:
    """Without the emphasis or the link that Markdown or HTML puts around it."""
    if len(text) > _LONGEST_MARKUP:
        return text
    text = _LINK.sub(r"\1", _TAG.sub("", text).replace("&nbsp;", " ")).strip()
    while emphasised := _EMPHASIS.fullmatch(text):
        text = emphasised[2].strip()
    return text


def split_footnote(text: str) -> tuple[str, str]:
    mark = _FOOTNOTE.search(text, max(0, len(text) - 8))
    return (text[: mark.start()].strip(), mark[0].replace("\\", "")) if mark else (text, "")


def parse_score(text: str, decimal_mark: str | None) -> Cell | None:
    """None if the text is no score. The decimal mark is needed only for a number such as 1,234."""
    if len(text) > _LONGEST:
        return None
    text = _AS_CODE.sub(r"\1", text)
    text, footnote = split_footnote(plain(_BOLD_PART.sub(r"\1\2", text)).rstrip("↑↓ "))
    text = unicodedata.normalize("NFKC", plain(text)).casefold().replace("−", "-").replace("\ufe0f", "")
    if text in _OUTCOMES:
        return Cell(Decimal(_OUTCOMES[text]), is_outcome=True)
    remark = ""
    if remarked := _REMARK.fullmatch(text):
        # In `92% (920/1000)` the counts say the most.
        text, remark = (remarked[2], "") if _restates(remarked[1], remarked[2]) else (plain(remarked[1]), remarked[2])
    if fraction := _FRACTION.fullmatch(text):
        part, whole = (_number(each, decimal_mark, is_count=True) for each in fraction.groups())
        if part is None or not whole or not 0 <= part <= whole or whole != int(whole):
            return None
        if part != int(part) and whole not in RATING_TOPS:
            # `50.1/52` is two scores in one cell.
            return None
        return Cell(part, out_of=whole, footnote=footnote, remark=remark)
    score = _SCORE.fullmatch(text)
    number = _number(score[1], decimal_mark) if score else None
    if score is None or number is None:
        return None
    spread = _number(score[3], decimal_mark) if score[3] else None
    percent = "%" in (score[2], score[4])
    return Cell(number, percent, plus_minus=None if spread is None else abs(spread), footnote=footnote, remark=remark)


def parse_whole(text: str, decimal_mark: str | None) -> int | None:
    """A count: `1,000`, `1000.0` or `1000개`. None if the text is none."""
    text = re.sub(r" ?(개|문항|문제|건|items?|questions?)$", "", unicodedata.normalize("NFKC", plain(text[:_LONGEST])))
    number = _number(text, decimal_mark, is_count=True) if re.fullmatch(_NUMBER, text.lower()) else None
    return int(number) if number is not None and 0 <= number < 10**12 and number == int(number) else None


def decimal_mark_of(texts: Iterable[str]) -> str | None:
    """The mark that a table's own numbers prove, if they prove just one."""
    marks = set()
    for text in texts:
        for number in re.findall(r"\d+(?:[.,]\d+)+", text[:_LONGEST]):
            if not any(grouped.fullmatch(number) for grouped in _GROUPED.values()):
                marks.add(re.findall(r"[.,]", number)[-1])
    return marks.pop() if len(marks) == 1 else None


def _restates(score: str, remark: str) -> bool:
    fraction, stated = _FRACTION.fullmatch(remark), _SCORE.fullmatch(score)
    if not fraction or not stated:
        return False
    part, whole = (_number(each, ",", is_count=True) for each in fraction.groups())
    value = _number(stated[1], ".")
    if part is None or value is None or not whole:
        return False
    last_digit = Decimal(1).scaleb(int(value.as_tuple().exponent))
    return any(abs(part / whole * scale - value) <= last_digit for scale in (1, 100))


def _number(text: str, decimal_mark: str | None, *, is_count: bool = False) -> Decimal | None:
    text = re.sub(r"[ '’]", "", text)
    marks = re.findall(r"[.,]", text)
    if len(marks) > 1 or (marks and _GROUPED[marks[0]].fullmatch(text) and _groups(text, decimal_mark, is_count)):
        whole = text if marks[0] == marks[-1] else text.rpartition(marks[-1])[0]
        if not _GROUPED[marks[0]].fullmatch(whole):
            return None
        text = text.replace(marks[0], "")
    return Decimal(text.replace(",", "."))


def _groups(text: str, decimal_mark: str | None, is_count: bool) -> bool:
    """Whether the one mark in `1,234` or `1.234` groups thousands."""
    if "." in text:
        if not is_count or decimal_mark is not None:
            return decimal_mark == ","
        if not text.endswith("000"):
            return True
    elif is_count or decimal_mark is not None:
        return is_count or decimal_mark == "."
    message = _(
        "“{text}” could have a decimal mark or a thousands separator. Say which mark the table uses.",
        text=text,
    )
    raise AnswerNeeded(message, field="decimal", options=spelled_out("decimal", *DECIMAL_MARKS))
