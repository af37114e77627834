"""Find out who sent a request, and hold it to its route's rule.

This is middleware because FastAPI reads a form or a JSON body before it runs any dependency.
"""

from dataclasses import dataclass
from re import Pattern
from urllib.parse import quote

from fastapi import FastAPI, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.routing import iter_route_contexts
from starlette.types import ASGIApp, Receive, Scope, Send

from ...domain.accounts import CredentialKind, Role, Visitor
from ...domain.errors import StorageUnavailable
from ...domain.language import _
from ...store.accounts import has_accounts
from ...store.credentials import holder_of
from ...store.database import Database
from ..assets import VersionedFiles
from ..errors import answers_in_json, refusal, refusal_for
from ..rendering import redirect
from .access import Rule, declared_rule
from .addresses import ServerAddress, route_path
from .sessions import SESSION_COOKIE

SINGLE_USER = Visitor(name=None, role=Role.ADMIN)


@dataclass(frozen=True)
class RouteRule:
    path: str
    pattern: Pattern[str]
    # A mounted application takes every method.
    methods: set[str] | None
    rule: Rule | None


def route_rules(app: FastAPI) -> list[RouteRule]:
    """In the order that the router tries them."""
    return [
        RouteRule(
            route.path_format or "",
            route.path_regex,
            route.methods,
            Rule(None) if isinstance(route.app, VersionedFiles) else declared_rule(getattr(route, "dependencies", ())),
        )
        for route in iter_route_contexts(app.routes)
    ]


class Gate:
    def __init__(self, app: ASGIApp, site: FastAPI, database: Database, reach: ServerAddress) -> None:
        self._app = app
        self._routes = route_rules(site)
        self._database = database
        self._reach = reach

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") == "HEAD":
            # FastAPI has no HEAD for its GET routes. The server still sees HEAD in its own scope, and drops the body.
            scope = {**scope, "method": "GET"}
        refused = await self._refusal(Request(scope)) if scope["type"] == "http" else None
        await (refused or self._app)(scope, receive, send)

    async def _refusal(self, request: Request) -> Response | None:
        rule = self._rule(request.method, route_path(request))
        if rule is None:
            return refusal(request, 403, _("This address does not say who may use it, so nobody may."))
        if rule.least is None:
            return None
        try:
            request.state.visitor = visitor = await run_in_threadpool(identify, request, self._database, self._reach)
        except StorageUnavailable as error:
            return refusal_for(request, error)
        if visitor is None:
            return _ask_to_sign_in(request, self._wanted(request))
        if rule.admits(visitor):
            return None
        if rule.least is Role.ADMIN:
            return refusal(request, 403, _("Only an administrator can do that."))
        return refusal(
            request, 403, _("Your account can read, but not make changes. An administrator can change that.")
        )

    def _rule(self, method: str, path: str) -> Rule | None:
        for route in self._routes:
            if (route.methods is None or method in route.methods) and route.pattern.match(path):
                return route.rule
        # The router will answer 404 or 405. A stranger is not told which addresses exist.
        # A link's holder has no account, and is not asked to sign in.
        return Rule(None if path.startswith("/s/") else Role.VIEWER)

    def _wanted(self, request: Request) -> str:
        """The page that was asked for, or the one that a form was sent from."""
        if request.method == "GET":
            query = request.scope["query_string"].decode(errors="replace")
            return f"{quote(route_path(request))}?{query}".removesuffix("?")
        address = "/" + "/".join(request.headers.get("referer", "").split("/", 3)[3:])
        address = address.removeprefix(request.scope.get("root_path", ""))
        pages = (route for route in self._routes if route.methods and "GET" in route.methods)
        return address if any(route.pattern.match(address.partition("?")[0]) for route in pages) else "/"


def identify(request: Request, database: Database, reach: ServerAddress) -> Visitor | None:
    """Nothing is remembered between requests, so what another process has changed holds at once."""
    scheme, _space, token = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        kind, secret = CredentialKind.TOKEN, token.strip()
    else:
        kind, secret = CredentialKind.SESSION, request.cookies.get(SESSION_COOKIE, "")
    is_local = reach.is_local(request)
    if not secret and not is_local:
        return None
    with database.read() as tx:
        if secret and (holder := holder_of(tx, kind, secret)):
            return holder
        return SINGLE_USER if is_local and not has_accounts(tx) else None


def _ask_to_sign_in(request: Request, wanted: str) -> Response:
    if answers_in_json(request):
        message = _("Send a current API token, as Authorization: Bearer TOKEN. Your account page makes one.")
        return refusal(request, 401, message, {"WWW-Authenticate": "Bearer"})
    to_login = redirect(request, "/login", next=None if wanted == "/" else wanted)
    if request.headers.get("hx-request-type") == "partial":
        # htmx would follow a redirect, and put the login form inside the page.
        return Response(status_code=401, headers={"HX-Redirect": to_login.headers["location"]})
    return to_login
