"""The Label Studio that Resight starts: one for each home folder, on loopback, shared by its catalogs."""

import hashlib
import os
import secrets
import socket
import subprocess
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import httpx
from filelock import FileLock, Timeout

from annotations.label_studio.credentials import private_folder
from annotations.label_studio.installer import Installation
from annotations.label_studio.server import Unavailable
from annotations.secret_files import read_secrets, write_secrets
from reid_core.progress import Progress, silent

HOST = "127.0.0.1"
USUAL_PORT = 8080
USUAL_START_SECONDS, LONGEST_START_SECONDS = 60, 600
# Label Studio reads unprefixed variables such as HOST and DEBUG as its settings, so it gets only these.
INHERITED = {"PATH", "HOME", "LANG", "LC_ALL", "TMPDIR", "LD_LIBRARY_PATH"}
INHERITED_ON_WINDOWS = {"SYSTEMROOT", "WINDIR", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "TEMP", "TMP"}
SETTINGS = {
    "COLLECT_ANALYTICS": "false",
    "LATEST_VERSION_CHECK": "false",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
    "DISABLE_SIGNUP_WITHOUT_LINK": "true",
    "CORS_ALLOW_ALL_ORIGINS": "false",
    "ALLOWED_HOSTS": f"{HOST},localhost",
    "ML_BLOCK_LOCAL_IP": "false",  # Resight's ML backend is on this computer
    "ML_TIMEOUT_HEALTH": "30",  # seconds; it answers slowly while it loads its models
    "ML_TIMEOUT_SETUP": "30",
}


@dataclass(frozen=True)
class Login:
    email: str
    password: str = field(repr=False)
    token: str = field(repr=False)


class ManagedServer:
    """The process that holds the lock runs the server. Others use it while it is there."""

    def __init__(self, home: Path) -> None:
        self.installation = Installation(home)
        self._folder = private_folder(home)
        self._data, self._log, self._port_file = (self._folder / name for name in ("data", "server.log", "port"))
        self._owner_lock = FileLock(self._folder / "server.lock", thread_local=False)
        self._starting = threading.RLock()
        self._process: subprocess.Popen[bytes] | None = None

    @property
    def login(self) -> Login:
        path = self._folder / "login.json"
        with FileLock(self._folder / "login.lock"):
            if not (kept := read_secrets(path)):
                # If the login was lost, its user's password is too, so another user joins the same data.
                name = f"resight-{secrets.token_hex(2)}" if self._data.exists() else "resight"
                kept = vars(Login(f"{name}@example.org", secrets.token_urlsafe(12), secrets.token_hex(20)))
                write_secrets(path, kept)
        return Login(**kept)

    def start(self, progress: Progress = silent) -> str:
        """Its address, once it answers. It is started unless a Resight runs it already."""
        with self._starting:
            began, launched = time.monotonic(), False
            while True:
                if self._process and self._process.poll() is not None:
                    self.stop()
                    if launched:
                        raise Unavailable(f"Label Studio stopped while starting. The details are in {self._log}.")
                if self._process is None:
                    launched = self._launch()
                if url := self._answering():
                    return url
                if (waited := int(time.monotonic() - began)) > LONGEST_START_SECONDS:
                    self.stop()
                    raise Unavailable(f"Label Studio did not start. The details are in {self._log}.")
                progress("Starting Label Studio", min(waited, USUAL_START_SECONDS - 1), USUAL_START_SECONDS)
                time.sleep(0.5)

    def stop(self) -> None:
        with self._starting:
            if self._process:
                self._process.communicate()  # closes its input, which the launcher takes as the order to end
                self._process = None
            self._owner_lock.release(force=True)

    def _launch(self) -> bool:
        try:
            self._owner_lock.acquire(timeout=0)
        except Timeout:
            return False
        try:
            if not self.installation.complete:
                raise Unavailable("Label Studio is not installed here. Start it from its screen or its command.")
            self._process = self._spawn()
        finally:
            if self._process is None:
                self._owner_lock.release()
        return True

    def _spawn(self) -> "subprocess.Popen[bytes]":
        login, port = self.login, _free_port(self._port() or USUAL_PORT)
        self._port_file.write_text(str(port))
        settings = SETTINGS | {"BASE_DATA_DIR": str(self._data)}  # --data-dir is read too late for some of its files
        settings |= {"USERNAME": login.email, "PASSWORD": login.password, "USER_TOKEN": login.token}
        inherited = {name: value for name, value in os.environ.items() if name in INHERITED | INHERITED_ON_WINDOWS}
        # A key of its own making may begin with `$`, which it reads back as a variable, and everyone is logged out.
        inherited["SECRET_KEY"] = hashlib.sha256(f"sessions {login.token}".encode()).hexdigest()
        launcher = [str(self.installation.python), "-I", "-X", "utf8", str(Path(__file__).with_name("launcher.py"))]
        options = ["--no-browser", "--enable-legacy-api-token", "--internal-host", HOST, "--port", str(port)]
        self._data.mkdir(exist_ok=True)
        with self._log.open("wb") as log:
            return subprocess.Popen(
                [*launcher, "start", *options],
                env=inherited | {f"LABEL_STUDIO_{name}": value for name, value in settings.items()},
                cwd=self._data,
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
            )

    def _port(self) -> int | None:
        with suppress(OSError, ValueError):
            return int(self._port_file.read_text())
        return None

    def _answering(self) -> str | None:
        with suppress(httpx.HTTPError):
            if port := self._port():
                url = f"http://{HOST}:{port}"
                if httpx.get(f"{url}/health", timeout=10, trust_env=False).is_success:
                    return url
        return None


@cache
def managed_server(home: Path) -> ManagedServer:
    return ManagedServer(home)


def _free_port(preferred: int) -> int:
    with socket.socket() as probe:  # macOS and Windows let a port be taken although another program answers on it
        answers = probe.connect_ex((HOST, preferred)) == 0
    if not answers:
        with suppress(OSError), socket.create_server((HOST, preferred)):
            return preferred
    with socket.create_server((HOST, 0)) as listener:
        return int(listener.getsockname()[1])
