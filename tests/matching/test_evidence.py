import cv2
import numpy as np
import pytest

from reid_core import Settings
from reid_core.matching.comparison import compare
from reid_core.media.encode import to_png
from reid_core.media.photo import open_photo
from reid_core.practice.herd import NAMES, draw_photo
from reid_core.segmentation.chip import Frame
from reid_core.segmentation.finder import find_animals


def photo_of(rgb):
    return open_photo(to_png(rgb), "drawn.png")


def chip_of(rgb):
    return find_animals(Frame(photo_of(rgb)), Settings(), crops=True)[0]


@pytest.mark.parametrize("method", ["fusion", "patches"])
def test_the_true_individual_is_first_and_hotter_than_the_next(herd_catalog, method):
    found = herd_catalog.identify(photo_of(draw_photo(2, 7)[0]), crops=True, method=method).animals[0]
    assert found.candidates[0].individual == NAMES[2]
    assert len({each.individual for each in found.candidates}) == 4
    right, wrong = (herd_catalog.evidence(found, each) for each in found.candidates[:2])
    assert right.query_heat.sum() > 1.5 * wrong.query_heat.sum()
    assert not right.query_heat[~found.chip.mask].any()
    assert sum(right.shares.values()) == pytest.approx(1)
    assert max(right.shares, key=right.shares.get) == "patches"


def test_the_embedding_alone_explains_itself_without_lines(herd_catalog):
    found = herd_catalog.identify(photo_of(draw_photo(2, 7)[0]), crops=True, method="embedding").animals[0]
    evidence = herd_catalog.evidence(found, found.candidates[0])
    assert (evidence.shares, len(evidence.pairs)) == ({"embedding": 1}, 0)
    assert evidence.query_heat.max() > 0.9


def test_lines_and_spots_point_at_the_same_place_on_the_body():
    rgb, mask = draw_photo(1, 0)
    shift = np.array([40, 15])
    moved = cv2.warpAffine(rgb, np.c_[np.eye(2), shift], rgb.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)
    evidence = compare(chip_of(rgb), chip_of(moved), Settings()).evidence
    size = np.array(rgb.shape[1::-1])
    assert np.median((evidence.pairs[:, 2:] - evidence.pairs[:, :2]) * size, axis=0) == pytest.approx(shift, abs=5)
    flank = np.array(cv2.minMaxLoc(cv2.distanceTransform(mask.astype(np.uint8), cv2.DIST_L2, 3))[3])
    assert cv2.minMaxLoc(evidence.spot_heat(*(flank / size)))[3] == pytest.approx(flank + shift, abs=12)


@pytest.mark.parametrize("profile", ["general", "stripes"])
def test_two_photos_agree_only_for_one_individual_and_one_flank(profile):
    first, again, other = (draw_photo(*each)[0] for each in ((0, 0), (0, 1), (1, 1)))
    same, different, mirrored = (
        compare(chip_of(first), chip_of(second), Settings(profile)).agreement
        for second in (again, other, first[:, ::-1])
    )
    assert same > 0.2 + max(different, mirrored)
