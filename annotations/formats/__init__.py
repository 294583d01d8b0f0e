"""Export formats. A new one needs its file and a line in this table."""

from pathlib import Path
from typing import Protocol

from annotations.formats.csv_sheet import export_csv
from reid_core import Catalog, ResightError
from reid_core.files import write_whole


class Exporter(Protocol):
    def __call__(self, catalog: Catalog, locations: bool = False) -> bytes: ...


FORMATS: dict[str, Exporter] = {
    "csv": export_csv,
}


def export_to(catalog: Catalog, format_name: str, path: Path, locations: bool = False) -> None:
    """The file appears complete or not at all."""
    if format_name not in FORMATS:
        raise ResightError(f"There is no format {format_name!r}. Choose one of: {', '.join(FORMATS)}.")
    require_writable(catalog, path)
    write_whole(path.resolve(), FORMATS[format_name](catalog, locations))


def require_writable(catalog: Catalog, path: Path) -> None:
    if path.is_dir():
        raise ResightError(f"{path} is a folder. Give the name of the file to write.")
    if path.exists() and not path.is_file():
        raise ResightError(f"{path} is not an ordinary file. Give the name of the file to write.")
    _require_outside_store(catalog, path)


def _require_outside_store(catalog: Catalog, path: Path) -> None:
    """The catalog's own files are its subfolders, its record and its locks. Other files may lie beside them."""
    folder, path = catalog.folder.resolve(), path.resolve()
    if not path.is_relative_to(folder):
        return
    name = path.name.lower()
    if path.parent != folder or name.startswith(catalog.record.path.name) or path.suffix.lower() in ("", ".lock"):
        raise ResightError(f"{path} is among the catalog's own files. Choose a place outside {catalog.folder}.")
