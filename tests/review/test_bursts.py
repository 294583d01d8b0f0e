from dataclasses import replace
from itertools import count

import cv2
import numpy as np
import pytest

from annotations.review.bursts import Yardstick, runs_of
from annotations.review.encounters import Encounter
from annotations.review.looks import Look
from reid_core.catalog.queries import Animal
from reid_core.geometry import Box
from reid_core.photo_quality import Quality, quality_of

GOOD, YARDSTICK = Quality(1, 1, 1, 1), Yardstick(0.0, 0.3, 0.8)
LOOKS = {"a": (1, 0, 0), "a turned": (1, 0, 1), "b": (0, 1, 0)}
BLANK = Animal(
    0, 0, 0, "", "", "card/x.jpg", 0, "", Box(0, 0, 9, 9), "model", 1, False, *[None] * 3, False, *[None] * 7, {}
)


def grouped(*photos, apart=(), outings=False):
    """Each is a look, a time of day, and labels. The animals are numbered from 1."""
    animals = {
        number: replace(BLANK, id=number, key=look, date=f"2024-03-01{time}", **{"photo_id": number, **dict(*labels)})
        for number, (look, time, *labels) in zip(count(1), photos, strict=False)
    }
    looks = {key: Look(np.array(vector), GOOD, None) for key, vector in LOOKS.items()}
    runs = runs_of(list(animals.values()), looks, YARDSTICK, outings)
    return sorted(sorted(each.id for each in group) for run in runs for group in run.groups(animals, apart))


@pytest.mark.parametrize(
    ("first", "second", "joined"),
    [
        (("a", "T10:00:00"), ("a turned", "T10:00:03"), True),
        (("a", "T10:00:00"), ("a turned", "T10:01:00"), False),
        (("a", "T10:00:00"), ("a", "T10:01:00"), True),
        (("a", "T10:00:00"), ("a", "T10:05:00"), False),
        (("a", "T10:00:00"), ("b", "T10:00:01"), False),
        (("a", ""), ("a", ""), False),
        (("a", "T00:00:00"), ("a", "T00:00:00"), False),
        (("a", "T10:00:00"), ("a", "T10:00:01", {"file": "other card/x.jpg"}), False),
        (("a", "T10:00:00", {"place": "P"}), ("a", "T10:00:01", {"place": "P", "file": "other/x.jpg"}), True),
        (("a", "T10:00:00"), ("a", "T10:00:00", {"photo_id": 1}), False),
        (("a", "T10:00:00"), ("a", "T10:00:01", {"unsure": True}), False),
        (("a", "", {"encounter": "7"}), ("b", "", {"encounter": "7"}), True),
        (("a", "T10:00:00", {"encounter": "7"}), ("a", "T10:00:01", {"encounter": "8"}), False),
        (("a", "T10:00:00", {"encounter": "7"}), ("b", "T10:20:00", {"encounter": "7"}), True),
        (("a", "T10:00:00", {"encounter": "boat"}), ("b", "T12:00:00", {"encounter": "boat"}), False),
    ],
)
def test_two_photos_are_one_encounter_by_label_time_and_look(first, second, joined):
    assert grouped(first, second) == ([[1, 2]] if joined else [[1], [2]])


def test_two_animals_that_pass_together_are_two_encounters_even_under_one_label():
    frames = [(look, "", {"photo_id": frame, "encounter": "7"}) for frame in (1, 2) for look in ("a", "b")]
    assert grouped(*frames) == [[1, 3], [2, 4]]


def test_a_label_that_stands_for_an_outing_is_split_by_look():
    assert grouped(*((look, "", {"encounter": "boat"}) for look in "aba"), outings=True) == [[1, 3], [2]]


def test_a_photo_that_was_told_apart_joins_through_no_other():
    assert grouped(*(("a", f"T10:00:0{at}") for at in range(3)), apart=[(1, 2), (1, 3)]) == [[1], [2, 3]]


def test_the_best_photo_of_each_side_is_picked_and_a_persons_grade_comes_first():
    sharpness = {"1": 0.5, "2": 0.9, "3": 1.0, "4": 0.2}
    looks = {key: Look(np.ones(1), replace(GOOD, sharpness=each), "left") for key, each in sharpness.items()}
    animals = [replace(BLANK, id=int(key), key=key, side="right" if key == "4" else None) for key in looks]
    assert [each.id for each in Encounter.of(animals, looks).picks] == [3, 4]
    animals[2] = replace(animals[2], quality=1)
    assert [each.id for each in Encounter.of(animals, looks).picks] == [2, 4]


@pytest.mark.parametrize(
    ("spoil", "pixels", "confidence", "grade", "faults"),
    [
        (lambda grey: grey, 500**2, 0.9, 3, []),
        (lambda grey: cv2.GaussianBlur(grey, (0, 0), 4), 500**2, 0.9, 1, ["blurred"]),
        (lambda grey: grey // 4, 500**2, 0.9, 2, ["badly lit"]),
        (lambda grey: grey, 100**2, 0.9, 1, ["small"]),
        (lambda grey: grey, 500**2, 0.3, 2, ["unsure mask"]),
    ],
)
def test_each_fault_lowers_the_suggested_quality(spoil, pixels, confidence, grade, faults):
    stripes = np.tile(np.repeat(np.uint8([60, 200]), 15), (300, 10))
    quality = quality_of(spoil(stripes), np.ones((300, 300), bool), pixels, confidence)
    assert (quality.grade, quality.faults) == (grade, faults)
