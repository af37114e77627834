"""A bounded cache that threads can share."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from threading import Lock
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from cachetools import LRUCache

# Even an empty value takes room.
ENTRY_BYTES = 500

T = TypeVar("T")


@dataclass
class _Queue:
    """It lasts while a thread waits in it, so even a value that is too large to keep serves all of them."""

    lock: Lock = field(default_factory=Lock)
    value: Any = None


class Cache:
    def __init__(self, capacity_bytes: int) -> None:
        self._entries: LRUCache[Hashable, tuple[Any, int]] = LRUCache(capacity_bytes, lambda entry: entry[1])
        self._queues: WeakValueDictionary[Hashable, _Queue] = WeakValueDictionary()
        self._lock = Lock()

    def get(self, key: Hashable) -> Any:
        with self._lock:
            return self._entries.get(key, (None, 0))[0]

    def put(self, key: Hashable, value: object, size_bytes: int) -> None:
        with self._lock:
            if size_bytes + ENTRY_BYTES <= self._entries.maxsize:
                self._entries[key] = (value, size_bytes + ENTRY_BYTES)

    def through(
        self,
        key: Hashable,
        compute: Callable[[], T],
        size_bytes: Callable[[T], int],
        is_current: Callable[[T], bool] = lambda _value: True,
        after_waiting: Callable[[], None] = lambda: None,
    ) -> T:
        """One thread computes a missing value, and the others that want it wait for that."""
        value: T | None = self.get(key)
        if value is not None and is_current(value):
            return value
        with self._lock:
            queue = self._queues.setdefault(key, _Queue())
        must_wait = queue.lock.locked()
        with queue.lock:
            if must_wait:
                after_waiting()
            value = self.get(key) if queue.value is None else queue.value
            if value is None or not is_current(value):
                value = queue.value = compute()
                self.put(key, value, size_bytes(value))
            return value
