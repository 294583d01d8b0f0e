import cv2
import numpy as np
import pytest

from reid_core.methods.base import unit
from reid_core.methods.patches import index
from reid_core.methods.patches.alignment import Aligner
from reid_core.methods.patches.topology import distinctiveness, support


@pytest.mark.parametrize(
    ("second", "found", "credit"),
    [
        ((50, 0), (60, 10), 3),  # both moved by 10, 10
        ((50, 0), (74, 10), 3),  # stretched by 14 of the 15 pixels allowed
        ((50, 0), (76, 10), 0),
        ((10, 0), (20, 10), 0),  # so near that they are one patch
        ((130, 0), (140, 10), 0),
    ],
)
def test_two_matches_support_each_other_if_they_moved_alike(second, found, credit):
    points, found = np.float32([(0, 0), second]), np.float32([(10, 10), found])
    assert support(points, found, np.float32([2, 3]), np.array([0, 2])).tolist() == [credit, credit]
    assert not support(points, found, np.float32([2, 3]), np.array([0, 1, 2])).any()  # in two photos


def test_photos_of_one_individual_are_not_each_others_rivals():
    neighbours = index.Neighbours(np.float32([[0.2, 0.3, 0.6, 0.8]]), np.int32([[0, 1, 2, 3]]), None)
    weights = distinctiveness(neighbours, np.array([5, 5, 6, 7]))
    assert weights[0] == pytest.approx([0.4 + 0.018, 0.3 + 0.015, 0.006, 0], abs=1e-6)


def test_index_equals_exact_search_when_every_word_is_opened():
    random = np.random.default_rng(0)
    vectors, words = unit(random.normal(size=(400, 64))), unit(random.normal(size=(index.PROBES, 64)))
    queries = unit(random.normal(size=(20, 64)) * 0.2 + 1 / 8)
    vectors = unit(vectors + 1 / 8)
    rows, allowed = np.repeat(np.arange(10, dtype=np.int32), 40), np.arange(10) != 3
    filed = index.nearest_words(vectors, words, 1)[:, 0].astype(np.int16)
    parts = [
        index.Segment(index.to_codes(vectors[at]), np.zeros((200, 2), np.int16), rows[at], filed[at])
        for at in (slice(200), slice(200, 400))
    ]
    found = index.search([index.Segment.joining([part]) for part in parts], queries, words, allowed)
    dots = index.to_codes(queries).astype(int) @ index.to_codes(vectors).astype(int).T
    best = np.where(allowed, dots.reshape(20, 10, 40).max(2), -1)
    assert np.array_equal(np.take_along_axis(best, found.rows, 1), -np.sort(-best)[:, : index.NEIGHBOURS])


def test_alignment_follows_a_bend_but_not_another_coat():
    def coat(seed):
        noise = cv2.GaussianBlur(np.random.default_rng(seed).normal(size=(120, 160)), (0, 0), 1.5)
        return (24 * noise / noise.std()).astype(np.float32)

    x, y = np.meshgrid(np.arange(160, dtype=np.float32), np.arange(120, dtype=np.float32))
    bent = cv2.remap(coat(0), x + 6 + 3 * np.sin(y / 25), y, cv2.INTER_LINEAR)
    points = np.float32([(80, 60), (240, 60), (160, 180)])
    aligner, found = Aligner(np.stack([bent, bent])), points + np.float32([12, 0])
    same, other = (aligner.align(np.stack([coat(seed)] * 2), points, found, np.ones(3)) for seed in (0, 1))
    assert same.correlation[3:-3, 3:-6].mean() > 0.8
    assert other.correlation.mean() < 0.4
