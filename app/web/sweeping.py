"""Housekeeping for as long as the server runs: abandoned uploads' files, and memory that large requests have freed."""

import asyncio
import ctypes
import logging
import platform
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from fastapi.concurrency import run_in_threadpool

from ..domain.errors import StorageUnavailable
from ..ingest.staging import sweep

SWEEP_SECONDS = 60
TRIM_SECONDS = 5


def _sweep() -> None:
    try:
        sweep()
    except (OSError, StorageUnavailable) as error:
        logging.getLogger(__name__).warning("Temporary files could not be swept: %s", error)


def _trim() -> None:
    """The GNU allocator keeps freed memory for good wherever anything in use lies above it."""
    ctypes.CDLL(None).malloc_trim(0)


async def _every(seconds: float, work: Callable[[], None]) -> None:
    while True:
        await asyncio.sleep(seconds)
        await run_in_threadpool(work)


@asynccontextmanager
async def sweeping() -> AsyncIterator[None]:
    await run_in_threadpool(_sweep)
    tasks = [asyncio.create_task(_every(SWEEP_SECONDS, _sweep))]
    if platform.libc_ver()[0] == "glibc":
        tasks.append(asyncio.create_task(_every(TRIM_SECONDS, _trim)))
    yield
    for task in tasks:
        task.cancel()
