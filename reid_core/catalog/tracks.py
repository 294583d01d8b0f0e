"""What a search through a clip gives back. It holds no pictures: those wait on disk."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import PurePath

from reid_core.catalog import queries
from reid_core.catalog.identification import Candidate, Identification, animal_summary
from reid_core.catalog.queries import Animal
from reid_core.catalog.record import Record
from reid_core.media.video import Clip
from reid_core.video.rendering import Caption
from reid_core.video.stills import Still
from reid_core.video.tracking import Tracking
from reid_core.video.trails import Trail

SAME_ANIMAL = 0.4  # IoU of a still's box with a recorded one, whose mask may have been corrected since


@dataclass(frozen=True, eq=False)
class Track:
    """One animal, from when it appears until it is lost."""

    number: int  # from 1, in order of appearance
    trail: Trail
    stills: list[Still] = field(repr=False)  # the frames that voted; the best for the first candidate comes first
    candidates: list[Candidate]
    p_new: float | None
    hints: Mapping[int, float] | None = field(default=None, repr=False)  # the one-step YOLO's vote, by individual

    def recorded(self, record: Record) -> Animal | None:
        """As the catalog holds it, once a person has decided who it is."""
        held = (recorded_in(record, still) for still in self.stills)
        return next((animal for animal in held if animal and (animal.individual or animal.unsure)), None)

    def caption(self, record: Record) -> Caption:
        """A question mark sets a suggestion apart from a decision."""
        if animal := self.recorded(record):
            name = animal.individual or "can’t tell"
        elif self.candidates and (self.p_new or 0) < 0.5:
            name = f"{self.candidates[0].individual}?"
        else:
            name = "new?"
        return Caption(self.number, name, self.trail)

    def summary(self) -> dict[str, object]:
        """Its box is the one in its best frame, at `time`."""
        best = self.stills[0]
        times = {"start": self.trail.start, "end": self.trail.end, "time": best.sighting.time}
        return {
            **animal_summary(best.box, self.p_new, self.candidates),
            "track": self.number,
            **{name: round(time, 3) for name, time in times.items()},
            "frame": best.sighting.frame,
            "voters": len(self.stills),
        }


@dataclass(frozen=True, eq=False)
class ClipIdentification:
    clip: Clip
    tracks: list[Track]  # the most prominent first
    seconds: float  # that could be read
    note: str | None  # what is wrong with a broken clip
    tracking: Tracking
    method: str
    top: int

    @property
    def in_order_of_appearance(self) -> list[Track]:
        return sorted(self.tracks, key=lambda track: track.number)

    @property
    def stem(self) -> str:
        """For the names of exports. The hash keeps two IMG_0001.AVI apart."""
        return re.sub(r"[^\w-]+", "_", PurePath(self.clip.name).stem)[:48] + f"-{self.clip.digest[:8]}"

    def summary(self) -> dict[str, object]:
        animals = [track.summary() for track in self.tracks]
        facts = {"duration": round(self.seconds, 3), "note": self.note}
        return {"file": self.clip.name, "error": None, "animals": animals, **facts}


@dataclass(frozen=True, eq=False)
class TrackReview:
    """A track against the catalog as it is now, with what evidence and a decision need."""

    track: Track
    frames: list[Identification]  # one for each still; the track's animal is the first in each
    encounter: str


def recorded_in(record: Record, still: Still) -> Animal | None:
    """Other tracks' animals may be recorded in the same frame."""
    own = [
        animal
        for animal in queries.animals(record, "digest = ?", still.digest)
        if animal.box.iou(still.box) >= max([SAME_ANIMAL, *map(animal.box.iou, still.sighting.neighbours)])
    ]
    return max(own, key=lambda animal: animal.box.iou(still.box), default=None)


def title_of(clip: Clip) -> str:
    """Its file's name, without folders, in a form that the record can hold."""
    return PurePath(clip.name).name.encode(errors="replace").decode()
