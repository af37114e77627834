"""Requests to one server. Each that the client makes may be sent twice without harm, and so may be tried again."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from time import sleep
from typing import Any

import httpx

from ._errors import EvalmarginError, InvalidInput, ServerUnavailable, error_for

CONNECT_SECONDS = 10
FIRST_WAIT_SECONDS = 0.5
LONGEST_WAIT_SECONDS = 10
_PASSING_STATUSES = (429, 502, 503, 504)

# A stream can be read only once, so each try makes its own.
Body = Callable[[], "bytes | Iterable[bytes]"]


class Connection:
    def __init__(self, url: str, token: str | None, retries: int, language: str | None) -> None:
        self.url, self.retries = url.strip().rstrip("/"), retries
        if not self.url.lower().startswith(("http://", "https://")):
            raise InvalidInput(f"The server's address must start with http:// or https://, unlike “{url}”.")
        token = (token or "").strip()
        if not (token.isascii() and token.isprintable()):
            raise InvalidInput("The token has a character that no token has. Copy it again.")
        headers = {"Authorization": token and f"Bearer {token}", "Accept-Language": language}
        self._http = httpx.Client(headers={name: value for name, value in headers.items() if value})

    def close(self) -> None:
        self._http.close()

    def json(self, method: str, path: str, seconds: float, **request: Any) -> Any:
        response = self.send(method, path, seconds, **request)
        try:
            return response.json()
        except ValueError:
            raise self._not_evalmargin(response) from None

    def send(
        self,
        method: str,
        path: str,
        seconds: float,
        params: Mapping[str, Any] | None = None,
        body: Body | None = None,
        content_type: str = "application/json",
        retries: int | None = None,
    ) -> httpx.Response:
        timeout = httpx.Timeout(seconds, connect=min(seconds, CONNECT_SECONDS))
        headers = {"Content-Type": content_type} if body else {}
        left, wait = self.retries if retries is None else retries, FIRST_WAIT_SECONDS
        while True:
            try:
                content = body() if body else None
                response = self._http.request(
                    method, self.url + path, params=params, content=content, headers=headers, timeout=timeout
                )
            except (httpx.HTTPError, httpx.InvalidURL) as error:
                # After a long silence the server may still be at work, and more of it would not help.
                if not left or isinstance(error, (httpx.TimeoutException, httpx.InvalidURL)):
                    raise ServerUnavailable(f"{self.url} cannot be reached: {error or type(error).__name__}") from error
            else:
                if response.is_success:
                    return response
                if not left or response.status_code not in _PASSING_STATUSES:
                    raise self._refusal(response)
                asked = response.headers.get("retry-after", "")
                wait = max(wait, int(asked)) if asked.isdecimal() else wait
            sleep(min(wait, LONGEST_WAIT_SECONDS))
            left, wait = left - 1, 2 * wait

    def _refusal(self, response: httpx.Response) -> EvalmarginError:
        with suppress(ValueError, LookupError, TypeError):
            return error_for(response.status_code, str(response.json()["detail"]))
        return self._not_evalmargin(response)

    def _not_evalmargin(self, response: httpx.Response) -> EvalmarginError:
        message = (
            f"{self.url} answered with status {response.status_code}, and not as evalmargin does. Check the address."
        )
        return (
            error_for(413, message) if response.status_code == 413 else ServerUnavailable(message, response.status_code)
        )
