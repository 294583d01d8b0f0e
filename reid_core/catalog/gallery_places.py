"""Where a gallery's tables are: in the catalog's folder, or on S3-compatible storage."""

import os
import re
import secrets
import shutil
from datetime import timedelta
from functools import cached_property
from pathlib import Path
from typing import Any

from reid_core.errors import ResightError

LOCAL = "local"
_BUCKET_AND_PREFIX = re.compile(r"s3://[a-z0-9][a-z0-9.-]+(/(?!\.)[\w.-]+)*")


class Place:
    def __init__(self, address: str) -> None:
        self.address = address

    @cached_property
    def database(self) -> Any:
        os.environ.setdefault("LANCEDB_LOG", "error")  # or it advises the user to compact, during a long import
        import lancedb

        return lancedb.connect(self.address, read_consistency_interval=timedelta(0), storage_options=self._options())

    def names(self) -> set[str]:
        return {path.stem for path in Path(self.address).glob("*.lance")}

    def drop(self, name: str) -> None:
        shutil.rmtree(Path(self.address, f"{name}.lance"), ignore_errors=True)
        self._forget()

    def require_damage(self, error: Exception) -> None:
        """Raises if a failed read does not show that a table is missing or damaged."""

    def _forget(self) -> None:
        vars(self).pop("database", None)  # its caches would outlive a table

    def _options(self) -> dict[str, str] | None:
        return None


class Bucket(Place):
    """An outage is an error. It never passes for an empty gallery, which would be computed again."""

    def names(self) -> set[str]:
        try:
            return set(self.database.list_tables().tables)
        except (OSError, RuntimeError, ValueError) as error:
            raise self._out_of_reach(error) from error

    def require_damage(self, error: Exception) -> None:
        if not isinstance(error, FileNotFoundError) and "not found" not in str(error).lower():
            raise self._out_of_reach(error) from error

    def drop(self, name: str) -> None:
        if name in self.names():
            self.database.drop_table(name)
        self._forget()

    def _out_of_reach(self, error: Exception) -> ResightError:
        return ResightError(
            f"The gallery at {self.address} cannot be reached. Check the bucket, the connection and the AWS_ "
            f"variables, or build it here with `resight gallery --to {LOCAL}`. ({str(error)[:300]})"
        )

    def _options(self) -> dict[str, str]:
        # Without keys, LanceDB would go looking for a cloud's metadata service.
        if not (os.environ.get("AWS_ACCESS_KEY_ID") and os.environ.get("AWS_SECRET_ACCESS_KEY")):
            raise ResightError(f"The gallery at {self.address} needs AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.")
        options = {"client_max_retries": "3", "client_retry_timeout": "30"}
        if endpoint := os.environ.get("AWS_ENDPOINT_URL"):
            region = os.environ.get("AWS_REGION", "us-east-1")
            options |= {"endpoint": endpoint, "region": region, "allow_http": str(endpoint.startswith("http:")).lower()}
        return options


def address_under(typed: str, present: str | None) -> str | None:
    """None for the catalog's own folder. Each gallery has a prefix to itself, as upkeep drops unknown tables."""
    if typed == LOCAL:
        return None
    if not _BUCKET_AND_PREFIX.fullmatch(prefix := typed.strip().rstrip("/")):
        raise ResightError(f"A gallery is at s3://BUCKET/PREFIX or `{LOCAL}`, not at {typed!r}.")
    is_there = present and prefix in (present, present.rpartition("/")[0])
    return present if is_there else f"{prefix}/resight-{secrets.token_hex(8)}"


def place_of(catalog_folder: Path, address: str | None = None) -> Place:
    return Bucket(address) if address else Place(str(catalog_folder / "gallery"))
