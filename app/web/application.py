"""Put the web application together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from anyio.to_thread import current_default_thread_limiter
from fastapi import FastAPI
from fastapi.middleware.gzip import GZipMiddleware

from ..domain import limits
from ..settings import VERSION, BadSetting, Settings
from ..store.database import Database
from .assets import VersionedFiles
from .errors import handle_errors
from .language import LanguageChoice
from .routes import routers
from .security.addresses import PublicAddress, ServerAddress
from .security.gate import Gate, route_rules
from .security.guard import Guard
from .security.oidc import Provider
from .sweeping import sweeping

# Upload routes raise this for themselves.
BODY_BYTES = 4 * limits.MEGABYTE
# A writer keeps its thread while it waits for its turn, and the default of 40 would then leave readers none.
THREADS = 1000


def create_app(settings: Settings, *, listens_on_network: bool = False) -> FastAPI:
    reach = ServerAddress(settings.public_url, listens_on_network)
    database = Database(settings.database_url)

    @asynccontextmanager
    async def lifespan(_app: FastAPI) -> AsyncIterator[None]:
        current_default_thread_limiter().total_tokens = THREADS
        async with sweeping():
            yield
        database.close()

    app = FastAPI(
        title="evalmargin",
        version=VERSION,
        lifespan=lifespan,
        docs_url=None,
        redoc_url=None,
        openapi_url=None,
    )
    app.state.settings = settings
    app.state.database = database
    app.state.reach = reach
    app.state.provider = Provider(settings) if settings.oidc_issuer else None
    # include_router would build every route's validators a second time. Without it, a router's lifespan is not run.
    app.router.routes.extend(route for router in routers() for route in router.routes)
    app.mount("/static", VersionedFiles())
    # A request meets the last of these first.
    app.add_middleware(Gate, site=app, database=database, reach=reach)
    handle_errors(app, BODY_BYTES)
    app.add_middleware(Guard, reach=reach)
    app.add_middleware(LanguageChoice)
    app.add_middleware(GZipMiddleware, compresslevel=5)
    if settings.public_url:
        _require_distinct(reach.prefix, app)
        app.add_middleware(PublicAddress, public_url=settings.public_url)
    return app


def _require_distinct(prefix: str, app: FastAPI) -> None:
    """Under the prefix /runs, nobody could tell whether a proxy had stripped it from /runs/ID."""
    if prefix and any(prefix.split("/")[1] == route.path.split("/")[1] for route in route_rules(app)):
        raise BadSetting(f"EVALMARGIN_PUBLIC_URL: {prefix} starts like one of evalmargin's own paths. Choose another.")
