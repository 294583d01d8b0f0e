"""Exports that the browser asked for, made in the background and kept until a few newer ones have been."""

from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory
from typing import Any

from annotations.formats import FORMATS, export_to
from annotations.formats.selection import Report
from reid_core.catalog.api import Catalog
from reid_core.errors import ResightError
from reid_core.progress import Progress
from resight.workbench.state.tasks import RecentTasks, Task

LARGEST_DOWNLOAD = 500 * 2**20  # bytes; the server holds a download in memory


@dataclass(frozen=True)
class Request:
    format_name: str
    choices: tuple[tuple[str, Any], ...]
    ranges: tuple[str, bytes] | None = field(default=None, repr=False)  # an uploaded table of occasions
    save_to: str = ""  # a path on this computer, instead of a download


@dataclass(frozen=True)
class Prepared:
    report: Report
    path: Path
    scratch: TemporaryDirectory[str] | None  # holds the file, and takes it along when this is forgotten

    @property
    def is_download(self) -> bool:
        return self.scratch is not None and self.path.stat().st_size <= LARGEST_DOWNLOAD


_recent: RecentTasks[Prepared] = RecentTasks(3)


def preparing(catalog: Catalog, revision: int, request: Request) -> Task[Prepared]:
    return _recent.get((catalog.folder, revision, request), "Exporting", partial(_prepare, catalog, request))


def _prepare(catalog: Catalog, request: Request, progress: Progress) -> Prepared:
    scratch, chosen = TemporaryDirectory(prefix="resight-export-"), FORMATS[request.format_name]
    choices = dict(request.choices)
    if request.ranges:
        choices["occasion"] = Path(scratch.name, PurePath(request.ranges[0]).name)
        choices["occasion"].write_bytes(request.ranges[1])
    path = Path(
        scratch.name, f"{catalog.folder.name}-{request.format_name}{'.zip' if chosen.several else chosen.suffix}"
    )
    if request.save_to:
        path = Path(request.save_to).expanduser()
        if not path.is_absolute():
            raise ResightError(f"{path} is not a full path. Write it like {Path.home() / path.name}.")
        if path.is_file():
            raise ResightError(f"{path} exists already. Give another name; nothing was overwritten.")
    report = export_to(catalog, request.format_name, path, progress=progress, **choices)
    return Prepared(report, path, None if request.save_to else scratch)
