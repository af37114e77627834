"""A bounded cache that threads can share."""

from collections.abc import Callable, Hashable
from threading import Lock
from typing import Any, TypeVar

from cachetools import LRUCache

T = TypeVar("T")


class Cache:
    def __init__(self, capacity_bytes: int) -> None:
        self._entries: LRUCache[Hashable, tuple[Any, int]] = LRUCache(capacity_bytes, lambda entry: entry[1])
        self._lock = Lock()

    def get(self, key: Hashable) -> Any:
        with self._lock:
            return self._entries.get(key, (None, 0))[0]

    def put(self, key: Hashable, value: object, size_bytes: int) -> None:
        with self._lock:
            if size_bytes < self._entries.maxsize / 2:
                # Even an empty value takes room.
                self._entries[key] = (value, size_bytes + 1024)

    def through(self, key: Hashable, compute: Callable[[], T], size_bytes: Callable[[T], int]) -> T:
        value: T | None = self.get(key)
        if value is None:
            value = compute()
            self.put(key, value, size_bytes(value))
        return value
