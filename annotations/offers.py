"""Corrections that the demo's visitors offer. Each is a file in the catalog's folder until the host decides."""

import io
import json
import zipfile
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

import numpy as np

from annotations.formats.bare_photo import bare_photo
from reid_core.catalog import edits, queries
from reid_core.catalog.api import Catalog
from reid_core.catalog.masks import mask_key
from reid_core.errors import Conflict, ResightError
from reid_core.files import write_whole
from reid_core.geometry import Box, Origin, Region
from reid_core.media.photo import Photo, open_photo
from reid_core.names import tidy_name

FOLDER = "offers"
MOST_WAITING = 100
SAME_ANIMAL = 0.3  # the overlap of two boxes
ANONYMOUS = "A visitor"


@dataclass(frozen=True, eq=False)
class Offer:
    path: Path
    individual: str
    visitor: str
    time: str  # UTC
    taken: str | None
    original: str  # the digest of the file that the visitor had, which the catalog may hold too
    photo: Photo
    region: Region


def make_offer(folder: Path, photo: Photo, region: Region, individual: str, visitor: str = "") -> None:
    """Of the photo, only its pixels and its date reach the host. The same mask again replaces the earlier offer."""
    path = folder / FOLDER / f"{mask_key(photo.digest, region)}.zip"
    if not path.exists() and len(waiting_offers(folder)) >= MOST_WAITING:
        raise ResightError(f"The host already has {MOST_WAITING} offers to look at. Try again another day.")
    details = {
        "individual": tidy_name(individual),
        "visitor": tidy_name(visitor) if visitor.strip() else ANONYMOUS,
        "time": datetime.now(UTC).isoformat(timespec="seconds"),
        "taken": photo.taken,
        "original": photo.digest,
        "region": [list(map(int, region.box)), region.origin, float(region.confidence)],
    }
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("offer.json", json.dumps(details))
        archive.writestr("photo.jpg", bare_photo(photo).data, zipfile.ZIP_STORED)
        archive.writestr("mask.bits", np.packbits(region.mask).tobytes())
    write_whole(path, stream.getvalue())


def waiting_offers(folder: Path) -> list[Path]:
    """The oldest first."""
    times = {}
    for path in (folder / FOLDER).glob("*.zip"):
        with suppress(FileNotFoundError):  # just decided
            times[path] = path.stat().st_mtime
    return sorted(times, key=times.__getitem__)


def read_offer(path: Path) -> Offer:
    try:
        with zipfile.ZipFile(path) as archive:
            details = json.loads(archive.read("offer.json"))
            sides, origin, confidence = details.pop("region")
            box = Box(*sides)
            bits = np.unpackbits(np.frombuffer(archive.read("mask.bits"), np.uint8))[: box.area]
            region = Region(box, bits.reshape(box.size[::-1]).astype(bool), Origin(origin), confidence)
            photo = open_photo(archive.read("photo.jpg"), f"offer-{path.stem[:8]}.jpg")
        return Offer(path, photo=photo, region=region, **details)
    except FileNotFoundError as error:
        raise Conflict("Someone has already decided on this offer.") from error
    except (zipfile.BadZipFile, KeyError, ValueError, TypeError) as error:
        raise ResightError("This offer's file is damaged. Decline it.") from error


def corrected_animal(catalog: Catalog, offer: Offer) -> queries.Animal | None:
    """The recorded animal that the offer is about, if the catalog holds the same photo."""
    held = queries.animals(catalog.record, "digest IN (?, ?)", offer.original, offer.photo.digest)
    nearest = max(held, key=lambda animal: animal.box.iou(offer.region.box), default=None)
    return nearest if nearest and nearest.box.iou(offer.region.box) >= SAME_ANIMAL else None


def approve(catalog: Catalog, path: Path, host: str, individual: str | None = None) -> queries.Animal:
    """One action in the history, so it syncs and is undone like any other. `individual` replaces the offered name."""
    offer = read_offer(path)
    name = tidy_name(offer.individual if individual is None else individual)
    with catalog.record.action(f"Approved {offer.visitor}’s offer of {name}", host) as action:
        if animal := corrected_animal(catalog, offer):
            animal_id = animal.id
            if offer.region.origin == Origin.PERSON:
                edits.set_mask(action, animal_id, offer.region)
        else:
            if held := queries.photos(catalog.record, "digest = ?", offer.original):
                photo_id = held[0].id
            else:
                catalog.store.originals.keep(offer.photo)
                photo_id = edits.add_photo(action, offer.photo)
            animal_id = edits.add_missed_animal(action, photo_id, offer.region)
            edits.set_labels(action, animal_id, {"date": offer.taken} if offer.taken else {})
        edits.set_labels(action, animal_id, {"individual": name})
    decline(path)
    return catalog.animal(animal_id)


def decline(path: Path) -> None:
    """Deletes the offer with its photo."""
    path.unlink(missing_ok=True)
