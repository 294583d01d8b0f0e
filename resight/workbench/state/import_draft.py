"""An import that is being set up: its source, what the person has said about it, and its preview."""

import os
import uuid
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from reid_core.sources import Preview, ReadOptions, preview
from resight.workbench.state import team
from resight.workbench.state.tasks import RecentTasks, Task

Source = Path | Sequence[tuple[str, bytes]]
_previews: RecentTasks[Preview] = RecentTasks(16)


@dataclass
class ImportDraft:
    """It holds no file, so a browser session may keep it."""

    source_id: Hashable
    options: ReadOptions = field(default_factory=lambda: ReadOptions(within=str(team.root) if team.root else None))
    seen: Preview | None = None  # the last that could be made, which keeps the choices on offer after a mistake
    id: str = field(default_factory=lambda: uuid.uuid4().hex)

    def preview(self, source: Source) -> Task[Preview]:
        options = self.options
        saved = source.stat().st_mtime_ns if isinstance(source, Path) and os.access(source, os.F_OK) else None
        return _previews.get((self.id, options, saved), "Looking through it", lambda _: preview(source, options))
