"""Check a password, and begin a session in a browser."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from ipaddress import IPv6Address, IPv6Network, ip_address

from fastapi import Request, Response

from ...domain.accounts import Account
from ...domain.errors import InputError, Throttled
from ...domain.language import _
from ...domain.passwords import is_password
from ...store.accounts import get_account, password_hash_of
from ...store.credentials import add_session
from ...store.database import Database, Transaction
from ...store.sign_in_attempts import WINDOW_MINUTES, forget_attempts, is_throttled, record_attempt
from ..rendering import url
from .returning import go_back

SESSION_COOKIE = "evalmargin_session"


class WrongPassword(InputError):
    pass


@contextmanager
def proven(request: Request, database: Database, name: str, password: str) -> Iterator[tuple[Transaction, Account]]:
    """A write on behalf of the account whose password this is."""
    address = _address(request)
    # A stranger who is past the limit never gets to wait for the writers' lock.
    with database.read() as tx:
        _refuse_if_throttled(tx, name, address)
    # The try is counted before it is judged, or many at once would all be let through.
    with database.write() as tx:
        _refuse_if_throttled(tx, name, address)
        record_attempt(tx, name, address)
        hashed = password_hash_of(tx, name)
    if is_password(password, hashed):
        with database.write() as tx:
            # The password may have been reset while it was being checked.
            if password_hash_of(tx, name) == hashed:
                forget_attempts(tx, name, address)
                yield tx, get_account(tx, name)
                return
    raise WrongPassword(_("The name or the password is wrong."))


def begin_session(request: Request, tx: Transaction, account: Account, return_to: str) -> Response:
    lifetime = timedelta(hours=request.app.state.settings.session_hours)
    session = add_session(tx, account, _address(request), lifetime)
    response = go_back(request, return_to)
    set_cookie(request, response, SESSION_COOKIE, session.secret, lifetime)
    return response


def set_cookie(request: Request, response: Response, name: str, value: str, lifetime: timedelta) -> None:
    """Lax, so that a link from chat or the way back from an identity provider arrives signed in."""
    response.set_cookie(
        name,
        value,
        max_age=int(lifetime.total_seconds()),
        path=url(request, "") or "/",
        secure=request.scope["scheme"] == "https",
        httponly=True,
        samesite="lax",
    )
    response.headers["Cache-Control"] = "no-store"


def clear_cookie(request: Request, response: Response, name: str) -> None:
    set_cookie(request, response, name, "", timedelta())


def _refuse_if_throttled(tx: Transaction, name: str, address: str) -> None:
    if is_throttled(tx, name, address):
        message = _("Too many wrong passwords. Try again in {minutes} minutes.", minutes=WINDOW_MINUTES)
        raise Throttled(message, retry_seconds=60 * WINDOW_MINUTES)


def _address(request: Request) -> str:
    """One IPv6 customer holds a whole /64, so it counts as one address."""
    try:
        address = ip_address(request.client.host if request.client else "")
    except ValueError:
        return ""
    if isinstance(address, IPv6Address):
        return str(address.ipv4_mapped or IPv6Network((int(address), 64), strict=False))
    return str(address)
