"""Exports that the browser asked for, made in the background and kept until a few newer ones have been."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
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
    save_to: Path | None = None  # on this computer, instead of a download


@dataclass(frozen=True)
class Prepared:
    report: Report
    path: Path
    scratch: TemporaryDirectory[str] | None  # holds the file, and takes it along when this is forgotten

    @property
    def is_download(self) -> bool:
        return self.scratch is not None and self.path.stat().st_size <= LARGEST_DOWNLOAD


_recent: RecentTasks[Prepared] = RecentTasks(12)


def preparing(catalog: Catalog, attempt: str, request: Request) -> Task[Prepared]:
    return _recent.get(attempt, "Exporting", partial(_prepare, catalog, request))


def _prepare(catalog: Catalog, request: Request, progress: Progress) -> Prepared:
    scratch, chosen = TemporaryDirectory(prefix="resight-export-"), FORMATS[request.format_name]
    path = Path(
        scratch.name, f"{catalog.folder.name}-{request.format_name}{'.zip' if chosen.several else chosen.suffix}"
    )
    if request.save_to:
        path = request.save_to
        if not path.is_absolute():
            raise ResightError(f"{path} is not a full path. Write it like {Path.home() / path.name}.")
        if path.is_file():
            raise ResightError(f"{path} exists already. Give another name; nothing was overwritten.")
    report = export_to(catalog, request.format_name, path, progress=progress, **dict(request.choices))
    return Prepared(report, path, None if request.save_to else scratch)
