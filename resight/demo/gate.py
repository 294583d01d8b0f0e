"""Stands before Gradio: takes the uploads, watches the connections, and closes the routes that are not needed."""

import asyncio
import json
import re
from collections.abc import AsyncGenerator, Iterator
from contextlib import suppress
from typing import Any

from starlette.background import BackgroundTask
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile
from starlette.formparsers import MultiPartException, MultiPartParser
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from resight.demo.gallery import DOWNLOAD_NAME
from resight.demo.inbox import MB, Inbox
from resight.demo.limits import Limits
from resight.demo.visits import Visits

# Not among them: Gradio's file server, its proxy, its saved states, and its calls that skip the queue.
OPEN = re.compile(
    r"/|/config/?|/theme\.css|/favicon\.ico|/manifest\.json|/robots\.txt|/(assets|static|svelte)/.*"
    r"|/gradio_api/(info/?|queue/data|cancel|reset/?|app_id/?|startup-events)"
)
FULL_PHOTOS_AT_ONCE = 4
LARGEST_EVENT = 4 * MB  # a painted mask is the largest


class Gate:
    def __init__(self, gradio: ASGIApp, visits: Visits, inbox: Inbox, limits: Limits) -> None:
        self._gradio, self._visits, self._inbox, self._limits = gradio, visits, inbox, limits

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return
        try:
            answer = await self._answer(Request(scope, receive))
        except ClientDisconnect:
            return
        await answer(scope, receive, send)

    async def _answer(self, request: Request) -> ASGIApp:
        path = request.scope["path"].removeprefix(request.scope.get("root_path", ""))
        match request.method, path.split("/")[1:]:
            case "POST", ["gradio_api", "upload"]:
                return JSONResponse(await self._upload(request))
            case "GET", ["gradio_api", "upload_progress"]:
                return Response('data: {"msg": "done"}\n\n', media_type="text/event-stream")
            case "POST", ["gradio_api", "queue", "join"]:
                return await self._join(request)
            case "GET", ["gradio_api", "heartbeat", session]:
                return self._watched(session)
            case "POST", ["leave", session]:
                self._visits.leave(session)
                return Response(status_code=204)
            case "GET", ["download", session, token] if token.isalnum():
                if file := self._visits.download(session, token):
                    headers, delete = {"Cache-Control": "no-store"}, BackgroundTask(file.unlink, missing_ok=True)
                    return FileResponse(file, headers=headers, filename=DOWNLOAD_NAME, background=delete)
        return self._gradio if OPEN.fullmatch(path) else _refusal(404, "There is nothing here.")

    async def _upload(self, request: Request) -> list[str]:
        most_mb, most_files = FULL_PHOTOS_AT_ONCE * self._limits.upload_mb, self._limits.gallery_photos
        stream = request.stream()
        try:
            form = await MultiPartParser(request.headers, _at_most(stream, most_mb * MB), max_files=most_files).parse()
        except (MultiPartException, KeyError, ValueError):
            async for _ in stream:  # a browser reads no answer before it has sent everything
                pass
            cause = f"send at most {most_files} photos and {most_mb} MB at once; {self._inbox.too_large}"
            return [self._inbox.refuse("This upload", cause)]
        try:
            files = [each for each in form.getlist("files") if isinstance(each, UploadFile)]
            return [
                await run_in_threadpool(self._inbox.put, (each.filename or "photo")[-200:], each.file, each.size or 0)
                for each in files
            ]
        finally:
            await form.close()

    async def _join(self, request: Request) -> ASGIApp:
        """An event may name only its own visit's uploads. Gradio would also fetch a web address."""
        try:
            body = b"".join([chunk async for chunk in _at_most(request.stream(), LARGEST_EVENT)])
            event = json.loads(body)
            session, paths = str(event["session_hash"]), list(_paths_in(event["data"]))
        except (MultiPartException, KeyError, TypeError, ValueError, RecursionError):
            return _refusal(400, "This request cannot be read.")
        self._visits.note(session)
        if not all(self._inbox.claim(path, session) for path in paths):
            return _refusal(400, "Upload the photo itself, then try again.")

        async def replay() -> Message:
            return {"type": "http.request", "body": body}

        return lambda scope, _, send: self._gradio(scope, replay, send)

    def _watched(self, session: str) -> ASGIApp:
        async def heartbeat(scope: Scope, receive: Receive, send: Send) -> None:
            # It is cancelled when the server stops with a tab open, which is no fault.
            with self._visits.connected(session), suppress(asyncio.CancelledError):
                await self._gradio(scope, receive, send)

        return heartbeat


async def _at_most(stream: AsyncGenerator[bytes, None], size: int) -> AsyncGenerator[bytes, None]:
    async for chunk in stream:
        if (size := size - len(chunk)) < 0:
            raise MultiPartException("Too large")
        yield chunk


def _paths_in(data: Any) -> Iterator[str]:
    if isinstance(data, dict):
        yield from [str(data["path"])] if "path" in data else []
        data = list(data.values())
    for each in data if isinstance(data, list) else ():
        yield from _paths_in(each)


def _refusal(status: int, message: str) -> Response:
    return JSONResponse({"detail": message, "error": message}, status)
