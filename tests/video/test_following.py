"""Linking and voting, with a detector that finds whatever is not the grey ground."""

import tracemalloc

import cv2
import numpy as np
import pytest

from reid_core import ResightError, Tracking
from reid_core.geometry import Box
from reid_core.media.video import Reading, read_clip
from reid_core.progress import silent
from reid_core.video.choosing import lengths_in_time, tracklet
from reid_core.video.following import follow
from reid_core.video.lettering import label_picture
from reid_core.video.trails import Detection, Sighting, Trail
from reid_core.video.voting import voted
from tests.video.clips import write


def picture(*animals):
    """Each animal is a coat's number, x and y."""
    rgb = np.full((120, 400, 3), 20, np.uint8)
    for coat, x, y in animals:
        marks = np.random.default_rng(coat).integers(90, 256, (8, 8, 1), dtype=np.uint8)
        rgb[y : y + 40, x : x + 40] = cv2.resize(marks, (40, 40), interpolation=cv2.INTER_CUBIC)[..., None]
    return rgb


def blobs(rgb, frame):
    stats = cv2.connectedComponentsWithStats((rgb[..., 1] > 50).astype(np.uint8))[2]
    return [Detection(Box(*each[:4].tolist()), 0.9) for each in stats[1:] if each[4] > 400]


@pytest.fixture
def trails(tmp_path):
    def run(pictures, rate=10, **settings):
        clip = read_clip(write(tmp_path / "a.mp4", pictures, rate))
        return follow(Reading(clip), blobs, Tracking(**settings), silent)

    return run


def frames_of(trails):
    return [[each.frame for each in trail.sightings] for trail in trails]


def test_fast_animals_that_pass_each_other_keep_their_tracks(trails):
    upper, lower = trails([picture((1, 10 + 10 * at, 10), (2, 330 - 10 * at, 60)) for at in range(31)], stride=5)
    assert [(each.box.x, each.box.y) for each in upper.sightings] == [(x, 10) for x in range(10, 311, 50)]
    assert [(each.box.x, each.box.y) for each in lower.sightings] == [(x, 60) for x in range(330, 29, -50)]
    assert (upper.box_at(0.2), upper.box_at(3.2)) == (Box(30, 10, 40, 40), None)


def test_another_animal_in_the_same_place_after_a_cut_is_another_track(trails):
    first, second = trails([picture((1, 50, 30))] * 10 + [picture((2, 50, 30))] * 10, stride=5)
    assert [first.start, first.end, second.start, second.end] == pytest.approx([0, 0.9, 1, 1.9])


@pytest.mark.parametrize(("hidden", "expected"), [(10, [[0, 5, 20, 25]]), (30, [[0, 5], [40, 45]])])
def test_a_track_outlasts_only_a_short_absence(trails, hidden, expected):
    seen = [picture((1, 50, 30))] * 10
    assert frames_of(trails(seen + [picture()] * hidden + seen, stride=5)) == expected


@pytest.mark.parametrize(
    ("settings", "expected"),
    [({}, [[0, 1, 2]]), ({"overlap": 0.7}, [[0], [1], [2]]), ({"stride": 2}, [[0, 2]])],
)
def test_overlap_and_stride_on_a_clip_too_slow_for_flow(trails, settings, expected):
    assert frames_of(trails([picture((1, 50 + 10 * at, 30)) for at in range(3)], rate=1, **settings)) == expected


def test_memory_does_not_grow_with_the_frames(tmp_path):
    def peak(frames):
        clip = read_clip(write(tmp_path / "a.mp4", [picture((1, 50, 30))] * frames, rate=1))
        tracemalloc.start()
        follow(Reading(clip), blobs, Tracking(), silent)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(300) < peak(30) + 10 * picture().nbytes


def test_the_two_votes_can_disagree():
    frames = [{"a": 9.0, "b": 4.0}, {"a": 0.0, "b": 4.0}, {"b": 4.0, "c": 0.0}, {}]
    assert voted(frames, "maximum") == {"a": 9, "b": 4, "c": 4}
    assert voted(frames, "average") == {"a": 3, "b": 4, "c": pytest.approx(4 / 3)}


def test_the_best_frames_are_spread_over_a_track_and_shared_between_tracks():
    def trail(qualities, side=10):
        seen = Detection(Box(0, 0, side, side), 1)
        return Trail([Sighting(at, at, seen, each) for at, each in enumerate(qualities)], len(qualities), seen.box)

    assert [each.frame for each in tracklet(trail([8, 9, 7, 1, 2, 3]), 2)] == [1, 5]
    crowd = [trail([1] * 9), trail([1] * 9, side=50), trail([1, 1])]
    assert [lengths_in_time(crowd, seconds) for seconds in (1, 10, 60)] == [[1, 1, 1], [2, 3, 2], [5, 5, 2]]


@pytest.mark.parametrize("wrong", [{"vote": "most"}, {"length": 0}, {"stride": 301}, {"overlap": float("nan")}])
def test_unusable_settings_are_refused(wrong):
    with pytest.raises(ResightError, match=next(iter(wrong))):
        Tracking(**wrong)


def test_letters_of_other_scripts_are_drawn_and_differ():
    labels = [label_picture(name, 24, (255, 255, 255)).tobytes() for name in ("Ж", "Я", "λ", "ق", "?")]
    assert len(set(labels)) == 5
