"""Start the web server, but never an open one where others can reach it."""

import gc
import sys
from contextlib import suppress
from socket import socket

import uvicorn

from ..domain.accounts import Role
from ..domain.errors import InputError, UserError
from ..domain.language import _
from ..domain.passwords import hash_password
from ..settings import BadSetting, Settings, is_loopback
from ..store.accounts import add_account, has_accounts
from ..store.database import Database
from ..web.application import create_app
from ..web.warming import warm_up

# A short request waits this long behind a computing thread, each time it returns from the database or the network.
SWITCH_SECONDS = 0.0005


def needs_account(settings: Settings, host: str) -> bool:
    return bool(settings.public_url) or not is_loopback(host)


def listen(settings: Settings, host: str, port: int) -> None:
    app = create_app(settings, listens_on_network=not is_loopback(host))
    if not _first_account_exists(app.state.database, settings) and needs_account(settings, host):
        message = _(
            "Others could reach this server at {address}, so it needs an account first. Make one with:\n"
            "evalmargin user add NAME --role admin",
            address=settings.public_url or host,
        )
        raise UserError(message)
    config = uvicorn.Config(app, host, port, forwarded_allow_ips=",".join(settings.trusted_proxies), ws="none")
    # uvicorn raises the signal again once it has shut down.
    with suppress(KeyboardInterrupt):
        _Server(config, settings.public_url).run()


def _first_account_exists(database: Database, settings: Settings) -> bool:
    """EVALMARGIN_ADMIN_PASSWORD makes one in a database that has none, and is ignored ever after."""
    with database.write() as tx:
        if settings.admin_password and not has_accounts(tx):
            try:
                hashed = hash_password(settings.admin_password.get_secret_value())
                add_account(tx, settings.admin_name, Role.ADMIN, password_hash=hashed)
            except InputError as error:
                raise BadSetting(f"EVALMARGIN_ADMIN_{(error.field or '').upper()}: {error}") from error
        return has_accounts(tx)


class _Server(uvicorn.Server):
    """Says where it is once it listens, when even the port chosen for `--port 0` is known."""

    def __init__(self, config: uvicorn.Config, public_url: str | None) -> None:
        super().__init__(config)
        self._public_url = public_url

    async def startup(self, sockets: list[socket] | None = None) -> None:
        warm_up()
        # What is loaded by now stays for good, and looking it over for garbage would stall a request now and then.
        gc.freeze()
        sys.setswitchinterval(SWITCH_SECONDS)
        await super().startup(sockets)
        host = "localhost" if self.config.host in ("", "0.0.0.0", "::") else self.config.host
        port = self.servers[0].sockets[0].getsockname()[1]
        own = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
        print(_("evalmargin is at {url}", url=(self._public_url or own) + "/"), flush=True)
