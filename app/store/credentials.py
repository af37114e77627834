"""Sessions and API tokens. Their secrets are 256 random bits, so a plain SHA-256 is all that is kept of one."""

from datetime import UTC, datetime, timedelta
from secrets import token_hex, token_urlsafe

from sqlalchemy import Column, ColumnElement, ForeignKey, String, Table, Text, delete, insert, or_, select

from ..domain.accounts import (
    SESSIONS_PER_ACCOUNT,
    TOKENS_PER_ACCOUNT,
    Account,
    Credential,
    CredentialKind,
    NewCredential,
    Visitor,
    checked_label,
)
from ..domain.errors import InputError, NotFound
from ..domain.language import _
from ..domain.text import digest, folded, storable
from .accounts import accounts, set_password_hash
from .database import Transaction
from .schema import Moment, metadata
from .sign_in_attempts import forget_attempts

# Lets a person or a secret scanner tell what a leaked token opens.
TOKEN_PREFIX = "evm_"

credentials = Table(
    "credentials",
    metadata,
    Column("id", String(16), primary_key=True),
    Column("digest", String(64), nullable=False, unique=True),
    Column("account", ForeignKey("accounts.key", ondelete="CASCADE"), nullable=False, index=True),
    Column("kind", String(16), nullable=False),
    Column("label", Text, nullable=False),
    Column("created_at", Moment, nullable=False),
    Column("expires_at", Moment),
)
_HOLDERS = select(accounts.c.name, accounts.c.role, credentials.c.id).join_from(credentials, accounts)


def holder_of(tx: Transaction, kind: CredentialKind, secret: str) -> Visitor | None:
    query = _HOLDERS.where(credentials.c.digest == digest(secret), credentials.c.kind == kind.value, _unexpired())
    row = tx.connection.execute(query).first()
    return Visitor(name=row.name, role=row.role, credential_id=row.id) if row else None


def credentials_of(tx: Transaction, account: Account, kind: CredentialKind) -> list[Credential]:
    """The newest first."""
    query = select(credentials).where(_held(account, kind), _unexpired()).order_by(credentials.c.created_at.desc())
    return [Credential.model_validate(row, from_attributes=True) for row in tx.connection.execute(query)]


def add_session(tx: Transaction, account: Account, address: str, lifetime: timedelta) -> NewCredential:
    oldest = [each.id for each in credentials_of(tx, account, CredentialKind.SESSION)[SESSIONS_PER_ACCOUNT - 1 :]]
    tx.connection.execute(delete(credentials).where(or_(~_unexpired(), credentials.c.id.in_(oldest))))
    return _add(tx, account, CredentialKind.SESSION, address, datetime.now(UTC) + lifetime)


def add_token(tx: Transaction, account: Account, label: str) -> NewCredential:
    if len(credentials_of(tx, account, CredentialKind.TOKEN)) >= TOKENS_PER_ACCOUNT:
        message = _("An account can have {limit} tokens. Revoke one first.", limit=TOKENS_PER_ACCOUNT)
        raise InputError(message, field="label")
    return _add(tx, account, CredentialKind.TOKEN, checked_label(label), None)


def end_credential(tx: Transaction, account: Account, credential_id: str) -> None:
    its_own = (credentials.c.account == folded(account.name), credentials.c.id == storable(credential_id))
    if not tx.connection.execute(delete(credentials).where(*its_own)).rowcount:
        raise NotFound(_("There is no such session or token."))


def end_all(tx: Transaction, account: Account, kind: CredentialKind, keep_id: str | None = None) -> None:
    tx.connection.execute(delete(credentials).where(_held(account, kind), credentials.c.id != (keep_id or "")))


def replace_password(tx: Transaction, account: Account, password_hash: str, keep_id: str | None = None) -> None:
    """Whoever knew the old one is signed out, and an account that was locked out may try again at once."""
    set_password_hash(tx, account, password_hash)
    end_all(tx, account, CredentialKind.SESSION, keep_id)
    forget_attempts(tx, account.name)


def _add(
    tx: Transaction, account: Account, kind: CredentialKind, label: str, expires_at: datetime | None
) -> NewCredential:
    secret = (TOKEN_PREFIX if kind is CredentialKind.TOKEN else "") + token_urlsafe(32)
    made = Credential(id=token_hex(8), label=label, created_at=datetime.now(UTC), expires_at=expires_at)
    row = dict(made) | {"digest": digest(secret), "account": folded(account.name), "kind": kind.value}
    tx.connection.execute(insert(credentials), row)
    return NewCredential(**dict(made), secret=secret)


def _held(account: Account, kind: CredentialKind) -> ColumnElement[bool]:
    return (credentials.c.account == folded(account.name)) & (credentials.c.kind == kind.value)


def _unexpired() -> ColumnElement[bool]:
    return or_(credentials.c.expires_at.is_(None), credentials.c.expires_at > datetime.now(UTC))
