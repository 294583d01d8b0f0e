"""The adapter, on the real architecture with weights made here, which see one class everywhere."""

import pytest
import torch
from safetensors.torch import save_file

from reid_core import Settings
from reid_core.errors import ResightError
from reid_core.geometry import Box
from reid_core.practice.herd import draw_photo
from reid_core.segmentation import mask_rcnn


def weights_that_see(label, path):
    torch.manual_seed(0)
    state = mask_rcnn.architecture(len(mask_rcnn.CLASSES)).state_dict()
    for name, tensor in state.items():
        if name.startswith(("rpn.", "roi_heads.")):
            tensor.zero_()
    state["roi_heads.box_predictor.cls_score.bias"][mask_rcnn.CLASSES.index(label)] = 10
    state["roi_heads.mask_predictor.mask_fcn_logits.bias"] += 10
    (save_file if path.suffix == ".safetensors" else torch.save)(state, path)
    network = mask_rcnn.load_mask_rcnn(str(path))
    network.transform.min_size, network.rpn._post_nms_top_n["testing"] = (128,), 4  # for speed
    return str(path)


def test_animals_come_in_the_pixels_of_the_photo_and_other_things_are_left_out(tmp_path):
    rgb = draw_photo(0, 0)[0]
    frame = Box(0, 0, rgb.shape[1], rgb.shape[0])
    zebras = weights_that_see("zebra", tmp_path / "zebra.pth")
    small, large = (mask_rcnn.segment(rgb, Box(0, 0, *(zoom * side for side in frame.size)), zebras) for zoom in (1, 3))
    assert len(small) == len(large) > 0
    assert list(large[0].box) == pytest.approx([3 * side for side in small[0].box], abs=3)
    assert small[0].confidence == pytest.approx(0.996, abs=0.001)
    assert mask_rcnn.segment(rgb, frame, weights_that_see("bench", tmp_path / "bench.safetensors")) == []


def test_a_catalog_refuses_a_file_that_holds_other_weights(herd_catalog, tmp_path):
    save_file({"weight": torch.zeros(1)}, path := tmp_path / "other.safetensors")
    with pytest.raises(ResightError, match=r"other\.safetensors could not be loaded\. It must hold maskrcnn"):
        herd_catalog.change_settings(Settings(segmenter=str(path)))
    assert herd_catalog.settings.segmenter == "sam"
