"""Questions, targets and responses, compressed in chunks as they are read so that a large file is never held whole."""

import json
import sys
from collections.abc import Sequence
from dataclasses import dataclass

from pydantic_core import to_json

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

__all__ = ["JUDGMENT_MARK", "ItemText", "TextChunk", "TextPacker", "zstd"]

# Between a response and what a judge said of it, which a person who grades it must not see.
JUDGMENT_MARK = "\n\n[judgment]\n"
ITEMS_PER_CHUNK = 128
CHARACTERS_PER_CHUNK = 4_000_000


@dataclass(frozen=True)
class ItemText:
    question: str = ""
    target: str = ""
    responses: Sequence[str] = ()


@dataclass(frozen=True)
class TextChunk:
    item_ids: Sequence[str]
    packed: bytes

    def unpack(self) -> dict[str, ItemText]:
        rows = json.loads(zstd.decompress(self.packed))
        return {item_id: ItemText(*row) for item_id, row in zip(self.item_ids, rows, strict=True)}


class TextPacker:
    """Add each item once, with one response for each repeat."""

    def __init__(self) -> None:
        self._chunks: list[TextChunk] = []
        self._waiting: dict[str, tuple[bytes, bytes, list[bytes]]] = {}
        self._characters = 0

    def add(self, item_id: str, text: ItemText) -> None:
        self._waiting[item_id] = (_utf8(text.question), _utf8(text.target), list(map(_utf8, text.responses)))
        self._characters += len(text.question) + sum(map(len, text.responses))
        if len(self._waiting) >= ITEMS_PER_CHUNK or self._characters >= CHARACTERS_PER_CHUNK:
            self._flush()

    def chunks(self) -> list[TextChunk]:
        self._flush()
        return self._chunks

    def _flush(self) -> None:
        if self._waiting:
            rows = to_json(list(self._waiting.values()))
            self._chunks.append(TextChunk(list(self._waiting), zstd.compress(rows, level=1)))
            self._waiting, self._characters = {}, 0


def _utf8(text: str) -> bytes:
    """A response that was cut off can end in half a character, which `to_json` would refuse."""
    return text.encode("utf-8", "replace")
