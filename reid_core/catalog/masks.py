"""Mask revisions in the record."""

import hashlib

import cv2
import numpy as np

from reid_core.catalog.record import Record
from reid_core.geometry import Box, Origin, Region, Trace


def mask_key(photo_digest: str, region: Region) -> str:
    """Names everything that an animal's features depend on."""
    heading = f"{photo_digest} {[int(side) for side in region.box]} {region.origin}"
    trace = region.trace.to_bytes() if region.trace else b""
    return hashlib.sha256(heading.encode() + np.packbits(region.mask).tobytes() + trace).hexdigest()[:32]


def store_mask(record: Record, photo_digest: str, region: Region) -> int:
    key = mask_key(photo_digest, region)
    png = cv2.imencode(".png", region.mask.astype(np.uint8), [cv2.IMWRITE_PNG_BILEVEL, 1])[1].tobytes()
    record.rows(
        """INSERT OR IGNORE INTO masks (key, x, y, width, height, origin, confidence, png, trace)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)""",
        *(key, *map(int, region.box), region.origin.value, region.confidence, png),
        region.trace.to_bytes() if region.trace else None,
    )
    return int(record.value("SELECT id FROM masks WHERE key = ?", key))


def load_mask(record: Record, mask_id: int) -> Region:
    row = record.rows("SELECT * FROM masks WHERE id = ?", mask_id)[0]
    mask = cv2.imdecode(np.frombuffer(row["png"], np.uint8), cv2.IMREAD_GRAYSCALE) > 0
    box, trace = Box(*(row[side] for side in Box._fields)), Trace.from_bytes(row["trace"]) if row["trace"] else None
    return Region(box, mask, Origin(row["origin"]), row["confidence"], trace)
