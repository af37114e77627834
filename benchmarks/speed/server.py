"""A real server to time, on a fresh database."""

import os
import socket
import sqlite3
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from secrets import token_hex
from tempfile import TemporaryDirectory
from typing import Any

import httpx
import psycopg

EVALMARGIN = Path(sys.executable).with_name("evalmargin")


@dataclass
class Server:
    client: httpx.Client
    pid: int
    database_url: str

    def get(self, path: str) -> float:
        """Seconds until the last byte."""
        start = time.perf_counter()
        self.client.get(path).raise_for_status()
        return time.perf_counter() - start

    def upload(self, paths: Sequence[Path], *answers: str) -> tuple[float, Any]:
        """Seconds until it is saved, and the runs."""
        with ExitStack() as opened:
            files = [("files", (path.name, opened.enter_context(path.open("rb")))) for path in paths]
            start = time.perf_counter()
            response = self.client.post("/api/v1/imports", files=files, data={"set": list(answers)})
            return time.perf_counter() - start, response.raise_for_status().json()["runs"]

    def log(self, run: object) -> float:
        """Seconds until it is saved."""
        start = time.perf_counter()
        self.client.post("/api/v1/runs", json=run).raise_for_status()
        return time.perf_counter() - start

    def refusal(self, path: Path) -> float:
        """Seconds until the upload is turned down."""
        start = time.perf_counter()
        try:
            self.upload([path], "benchmark=refused")
        except httpx.HTTPStatusError as error:
            if error.response.is_client_error:
                return time.perf_counter() - start
        raise RuntimeError(f"{path.name} was not refused")

    def share(self, path: str) -> tuple[str, float]:
        """The link's path, and the seconds that it took to make."""
        start = time.perf_counter()
        made = self.client.post("/api/v1/shares", json={"path": path}).raise_for_status()
        return httpx.URL(made.json()["url"]).path, time.perf_counter() - start

    def is_writing(self) -> bool:
        if self.database_url.startswith("sqlite"):
            with closing(sqlite3.connect(self.database_url.removeprefix("sqlite:///"), timeout=0)) as database:
                try:
                    database.execute("BEGIN IMMEDIATE")
                except sqlite3.OperationalError:
                    return True
                return False
        with psycopg.connect(self.database_url) as connection:
            return bool(connection.execute("SELECT 1 FROM pg_locks WHERE locktype = 'advisory'").fetchone())

    def cpu_seconds(self) -> float:
        user, system = Path(f"/proc/{self.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")

    def megabytes(self, field: str = "VmHWM") -> float:
        """Resident memory: the peak so far, or with VmRSS what it is now."""
        return int(Path(f"/proc/{self.pid}/status").read_text().split(f"{field}:")[1].split()[0]) / 1024


@contextmanager
def fresh_database(postgres_url: str | None) -> Iterator[str]:
    if postgres_url is None:
        with TemporaryDirectory() as folder:
            yield f"sqlite:///{folder}/bench.db"
        return
    name = f"evalmargin_bench_{token_hex(4)}"
    with psycopg.connect(postgres_url, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name}")
        try:
            yield str(httpx.URL(postgres_url).copy_with(path=f"/{name}"))
        finally:
            server.execute(f"DROP DATABASE {name} WITH (FORCE)")


@contextmanager
def serving(database_url: str) -> Iterator[Server]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    environment = os.environ | {"EVALMARGIN_DATABASE_URL": database_url}
    quiet = subprocess.DEVNULL
    with (
        subprocess.Popen(
            [EVALMARGIN, "serve", "--port", str(port)], env=environment, stdout=quiet, stderr=quiet
        ) as process,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=600) as client,
    ):
        try:
            while not _answers(client):
                if process.poll() is not None:
                    raise RuntimeError("the server did not start")
                time.sleep(0.05)
            yield Server(client, process.pid, database_url)
        finally:
            process.terminate()


def _answers(client: httpx.Client) -> bool:
    try:
        return client.get("/healthz").is_success
    except httpx.TransportError:
        return False
