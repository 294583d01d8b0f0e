import cv2
import numpy as np
import pytest

from reid_core.patterns.lines import extract_lines
from reid_core.patterns.patches import extract_patches
from reid_core.patterns.stripes import extract_stripes

Y, X = np.mgrid[:400, :400]
RADIUS = np.hypot(X - 200, Y - 200)
BODY, CORE = RADIUS < 170, RADIUS < 150
SHADE = np.where(Y > 200, 0.35, 1.0)
every_pattern = pytest.mark.parametrize("extract", [extract_stripes, extract_patches, extract_lines])


def photo(coat, background=128):
    grain = np.random.default_rng(0).normal(0, 2, BODY.shape)
    grey = (np.where(BODY, coat, background) + grain).clip(0, 255).astype(np.uint8)
    return cv2.cvtColor(grey, cv2.COLOR_GRAY2RGB)


def near(shape, pixels):
    return cv2.dilate(shape.astype(np.uint8), np.ones((2 * pixels + 1,) * 2)) > 0


def test_stripes_are_the_same_in_sun_and_shade():
    black = X % 24 < 12
    found = (
        extract_stripes(photo(np.where(black, 90, 230) * SHADE), BODY) > 127
    )  # shaded white is darker than sunlit black
    assert (found == black)[CORE].mean() > 0.93


def test_patches_are_outlined_in_sun_and_shade():
    patches = (X % 40 < 30) & (Y % 40 < 30)
    outlines = near(patches, 1) & near(~patches, 1)
    found = extract_patches(photo(np.where(patches, 100, 220) * SHADE), BODY) > 127
    assert near(found, 1)[outlines & CORE].mean() > 0.95
    assert near(outlines, 2)[found].mean() > 0.95


def test_thin_lines_and_rings_are_found_in_sun_and_shade():
    pale = (abs(RADIUS - 40) < 1.5) | ((X % 130 < 3) & BODY)
    found = extract_lines(photo(np.where(pale, 190, 110) * SHADE), BODY) > 127
    assert found[pale & CORE].mean() > 0.9
    assert near(pale, 2)[found].mean() > 0.75


@every_pattern
@pytest.mark.parametrize("background", [0, 255])
def test_a_plain_coat_shows_neither_its_border_nor_its_grain(extract, background):
    assert not extract(photo(140, background), BODY).any()


@every_pattern
def test_the_background_changes_nothing_and_stays_black(extract):
    coat = np.where(X % 20 < 5, 220, 60)
    pattern = extract(photo(coat), BODY)
    assert pattern.dtype == np.uint8
    assert pattern.max() == 255
    assert not pattern[~BODY].any()
    assert np.array_equal(pattern, extract(photo(coat, 255 * (Y % 10 < 5)), BODY))


@every_pattern
def test_an_empty_mask_gives_a_black_pattern(extract):
    assert np.array_equal(extract(photo(X % 255), np.zeros_like(BODY)), np.zeros(BODY.shape))
