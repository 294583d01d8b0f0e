"""Where tokens, keys and the login are kept. They never enter a catalog."""

import hashlib
from pathlib import Path


def private_folder(home: Path) -> Path:
    folder = home / ".label-studio"
    home.mkdir(parents=True, exist_ok=True)
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder


def token_file(home: Path, catalog_uid: str, url: str) -> Path:
    """By server too, so that a catalog that was pointed elsewhere cannot send the token there."""
    return _named_after(home, "token", f"{catalog_uid} {url}")


def backend_file(home: Path, catalog_uid: str) -> Path:
    return _named_after(home, "backend", catalog_uid)


def _named_after(home: Path, kind: str, text: str) -> Path:
    return private_folder(home) / f"{kind}-{hashlib.sha256(text.encode()).hexdigest()[:32]}.json"
