"""One's own account: its password, sessions and API tokens."""

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse, RedirectResponse
from pydantic import BaseModel

from ...domain.accounts import Account, Credential, CredentialKind, NewCredential, checked_label
from ...domain.errors import InputError, Throttled
from ...domain.language import _
from ...domain.passwords import hash_password
from ...store.credentials import add_token, credentials_of, end_credential, replace_password
from ...store.database import Database, Transaction
from ..dependencies import Snapshot, Store
from ..forms import Posted, complaints
from ..rendering import redirect, render
from ..security.access import VIEWERS
from ..security.own import Own, SignedIn
from ..security.sessions import WrongPassword, proven

router = APIRouter(dependencies=[VIEWERS], tags=["your account"])


class AccountDetail(Account):
    sessions: list[Credential]
    tokens: list[Credential]

    @classmethod
    def of(cls, tx: Transaction, account: Account) -> "AccountDetail":
        sessions = credentials_of(tx, account, CredentialKind.SESSION)
        return cls(**dict(account), sessions=sessions, tokens=credentials_of(tx, account, CredentialKind.TOKEN))


class NewToken(BaseModel):
    label: str


class PasswordChange(BaseModel):
    current_password: str
    password: str


@router.get("/account", include_in_schema=False)
def account_page(request: Request, database: Store, own: SignedIn) -> HTMLResponse:
    return _page(request, database, own)


@router.post("/account/password", include_in_schema=False)
def password_from_form(request: Request, database: Store, own: SignedIn, typed: Posted) -> HTMLResponse:
    try:
        _change_password(request, database, own, typed.get("current_password", ""), typed.get("password", ""))
    except Throttled as error:
        return _page(request, database, own, 429, errors={"current_password": str(error)})
    except InputError as error:
        return _page(request, database, own, 422, errors=complaints(error))
    return _page(request, database, own, changed_password=True)


@router.post("/account/tokens", include_in_schema=False)
def token_from_form(request: Request, database: Store, own: SignedIn, typed: Posted) -> HTMLResponse:
    try:
        made = _token_once(database, own, typed.get("label", ""))
    except InputError as error:
        return _page(request, database, own, 422, typed=typed, errors=complaints(error))
    return _page(request, database, own, 201, made=made)


@router.post("/account/credentials/{credential_id}/end", include_in_schema=False)
def end_from_form(request: Request, database: Store, own: SignedIn, credential_id: str) -> RedirectResponse:
    end_own_credential(database, own, credential_id)
    return redirect(request, "/account")


@router.get("/api/v1/account")
def read_own_account(tx: Snapshot, own: SignedIn) -> AccountDetail:
    return AccountDetail.of(tx, own.account(tx))


@router.put("/api/v1/account/password", status_code=204)
def change_own_password(request: Request, database: Store, own: SignedIn, asked: PasswordChange) -> None:
    """Other sessions end. Tokens stay. The status is 429 after too many wrong passwords."""
    _change_password(request, database, own, asked.current_password, asked.password)


@router.post("/api/v1/account/tokens", status_code=201)
def make_token(database: Store, own: SignedIn, asked: NewToken) -> NewCredential:
    """The token acts with the account's role. Its `secret` is shown only here."""
    with database.write() as tx:
        return add_token(tx, own.account(tx), asked.label)


@router.delete("/api/v1/account/credentials/{credential_id}", status_code=204)
def end_own_credential(database: Store, own: SignedIn, credential_id: str) -> None:
    """End a session or revoke a token."""
    with database.write() as tx:
        end_credential(tx, own.account(tx), credential_id)


def _token_once(database: Database, own: Own, label: str) -> NewCredential:
    """Reloading the page that shows a secret sends its form again."""
    with database.write() as tx:
        account = own.account(tx)
        if any(each.label == checked_label(label) for each in credentials_of(tx, account, CredentialKind.TOKEN)):
            message = _(
                "You have a token with this name already. Its secret was shown once. Revoke it, or choose another name."
            )
            raise InputError(message, field="label")
        return add_token(tx, account, label)


def _change_password(request: Request, database: Database, own: Own, current: str, new: str) -> None:
    hashed = hash_password(new)
    try:
        with proven(request, database, own.name, current) as (tx, account):
            replace_password(tx, account, hashed, keep_id=own.credential_id)
    except WrongPassword as error:
        raise InputError(_("That is not your current password."), field="current_password") from error


def _page(request: Request, database: Database, own: Own, status: int = 200, **outcome: object) -> HTMLResponse:
    with database.read() as tx:
        account = read_own_account(tx, own)
    context: dict[str, object] = {"typed": {}, "errors": {}, "made": None, "changed_password": False, **outcome}
    response = render(request, "pages/account.html", status, account=account, **context)
    response.headers["Cache-Control"] = "no-store"
    return response
