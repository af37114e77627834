"""Administer everyone's accounts."""

from collections.abc import Mapping

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from pydantic import BaseModel, ValidationError

from ...domain.accounts import Account, Role
from ...domain.errors import InputError
from ...domain.language import _
from ...domain.passwords import hash_password
from ...store.accounts import add_account, all_accounts, change_role, get_account, has_accounts, remove_account
from ...store.credentials import end_credential, replace_password
from ...store.database import Database
from ..dependencies import Snapshot, Store
from ..forms import Posted, complaints
from ..outcomes import saying
from ..rendering import redirect, render
from ..security.access import ADMINS, Author
from .account import AccountDetail

router = APIRouter(dependencies=[ADMINS], tags=["accounts"])


class NewAccount(BaseModel):
    name: str
    role: Role
    password: str


class AccountChange(BaseModel):
    role: Role | None = None
    password: str | None = None


class AccountList(BaseModel):
    accounts: list[Account]


@router.get("/accounts", include_in_schema=False)
def accounts_page(request: Request, database: Store) -> HTMLResponse:
    return _list_page(request, database, 200, {}, {})


@router.post("/accounts", include_in_schema=False)
def add_from_form(request: Request, database: Store, typed: Posted) -> Response:
    try:
        create_account(database, NewAccount.model_validate(dict(typed)))
    except (ValidationError, InputError) as error:
        return _list_page(request, database, 422, complaints(error), typed)
    return redirect(request, "/accounts")


@router.get("/accounts/{name}", include_in_schema=False)
def managed_account_page(request: Request, database: Store, name: str, saved: bool = False) -> HTMLResponse:
    return _account_page(request, database, name, 200, {}, saved)


@router.post("/accounts/{name}", include_in_schema=False)
def change_from_form(request: Request, database: Store, author: Author, name: str, typed: Posted) -> Response:
    try:
        account = change_account(database, name, AccountChange.model_validate(dict(typed)))
    except (ValidationError, InputError) as error:
        return _account_page(request, database, name, 422, complaints(error))
    if account.name == author and account.role is not Role.ADMIN:
        return saying(request, _("Saved. You are no longer an administrator."), redirect(request, "/account"))
    return redirect(request, f"/accounts/{account.name}", saved=1)


@router.post("/accounts/{name}/remove", include_in_schema=False)
def remove_from_form(request: Request, database: Store, name: str) -> Response:
    try:
        delete_account(database, name)
    except InputError as error:
        return _account_page(request, database, name, 422, {"remove": str(error)})
    return redirect(request, "/accounts")


@router.post("/accounts/{name}/credentials/{credential_id}/end", include_in_schema=False)
def end_theirs_from_form(request: Request, database: Store, name: str, credential_id: str) -> RedirectResponse:
    end_their_credential(database, name, credential_id)
    return redirect(request, f"/accounts/{name}")


@router.get("/api/v1/accounts")
def list_accounts(tx: Snapshot) -> AccountList:
    return AccountList(accounts=all_accounts(tx))


@router.post("/api/v1/accounts", status_code=201)
def create_account(database: Store, asked: NewAccount) -> Account:
    """The first must be an administrator. From then on, the server needs a login."""
    hashed = hash_password(asked.password)
    with database.write() as tx:
        if asked.role is not Role.ADMIN and not has_accounts(tx):
            raise InputError(_("The first account must be an administrator."), field="role")
        return add_account(tx, asked.name, asked.role, password_hash=hashed)


@router.get("/api/v1/accounts/{name}")
def read_account(tx: Snapshot, name: str) -> AccountDetail:
    return AccountDetail.of(tx, get_account(tx, name))


@router.patch("/api/v1/accounts/{name}")
def change_account(database: Store, name: str, asked: AccountChange) -> Account:
    """A new password ends the account's sessions. The only administrator keeps that role."""
    hashed = None if asked.password is None else hash_password(asked.password)
    with database.write() as tx:
        account = get_account(tx, name)
        if asked.role:
            change_role(tx, account, asked.role)
        if hashed:
            replace_password(tx, account, hashed)
        return get_account(tx, name)


@router.delete("/api/v1/accounts/{name}", status_code=204)
def delete_account(database: Store, name: str) -> None:
    """Its sessions and tokens go with it. The only administrator cannot be removed."""
    with database.write() as tx:
        remove_account(tx, get_account(tx, name))


@router.delete("/api/v1/accounts/{name}/credentials/{credential_id}", status_code=204)
def end_their_credential(database: Store, name: str, credential_id: str) -> None:
    """End a session or revoke a token."""
    with database.write() as tx:
        end_credential(tx, get_account(tx, name), credential_id)


def _list_page(
    request: Request, database: Database, status: int, errors: dict[str, str], typed: Mapping[str, str]
) -> HTMLResponse:
    with database.read() as tx:
        listed = all_accounts(tx)
    return render(request, "pages/accounts.html", status, accounts=listed, roles=list(Role), typed=typed, errors=errors)


def _account_page(
    request: Request, database: Database, name: str, status: int, errors: dict[str, str], saved: bool = False
) -> HTMLResponse:
    with database.read() as tx:
        context = {"account": read_account(tx, name), "roles": list(Role), "errors": errors, "saved": saved}
    return render(request, "pages/managed_account.html", status, **context)
