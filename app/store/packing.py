"""Item sets, score arrays and votes as compressed bytes. These layouts are stored, so they must stay readable."""

import json
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..domain.items import ItemScores, ItemSet
from ..domain.texts import zstd
from ..domain.votes import Named, Votes

_COUNT = np.dtype("<u4")
_SCORE = np.dtype("<f8")
_ONE = np.ones(1, _COUNT).tobytes()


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
    attempts = np.frombuffer(raw, _COUNT, count=items, offset=_COUNT.itemsize)
    values = np.frombuffer(raw, _SCORE, offset=(items + 1) * _COUNT.itemsize).astype(np.float64)
    return (
        ItemScores.one_each(values)
        if raw.startswith(_ONE * items, _COUNT.itemsize)
        else ItemScores(values, attempts.astype(np.int64))
    )


def pack_votes(votes: Votes) -> bytes:
    """One line of JSON with the names, then the codes of the models, prompts and voters, then the shares.

    Codes take the fewest bytes that hold the number of their names.
    """
    named = votes.models, votes.prompts, votes.voters
    codes = (each.codes.astype(_code_type(each.names)).tobytes() for each in named)
    head = json.dumps([len(votes), *(each.names for each in named)]).encode()
    return zstd.compress(b"".join([head, b"\n", *codes, votes.shares.astype(_SCORE, copy=False).tobytes()]), level=1)


def unpack_votes(packed: bytes) -> Votes:
    raw = zstd.decompress(packed)
    offset = raw.index(b"\n") + 1
    count, *all_names = json.loads(raw[:offset])
    named = []
    for names, shape in zip(all_names, ((2, count), (count,), (count,)), strict=True):
        codes = np.frombuffer(raw, _code_type(names), math.prod(shape), offset)
        offset += codes.nbytes
        named.append(Named(names, codes.astype(np.int32).reshape(shape)))
    return Votes(named[0], np.frombuffer(raw, _SCORE, offset=offset).astype(np.float64), *named[1:])


def _code_type(names: Sequence[str]) -> np.dtype[Any]:
    return np.min_scalar_type(len(names)).newbyteorder("<")
