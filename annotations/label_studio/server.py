"""What the sync needs from a Label Studio server."""

from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias

from reid_core.errors import ResightError

Results: TypeAlias = list[dict[str, Any]]  # Label Studio's JSON for a prediction's or an annotation's content


class Unavailable(ResightError):
    """The server is down, or does not accept the token."""


class Refused(ResightError):
    """The server turned down one request."""


class Gone(Refused):
    """What was asked for has been deleted."""


@dataclass(frozen=True)
class Project:
    id: int
    made: str
    tasks: int
    settled: str  # a time of the server's before which no change is still being saved


@dataclass(frozen=True)
class Listed:
    id: int
    updated: str  # all times are in UTC, in one format that sorts
    image: str


@dataclass(frozen=True)
class Annotation:
    id: int
    made: str
    annotator: str
    results: Results

    @property
    def key(self) -> str:
        """Unique across servers."""
        return f"{self.id} {self.made}"


@dataclass(frozen=True)
class Task:
    id: int
    updated: str
    data: dict[str, Any]
    prediction: int | None  # the id of Resight's own
    annotations: list[Annotation]  # submitted ones, the oldest first: no skips, no drafts


class Server(Protocol):
    def project(self, project_id: int) -> Project: ...

    def find_project(self, marker: str) -> Project | None:
        """The one whose description holds `marker`."""

    def create_project(self, title: str, description: str) -> Project: ...

    def tasks(self, project_id: int, changed_after: str | None) -> list[Listed]: ...

    def task(self, task_id: int) -> Task: ...

    def upload(self, project_id: int, name: str, jpeg: bytes) -> int | None:
        """The new task's id, or None from a server that makes it later."""

    def set_data(self, task_id: int, data: dict[str, Any]) -> None: ...

    def set_prediction(self, task: Task, results: Results) -> None: ...

    def set_annotation(self, annotation_id: int, results: Results) -> None: ...

    def delete_task(self, task_id: int) -> None: ...
