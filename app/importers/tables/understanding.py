"""Give each column its role, and tell how the table is laid out."""

from ...domain.errors import AnswerNeeded
from ...domain.language import _
from ...domain.options import ImportOptions
from .aggregate_roles import settle_aggregates
from .cells import decimal_mark_of
from .draft import Draft
from .grid import Column, Table
from .item_roles import is_per_item, settle_items
from .layout import Layout
from .roles import ROLES

_NUMERIC_ROLES = ("score", "stderr", "plus_minus", "cost")


def understand(table: Table, options: ImportOptions) -> Layout:
    draft = Draft(table, _stated_roles(table, options))
    draft.settle_rivals()
    per_item = is_per_item(draft)
    if per_item:
        shape, undecided = settle_items(draft, options)
    else:
        shape, undecided = settle_aggregates(draft, options)
    unused = [column.header for column in table.columns if draft.roles[column] is None and column.filled]
    roles = [draft.roles[column] or ("ignore" if per_item else "recorded") for column in table.columns]
    numbers = (value for column in draft.having(*_NUMERIC_ROLES) for value in column.values[:5000])
    stated_mark = {"point": ".", "comma": ","}.get(options.get("decimal") or "")
    mark = stated_mark or decimal_mark_of(numbers) or table.decimal_mark
    return Layout(table, roles, shape, per_item, mark, unused, undecided, draft.doubted)


def _stated_roles(table: Table, options: ImportOptions) -> dict[Column, str]:
    stated: dict[Column, str] = {}
    for header, role in options.columns.items():
        role = role.lower().replace(" ", "_")
        if role not in ROLES:
            message = _("“{role}” is no role of a column. Choose one of: {roles}.", role=role, roles=", ".join(ROLES))
            raise AnswerNeeded(message, field=f"column.{header}")
        stated |= {column: role for column in table.columns if column.header.casefold() == header.casefold()}
    return stated
