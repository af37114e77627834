"""Choose each request's language: `?lang=`, which is then remembered, or else the browser's."""

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ..domain.language import LANGUAGES, SOURCE_LANGUAGE, speaking

COOKIE = "evalmargin_lang"
YEAR_SECONDS = 365 * 24 * 3600


class LanguageChoice:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        request = Request(scope)
        asked = request.query_params.get("lang")
        wishes = [asked, request.cookies.get(COOKIE), *_accepted(request.headers.get("accept-language", ""))]
        language = next((wish for wish in wishes if wish in LANGUAGES), None) or SOURCE_LANGUAGE

        async def send_with_choice(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                is_page = headers.get("content-type", "").startswith("text/html")
                if is_page and asked == language:
                    path = scope.get("root_path") or "/"
                    cookie = f"{COOKIE}={language}; Max-Age={YEAR_SECONDS}; Path={path}; SameSite=Lax; HttpOnly"
                    headers.append("Set-Cookie", cookie)
            await send(message)

        with speaking(language):
            return await self._app(scope, receive, send_with_choice)


def _accepted(header: str) -> list[str]:
    """Browsers list languages in order of preference, so their weights add nothing."""
    return [entry.partition(";")[0].partition("-")[0].strip().lower() for entry in header.split(",")]
