"""Put the web application together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI
from fastapi.middleware.gzip import GZipMiddleware

from ..domain import limits
from ..settings import VERSION, Settings
from ..store.database import Database
from .assets import VersionedFiles
from .errors import handle_errors
from .language import LanguageChoice
from .routes import routers
from .security.guard import Guard

# Upload routes raise this for themselves.
BODY_BYTES = 4 * limits.MEGABYTE


def create_app(settings: Settings) -> FastAPI:
    database = Database(settings.database_url)

    @asynccontextmanager
    async def lifespan(_app: FastAPI) -> AsyncIterator[None]:
        yield
        database.close()

    app = FastAPI(
        title="evalmargin",
        version=VERSION,
        lifespan=lifespan,
        docs_url=None,
        redoc_url=None,
        openapi_url=None,
        max_body_size=BODY_BYTES,
    )
    app.state.settings = settings
    app.state.database = database
    for router in routers():
        app.include_router(router)
    app.mount("/static", VersionedFiles())
    handle_errors(app)
    app.add_middleware(Guard)
    app.add_middleware(LanguageChoice)
    app.add_middleware(GZipMiddleware, compresslevel=5)
    return app
