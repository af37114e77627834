"""Folders and archives, opened into plain files.

A member is written under a name of our own, so its path is only ever a label. Links are never followed.
"""

import errno
import gzip
import os
import re
import stat
import tarfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from tempfile import mkstemp
from typing import IO, Any
from zipfile import ZipFile, ZipInfo

from ..domain import limits
from ..domain.errors import InputError, TooLarge
from ..domain.language import _
from . import zips
from .files import InputFile
from .reading import Reading

_LITTER = re.compile(r"(^|/)(__MACOSX|\.DS_Store|\._[^/]*|Thumbs\.db|desktop\.ini|\.git|\.ipynb_checkpoints)(/|$)")
_WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".ods")
# Office and OpenDocument files are ZIP files with one of these members.
_WORKBOOK_MEMBERS = {"[Content_Types].xml", "mimetype"}
_UTF8_NAME_FLAG = 0x800
_CHUNK_BYTES = limits.MEGABYTE
# Folders and litter are not files, but an archive of nothing else must still end.
_ENTRIES_PER_FILE = 5


def files_under(paths: Sequence[Path]) -> list[InputFile]:
    """The files at these paths, each named from its path's last part down."""
    found = []
    for path in paths:
        if not path.is_file() and not path.is_dir():
            raise InputError(_("There is no file or folder at {path}.", path=str(path)), field="files")
        for file in _in_folder(path.resolve()) if path.is_dir() else [InputFile(path.name, path.resolve())]:
            found.append(file)
            _check_count(len(found))
    return found


def unpack(files: Sequence[InputFile], scratch: Path, reading: Reading) -> list[InputFile]:
    """The files, with each archive replaced by its members, which are written into `scratch`."""
    files = [file for file in files if not _LITTER.search(file.name)]
    _check_count(len(files))
    unpacker = _Unpacker(scratch, reading, files=len(files))
    return [plain for file in files for plain in unpacker.opened(file, depth=0)]


@dataclass
class _Unpacker:
    """The limits hold for an import as a whole, however its archives are nested."""

    scratch: Path
    reading: Reading
    files: int
    entries: int = 0
    written: int = 0
    filler: int = 0

    def opened(self, file: InputFile, depth: int) -> list[InputFile]:
        if file.location.is_symlink():
            self._skip_link(file)
            return []
        try:
            members = self._members(file)
        except (*zips.ZIP_FAULTS, tarfile.TarError) as error:
            if getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT):
                raise
            if isinstance(error, PermissionError):
                self.reading.skip(file, _("There is no permission to read it."))
            elif file.path.suffix.lower() in _WORKBOOK_SUFFIXES:
                self.reading.skip(file, _("This workbook is damaged or cut short. Save or copy it again."))
            else:
                reason = _("The archive is damaged, encrypted or packed in an unusual way. Unpack it and upload that.")
                self.reading.skip(file, reason)
            return []
        if members is None:
            return [file]
        if depth >= limits.ARCHIVE_NESTING:
            message = _(
                "Archives can be nested {limit} deep, and {file} lies deeper. Unpack the outer ones first.",
                limit=limits.ARCHIVE_NESTING,
                file=file.name,
            )
            raise TooLarge(message)
        if not members:
            self.reading.skip(file, _("The archive holds no files."))
        return [plain for member in members for plain in self.opened(member, depth + 1)]

    def _members(self, file: InputFile) -> list[InputFile] | None:
        """None if the file is no archive."""
        if file.head.startswith(b"\x1f\x8b\x08"):
            self.files -= 1
            with _MeteredGzip(file) as stream:
                holds_tar = _is_tar(stream.read(tarfile.BLOCKSIZE))
                stream.seek(0)
                if holds_tar:
                    return list(self._from_tar(file, stream))
                return [self._write(file, re.sub(r"(?i)\.gz(ip)?$", "", file.name), stream)]
        if _is_tar(file.head):
            self.files -= 1
            with file.location.open("rb") as plain:
                return list(self._from_tar(file, plain))
        if zips.is_zip(file) and not zips.starts_as_inspect_log(file):
            with zips.open_zip(file) as archive:
                names = set(archive.namelist())
                if not names & _WORKBOOK_MEMBERS and not zips.is_inspect_log(names):
                    self.files -= 1
                    return list(self._from_zip(file, archive))
        return None

    def _from_zip(self, file: InputFile, archive: ZipFile) -> Iterator[InputFile]:
        # Where a name repeats, the last one wins, as it does on unpacking.
        named = {_zip_name(member): member for member in archive.infolist()}
        wanted = {name: each for name, each in named.items() if not name.endswith("/") and not _LITTER.search(name)}
        declared = sum(member.file_size for member in wanted.values())
        _check_count(self.files + len(wanted))
        zips.check_unpacked_size(file, self.written + declared)
        zips.check_expansion(file, file.size, declared)
        for name, member in wanted.items():
            if stat.S_ISLNK(member.external_attr >> 16):
                self._skip_link(InputFile(_inside(file, name), file.location))
                continue
            with zips.open_member(archive, member) as stream:
                unpacked = self._write(file, _inside(file, name), stream, at_most=member.file_size)
            yield unpacked

    def _from_tar(self, file: InputFile, stream: Any) -> Iterator[InputFile]:
        declared, before = 0, self.written
        with tarfile.open(fileobj=stream, mode="r:") as archive:
            for member in archive:
                self.entries += 1
                _check_count(self.entries // _ENTRIES_PER_FILE)
                declared += member.size
                zips.check_unpacked_size(file, before + declared)
                zips.check_expansion(file, file.size, declared)
                name = _inside(file, _decoded(member.name.encode("utf-8", "surrogateescape")))
                if member.isdir() or _LITTER.search(name):
                    continue
                content = archive.extractfile(member) if member.isreg() else None
                if content is None:
                    self._skip_link(InputFile(name, file.location))
                else:
                    yield self._write(file, name, content)

    def _write(self, archive: InputFile, name: str, stream: Any, at_most: int | None = None) -> InputFile:
        self.files += 1
        _check_count(self.files)
        suffix = PurePosixPath(name).suffix
        descriptor, location = mkstemp(suffix if re.fullmatch(r"\.[A-Za-z0-9]{1,10}", suffix) else "", dir=self.scratch)
        with os.fdopen(descriptor, "wb") as target:
            while chunk := stream.read(_CHUNK_BYTES):
                self.written += target.write(chunk)
                zips.check_unpacked_size(archive, self.written)
                self._check_filler(archive, chunk)
                if at_most is not None and target.tell() > at_most:
                    raise ValueError("a member is longer than it declares")
        return InputFile(name, Path(location))

    def _check_filler(self, archive: InputFile, chunk: bytes) -> None:
        """A loosely packed bomb would otherwise be written out right up to the size limit."""
        self.filler += len(chunk) if chunk == chunk[:1] * _CHUNK_BYTES else 0
        if self.filler > limits.EXPANSION_FREE_BYTES:
            raise TooLarge(_("{file} unpacks to a long run of one byte, which no real results do.", file=archive.name))

    def _skip_link(self, file: InputFile) -> None:
        self.reading.skip(file, _("It is a link, and links are not followed. Upload the file itself."))


class _MeteredGzip(gzip.GzipFile):
    """Gzip declares no usable size, so its expansion is checked as it is read."""

    def __init__(self, file: InputFile) -> None:
        super().__init__(file.location, "rb")
        self._file = file
        self._is_measured = False

    def read(self, size: int | None = -1) -> bytes:
        # `tarfile` reads a header whole, at whatever length it claims.
        if size is None or not 0 <= size <= limits.LINE_BYTES:
            raise tarfile.ReadError(size)
        chunk = super().read(size)
        packed: IO[bytes] = self.fileobj  # type: ignore[assignment]
        zips.check_expansion(self._file, packed.tell(), self.tell())
        zips.check_unpacked_size(self._file, self.tell())
        at_this_rate = self.tell() * self._file.size / max(packed.tell(), 1)
        if self.tell() > limits.EXPANSION_FREE_BYTES and at_this_rate > limits.UNPACKED_BYTES and not self._is_measured:
            self._measure()
        return chunk

    def _measure(self) -> None:
        """Unpacking it into nothing is several times as fast as writing it out right up to the limit."""
        self._is_measured = True
        with _MeteredGzip(self._file) as whole:
            whole._is_measured = True
            while whole.read(_CHUNK_BYTES):
                pass


def _in_folder(root: Path) -> Iterator[InputFile]:
    for folder, subfolders, names in os.walk(root):
        subfolders[:] = sorted(name for name in subfolders if not _LITTER.search(name))
        for name in sorted(names + subfolders):
            path = Path(folder, name)
            if (path.is_symlink() or path.is_file()) and not _LITTER.search(name):
                yield InputFile(path.relative_to(root.parent).as_posix(), path)


def _check_count(files: int) -> None:
    if files > limits.FILES:
        raise TooLarge(_("One import can hold at most {limit:,} files. Import them in parts.", limit=limits.FILES))


def _is_tar(head: bytes) -> bool:
    return head.startswith((b"ustar\0", b"ustar  \0"), 257)


def _inside(archive: InputFile, member: str) -> str:
    return "/".join([archive.name, *(part for part in member.split("/") if part not in ("", ".", ".."))])


def _zip_name(member: ZipInfo) -> str:
    name = member.orig_filename
    # Without the flag, `zipfile` has read the name as CP437.
    return (name if member.flag_bits & _UTF8_NAME_FLAG else _decoded(name.encode("cp437"))).replace("\\", "/")


def _decoded(name: bytes) -> str:
    """macOS writes member names in UTF-8 and Korean Windows in CP949, and neither says so."""
    for encoding in ("utf-8", "cp949"):
        with suppress(UnicodeDecodeError):
            return name.decode(encoding)
    return name.decode("cp437")
