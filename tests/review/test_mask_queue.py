import numpy as np

from annotations.review.mask_queue import mask_queue
from reid_core.geometry import Box, Origin, Region


def test_doubtful_masks_come_first_and_checked_ones_leave(herd_catalog):
    corrections, (checked, deleted, host, *_) = herd_catalog.correct("tester"), herd_catalog.animals()
    corrections.accept_mask(checked)
    corrections.delete_animal(deleted)
    sliver = corrections.add_animal(host.photo_id, Region(Box(0, 0, 5, 90), np.ones((90, 5), bool), Origin.MODEL, 0.2))

    empty, doubtful, *rest = mask_queue(herd_catalog.record)

    assert (empty.photo.id, empty.animal) == (deleted.photo_id, None)
    assert doubtful.animal == sliver
    assert doubtful.reasons == ("the model was unsure", "its shape is unusual", "it is very small")
    assert len(rest) == 6
    assert checked.id not in [each.animal.id for each in rest]
