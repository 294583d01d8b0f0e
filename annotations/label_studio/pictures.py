"""The two versions of a question, as pictures."""

import numpy as np

from annotations.label_studio.changes import Field
from annotations.label_studio.questions import Question
from reid_core.catalog.api import Catalog
from reid_core.catalog.masks import load_mask
from reid_core.geometry import Box, Region, size_of
from reid_core.matching.drawing import mask_picture
from reid_core.media.encode import to_jpeg
from reid_core.segmentation.chip import Frame

MARGIN = 0.1


def both_versions(catalog: Catalog, question: Question) -> tuple[bytes, bytes]:
    """JPEGs of the same part of the photo: the catalog's mask and the annotator's. A deleted animal has none."""
    assert question.theirs.mask_id is not None
    theirs = load_mask(catalog.record, question.theirs.mask_id)
    ours = catalog.store.region(question.ours) if question.ours else None
    a, b, frame = theirs.box, (ours or theirs).box, Frame(catalog.store.photo(question.photo))
    around = Box.between(min(a.x, b.x), min(a.y, b.y), max(a.right, b.right), max(a.bottom, b.bottom))
    view = around.grown(MARGIN) & frame.box
    rgb = frame.picture(view)

    def picture(region: Region | None) -> bytes:
        return to_jpeg(
            mask_picture(rgb, region.within(view, size_of(rgb)) if region else np.zeros(rgb.shape[:2], bool))
        )

    return picture(ours), picture(None if question.field == Field.EXISTENCE else theirs)
