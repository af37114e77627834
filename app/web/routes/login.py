"""Sign in, with a password or through OpenID Connect, and sign out."""

import logging
from datetime import timedelta
from typing import Annotated
from urllib.parse import parse_qsl, urlencode

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from ...domain.errors import NotFound, Throttled
from ...domain.language import _
from ...store.accounts import has_accounts
from ...store.credentials import end_credential
from ..dependencies import Store
from ..errors import retry_header
from ..forms import Posted
from ..rendering import redirect, render
from ..security.access import ANYONE, VIEWERS
from ..security.gate import identify
from ..security.oidc import Provider, ProviderFailed, admit
from ..security.own import SignedIn
from ..security.returning import go_back, own_path
from ..security.sessions import (
    SESSION_COOKIE,
    WrongPassword,
    begin_session,
    clear_cookie,
    proven,
    set_cookie,
)

router = APIRouter(include_in_schema=False)

# Ties a provider's answer to the browser that asked for it.
FLOW_COOKIE = "evalmargin_oidc"
FLOW_LIFETIME = timedelta(minutes=10)

ReturnTo = Annotated[str, Query(alias="next")]


@router.get("/login", dependencies=[ANYONE])
def login_page(request: Request, database: Store, return_to: ReturnTo = "/") -> Response:
    if identify(request, database, request.app.state.reach):
        return go_back(request, return_to)
    with database.read() as tx:
        if has_accounts(tx):
            return _form(request, 200, return_to)
    message = _("This server has no accounts yet. On its machine, run: evalmargin user add NAME --role admin")
    return _form(request, 200, return_to, message)


@router.post("/login", dependencies=[ANYONE])
def sign_in(request: Request, database: Store, typed: Posted) -> Response:
    name, return_to = typed.get("name", ""), typed.get("next", "/")
    try:
        with proven(request, database, name, typed.get("password", "")) as (tx, account):
            return begin_session(request, tx, account, return_to)
    except WrongPassword as error:
        # Not the name: people type their password there by mistake.
        _log_refusal(request, "a wrong name or password")
        return _form(request, 401, return_to, str(error), name)
    except Throttled as error:
        _log_refusal(request, "too many wrong passwords")
        response = _form(request, 429, return_to, str(error), name)
        response.headers.update(retry_header(error))
        return response


@router.post("/logout", dependencies=[VIEWERS])
def sign_out(request: Request, database: Store, own: SignedIn) -> Response:
    with database.write() as tx:
        end_credential(tx, own.account(tx), own.credential_id)
    response = redirect(request, "/login")
    clear_cookie(request, response, SESSION_COOKIE)
    return response


@router.get("/login/oidc", dependencies=[ANYONE])
def go_to_provider(request: Request, return_to: ReturnTo = "/") -> Response:
    try:
        address, flow = _provider(request).begin()
    except ProviderFailed as error:
        return _form(request, 502, return_to, str(error))
    response = RedirectResponse(address, 303)
    set_cookie(request, response, FLOW_COOKIE, urlencode(flow | {"next": own_path(return_to)}), FLOW_LIFETIME)
    return response


@router.get("/login/oidc/callback", dependencies=[ANYONE])
def return_from_provider(request: Request, database: Store, state: str = "", code: str = "") -> Response:
    provider = _provider(request)
    flow = dict(parse_qsl(request.cookies.get(FLOW_COOKIE, "")))
    if not flow.keys() >= {"state", "nonce", "code_verifier", "next"} or flow["state"] != state:
        _log_refusal(
            request, "the browser brought no cookie of this sign-in. Is EVALMARGIN_PUBLIC_URL the address in use?"
        )
        return _form(request, 400, "/", _("That sign-in took too long, or began in another browser. Try again."))
    if not code:
        told = (request.query_params.get(key, "")[:300] for key in ("error", "error_description"))
        _log_refusal(request, f"the provider answered {' '.join(told)!r}")
        return _form(request, 401, flow["next"], _("The identity provider did not sign you in."))
    try:
        person = provider.finish(code, flow["code_verifier"], flow["nonce"])
    except ProviderFailed as error:
        return _form(request, 502, flow["next"], str(error))
    with database.write() as tx:
        account = admit(tx, person, request.app.state.settings)
        response = begin_session(request, tx, account, flow["next"]) if account else None
    if response is None:
        message = _("You are not among the people who may use this server. Ask whoever runs it.")
        response = _form(request, 403, flow["next"], message)
    clear_cookie(request, response, FLOW_COOKIE)
    return response


def _log_refusal(request: Request, reason: str) -> None:
    logging.getLogger(__name__).warning("Sign-in refused, from %s: %s", request.client and request.client.host, reason)


def _provider(request: Request) -> Provider:
    provider: Provider | None = request.app.state.provider
    if provider is None:
        raise NotFound(_("Single sign-on is not set up on this server."))
    return provider


def _form(request: Request, status: int, return_to: str, message: str = "", name: str = "") -> HTMLResponse:
    context = {"return_to": own_path(return_to), "message": message, "name": name}
    return render(request, "pages/login.html", status, single_sign_on=bool(request.app.state.provider), **context)
