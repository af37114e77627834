"""Static files, addressed by their content so that browsers may keep them for good."""

import hashlib
from functools import cache

from starlette.responses import Response
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from ..settings import bundled

STATIC = bundled("static")
# The shared system comes first, so that a page's own sheet can build on it.
_SHARED_SHEETS = ["css/base.css", "css/components.css"]
STYLESHEETS = list(dict.fromkeys(_SHARED_SHEETS + sorted(f"css/{sheet.name}" for sheet in STATIC.glob("css/*.css"))))


@cache
def asset_version(name: str) -> str:
    return hashlib.sha256((STATIC / name).read_bytes()).hexdigest()[:10]


class VersionedFiles(StaticFiles):
    def __init__(self) -> None:
        super().__init__(directory=STATIC)

    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        if scope["query_string"].startswith(b"v="):
            response.headers["Cache-Control"] = "public, max-age=31536000, immutable"
        return response
