"""A catalog's tie to Label Studio: making and ending it, and keeping both sides in step."""

import secrets
import threading
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from urllib.parse import urlsplit

from filelock import FileLock, Timeout

from annotations.label_studio import ledger, outgoing, questions
from annotations.label_studio.client import Client
from annotations.label_studio.credentials import backend_file, private_folder, token_file
from annotations.label_studio.ledger import MANAGED
from annotations.label_studio.managed import Login, managed_server
from annotations.label_studio.ml_backend import MlBackend
from annotations.label_studio.server import Gone, Refused, Unavailable
from annotations.label_studio.sync import Report, linked_project, sync, sync_lock
from annotations.secret_files import read_secrets, write_secrets
from reid_core.catalog.api import Catalog
from reid_core.catalog.jobs import Repeater
from reid_core.errors import ResightError
from reid_core.progress import Progress, silent

SECONDS_BETWEEN_ROUNDS = 3
BACKEND_PATH, BACKEND_USER = "/ml-backend", "resight"
PHOTOS_PER_ROUND = 25  # so that corrections keep coming in during a long upload


@dataclass(frozen=True)
class Status:
    server: str | None  # MANAGED, an address, or None while not connected
    project_url: str | None
    waiting: int  # photos with changes that Label Studio does not have yet
    questions: int
    last_synced: datetime | None
    problems: list[str]
    activity: tuple[str, int, int] | None  # the progress of the round under way


class Connection:
    def __init__(self, catalog: Catalog, home: Path) -> None:
        self.catalog, self._home = catalog, home
        self._uid = ledger.catalog_uid(catalog.record)
        self._client: tuple[tuple[str, str], Client] | None = None  # with its address and token
        self._lock = threading.RLock()
        self._repeater: Repeater | None = None
        self._backend: MlBackend | None = None
        self._backend_lock: FileLock | None = None
        self._registered: tuple[str, int] | None = None  # the project that knows the backend: when made, and its id
        self._last_synced: datetime | None = None
        self._problems: list[str] = []
        self._activity: tuple[str, int, int] | None = None

    @property
    def server(self) -> str | None:
        link = ledger.link(self.catalog.record)
        return link.server if link else None

    @property
    def login(self) -> Login:
        return managed_server(self._home).login

    @property
    def installed(self) -> bool:
        return managed_server(self._home).installation.complete

    def status(self) -> Status:
        record = self.catalog.record
        link = ledger.link(record)
        return Status(
            link.server if link else None,
            f"{self._client[1].url}/projects/{link.project}/data" if link and link.project and self._client else None,
            len(outgoing.waiting(record)) if link else 0,
            questions.count(record),
            self._last_synced,
            self._problems,
            self._activity,
        )

    def connect_managed(self, progress: Progress = silent) -> None:
        """Installs and starts Label Studio on this computer, as far as need be, and makes the project."""
        server = managed_server(self._home)
        server.installation.install(progress)
        self._link(MANAGED, self._client_for(server.start(progress), server.login.token))

    def connect(self, url: str, token: str) -> None:
        """To a team's server."""
        url, token = _server_address(url), token.strip()
        if not token or not token.isascii() or not token.isprintable():
            raise ResightError("That is not a token. Copy it from Account & Settings in Label Studio.")
        client = Client(url, token)
        try:
            client.check()
        except Gone:
            raise Unavailable(f"There is no Label Studio at {url}.") from None
        write_secrets(token_file(self._home, self._uid, url), {"token": token})
        self._link(url, self._client_for(url, token))

    def offer_backend(self, address: str) -> None:
        """Tells the team's Label Studio to ask the Resight server at `address` for masks, with a new key."""
        url, key = f"{_server_address(address)}{BACKEND_PATH}/{self._uid}", secrets.token_urlsafe(24)
        with self._lock, sync_lock(self.catalog):
            if self.server == MANAGED:
                raise ResightError("The Label Studio that Resight starts has the ML backend already.")
            linked_project(self.catalog, client := self._linked_client(silent))
            write_secrets(backend_file(self._home, self._uid), {"key": key, "folder": str(self.catalog.folder)})
            project = ledger.required_link(self.catalog.record).project
            assert project is not None
            try:
                client.register_backend(project, url, (BACKEND_USER, key))
            except Refused as error:
                backend_file(self._home, self._uid).unlink()
                raise ResightError(
                    f"Label Studio could not use {address}. It must reach Resight's server there, and for an address "
                    f"on a private network it must run with ML_BLOCK_LOCAL_IP=false. ({error})"
                ) from error

    @property
    def offers_backend(self) -> bool:
        return backend_file(self._home, self._uid).is_file()

    def disconnect(self) -> None:
        """Forgets the token and the backend's key. The catalog and the project stay as they are."""
        with self._lock, sync_lock(self.catalog):
            if server := self.server:
                token_file(self._home, self._uid, server).unlink(missing_ok=True)
            backend_file(self._home, self._uid).unlink(missing_ok=True)
            ledger.start_afresh(self.catalog.record, None)
            self._stop_backend()
            self._client, self._last_synced, self._problems = None, None, []

    def sync(self, progress: Progress = silent, most: int | None = None) -> Report:
        """Starts the managed server if the catalog is linked to it and no Resight runs it."""
        with self._lock:
            try:
                report = sync(self.catalog, self._linked_client(progress), progress, most=most)
            except ResightError as error:
                self._problems = [str(error)]
                raise
            self._last_synced, self._problems = datetime.now(), [str(each) for each in report.failures]
            return report

    def start(self, paused: Callable[[], bool] = lambda: False) -> None:
        """Syncs in the background, and serves the ML backend, whenever the catalog is connected."""
        self._repeater = self._repeater or Repeater(lambda: None if paused() else self._round(), SECONDS_BETWEEN_ROUNDS)

    def stop(self) -> None:
        if self._repeater:
            self._repeater.stop()
        self._repeater = None
        self._stop_backend()

    def _round(self) -> None:
        def note(stage: str, done: int, total: int) -> None:
            self._activity = stage, done, total

        with self._lock:
            try:
                if self.server:
                    self.sync(note, PHOTOS_PER_ROUND)
                if self.server == MANAGED:
                    self._serve_backend()
            except ResightError as error:
                self._problems = [str(error)]
            finally:
                self._activity = None

    def _link(self, server: str, client: Client) -> None:
        with self._lock, sync_lock(self.catalog):
            if self.server != server:
                backend_file(self._home, self._uid).unlink(missing_ok=True)
                ledger.start_afresh(self.catalog.record, server)
            linked_project(self.catalog, client)
            self._problems = []

    def _linked_client(self, progress: Progress) -> Client:
        server = ledger.required_link(self.catalog.record).server
        if server == MANAGED:
            return self._client_for(managed_server(self._home).start(progress), self.login.token)
        if token := read_secrets(token_file(self._home, self._uid, server)).get("token"):
            return self._client_for(server, token)
        raise Unavailable(f"This computer has no token for {server}. Connect again to give it one.")

    def _client_for(self, url: str, token: str) -> Client:
        if self._client is None or self._client[0] != (url, token):
            self._client = (url, token), Client(url, token)
        return self._client[1]

    def _serve_backend(self) -> None:
        """One process serves it for each catalog, and another takes over when that one ends."""
        if self._backend is None:
            lock = FileLock(private_folder(self._home) / f"backend-{self._uid}.lock", thread_local=False)
            try:
                lock.acquire(timeout=0)
            except Timeout:
                return
            self._backend, self._backend_lock = MlBackend(self.catalog), lock
        link = ledger.link(self.catalog.record)
        if link and link.project and self._client and self._registered != (link.project_made, link.project):
            self._client[1].register_backend(link.project, self._backend.url)
            self._registered = str(link.project_made), link.project

    def _stop_backend(self) -> None:
        if self._backend and self._backend_lock:
            self._backend.stop()
            self._backend_lock.release()
        self._backend = self._backend_lock = self._registered = None


def _server_address(url: str) -> str:
    """Also takes the address of a project's page. A refused one is not repeated, as it may hold a password."""
    try:
        parts = urlsplit(url.strip())
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and "@" not in parts.netloc
    except ValueError:
        usable = False
    if not usable or not url.strip().isprintable():
        raise ResightError("Give the server's address as the browser shows it, such as https://label.example.org.")
    return f"{parts.scheme}://{parts.netloc.lower()}{parts.path.partition('/projects')[0].rstrip('/')}"
