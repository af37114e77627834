"""Accounts. Names are matched whatever their letter case."""

from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Column, ColumnElement, Row, String, Table, Text, delete, insert, select, update

from ..domain.accounts import Account, Role, checked_name
from ..domain.errors import InputError, NotFound
from ..domain.language import _
from ..domain.text import folded
from .database import Transaction
from .schema import Moment, metadata

accounts = Table(
    "accounts",
    metadata,
    Column("key", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("role", String(16), nullable=False),
    # An account has one of these two. The identity is a digest of an OpenID Connect issuer and subject.
    Column("password_hash", Text),
    Column("identity", String(64), unique=True),
    Column("created_at", Moment, nullable=False),
)


def has_accounts(tx: Transaction) -> bool:
    return tx.connection.execute(select(accounts.c.key).limit(1)).first() is not None


def all_accounts(tx: Transaction) -> list[Account]:
    return [_account(row) for row in sorted(tx.connection.execute(select(accounts)), key=lambda row: row.key)]


def find_account(tx: Transaction, name: str) -> Account | None:
    return _first(tx, _named(name))


def find_identity(tx: Transaction, identity: str) -> Account | None:
    return _first(tx, accounts.c.identity == identity)


def get_account(tx: Transaction, name: str) -> Account:
    account = find_account(tx, name)
    if account is None:
        raise NotFound(_("There is no such account."))
    return account


def password_hash_of(tx: Transaction, name: str) -> str | None:
    return tx.connection.execute(select(accounts.c.password_hash).where(_named(name))).scalar()


def add_account(
    tx: Transaction, name: str, role: Role, *, password_hash: str | None = None, identity: str | None = None
) -> Account:
    name = checked_name(name)
    if find_account(tx, name):
        raise InputError(_("There is already an account named {name}.", name=name), field="name")
    row = {"key": folded(name), "name": name, "role": role.value, "created_at": datetime.now(UTC)}
    tx.connection.execute(insert(accounts), row | {"password_hash": password_hash, "identity": identity})
    return get_account(tx, name)


def set_password_hash(tx: Transaction, account: Account, password_hash: str) -> None:
    if account.single_sign_on:
        raise InputError(_("This account uses single sign-on, and has no password here."), field="password")
    tx.connection.execute(update(accounts).where(_named(account.name)).values(password_hash=password_hash))


def change_role(tx: Transaction, account: Account, role: Role) -> None:
    if role is account.role:
        return
    if account.single_sign_on:
        raise InputError(_("The server's single sign-on settings decide this account's role."), field="role")
    _keep_an_admin(tx, account)
    set_role(tx, account, role)


def set_role(tx: Transaction, account: Account, role: Role) -> None:
    tx.connection.execute(update(accounts).where(_named(account.name)).values(role=role.value))


def remove_account(tx: Transaction, account: Account) -> None:
    """Its sessions and tokens go with it. Its name stays on what it did."""
    if _first(tx, ~_named(account.name)) is None:
        raise InputError(_("The last account cannot be removed: the server would then need no login."))
    _keep_an_admin(tx, account)
    tx.connection.execute(delete(accounts).where(_named(account.name)))


def _keep_an_admin(tx: Transaction, leaving: Account) -> None:
    if leaving.role is Role.ADMIN and _first(tx, ~_named(leaving.name), accounts.c.role == Role.ADMIN.value) is None:
        raise InputError(_("This is the only administrator. Make another one first."), field="role")


def _named(name: str) -> ColumnElement[bool]:
    return accounts.c.key == folded(name)


def _first(tx: Transaction, *conditions: ColumnElement[bool]) -> Account | None:
    row = tx.connection.execute(select(accounts).where(*conditions).limit(1)).first()
    return _account(row) if row else None


def _account(row: Row[Any]) -> Account:
    return Account(name=row.name, role=row.role, single_sign_on=row.identity is not None, created_at=row.created_at)
