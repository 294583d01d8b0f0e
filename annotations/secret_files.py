"""JSON files that only their owner can read."""

import json
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any


def read_secrets(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def write_secrets(path: Path, secrets: Mapping[str, Any]) -> None:
    with tempfile.NamedTemporaryFile("w", dir=path.parent, delete=False) as stream:  # made owner-only
        json.dump(secrets, stream)
    Path(stream.name).replace(path)
