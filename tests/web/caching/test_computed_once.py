"""One computation serves everyone who wants it."""

import threading
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

import pytest

from app.stats import pairwise
from app.store.cache import Cache
from app.store.runs import RunFilter, count_runs
from app.web.rendering import rendered
from tests.boards import pass_fail, text_of
from tests.sharing import change_run, share
from tests.uploads import upload_items

SCORES = {"a": pass_fail(30, 40), "b": pass_fail(20, 40), "c": [None, *pass_fail(10, 39)]}


class Announcing:
    """A lock that says when a thread is about to wait for it."""

    def __init__(self, lock, arrivals):
        self.locked, self._lock, self._arrivals = lock.locked, lock, arrivals

    def __enter__(self):
        self._arrivals.release()
        self._lock.acquire()

    def __exit__(self, *_error):
        self._lock.release()


@pytest.mark.parametrize("capacity", [10_000, 0], ids=["kept", "too large to keep"])
def test_threads_that_want_one_value_together_share_its_computation(capacity):
    cache, readers, computed = Cache(capacity), 10, []
    waiting, queue_for = threading.Semaphore(0), cache._queues.setdefault

    def queued(key, queue):
        found = queue_for(key, queue)
        waiting.release()
        return found

    def compute():
        assert computed or all(waiting.acquire(timeout=30) for _reader in range(readers))
        computed.append(object())
        return computed[-1]

    cache._queues.setdefault = queued
    with ThreadPoolExecutor(readers) as pool:
        values = list(pool.map(lambda _reader: cache.through("page", compute, lambda _value: 1), range(readers)))
    assert values == computed * readers


def test_a_failed_computation_is_not_kept():
    cache, compute = Cache(10_000), Mock(side_effect=[KeyError, "page"])
    with pytest.raises(KeyError):
        cache.through("key", compute, len)
    assert cache.through("key", compute, len) == "page"


def test_the_pages_of_a_group_share_its_tests(client, monkeypatch):
    upload_items(client, SCORES)
    monkeypatch.setattr("app.views.leaderboard.standings.pairwise", tested := Mock(wraps=pairwise))
    client.get("/leaderboard").raise_for_status()
    # Once as scored, and once with the errors as failures.
    assert tested.call_count == 2
    for tab in ("matrix", "quality", "cost"):
        client.get(f"/leaderboard/{tab}?benchmark=quiz&metric=score").raise_for_status()
    assert tested.call_count == 2
    client.get("/leaderboard/matrix?level=0.9").raise_for_status()
    assert tested.call_count == 4


def test_a_share_is_written_once_whatever_its_address_adds_and_again_when_there_is_news(client, monkeypatch):
    ids = upload_items(client, SCORES)
    link = share(client, "/leaderboard/matrix")
    monkeypatch.setattr("app.web.routes.share_links.rendered", written := Mock(wraps=rendered))
    first = client.get(f"{link}?tag=planted:text&waive=planted").text
    assert "planted" not in first
    upload_items(client, SCORES, "elsewhere")
    assert {client.get(f"{link}{more}").text for more in ("", "?page=7", "?page=all&x=1")} == {first}
    assert written.call_count == 1

    change_run(client, ids["a"], model="renamed")
    assert "corrected since" in text_of(client.get(link))
    assert 'lang="ko"' in client.get(f"{link}?lang=ko").text.partition("<head")[0]
    client.delete(f"/api/v1/shares/{link.removeprefix('/s/')}").raise_for_status()
    assert {client.get(link + suffix).status_code for suffix in ("", ".json", ".html", ".csv")} == {404}


@pytest.mark.both_databases
@pytest.mark.parametrize(("may_catch_up", "counts"), [(True, [0, 4, 4, 4, 4]), (False, [0, 1, 2, 3, 4])])
def test_readers_who_queue_amid_writes_share_one_later_computation(client, may_catch_up, counts):
    database, computed = client.app.state.database, []
    started, released, queued = threading.Event(), threading.Event(), threading.Semaphore(0)

    def read():
        with database.read(may_catch_up=may_catch_up) as tx:

            def compute():
                computed.append(count := count_runs(tx, RunFilter()))
                started.set()
                assert released.wait(30)
                return count

            count_runs(tx, RunFilter())
            return tx.remembered("count", compute, lambda _count: 0)

    with ThreadPoolExecutor(5) as pool:
        readers = [pool.submit(read)]
        assert started.wait(30)
        queue = database.caches.computed._queues["remembered", "count"]
        queue.lock = Announcing(queue.lock, queued)
        for model in "abcd":
            upload_items(client, {model: [0, 1]})
            readers.append(pool.submit(read))
            assert queued.acquire(timeout=30)
        released.set()
        assert [each.result() for each in readers] == counts
    assert sorted(computed) == sorted(set(counts))
