"""Label Studio's ML-backend protocol, and a server of it for the Label Studio on this computer."""

import json
import secrets
import threading
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from annotations.label_studio.interface import MODEL_VERSION
from annotations.label_studio.managed import HOST
from annotations.label_studio.predictor import Predictor
from reid_core.catalog.api import Catalog
from reid_core.errors import ResightError

LARGEST_REQUEST = 256 * 2**20


def answer(predictor: Predictor, route: str, body: bytes) -> tuple[HTTPStatus, dict[str, Any]]:
    try:
        if route == "predict":
            return HTTPStatus.OK, {"results": predictor.predict(json.loads(body))}
    except (ValueError, TypeError, KeyError, AttributeError, OverflowError):
        return HTTPStatus.BAD_REQUEST, {"error": "This is not a request of Label Studio's."}
    except ResightError as error:
        return HTTPStatus.INTERNAL_SERVER_ERROR, {"error": str(error)}
    if route in ("health", "setup"):
        return HTTPStatus.OK, {"status": "UP", "model_version": MODEL_VERSION}
    return HTTPStatus.NOT_FOUND, {}


class MlBackend(ThreadingHTTPServer):
    """On loopback. The address holds a key, without which nothing is answered."""

    def __init__(self, catalog: Catalog) -> None:
        super().__init__((HOST, 0), _Handler)
        self.key, self.predictor = secrets.token_urlsafe(24), Predictor(catalog)
        self.url = f"http://{HOST}:{self.server_port}/{self.key}"
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def stop(self) -> None:
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    server: MlBackend
    timeout = 30

    def do_GET(self) -> None:
        self._respond()

    def do_POST(self) -> None:
        self._respond()

    def log_message(self, format: str, *args: Any) -> None:
        """Nothing, because each path holds the key."""

    def _respond(self) -> None:
        status, content = self._answer()
        body = json.dumps(content).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def _answer(self) -> tuple[HTTPStatus, dict[str, Any]]:
        key, _, route = self.path.strip("/").partition("/")
        if not secrets.compare_digest(key.encode(), self.server.key.encode()):
            return HTTPStatus.NOT_FOUND, {}
        if not (length := self.headers.get("Content-Length", "0")).isdecimal() or int(length) > LARGEST_REQUEST:
            return HTTPStatus.REQUEST_ENTITY_TOO_LARGE, {}
        return answer(self.server.predictor, route, self.rfile.read(int(length)))
