"""`serve` and `demo`."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

from typer import Option

if TYPE_CHECKING:
    from ..settings import Settings

Host = Annotated[str, Option(help="The address to listen on. Any but loopback needs an account.")]
Port = Annotated[int, Option(min=0, max=65535, help="The port to listen on.")]


def serve(host: Host = "127.0.0.1", port: Port = 8000) -> None:
    """Serve the dashboard."""
    from ..settings import Settings

    _listen(Settings(), host, port)


def demo(host: Host = "127.0.0.1", port: Port = 8000) -> None:
    """Serve the examples from a scratch database, which is gone when it stops."""
    from ..ingest.examples import load_examples
    from ..settings import Settings
    from ..store.database import Database

    with TemporaryDirectory(prefix="evalmargin-demo-") as folder:
        settings = Settings(database_url=f"sqlite:///{Path(folder, 'demo.db')}")
        database = Database(settings.database_url)
        load_examples(database)
        database.close()
        _listen(settings, host, port)


def _listen(settings: "Settings", host: str, port: int) -> None:
    import uvicorn

    from ..web.application import create_app

    uvicorn.run(create_app(settings), host=host, port=port)
