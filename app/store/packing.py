"""Item sets, score arrays and votes as compressed bytes. These layouts are stored, so they must stay readable."""

import json
from typing import Any

import numpy as np

from ..domain.items import ItemScores, ItemSet
from ..domain.texts import zstd
from ..domain.votes import Named, Votes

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


def pack_votes(votes: Votes) -> bytes:
    """One line of JSON with the names, then each vote's two models, prompt and voter as codes, then the shares."""
    names = json.dumps([votes.models.names, votes.prompts.names, votes.voters.names]).encode()
    codes = np.vstack([votes.models.codes, votes.prompts.codes, votes.voters.codes]).astype(_COUNT)
    return zstd.compress(b"%s\n%s%s" % (names, codes.tobytes(), votes.shares.astype(_SCORE).tobytes()), level=1)


def unpack_votes(packed: bytes) -> Votes:
    names, _break, raw = zstd.decompress(packed).partition(b"\n")
    models, prompts, voters = json.loads(names)
    count = len(raw) // (4 * _COUNT.itemsize + _SCORE.itemsize)
    codes = np.frombuffer(raw, _COUNT, count=4 * count).reshape(4, count).astype(np.int32)
    shares = np.frombuffer(raw, _SCORE, offset=codes.nbytes).astype(np.float64)
    return Votes(Named(models, codes[:2]), shares, Named(prompts, codes[2]), Named(voters, codes[3]))
