"""How much the demo takes on."""

import os
from dataclasses import dataclass, fields

from reid_core.errors import ResightError


@dataclass(frozen=True)
class Limits:
    upload_mb: int = 25  # one photo
    megapixels: int = 50
    gallery_photos: int = 30
    queue: int = 30
    visitors: int = 20  # who have sent something
    idle_seconds: int = 1800
    away_seconds: int = 120  # without a connection, as while a phone shows its camera

    @classmethod
    def from_environment(cls) -> "Limits":
        """RESIGHT_DEMO_UPLOAD_MB sets `upload_mb`, and so on."""
        given = {}
        for field in fields(cls):
            if text := os.environ.get(variable := f"RESIGHT_DEMO_{field.name.upper()}"):
                if not text.isdecimal() or int(text) < 1:
                    raise ResightError(f"{variable} must be a whole number from 1 up, not {text!r}.")
                given[field.name] = int(text)
        return cls(**given)
