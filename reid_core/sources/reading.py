"""A source as it was understood."""

from dataclasses import dataclass, field

from reid_core.sources.entry import Entry
from reid_core.sources.member import Member
from reid_core.sources.trees import Bundle, Tree


@dataclass(frozen=True)
class Reading:
    kind: str  # in words
    entries: list[Entry]
    columns: tuple[tuple[str, str], ...] = ()  # each heading and its field
    sheets: tuple[str, ...] = ()
    tree: Tree = field(default_factory=lambda: Bundle(()))  # that holds the photos and their sidecars
    detections: Member | None = None  # a detector's file that came along
    clips: tuple[str, ...] = ()  # that lie among the photos, and are not imported
