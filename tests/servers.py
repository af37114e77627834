"""Real `evalmargin` processes."""

import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile

import httpx

EVALMARGIN = Path(sys.executable).with_name("evalmargin")
START_SECONDS = 90


@dataclass
class Server:
    url: str
    process: subprocess.Popen


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def running_server(database_url, command=(EVALMARGIN, "serve"), env=None, **popen):
    port = free_port()
    environment = os.environ | {"EVALMARGIN_DATABASE_URL": database_url} | (env or {})
    with TemporaryFile() as log:
        process = subprocess.Popen([*command, "--port", str(port)], env=environment, stdout=log, stderr=log, **popen)
        try:
            server = Server(f"http://127.0.0.1:{port}", process)
            _wait_until_it_answers(server)
            yield server
        finally:
            process.kill()
            process.wait()
            log.seek(0)
            # pytest shows this when a test fails.
            print(log.read().decode(errors="replace"))


def _wait_until_it_answers(server):
    deadline = time.monotonic() + START_SECONDS
    while server.process.poll() is None and time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", httpx.URL(server.url).port)) == 0:
                return
        time.sleep(0.05)
    raise AssertionError("the server did not start")
