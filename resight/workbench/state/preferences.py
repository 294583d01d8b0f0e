"""What is remembered between starts, in the home folder."""

import json
import os
import threading
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from reid_core.files import write_whole

_FILE = "preferences.json"
_lock = threading.Lock()


@dataclass(frozen=True)
class Preferences:
    author: str = ""
    recent: list[str] = field(default_factory=list)  # catalog folders, the last used first
    last_of_user: dict[str, str] = field(default_factory=dict)  # the catalog folder, on a team's server


def home() -> Path:
    return Path(os.environ.get("RESIGHT_HOME") or "~/Resight").expanduser().resolve()


def read_preferences() -> Preferences:
    try:
        return Preferences(**json.loads((home() / _FILE).read_bytes()))
    except (OSError, ValueError, TypeError):
        return Preferences()


def change_preferences(**changes: Any) -> None:
    with _lock:
        write_whole(home() / _FILE, json.dumps(asdict(replace(read_preferences(), **changes)), indent=2).encode())
