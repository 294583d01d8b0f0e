"""Everything in Resight that needs no screen. `Catalog` is the way in."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from reid_core.catalog.api import Catalog
    from reid_core.errors import BadFile, Conflict, ResightError
    from reid_core.profiles import Settings
    from reid_core.video.tracking import Tracking

__all__ = ["BadFile", "Catalog", "Conflict", "ResightError", "Settings", "Tracking"]

_HOMES = {"Catalog": "catalog.api", "Settings": "profiles", "Tracking": "video.tracking"}


def __getattr__(name: str) -> Any:
    """Imports on first use, so that `resight --help` need not load the vision libraries."""
    if name not in __all__:
        raise AttributeError(name)
    return getattr(import_module(f"reid_core.{_HOMES.get(name, 'errors')}"), name)
