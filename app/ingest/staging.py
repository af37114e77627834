"""Private temporary folders for uploads, which no crash leaves behind for long.

Whoever uses a folder holds a lock on it, which the system drops when the process dies. So a folder that is not locked
is either waiting for its preview to be saved, or is litter. Processes on one machine share the folders.
"""

import errno
import fcntl
import os
import shutil
import stat
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from secrets import token_urlsafe
from tempfile import gettempdir

from ..domain.errors import NotFound, StorageUnavailable
from ..domain.language import _
from ..domain.text import digest

EXPIRY_MINUTES = 30
PRIVATE = 0o700


class Gone(NotFound):
    def __init__(self) -> None:
        message = _(
            "The files of this upload are no longer on the server, which keeps them for {minutes} minutes after "
            "the last change. Nothing was stored. Choose them again.",
            minutes=EXPIRY_MINUTES,
        )
        super().__init__(message)


@dataclass(frozen=True)
class Stage:
    token: str

    @property
    def id(self) -> str:
        """Safe to show and to store: it does not give the token away."""
        return digest(self.token)[:32]

    @property
    def folder(self) -> Path:
        return _root() / self.id

    def keep(self) -> None:
        """Let the folder outlive this request, until it expires."""
        _mark(self.folder).touch()

    def discard(self) -> None:
        _mark(self.folder).unlink(missing_ok=True)


@contextmanager
def new_stage() -> Iterator[Stage]:
    """An empty folder, which is removed afterwards unless it was kept."""
    stage = Stage(token_urlsafe(24))
    with _explaining_full_disk(), ExitStack() as held:
        # No sweep may see the folder before it is locked.
        with _locked(_root(), fcntl.LOCK_SH):
            stage.folder.mkdir(PRIVATE)
            held.enter_context(_locked(stage.folder))
        held.callback(_remove_unless_kept, stage.folder)
        yield stage


@contextmanager
def reopened(token: str) -> Iterator[Stage]:
    """A kept folder, for one request at a time. Using it puts off its expiry."""
    stage = Stage(token)
    with _explaining_full_disk(), ExitStack() as held:
        try:
            held.enter_context(_locked(stage.folder))
        except FileNotFoundError:
            raise Gone from None
        held.callback(_remove_unless_kept, stage.folder)
        if not _is_waiting(stage.folder):
            stage.discard()
            raise Gone
        stage.keep()
        try:
            yield stage
        finally:
            # Reading may have taken much of the time allowed.
            with suppress(FileNotFoundError):
                os.utime(_mark(stage.folder))


def sweep() -> None:
    """Remove what a dead process left, and uploads that were never saved."""
    with _locked(_root()):
        folders = list(_root().iterdir())
    for folder in folders:
        with suppress(BlockingIOError, FileNotFoundError), _locked(folder, fcntl.LOCK_EX | fcntl.LOCK_NB):
            if not _is_waiting(folder):
                shutil.rmtree(folder, ignore_errors=True)


def _root() -> Path:
    root = Path(gettempdir(), f"evalmargin-uploads-{os.getuid()}")
    root.mkdir(PRIVATE, exist_ok=True)
    # Anyone can make a folder of this name first. What lies in it holds API keys, and is trusted when read back.
    found = root.lstat()
    if not stat.S_ISDIR(found.st_mode) or found.st_uid != os.getuid() or stat.S_IMODE(found.st_mode) != PRIVATE:
        message = _("The folder {path} is not private to this server. Remove it, or set TMPDIR.", path=str(root))
        raise StorageUnavailable(message)
    return root


def _mark(folder: Path) -> Path:
    return folder / "kept"


def _is_waiting(folder: Path) -> bool:
    try:
        return time.time() - _mark(folder).stat().st_mtime < 60 * EXPIRY_MINUTES
    except FileNotFoundError:
        return False


def _remove_unless_kept(folder: Path) -> None:
    if not _mark(folder).exists():
        shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def _locked(folder: Path, how: int = fcntl.LOCK_EX) -> Iterator[None]:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, how)
        yield
    finally:
        os.close(descriptor)


@contextmanager
def _explaining_full_disk() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        message = _("The server's temporary folder is full, so nothing was stored. Free some space and try again.")
        raise StorageUnavailable(message) from error
