"""A team server's login. Every request that passes it carries its user's name."""

import asyncio
from html import escape
from pathlib import Path
from string import Template
from urllib.parse import quote

from cachetools import TTLCache
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from annotations.label_studio.connection import BACKEND_PATH
from resight.server.accounts import Accounts, folded_name
from resight.server.bodies import is_within
from resight.server.guard import refusal
from resight.workbench.state.team import LOG_OUT_BUTTON, LOGIN_PATH, USER_HEADER

API_PATH = "/api"
MOST_FAILURES, PAUSE_SECONDS = 5, 60
LARGEST_FORM = 8192  # bytes
_PAGE = Template(Path(__file__).with_name("login.html").read_text("utf-8"))
_LOG_IN = """<label>Name <input name="name" value="{name}" autocomplete="username" required autofocus></label>
<label>Password <input name="password" type="password" autocomplete="current-password" required></label>
<button>Log in</button>"""
_LOG_OUT = f'{LOG_OUT_BUTTON} <a href="/">Back to Resight</a>'


class Login:
    def __init__(self, app: ASGIApp, accounts: Accounts) -> None:
        self._app, self._accounts = app, accounts
        self._failures: TTLCache[tuple[str, str], int] = TTLCache(10_000, PAUSE_SECONDS)  # by address and name
        self._one_at_a_time = asyncio.Lock()  # checking a password takes 64 MB

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or scope["path"].startswith(f"{BACKEND_PATH}/"):  # which has its own key
            return await self._app(scope, receive, send)
        connection = HTTPConnection(scope)
        user = self._user(connection)
        if scope["type"] == "http" and scope["path"] == LOGIN_PATH:
            return await (await self._form(Request(scope, receive), user))(scope, receive, send)
        if user is None:
            return await _to_login(connection)(scope, receive, send)

        async def while_logged_in() -> Message:
            """A tab's connection would outlast its user's removal."""
            message = await receive()
            if message["type"] == "websocket.receive" and self._user(connection) is None:
                await send({"type": "websocket.close", "code": 1008})
                return {"type": "websocket.disconnect", "code": 1008}
            return message

        inner = dict(scope)  # Streamlit puts a session of its own in it
        MutableHeaders(scope=inner)[USER_HEADER] = quote(user)
        await self._app(inner, while_logged_in, send)

    def _user(self, connection: HTTPConnection) -> str | None:
        scheme, _, key = connection.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer" and _is_api(connection):
            return self._accounts.owner_of(key.strip())
        return self._accounts.holder_of(connection.session.get("ticket"))

    async def _form(self, request: Request, user: str | None) -> Response:
        if request.method != "POST":
            return _page(f"You are logged in as {user}.", _LOG_OUT) if user else _asking("Log in to go on.")
        if not is_within(request, LARGEST_FORM):
            return _asking("That is too long for a name and a password.", status=413)
        async with request.form() as form:
            name, password, leaving = str(form.get("name", "")), str(form.get("password", "")), "log-out" in form
        request.session.clear()
        if leaving:
            if user:
                await run_in_threadpool(self._accounts.log_out, user)
            return RedirectResponse(LOGIN_PATH, 303)
        who = request.client.host if request.client else "", folded_name(name)
        async with self._one_at_a_time:
            if self._failures.get(who, 0) >= MOST_FAILURES:
                return _asking("Too many wrong passwords. Wait a minute, then try again.", name, 429)
            if (ticket := await run_in_threadpool(self._accounts.log_in, name, password)) is None:
                self._failures[who] = self._failures.get(who, 0) + 1
                return _asking("The name or the password is wrong.", name, 401)
        self._failures.pop(who, None)
        request.session["ticket"] = ticket
        return RedirectResponse("/", 303)


def _is_api(connection: HTTPConnection) -> bool:
    return str(connection.scope["path"]).startswith(f"{API_PATH}/")


def _to_login(connection: HTTPConnection) -> ASGIApp:
    if connection.scope.get("method") == "GET" and "text/html" in connection.headers.get("accept", ""):
        return RedirectResponse(LOGIN_PATH, 303)
    if connection.scope["type"] == "http" and _is_api(connection):
        detail = "Send the header `Authorization: Bearer KEY`. The host makes a key with `resight users key NAME`."
        return JSONResponse({"detail": detail}, 401, {"WWW-Authenticate": "Bearer"})
    return refusal(connection.scope, 401, "Log in first.")


def _asking(message: str, name: str = "", status: int = 200) -> Response:
    return _page(message, _LOG_IN.format(name=escape(name)), status)


def _page(message: str, fields: str, status: int = 200) -> Response:
    return HTMLResponse(_PAGE.substitute(message=escape(message), fields=fields), status, {"Cache-Control": "no-store"})
