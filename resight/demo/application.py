"""Puts the demo together."""

import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from fastapi import FastAPI

from reid_core.catalog.api import Catalog
from reid_core.catalog.jobs import Repeater
from resight.demo.examples import choose_examples
from resight.demo.gate import Gate
from resight.demo.inbox import Inbox
from resight.demo.limits import Limits
from resight.demo.publishing import Host
from resight.demo.scratch import Scratch
from resight.demo.visits import Visits
from resight.workbench.state.tasks import RecentTasks, Task

STOPPING_SECONDS = 30


class Demo:
    """Its page answers at once, while the models load and the example catalog is built."""

    def __init__(self, sample_folder: Path, published: Path | None = None) -> None:
        limits, examples = Limits.from_environment(), choose_examples(sample_folder)
        self._scratch = Scratch()
        folder = self._scratch.folder
        os.environ |= {"GRADIO_ANALYTICS_ENABLED": "False", "GRADIO_TEMP_DIR": str(folder / "uploads")}
        import gradio as gr  # only now, as it reads those variables

        from resight.demo.actions import Actions
        from resight.demo.page import build_page, page_style

        self._examples = examples
        self._building: RecentTasks[Catalog] = RecentTasks(1)
        self.host, self._inbox = Host(published), Inbox(folder / "uploads", limits)
        self._visits = Visits(folder / "visits", limits, lambda: self.preparing().result())
        self._page = build_page(Actions(self._visits, self._inbox, examples, self.host), examples, limits)
        self._gradio = gr.mount_gradio_app(
            FastAPI(openapi_url=None),
            self._page,
            "/",
            footer_links=[],
            run_history=False,
            show_error=False,
            ssr_mode=False,
            enable_monitoring=False,
            mcp_server=False,
            **page_style(),
        )
        self.gate = Gate(self._gradio, self._visits, self._inbox, limits)
        self.preparing()

    def preparing(self) -> Task[Catalog]:
        """One that failed, as for want of a connection, is tried again."""
        folder = self._scratch.folder / "examples"
        return self._building.get(None, "Preparing", lambda progress: self._examples.build_catalog(folder, progress))

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        sweeper = Repeater(self._sweep)
        try:
            async with self._gradio.router.lifespan_context(self._gradio):
                yield
        finally:
            sweeper.stop()
            self.close()

    def close(self) -> None:
        """The example catalog may still be being written into the folder that this removes."""
        self._building.stop(STOPPING_SECONDS)
        self._scratch.remove()

    def _sweep(self) -> None:
        self._inbox.discard(None)
        self._visits.sweep(self._forget)

    def _forget(self, session: str) -> None:
        """Gradio keeps the last value of every component of a session, which includes the pictures."""
        self._inbox.discard(session)
        states, queue = self._page.state_holder, self._page._queue
        with states.lock:
            states.session_data.pop(session, None)
            states.time_last_used.pop(session, None)
        if not queue.pending_event_ids_session.get(session):
            queue.pending_messages_per_session.pop(session, None)
