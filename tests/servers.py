"""Real `evalmargin` processes."""

import multiprocessing
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

EVALMARGIN = Path(sys.executable).with_name("evalmargin")
NGINX, PGBOUNCER = (shutil.which(name) or shutil.which(name, path="/usr/sbin") for name in ("nginx", "pgbouncer"))
START_SECONDS = 90

# Servers are forked from a process that has loaded the application once, which saves each of them seconds.
_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload([__name__, "tests.preloaded"])


@dataclass
class Server:
    url: str
    process: multiprocessing.Process


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def running_server(database_url, command=None, env=None, cwd=None, port=None):
    """`evalmargin serve`. With a `command`, that program is started afresh in its place."""
    port = port or free_port()
    environment = os.environ | {"EVALMARGIN_DATABASE_URL": database_url} | (env or {})
    with tempfile.NamedTemporaryFile() as log:
        process = _FORKS.Process(target=_serve, args=(port, command, environment, cwd or Path.cwd(), log.name))
        process.start()
        try:
            deadline = time.monotonic() + START_SECONDS
            while not is_listening(port):
                assert process.is_alive() and time.monotonic() < deadline, "the server did not start"
                time.sleep(0.02)
            yield Server(f"http://127.0.0.1:{port}", process)
        finally:
            process.kill()
            process.join()
            # pytest shows this when a test fails.
            print(log.read().decode(errors="replace"))


def _serve(port, command, environment, cwd, log_name):
    log = os.open(log_name, os.O_WRONLY)
    os.dup2(log, 1)
    os.dup2(log, 2)
    os.chdir(cwd)
    if command:
        os.execve(command[0], [*command, "--port", str(port)], environment)
    from app.cli import main

    os.environ.clear()
    os.environ.update(environment)
    tempfile.tempdir = None
    sys.argv = ["evalmargin", "serve", "--port", str(port)]
    main()


@contextmanager
def running_program(command, port, **options):
    """Another program, once it listens on the port."""
    with subprocess.Popen(command, **options) as process:
        try:
            deadline = time.monotonic() + START_SECONDS
            while not is_listening(port):
                assert process.poll() is None and time.monotonic() < deadline, f"{command[0]} did not start"
                time.sleep(0.05)
            yield
        finally:
            process.kill()
