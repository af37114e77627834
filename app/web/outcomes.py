"""What an action did, said once on the page that it leads to."""

from typing import TypeVar
from urllib.parse import quote, unquote

from fastapi import Request, Response

from ..domain.text import shortened

COOKIE = "evalmargin_outcome"
SECONDS = 60
# A cookie holds 4 kB, and one Hangul syllable takes nine bytes of it.
LENGTH = 400

R = TypeVar("R", bound=Response)


def saying(request: Request, sentence: str, response: R) -> R:
    return _with_cookie(request, response, quote(shortened(sentence, LENGTH)), SECONDS)


def outcome_in(request: Request) -> str:
    return unquote(request.cookies.get(COOKIE, ""))


def said(request: Request, response: R) -> R:
    return _with_cookie(request, response, "", 0) if COOKIE in request.cookies else response


def _with_cookie(request: Request, response: R, value: str, seconds: int) -> R:
    response.set_cookie(COOKIE, value, seconds, path=request.scope.get("root_path") or "/", httponly=True)
    return response
