"""Tokens and the login, in files that only their owner can read. They never enter a catalog."""

import hashlib
import json
import tempfile
from pathlib import Path


def private_folder(home: Path) -> Path:
    folder = home / ".label-studio"
    home.mkdir(parents=True, exist_ok=True)
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder


def read_secrets(path: Path) -> dict[str, str]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def write_secrets(path: Path, secrets: dict[str, str]) -> None:
    with tempfile.NamedTemporaryFile("w", dir=path.parent, delete=False) as stream:  # made owner-only
        json.dump(secrets, stream)
    Path(stream.name).replace(path)


def token_file(home: Path, catalog_uid: str, url: str) -> Path:
    """By server too, so that a catalog that was pointed elsewhere cannot send the token there."""
    return private_folder(home) / f"token-{hashlib.sha256(f'{catalog_uid} {url}'.encode()).hexdigest()[:32]}.json"
