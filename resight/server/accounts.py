"""Who may use a team's server. Only hashes of passwords and keys are kept."""

import hashlib
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from filelock import FileLock

from annotations.secret_files import read_secrets, write_secrets
from reid_core.errors import ResightError
from reid_core.names import name_key, tidy_name

SHORTEST_PASSWORD, LONGEST_PASSWORD = 10, 200
_hasher = PasswordHasher()


class Accounts:
    """Read afresh for every question, so that a change applies to a running server at once."""

    def __init__(self, home: Path) -> None:
        self._path = home / ".accounts.json"

    def names(self) -> list[str]:
        return sorted(user["name"] for user in self._users())

    def set_password(self, name: str, password: str) -> None:
        """Adds the user if need be. Logins made with an earlier password end."""
        if not name.strip():
            raise ResightError("A user needs a name.")
        if not SHORTEST_PASSWORD <= len(password) <= LONGEST_PASSWORD:
            raise ResightError(f"A password has {SHORTEST_PASSWORD} to {LONGEST_PASSWORD} characters.")
        with self._changing() as kept:
            user = kept["users"].setdefault(name_key(name), {"name": tidy_name(name)})
            user |= {"password": _hasher.hash(password), "ticket": secrets.token_hex(16)}

    def remove(self, name: str) -> None:
        with self._changing(name) as kept:
            del kept["users"][name_key(name)]

    def new_key(self, name: str) -> str:
        """For the HTTP API. It takes the place of the user's earlier key."""
        with self._changing(name) as kept:
            kept["users"][name_key(name)]["key"] = _digest(key := secrets.token_urlsafe(32))
        return key

    def cookie_secret(self) -> str:
        with self._changing() as kept:
            return str(kept.setdefault("secret", secrets.token_hex(32)))

    def log_in(self, name: str, password: str) -> str | None:
        """A ticket for `holder_of`. An unknown name takes as long as a wrong password."""
        user = next((each for each in self._users() if folded_name(each["name"]) == folded_name(name)), None)
        try:
            _hasher.verify(user["password"] if user else _nobodys_password(), password)
        except VerificationError:
            return None
        return user["ticket"] if user else None

    def log_out(self, name: str) -> None:
        """Everywhere, so that no open tab goes on under the name."""
        with self._changing(name) as kept:
            kept["users"][name_key(name)]["ticket"] = secrets.token_hex(16)

    def holder_of(self, ticket: str | None) -> str | None:
        return next((user["name"] for user in self._users() if user["ticket"] == ticket), None)

    def owner_of(self, key: str) -> str | None:
        return next((user["name"] for user in self._users() if user.get("key") == _digest(key)), None)

    def _users(self) -> list[dict[str, str]]:
        return list(read_secrets(self._path).get("users", {}).values())

    @contextmanager
    def _changing(self, existing: str | None = None) -> Iterator[dict[str, Any]]:
        with FileLock(self._path.with_suffix(".lock")):
            if not (kept := read_secrets(self._path)) and self._path.exists():
                raise ResightError(f"{self._path} cannot be read. Mend it, or delete it and add the users again.")
            kept.setdefault("users", {})
            if existing is not None and folded_name(existing) not in kept["users"]:
                raise ResightError(f"There is no user {existing}. `resight users` lists them.")
            yield kept
            write_secrets(self._path, kept)


def folded_name(name: str) -> str:
    """Empty for what no user can be called."""
    try:
        return name_key(name)
    except ResightError:
        return ""


def _digest(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()


@cache
def _nobodys_password() -> str:
    return _hasher.hash(secrets.token_hex())
