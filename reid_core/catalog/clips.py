"""From a clip to its tracks and their candidates, and from a decision on a track to the record."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TypeAlias

from reid_core.catalog import queries
from reid_core.catalog.decisions import decide
from reid_core.catalog.identification import FoundAnimal, Identification
from reid_core.catalog.store import Store
from reid_core.catalog.tracks import ClipIdentification, Track, TrackReview, recorded_in, title_of
from reid_core.errors import ResightError
from reid_core.media.photo import Photo
from reid_core.media.video import Clip, Reading
from reid_core.parallel import in_parallel, streamed
from reid_core.profiles import Settings
from reid_core.progress import Progress
from reid_core.segmentation.chip import Frame, cut_chip
from reid_core.spool import Spool
from reid_core.video.choosing import lengths_in_time, tracklet
from reid_core.video.following import Detect, follow, follow_whole_frame
from reid_core.video.stills import Still, chip_of, photos_of
from reid_core.video.tracking import USUAL_LENGTH, Tracking
from reid_core.video.trails import Sighting, Trail
from reid_core.video.voting import voted

Match: TypeAlias = Callable[..., FoundAnimal]  # `Catalog.match`
_Voter: TypeAlias = tuple[Still, FoundAnimal]


def identify_clip(
    clip: Clip,
    detect: Detect | None,
    match: Match,
    settings: Settings,
    tracking: Tracking,
    method: str,
    top: int,
    progress: Progress,
) -> ClipIdentification:
    """Without `detect`, the whole frame is one animal."""
    reading, spool = Reading(clip), Spool()
    if detect:
        trails = follow(reading, detect, tracking, progress)
    else:
        trails = follow_whole_frame(reading, tracking.stride, progress)
    length = tracking.length or USUAL_LENGTH
    lengths = lengths_in_time(trails, reading.seconds) if detect and not tracking.length else [length] * len(trails)
    chosen = {trail: tracklet(trail, each) for trail, each in zip(trails, lengths, strict=True)}

    def matched(item: tuple[Trail, Sighting, Photo]) -> tuple[Trail, _Voter]:
        trail, sighting, photo = item
        chip = chip_of(Frame(photo), sighting.detection if detect else None, settings)
        return trail, (Still.kept(spool, sighting, photo, chip.region), match(photo, chip, method, top))

    stage, total = "Matching the best frames", sum(map(len, chosen.values()))
    numbers, tracks = {trail: number for number, trail in enumerate(trails, 1)}, []
    waiting: dict[Trail, list[_Voter]] = defaultdict(list)  # only of the animals in view
    progress(stage, 0, total)
    for done, (trail, voter) in enumerate(streamed(matched, _with_photos(clip, chosen)), 1):
        progress(stage, done, total)
        waiting[trail].append(voter)
        if len(waiting[trail]) == len(chosen[trail]):
            names = [each.detection.names or {} for each in tracklet(trail, length)]
            unmatched = Track(numbers[trail], trail, [], [], None, voted(names, tracking.vote) or None)
            tracks.append(_elected(unmatched, waiting.pop(trail), tracking.vote, top)[0])
    tracks.sort(key=lambda track: (-track.trail.prominence, track.number))
    return ClipIdentification(clip, tracks, reading.seconds, reading.note, tracking, method, top)


def review_track(store: Store, match: Match, result: ClipIdentification, track: Track) -> TrackReview:
    """Frames that the catalog holds keep their recorded masks, and are not offered as their own candidates."""
    record, model = store.record, store.record.settings.model
    recorded = {still: animal for still in track.stills if (animal := recorded_in(record, still))}
    own_photos = {animal.photo_id for animal in recorded.values()}

    def matched(still: Still) -> _Voter:
        photo, animal = still.photo(), recorded.get(still)
        chip = cut_chip(Frame(photo), store.region(animal) if animal else still.region(), model)
        return still, replace(match(photo, chip, result.method, result.top, own_photos), recorded=animal)

    def with_neighbours(still: Still, found: FoundAnimal) -> Identification:
        photo, held = still.photo(), queries.animals(record, "digest = ?", still.digest)
        others = [each for each in held if not found.recorded or each.id != found.recorded.id]
        chips = [cut_chip(Frame(photo), store.region(each), model) for each in others]
        return Identification(
            photo, [found, *(FoundAnimal(chip, [], None, each) for chip, each in zip(chips, others, strict=True))]
        )

    track, animals = _elected(track, list(in_parallel(matched, track.stills)), result.tracking.vote, result.top)
    frames = [with_neighbours(still, found) for still, found in zip(track.stills, animals, strict=True)]
    return TrackReview(track, frames, f"{title_of(result.clip)} {result.clip.digest[:6]}")


def decide_track(
    store: Store,
    review: TrackReview,
    individual: str | None,
    author: str,
    new: bool,
    leave_out: Collection[int],
    labels: Mapping[str, str | None],
) -> None:
    frames = [frame for at, frame in enumerate(review.frames) if at not in leave_out]
    if not frames:
        raise ResightError("Every frame of this track is left out. Keep at least one.")
    decide(store, frames[0], 0, individual, author, new, frames[1:], labels, review.encounter)


def _with_photos(clip: Clip, chosen: Mapping[Trail, Sequence[Sighting]]) -> Iterator[tuple[Trail, Sighting, Photo]]:
    by_frame = defaultdict(list)
    for trail, sightings in chosen.items():
        for each in sightings:
            by_frame[each.frame].append((trail, each))
    for frame, photo in photos_of(clip, by_frame, title_of(clip)):
        yield from ((trail, each, photo) for trail, each in by_frame[frame])


def _elected(track: Track, voters: Sequence[_Voter], vote: str, top: int) -> tuple[Track, list[FoundAnimal]]:
    """The track with its candidates, and its frames, which all share that ranking and each have their own evidence."""
    own = {still: found.ranking.by_individual() if found.ranking else {} for still, found in voters}
    scores = track.hints or voted(list(own.values()), vote)
    first = max(scores, key=scores.__getitem__, default=-1)
    voters = sorted(voters, key=lambda voter: (-own[voter[0]].get(first, 0), -voter[0].sighting.quality))
    animals = [(_uncalibrated(found) if track.hints else found).ranked(top, scores) for _, found in voters]
    stills = [still for still, _ in voters]
    return replace(track, stills=stills, candidates=animals[0].candidates, p_new=animals[0].p_new), animals


def _uncalibrated(found: FoundAnimal) -> FoundAnimal:
    """The catalog's probabilities are for its own scores, not for a YOLO's."""
    return replace(found, ranking=found.ranking and replace(found.ranking, calibration=None))
