"""The visible body around a part of it, such as a fin or a face."""

from reid_core.arrays import Mask
from reid_core.geometry import Origin, Region, fitted
from reid_core.segmentation.chip import CHIP_SIDE, Frame
from reid_core.segmentation.cleanup import border_share, clean_mask
from reid_core.segmentation.part import deepest_click
from reid_core.segmentation.segmenter import SIDE, Click, EncodedView

REACH = 3.0  # of the part's size, on each side
BELOW = 0.15  # of the part's height: a fin and a face both have the body under them
LEAST_HELD = 0.5  # of the part
LEAST_GROWTH = 1.4
MOST_BORDER = 0.25  # of the view's border; a mask that covers more is water or ground
LEAST_QUALITY = 0.5


def body_around(frame: Frame, part: Region) -> Region:
    """The likeliest larger thing that the segmenter takes the part to belong to, or else the part itself."""
    view = part.box.grown(REACH) & frame.box
    size = fitted(view.size, CHIP_SIDE)
    own = part.within(view, size)
    on_it = deepest_click(part.mask, part.box)
    below = Click(on_it.x, min(part.box.y + part.mask.nonzero()[0].max() + BELOW * part.box.height, view.bottom - 1))
    encoded = EncodedView(frame.picture(view, SIDE), view)
    guesses = encoded.guesses(clicks=[on_it]) + encoded.guesses(clicks=[on_it, below])
    likeliest = sorted(guesses, key=lambda guess: -guess.quality)
    masks = (guess.mask(size) for guess in likeliest if guess.quality >= LEAST_QUALITY)
    body = clean_mask(next((mask for mask in masks if _is_body(mask, own)), own) | own)
    return Region.from_mask(body, view, Origin.BODY, part.confidence) or part


def _is_body(mask: Mask, part: Mask) -> bool:
    holds_part = (mask & part).sum() >= LEAST_HELD * part.sum()
    return bool(holds_part and mask.sum() >= LEAST_GROWTH * part.sum() and border_share(mask) <= MOST_BORDER)
