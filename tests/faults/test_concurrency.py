"""Many people at once."""

import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from tests.faults.tables import assert_whole, benchmarks, table
from tests.servers import running_server
from tests.uploads import post_files

pytestmark = pytest.mark.both_databases

WRITERS, READERS, ITEMS = 8, 20, 300


def _pages(client):
    base, new, _third = post_files(client, {"scores.csv": table("first", ITEMS)}).json()["runs"]
    compared = f"/compare?base={base['id']}&new={new['id']}"
    return ["/", "/leaderboard?benchmark=first", compared, "/api/v1/runs", f"/api/v1{compared}"]


def test_eight_writers_and_twenty_readers_fail_no_request_and_store_nothing_twice(database_url):
    with running_server(database_url) as server, httpx.Client(base_url=server.url, timeout=120) as client:
        pages = _pages(client)
        written = threading.Event()

        def write(writer):
            names = ["shared-0", f"own-{writer}", "shared-1"]
            return [(name, post_files(client, {"scores.csv": table(name, ITEMS)}).status_code) for name in names]

        def read(reader):
            statuses = []
            while not statuses or (not written.is_set() and len(statuses) < 20):
                statuses.append(client.get(pages[(reader + len(statuses)) % len(pages)]).status_code)
            return statuses

        with ThreadPoolExecutor(WRITERS + READERS) as pool:
            reading = pool.map(read, range(READERS))
            try:
                writes = Counter(outcome for outcomes in pool.map(write, range(WRITERS)) for outcome in outcomes)
            finally:
                written.set()
            assert {status for statuses in reading for status in statuses} == {200}

        names = {name for name, _status in writes}
        assert writes == {(name, 201): 1 for name in names} | {("shared-0", 200): 7, ("shared-1", 200): 7}
        assert benchmarks(client) == names | {"first"}
        for name in names:
            assert_whole(client, name, ITEMS)


def test_pages_do_not_wait_for_an_import_that_is_being_saved(client):
    pages = _pages(client)
    with ThreadPoolExecutor(1) as pool, client.app.state.database.write():
        assert pool.submit(lambda: {client.get(path).status_code for path in pages}).result(timeout=60) == {200}


def test_readers_are_served_while_more_writers_wait_than_there_are_threads_or_connections_by_default(
    client, monkeypatch
):
    pages, database, writers = _pages(client), client.app.state.database, 45
    arrived, write = threading.Semaphore(0), database.write

    def announced():
        arrived.release()
        return write()

    with ThreadPoolExecutor(writers + 1) as pool:
        with database.write():
            monkeypatch.setattr(database, "write", announced)
            writing = [pool.submit(post_files, client, {"s.csv": table(f"own-{each}", 2)}) for each in range(writers)]
            assert all(arrived.acquire(timeout=30) for _writer in writing)
            reading = pool.submit(lambda: {client.get(path).status_code for path in (*pages, "/healthz")})
            assert reading.result(timeout=20) == {200}
        assert {each.result().status_code for each in writing} == {201}
