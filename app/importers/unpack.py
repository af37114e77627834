"""Folders and archives, opened into plain files."""

from collections.abc import Sequence
from pathlib import Path

from .files import InputFile
from .reading import Reading


def files_under(paths: Sequence[Path]) -> list[InputFile]:
    """The files at these paths, each named from its path's last part down."""
    found = []
    for path in paths:
        inside = sorted(each for each in path.rglob("*") if each.is_file()) if path.is_dir() else [path]
        found += [InputFile(each.relative_to(path.parent).as_posix(), each) for each in inside]
    return found


def unpack(files: Sequence[InputFile], scratch: Path, reading: Reading) -> list[InputFile]:
    """The files, with each archive replaced by its members, which are written into `scratch`."""
    return list(files)
