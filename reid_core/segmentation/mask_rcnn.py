"""Mask R-CNN from torchvision, which finds animals and cuts them out in one pass."""

from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file
from torchvision.models.detection import MaskRCNN, MaskRCNN_ResNet50_FPN_Weights
from torchvision.models.detection.backbone_utils import resnet_fpn_backbone

from reid_core.arrays import Rgb
from reid_core.errors import ResightError
from reid_core.geometry import Box, Origin, Region
from reid_core.models import runtime
from reid_core.profiles import MASK_RCNN, THRESHOLDS, Settings
from reid_core.segmentation.cleanup import clean_mask
from reid_core.segmentation.detector import ANIMALS

PUBLISHED = MaskRCNN_ResNet50_FPN_Weights.COCO_V1
CLASSES = PUBLISHED.meta["categories"]
MOST_ANIMALS = 32


def segment(rgb: Rgb, frame: Box, weights: str, threshold: float = Settings.threshold) -> list[Region]:
    """`rgb` is a picture of `frame` at any size. In weights without COCO's classes, every class is an animal."""
    network = load_mask_rcnn(weights)
    with runtime.inference():
        (found,) = network([torch.tensor(rgb, device=runtime.DEVICE).permute(2, 0, 1) / 255])
        masks, scores = (found["masks"][:, 0] > 0.5).cpu().numpy(), found["scores"].tolist()
    knows_coco = network.roi_heads.box_predictor.cls_score.out_features == len(CLASSES)
    regions = (
        Region.from_mask(clean_mask(mask), frame, Origin.MODEL, score)
        for mask, score, label in zip(masks, scores, found["labels"].tolist(), strict=True)
        if score >= threshold and (not knows_coco or CLASSES[label] in ANIMALS)
    )
    return [region for region in regions if region]


def architecture(classes: int) -> MaskRCNN:
    """ResNet-50 with a feature pyramid, as the published weights have it."""
    backbone = resnet_fpn_backbone(backbone_name="resnet50", weights=None)
    return MaskRCNN(
        backbone,
        classes,
        box_score_thresh=THRESHOLDS[0],
        box_detections_per_img=MOST_ANIMALS,
        min_size=600,
        max_size=900,
    )


@runtime.loaded_once
def load_mask_rcnn(weights: str) -> Any:
    """`weights` is `mask-rcnn` for torchvision's published ones, or a file of the same architecture."""
    try:
        state = _read(weights)
        network = architecture(len(state["roi_heads.box_predictor.cls_score.bias"]))
        network.load_state_dict(state)
    except Exception as error:  # the download, each file format and torch have their own
        cause = (
            "Check the internet connection" if weights == MASK_RCNN else "It must hold maskrcnn_resnet50_fpn weights"
        )
        raise ResightError(f"The segmenter {weights} could not be loaded. {cause}. ({type(error).__name__})") from error
    return network.eval().to(runtime.DEVICE)


def _read(weights: str) -> Any:
    if weights == MASK_RCNN:
        return PUBLISHED.get_state_dict(progress=False, check_hash=True, weights_only=True)
    if Path(weights).suffix == ".safetensors":
        return load_file(weights)
    return torch.load(weights, "cpu", weights_only=True)
