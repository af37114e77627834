"""Shares, and the comments on them."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import Any

from sqlalchemy import (
    Column,
    ForeignKey,
    Integer,
    LargeBinary,
    Row,
    String,
    Table,
    Text,
    delete,
    func,
    insert,
    select,
    update,
)

from ..domain.errors import InputError, Throttled
from ..domain.language import _
from ..domain.limits import DOUBLE_CLICK_SECONDS
from ..domain.shares import (
    COMMENT_WINDOW_MINUTES,
    COMMENTS_PER_SHARE,
    COMMENTS_PER_WINDOW,
    FORMAT_VERSION,
    Comment,
    LinkClosed,
    NewComment,
    Share,
    ShareState,
)
from ..domain.text import storable
from ..domain.texts import zstd
from .database import Transaction
from .schema import Moment, metadata

shares = Table(
    "shares",
    metadata,
    Column("token", String(64), primary_key=True),
    Column("created_at", Moment, nullable=False, index=True),
    Column("revoked_at", Moment),
    Column("document", Text, nullable=False),
    # Compressed JSON: what the page shows, and the evidence file.
    Column("contents", LargeBinary, nullable=False),
    Column("evidence", LargeBinary, nullable=False),
)
share_comments = Table(
    "share_comments",
    metadata,
    Column("token", ForeignKey("shares.token"), primary_key=True),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("document", Text, nullable=False),
)
_SHARES = select(shares.c.document, shares.c.revoked_at)


def add_share(tx: Transaction, share: Share, contents: bytes, evidence: bytes) -> None:
    row = {
        "token": share.token,
        "created_at": share.facts.created_at,
        "document": share.model_dump_json(exclude={"revoked_at"}),
        "contents": zstd.compress(contents),
        "evidence": zstd.compress(evidence),
    }
    tx.change_about((), insert(shares), [row])


def find_share(tx: Transaction, token: str) -> Share | None:
    row = tx.connection.execute(_SHARES.where(shares.c.token == storable(token))).first()
    return _share(row) if row else None


def open_share(tx: Transaction, token: str) -> Share:
    share = find_share(tx, token)
    if share is None or share.state is not ShareState.OPEN:
        raise LinkClosed
    return share


def share_contents(tx: Transaction, share: Share) -> bytes:
    """A later format may give a field another meaning, so it is refused rather than misread."""
    if share.facts.format > FORMAT_VERSION:
        raise InputError(_("This page was shared by a newer release than this server runs. Upgrade evalmargin."))
    return _unpacked(tx, shares.c.contents, share)


def share_evidence(tx: Transaction, share: Share) -> bytes:
    return _unpacked(tx, shares.c.evidence, share)


def newest_shares(tx: Transaction, limit: int, offset: int) -> list[Share]:
    query = _SHARES.order_by(shares.c.created_at.desc(), shares.c.token).limit(limit).offset(offset)
    return [_share(row) for row in tx.connection.execute(query)]


def all_shares(tx: Transaction) -> list[Share]:
    return [_share(row) for row in tx.connection.execute(_SHARES.order_by(shares.c.created_at))]


def empty_share(tx: Transaction, share: Share) -> None:
    """Of a closed link. It stays in the list."""
    nothing = zstd.compress(b"")
    tx.connection.execute(
        update(shares).where(shares.c.token == share.token).values(contents=nothing, evidence=nothing)
    )
    revoke_share(tx, share)


def count_shares(tx: Transaction) -> int:
    return tx.connection.execute(select(func.count()).select_from(shares)).scalar_one()


def revoke_share(tx: Transaction, share: Share) -> None:
    still_open = (shares.c.token == share.token, shares.c.revoked_at.is_(None))
    tx.connection.execute(update(shares).where(*still_open).values(revoked_at=datetime.now(UTC)))


def comments_on(tx: Transaction, wanted: Sequence[Share]) -> dict[str, list[Comment]]:
    """By token, the oldest first."""
    found: dict[str, list[Comment]] = {share.token: [] for share in wanted}
    query = select(share_comments).where(share_comments.c.token.in_(found)).order_by(share_comments.c.number)
    for row in tx.connection.execute(query):
        found[row.token].append(Comment.model_validate_json(row.document).model_copy(update={"number": row.number}))
    return found


def add_comment(tx: Transaction, share: Share, typed: NewComment, once: bool = False) -> Comment:
    """Writers take turns, so the limits hold across processes. They count by share: an address is easily changed."""
    earlier = comments_on(tx, [share])[share.token]
    comment = Comment(**dict(typed), number=earlier[-1].number + 1 if earlier else 1, at=datetime.now(UTC))
    for each in earlier[-1:] if once else ():
        if dict(typed).items() <= dict(each).items() and (comment.at - each.at).total_seconds() < DOUBLE_CLICK_SECONDS:
            return each
    if len(earlier) >= COMMENTS_PER_SHARE:
        raise Throttled(_("This page has its {limit:,} comments, and takes no more.", limit=COMMENTS_PER_SHARE))
    since = comment.at - timedelta(minutes=COMMENT_WINDOW_MINUTES)
    if sum(each.at > since for each in earlier) >= COMMENTS_PER_WINDOW:
        message = _("Too many comments came at once. Try again in {minutes} minutes.", minutes=COMMENT_WINDOW_MINUTES)
        raise Throttled(message, retry_seconds=60 * COMMENT_WINDOW_MINUTES)
    row = {"token": share.token, "number": comment.number, "document": comment.model_dump_json(exclude={"number"})}
    tx.connection.execute(insert(share_comments), row)
    return comment


def remove_comment(tx: Transaction, share: Share, number: int) -> bool:
    its = share_comments.c.token == share.token, share_comments.c.number == number
    return bool(tx.connection.execute(delete(share_comments).where(*its)).rowcount)


def _share(row: Row[Any, Any]) -> Share:
    return Share.model_validate_json(row.document).model_copy(update={"revoked_at": row.revoked_at})


def _unpacked(tx: Transaction, column: Column[bytes], share: Share) -> bytes:
    """It changes only once the link is closed, and so belongs to no topic."""
    return zstd.decompress(tx.read_about((), select(column).where(shares.c.token == share.token)).scalar_one())
