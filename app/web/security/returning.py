"""Go back to the page that a `next` field names, and never to another site."""

import re
from collections.abc import Mapping

from fastapi import Request
from fastapi.responses import RedirectResponse

from ..rendering import redirect, url

RETURN_LENGTH = 2000


def go_back(request: Request, return_to: str) -> RedirectResponse:
    return RedirectResponse(url(request, "") + own_path(return_to), 303)


def own_path(asked: str) -> str:
    """A path of this server, or else its home page. Browsers read `//`, `/\\` and `/<tab>/` as another host."""
    return asked if len(asked) <= RETURN_LENGTH and re.fullmatch(r"/(?![/\\])[!-~]*", asked) else "/"


def next_path(fields: Mapping[str, str]) -> str | None:
    """Without the path prefix, or None where the fields name no path of this server."""
    path = fields.get("next", "")
    return path if own_path(path) == path else None


def onward(request: Request, fields: Mapping[str, str], path: str, /, **params: object) -> RedirectResponse:
    """To where the fields ask, or else to `path`."""
    following = next_path(fields)
    return go_back(request, following) if following else redirect(request, path, **params)
