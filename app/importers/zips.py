"""ZIP files, which may be archives, Inspect logs or workbooks, and the limits on whatever is unpacked."""

import io
import struct
import zlib
from collections.abc import Collection
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from ..domain import limits
from ..domain.errors import TooLarge
from ..domain.language import _
from ..domain.texts import zstd
from .files import InputFile

ZIP_ZSTANDARD = 93
INSPECT_START = "_journal/start.json"
INSPECT_HEADER = "header.json"
# What a damaged, encrypted or unusually packed ZIP file raises. A bad offset is an OSError or a ValueError.
ZIP_FAULTS = (BadZipFile, EOFError, OSError, RuntimeError, ValueError, struct.error, zlib.error, zstd.ZstdError)

_LOCAL_HEADER = struct.Struct("<4s22xHH")
_ZIP64_END = struct.Struct("<4s36xQ")
_TAIL_BYTES = 66 * 1024


def is_zip(file: InputFile) -> bool:
    return file.head.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def starts_as_inspect_log(file: InputFile) -> bool:
    """True of a log as Inspect wrote it, even one cut short, without reading its list of members."""
    return is_zip(file) and file.head.startswith(INSPECT_START.encode(), _LOCAL_HEADER.size)


def is_inspect_log(names: Collection[str]) -> bool:
    has_samples = any(name == "summaries.json" or name.startswith("samples/") for name in names)
    return INSPECT_START in names or (INSPECT_HEADER in names and (has_samples or len(names) == 1))


def open_zip(file: InputFile) -> ZipFile:
    with file.location.open("rb") as stream:
        stream.seek(max(0, file.size - _TAIL_BYTES))
        tail = stream.read()
    end = tail.rfind(b"PK\x06\x06")
    is_zip64 = end >= 0 and tail.startswith(b"PK\x06\x07", end + 56)
    if is_zip64 and _ZIP64_END.unpack_from(tail, end)[1] > limits.ZIP_DIRECTORY_BYTES:
        raise TooLarge(_("{file} has too many members to be opened. Split it up.", file=file.name))
    return ZipFile(file.location)


def open_member(archive: ZipFile, member: ZipInfo) -> IO[bytes]:
    """A stream that unpacks no more than is read from it. `zipfile` cannot promise that of bzip2 or LZMA."""
    if member.compress_type in (ZIP_STORED, ZIP_DEFLATED):
        return archive.open(member)
    if member.compress_type != ZIP_ZSTANDARD or archive.fp is None:
        raise BadZipFile(member.compress_type)
    # `zipfile` stops at the end of the first Zstandard frame, and Inspect starts a new one every 200 MiB.
    archive.fp.seek(member.header_offset)
    _signature, name_length, extra_length = _LOCAL_HEADER.unpack(archive.fp.read(_LOCAL_HEADER.size))
    archive.fp.seek(name_length + extra_length, io.SEEK_CUR)
    packed = archive.fp.read(min(member.compress_size, limits.JSON_DOCUMENT_BYTES))
    return zstd.ZstdFile(io.BytesIO(packed))  # type: ignore[return-value]


def member_bytes(archive: ZipFile, member: ZipInfo) -> bytes:
    with open_member(archive, member) as stream:
        content = stream.read(member.file_size)
    if zlib.crc32(content) != member.CRC:
        raise BadZipFile(member.filename)
    return content


def check_expansion(file: InputFile, packed: int, unpacked: int) -> None:
    if unpacked > limits.EXPANSION_FREE_BYTES + limits.EXPANSION * packed:
        message = _(
            "{file} unpacks to more than {limit} times its size, which no real results do.",
            file=file.name,
            limit=limits.EXPANSION,
        )
        raise TooLarge(message)


def check_unpacked_size(file: InputFile, unpacked: int) -> None:
    if unpacked > limits.UNPACKED_BYTES:
        message = _(
            "With {file}, this import unpacks to more than {limit:,} MB. Import it in parts.",
            file=file.name,
            limit=limits.UNPACKED_BYTES // limits.MEGABYTE,
        )
        raise TooLarge(message)
