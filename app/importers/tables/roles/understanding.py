"""Give each column its role, and tell how the table is laid out."""

from ....domain.errors import AnswerNeeded
from ....domain.language import _
from ....domain.options import ImportOptions
from ..cells import DECIMAL_MARKS, decimal_mark_of
from ..grid import Column, Table
from ..layout import VOTES, Layout
from ..vocabulary import ROLES
from ..votes.roles import vote_roles
from .aggregates import guess_aggregate_roles
from .assignment import RoleAssignment
from .grades import find_grade_columns
from .items import guess_item_roles, is_per_item
from .points import find_point_columns

_NUMERIC_ROLES = ("score", "human", "stderr", "plus_minus", "cost")


def understand(table: Table, options: ImportOptions) -> Layout:
    stated = _stated_roles(table, options)
    if not options.get("layout") and (of_votes := vote_roles(table, stated)):
        return Layout(table, [of_votes.get(column, "ignore") for column in table.columns], VOTES, False, None, [])
    roles = RoleAssignment(table, stated)
    roles.break_ties()
    per_item = is_per_item(roles)
    find_point_columns(roles, per_item, bool(options.get("model")))
    if per_item:
        find_grade_columns(roles)
        shape, undecided = guess_item_roles(roles, options)
    else:
        shape, undecided = guess_aggregate_roles(roles, options)
    unused = [column.header for column in table.columns if roles.by_column[column] is None and column.filled]
    final = [roles.by_column[column] or ("ignore" if per_item else "recorded") for column in table.columns]
    numbers = (value for column in roles.having(*_NUMERIC_ROLES) for value in column.values[:5000])
    stated_mark = DECIMAL_MARKS.get(options.get("decimal") or "")
    mark = stated_mark or decimal_mark_of(numbers) or table.decimal_mark
    set_aside = [column.header for column in roles.set_aside]
    return Layout(table, final, shape, per_item, mark, unused, undecided, roles.doubted, set_aside)


def _stated_roles(table: Table, options: ImportOptions) -> dict[Column, str]:
    stated: dict[Column, str] = {}
    for header, role in options.columns.items():
        role = role.lower().replace(" ", "_")
        if role not in ROLES:
            message = _("“{role}” is no role of a column. Choose one of: {roles}.", role=role, roles=", ".join(ROLES))
            raise AnswerNeeded(message, field=f"column.{header}")
        stated |= {column: role for column in table.columns if column.header.casefold() == header.casefold()}
    return stated
