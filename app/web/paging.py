"""Long tables, a page at a time. Only the web page is cut: the view, and so its JSON and exports, stays whole."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from ..domain.language import _

ROWS = 200
EVERY_ROW = "all"

T = TypeVar("T")


@dataclass(frozen=True)
class TablePage(Generic[T]):
    rows: Sequence[T]
    # Of the first of `rows` in the whole table, from 0.
    start: int
    total: int
    # 0 where all the pages are shown together.
    number: int
    count: int
    address: Callable[[int | str], str]

    @property
    def is_cut(self) -> bool:
        return len(self.rows) < self.total

    @property
    def sentence(self) -> str:
        last = self.start + len(self.rows)
        return _("Rows {first:,}–{last:,} of {total:,}", first=self.start + 1, last=last, total=self.total)


@dataclass(frozen=True)
class Paging:
    """Each table of a page has a query parameter, which holds a page's number or `all`."""

    asked: Mapping[str, str]
    # Of this page, with some of those parameters changed. A file has none, and holds every row.
    address: Callable[[Mapping[str, str]], str] | None
    # How many pages each table has, once it has been shown.
    counts: dict[str, int] = field(default_factory=dict)

    def __call__(self, rows: Sequence[T], name: str = "page", size: int = ROWS) -> TablePage[T]:
        address = self.address
        if address is None:
            return TablePage(rows, 0, len(rows), 1, 1, str)
        count = self.counts[name] = max(1, -(-len(rows) // size))
        number = page_number(self.asked.get(name, ""), count)
        start = size * max(number - 1, 0)
        shown = rows[start : start + size] if number else rows
        return TablePage(shown, start, len(rows), number, count, lambda page: address({name: str(page)}))


def page_number(typed: str, count: int) -> int:
    """0 for all. A bookmark may name a page past the end of a table that has since shrunk."""
    if typed == EVERY_ROW and count > 1:
        return 0
    return min(max(int(typed[:9]), 1), count) if typed.isdecimal() else 1
