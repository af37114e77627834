"""The API's description, and a page to read and try it that needs no other host."""

from copy import deepcopy
from typing import Any

from fastapi import APIRouter, FastAPI, Request
from fastapi.responses import HTMLResponse, JSONResponse

from ...domain.accounts import Role
from ..rendering import render, url
from ..security.access import VIEWERS
from ..security.gate import route_rules

router = APIRouter(dependencies=[VIEWERS], include_in_schema=False)

# The page lists these first, and the rest as they come.
_MAIN_TAGS = ("imports", "runs", "benchmarks", "leaderboard", "compare", "suites", "shares", "exports")
_ERROR = {
    "title": "Error",
    "type": "object",
    "required": ["detail"],
    "properties": {"detail": {"type": "string", "description": "What is wrong, and what to do about it."}},
}
_BEARER = {
    "type": "http",
    "scheme": "bearer",
    "description": "An API token, from your account page or `evalmargin user token NAME`.",
}


@router.get("/docs")
def api_page(request: Request) -> HTMLResponse:
    return render(request, "pages/api.html")


@router.get("/openapi.json")
def api_description(request: Request) -> JSONResponse:
    return JSONResponse(_described(request.app) | {"servers": [{"url": url(request, "") or "/"}]})


def _described(app: FastAPI) -> dict[str, Any]:
    """FastAPI's own description knows neither the access rules nor the shape that `errors.py` gives a failure."""
    described = deepcopy(app.openapi())
    described["tags"] = [{"name": tag} for tag in _MAIN_TAGS]
    components = described["components"]
    components["securitySchemes"] = {"token": _BEARER}
    for unused in ("HTTPValidationError", "ValidationError"):
        components["schemas"].pop(unused, None)
    components["schemas"]["Error"] = _ERROR
    for route in route_rules(app):
        for method in route.methods or ():
            if route.rule and (operation := described["paths"].get(route.path, {}).get(method.lower())):
                _add_rule_and_failures(operation, route.rule.least)
    return described


def _add_rule_and_failures(operation: dict[str, Any], least: Role | None) -> None:
    failures = {"4XX": "The request was refused, and nothing was changed.", "503": "The database cannot be used now."}
    if "422" in operation["responses"]:
        failures["422"] = "A value cannot be used."
    if least:
        operation["security"] = [{"token": []}]
        failures["401"] = "The server has accounts, and no current token came."
        if least is not Role.VIEWER:
            failures["403"] = f"This needs the {least} role."
    content = {"application/json": {"schema": {"$ref": "#/components/schemas/Error"}}}
    # A share's downloads are refused with a page.
    if not least:
        content["text/html"] = {}
    for status, description in failures.items():
        operation["responses"][status] = {"description": description, "content": content}
