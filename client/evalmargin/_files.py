"""Files and folders as the body of an upload."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ._errors import InvalidInput

MEGABYTE = 1024**2
LARGE_UPLOAD_BYTES = 8 * MEGABYTE
_LITTER = (".git", ".ipynb_checkpoints", "__MACOSX", ".DS_Store")
# Results often lie beside their checkpoint's weights, which are no results and run to gigabytes.
_WEIGHTS = (".safetensors", ".bin", ".pt", ".pth", ".ckpt", ".gguf", ".onnx", ".distcp")

# Told the bytes sent so far, and how many there are in all.
Progress = Callable[[int, int], None]


class File(NamedTuple):
    # With its folders, which may name the model or the step.
    name: str
    content: Path | bytes

    @property
    def size(self) -> int:
        return len(self.content) if isinstance(self.content, bytes) else self.content.stat().st_size

    def chunks(self) -> Iterator[bytes]:
        if isinstance(self.content, bytes):
            yield from (self.content[start : start + MEGABYTE] for start in range(0, len(self.content), MEGABYTE))
            return
        with self.content.open("rb") as stream:
            yield from iter(lambda: stream.read(MEGABYTE), b"")


def files_at(path: Path) -> list[File]:
    """Each is named from the path's last part down."""
    if path.is_file():
        return [File(path.name, path)]
    if not path.is_dir():
        raise InvalidInput(f"There is no file or folder at {path}.")
    root, found = path.resolve(), []
    for folder, subfolders, names in os.walk(root):
        subfolders[:] = sorted(set(subfolders).difference(_LITTER))
        files = (Path(folder, name) for name in sorted(names) if name not in _LITTER and not name.endswith(_WEIGHTS))
        found += [File(each.relative_to(root.parent).as_posix(), each) for each in files if each.is_file()]
    if not found:
        raise InvalidInput(f"The folder {path} holds no files of results.")
    return found


def multipart(boundary: str, files: Sequence[File], answers: Sequence[str], progress: Progress) -> Iterator[bytes]:
    """httpx's own encoder wants every file open at once, and a folder can hold more than a process may open."""
    opening = f"--{boundary}\r\nContent-Disposition: form-data; name="
    for answer in answers:
        yield f'{opening}"set"\r\n\r\n{answer}\r\n'.encode(errors="replace")
    try:
        sent, total = 0, sum(file.size for file in files)
        for file in files:
            quoted = file.name.translate({ord('"'): "%22", ord("\r"): "%0D", ord("\n"): "%0A"})
            yield f'{opening}"files"; filename="{quoted}"\r\n\r\n'.encode(errors="replace")
            for chunk in file.chunks():
                yield chunk
                sent += len(chunk)
                progress(sent, total)
            yield b"\r\n"
    except OSError as error:
        raise InvalidInput(f"A file cannot be read: {error}") from error
    yield f"--{boundary}--\r\n".encode()


class PrintedProgress:
    """One line on standard error, for a large upload. It changes at most twenty times, so that a log stays short."""

    def __init__(self) -> None:
        self._shown = -1

    def __call__(self, sent: int, total: int) -> None:
        percent = 5 * (20 * sent // max(total, sent, 1))
        if total >= LARGE_UPLOAD_BYTES and percent != self._shown:
            self._shown = percent
            line = f"\rUploading {total / MEGABYTE:,.0f} MB: {percent}%"
            print(line, end=". The server is reading it.\n" if percent == 100 else "", file=sys.stderr, flush=True)
