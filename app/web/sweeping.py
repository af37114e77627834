"""Remove what abandoned uploads have left in the temporary directory, for as long as the server runs."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi.concurrency import run_in_threadpool

from ..domain.errors import StorageUnavailable
from ..ingest.staging import sweep

SWEEP_SECONDS = 60


async def _sweep() -> None:
    try:
        await run_in_threadpool(sweep)
    except (OSError, StorageUnavailable) as error:
        logging.getLogger(__name__).warning("Temporary files could not be swept: %s", error)


@asynccontextmanager
async def sweeping() -> AsyncIterator[None]:
    async def now_and_then() -> None:
        while True:
            await asyncio.sleep(SWEEP_SECONDS)
            await _sweep()

    await _sweep()
    sweeper = asyncio.create_task(now_and_then())
    yield
    sweeper.cancel()
