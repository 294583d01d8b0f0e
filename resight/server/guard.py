"""Keeps pages of other sites from driving or reading the server, and other computers from one that has no login."""

from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

PROTECTIONS = {
    "Content-Security-Policy": "frame-ancestors 'self'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
NEEDS_A_LOGIN = "This Resight answers its own computer only. To serve others, see `resight serve --help`."
FOREIGN_PAGE = "Resight does not answer pages of other sites."
_RELAYED = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip")


def is_loopback(host: str | None) -> bool:
    with suppress(ValueError):
        return ip_address(host or "").is_loopback
    return host == "localhost"


def refusal(scope: Scope, status: int, message: str) -> ASGIApp:
    return WebSocketClose(1008) if scope["type"] == "websocket" else PlainTextResponse(message, status)


class Guard:
    def __init__(self, app: ASGIApp, has_login: bool = False) -> None:
        self._app, self._has_login = app, has_login

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def protected(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in PROTECTIONS.items():
                    headers.setdefault(name, value)
            await send(message)

        objection = None if scope["type"] == "lifespan" else self._objection(scope)
        await (refusal(scope, 403, objection) if objection else self._app)(scope, receive, protected)

    def _objection(self, scope: Scope) -> str | None:
        headers = Headers(scope=scope)
        host = headers.get("host", "")
        try:
            name, origin = urlsplit(f"//{host}").hostname, urlsplit(headers.get("origin", f"//{host}")).netloc
        except ValueError:
            return FOREIGN_PAGE
        # By name too, as another site can point its own name at this computer.
        is_local = is_loopback(name) and is_loopback((scope.get("server") or [None])[0])
        if not self._has_login and (not is_local or any(each in headers for each in _RELAYED)):
            return NEEDS_A_LOGIN
        follows_a_link = scope.get("method") == "GET" and headers.get("sec-fetch-dest") == "document"
        from_elsewhere = headers.get("sec-fetch-site") in ("cross-site", "same-site") and not follows_a_link
        return FOREIGN_PAGE if from_elsewhere or origin.lower() != host.lower() else None
