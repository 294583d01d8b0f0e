"""The demo beside the workbench. Gradio takes seconds to load, so it starts with its first request."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from typing import TYPE_CHECKING

from starlette.concurrency import run_in_threadpool
from starlette.types import ASGIApp, Receive, Scope, Send

from resight.demo.scratch import remove_stale

if TYPE_CHECKING:
    from resight.demo.application import Demo


class DemoOnDemand:
    def __init__(self) -> None:
        self._gate: ASGIApp | None = None
        self._starting, self._stopping = asyncio.Lock(), AsyncExitStack()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async with self._starting:
            if self._gate is None:
                demo = await run_in_threadpool(_build)
                await self._stopping.enter_async_context(demo.running())
                self._gate = demo.gate
        await self._gate(scope, receive, send)

    @asynccontextmanager
    async def lifespan(self, _: object) -> AsyncIterator[None]:
        remove_stale()
        async with self._stopping:
            yield


def _build() -> "Demo":
    from resight.demo.application import Demo
    from resight.sample import photos_folder

    return Demo(photos_folder())
