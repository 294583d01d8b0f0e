"""A clip's chosen frames as photos, each with its animal's mask. They wait on disk."""

import zlib
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

import numpy as np

from reid_core.geometry import Box, Origin, Region
from reid_core.media.encode import to_dated_jpeg
from reid_core.media.photo import Photo, open_photo
from reid_core.media.video import Clip, Reading
from reid_core.profiles import Settings
from reid_core.segmentation.chip import Chip, Frame, cut_chip
from reid_core.segmentation.finder import find_animals, region_in
from reid_core.spool import Spool, Spooled
from reid_core.video.trails import Detection, Sighting


@dataclass(frozen=True, eq=False)
class Still:
    sighting: Sighting
    name: str
    digest: str
    box: Box  # of the mask
    origin: Origin
    confidence: float
    jpeg: Spooled = field(repr=False)
    mask: Spooled = field(repr=False)

    @classmethod
    def kept(cls, spool: Spool, sighting: Sighting, photo: Photo, region: Region) -> "Still":
        spooled = spool.keep(photo.data), spool.keep(zlib.compress(region.mask.tobytes(), 1))
        return cls(sighting, photo.name, photo.digest, region.box, region.origin, region.confidence, *spooled)

    def photo(self) -> Photo:
        return open_photo(self.jpeg.read(), self.name)

    def region(self) -> Region:
        mask = np.frombuffer(zlib.decompress(self.mask.read()), bool).reshape(self.box.size[::-1])
        return Region(self.box, mask.copy(), self.origin, self.confidence)


def chip_of(frame: Frame, detection: Detection | None, settings: Settings) -> Chip:
    """Without a detection the whole frame is the animal."""
    if detection is None and (whole := find_animals(frame, settings, crops=True)):
        return whole[0]
    box, confidence, _ = detection or Detection(frame.box, 0)
    return cut_chip(frame, region_in(frame, box, confidence, settings), settings.model)


def photos_of(clip: Clip, frames: Collection[int], title: str) -> Iterator[tuple[int, Photo]]:
    """These frames at full size, dated like the clip. Decoding again costs less than holding frames in case."""
    if not frames:
        return
    last = max(frames)
    for moment in Reading(clip):
        if moment.number in frames:
            name = f"{title} at {moment.time:.2f} s.jpg"
            yield moment.number, open_photo(to_dated_jpeg(moment.rgb(), clip.taken), name)
        if moment.number == last:
            return
