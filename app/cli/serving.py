"""`serve` and `demo`."""

import signal
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from typer import Option

Host = Annotated[str, Option(help="The address to listen on. Any but loopback needs an account.")]
Port = Annotated[int, Option(min=0, max=65535, help="The port to listen on.")]


def serve(host: Host = "127.0.0.1", port: Port = 8000) -> None:
    """Serve the dashboard."""
    from ..settings import Settings
    from .listening import listen

    listen(Settings(), host, port)


def demo(host: Host = "127.0.0.1", port: Port = 8000) -> None:
    """Serve the examples from a scratch database, which is gone when it stops."""
    from contextlib import closing
    from secrets import token_urlsafe

    from pydantic import SecretStr

    from ..domain.language import _
    from ..ingest.examples import load_examples
    from ..settings import Settings
    from ..store.database import Database
    from .listening import listen, needs_account

    # By default SIGTERM ends Python on the spot, which would leave the folder behind.
    signal.signal(signal.SIGTERM, lambda _number, _frame: sys.exit())
    with TemporaryDirectory(prefix="evalmargin-demo-") as folder:
        settings = Settings(database_url=f"sqlite:///{Path(folder, 'demo.db')}")
        if needs_account(settings, host) and not settings.admin_password:
            password = token_urlsafe(12)
            settings = settings.model_copy(update={"admin_password": SecretStr(password)})
            print(_("Sign in as {name} with the password {password}", name=settings.admin_name, password=password))
        with closing(Database(settings.database_url)) as database:
            load_examples(database)
        listen(settings, host, port)
