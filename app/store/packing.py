"""Item sets and score arrays as compressed bytes. These layouts are stored, so they must stay readable."""

import json
from typing import Any

import numpy as np

from ..domain.items import ItemScores, ItemSet
from ..domain.texts import zstd

_COUNT = np.dtype("<u4")
_SCORE = np.dtype("<f8")


def pack_json(value: object) -> bytes:
    return zstd.compress(json.dumps(value, separators=(",", ":")).encode())


def unpack_json(packed: bytes) -> Any:
    return json.loads(zstd.decompress(packed))


def pack_items(items: ItemSet) -> bytes:
    return pack_json([items.ids, items.labels, items.fingerprints, items.fingerprint_kind])


def unpack_items(packed: bytes) -> ItemSet:
    return ItemSet(*unpack_json(packed))


def pack_scores(scores: ItemScores) -> bytes:
    """The number of items, each item's number of attempts, then every attempt's score."""
    counts = np.concatenate(([len(scores.attempts)], scores.attempts)).astype(_COUNT)
    return zstd.compress(counts.tobytes() + scores.values.astype(_SCORE, copy=False).tobytes())


def unpack_scores(packed: bytes) -> ItemScores:
    raw = zstd.decompress(packed)
    items = int(np.frombuffer(raw, _COUNT, count=1)[0])
    attempts = np.frombuffer(raw, _COUNT, count=items, offset=_COUNT.itemsize).astype(np.int64)
    return ItemScores(np.frombuffer(raw, _SCORE, offset=(items + 1) * _COUNT.itemsize).astype(np.float64), attempts)
