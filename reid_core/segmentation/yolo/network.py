"""A YOLO, and what it sees in a frame."""

import json
from dataclasses import dataclass, field
from typing import Any, Self

import cv2
import numpy as np
import torch
from torchvision.ops import nms

from reid_core.arrays import Floats, Rgb
from reid_core.geometry import Box, Origin, Region, fitted, resize, scaled, size_of
from reid_core.models import runtime
from reid_core.models.networks import Network, predicting
from reid_core.segmentation.chip import CHIP_SIDE
from reid_core.segmentation.cleanup import clean_mask
from reid_core.segmentation.yolo.definitions import RESNET_LAYER, checked
from reid_core.segmentation.yolo.library import DEFAULT_CFG, DetectionModel, SegmentationModel, dist2bbox, make_anchors
from reid_core.segmentation.yolo.recipe import YoloRecipe

PADDING = 114  # Ultralytics' grey
SAME_OBJECT = 0.45  # IoU
MOST_FINDS = 32


@dataclass(frozen=True, eq=False)
class Sighting:
    box: Box
    confidence: float  # that something is there: the root of YOLO's score, so that our 0.5 is its customary 0.25
    scores: Floats = field(repr=False)  # YOLO's own, 0 to 1, for each class
    region: Region | None = None  # from a segmenter, when masks are asked for


class YoloNetwork(Network):
    yolo: Any

    def __init__(self, recipe: YoloRecipe) -> None:
        super().__init__(recipe)
        definition = checked(json.loads(recipe.layers))
        self.on_resnet = definition["backbone"][0] == RESNET_LAYER
        kind = SegmentationModel if recipe.segment else DetectionModel
        self.yolo = kind(definition | {"nc": len(recipe.classes)}, verbose=False)
        vars(self.yolo).update(args=DEFAULT_CFG)  # the weights of the losses
        for name, module in self.yolo.named_modules():
            if isinstance(module, torch.nn.BatchNorm2d):
                module.momentum = 0.1  # runs are short
                if self.on_resnet and name.startswith("model.0."):
                    module.eps = 1e-5  # as it was pretrained
        self.to(runtime.DEVICE, memory_format=torch.channels_last)  # type: ignore[call-overload]

    def train(self, mode: bool = True) -> Self:
        super().train(mode)
        # The head then gives raw outputs. Its own decoding keeps state, which threads would share, and is in bfloat16.
        self.yolo.model[-1].training = True
        return self

    def forward(self, pictures: list[Rgb]) -> Any:
        levels = () if self.on_resnet else ((0.0,) * 3, (1.0,) * 3)
        pixels = torch.cat([runtime.to_input(each, *levels) for each in pictures])
        return _as_float(self.yolo.predict(pixels.contiguous(memory_format=torch.channels_last)))

    def boxes(self, rgb: Rgb, frame: Box, threshold: float) -> list[tuple[Box, float]]:
        return [(each.box, each.confidence) for each in self.sightings(rgb, frame, threshold)]

    def sightings(self, rgb: Rgb, frame: Box, threshold: float, masks: bool = False, side: int = 0) -> list[Sighting]:
        """The surest first. Boxes are in `frame`, of which `rgb` is a picture at any size."""
        head = self.yolo.model[-1]
        width, height = scaled(size_of(rgb), (side or self.recipe.side) / max(size_of(rgb)))
        stride = int(head.stride.max())
        margins = (0, -height % stride), (0, -width % stride), (0, 0)
        picture = np.pad(resize(rgb, (width, height)), margins, constant_values=PADDING)
        with predicting():
            output = self([picture])
            output = output.get("one2many", output)
            with torch.autocast("cpu", enabled=False):
                anchors, strides = make_anchors(output["feats"], head.stride)
                corners = dist2bbox(head.dfl(output["boxes"])[0].T, anchors, xywh=False) * strides
            scores = output["scores"][0].T.sigmoid()
            confidences = scores.sum(1).clamp(max=1).sqrt()
            sure = (confidences >= threshold).nonzero()[:, 0]
            kept = sure[nms(corners[sure], confidences[sure], SAME_OBJECT)[:MOST_FINDS]].tolist()
        zoom, found = np.divide(frame.size, (width, height)), []
        for at in kept:
            box = Box.between(*(runtime.to_array(corners[at]).reshape(2, 2) * zoom + frame[:2]).ravel()) & frame
            if min(box.size) >= 8:
                confidence = float(confidences[at])
                region = _region(output, at, box, frame, zoom, size_of(picture), confidence) if masks else None
                found.append(Sighting(box, confidence, runtime.to_array(scores[at]), region))
        return found


def _region(
    output: Any, at: int, box: Box, frame: Box, zoom: np.ndarray, seen: tuple[int, int], confidence: float
) -> Region | None:
    logits = np.tensordot(
        runtime.to_array(output["mask_coefficient"][0, :, at]), runtime.to_array(output["proto"][0]), 1
    )
    cell = zoom * seen / size_of(logits)  # in the frame's pixels
    size = fitted(box.size, CHIP_SIDE)
    step = np.divide(box.size, size) / cell
    to_logits = np.column_stack([np.diag(step), np.subtract(box[:2], frame[:2]) / cell + step / 2 - 0.5])
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    mask = cv2.warpAffine(logits, to_logits, size, flags=flags, borderMode=cv2.BORDER_REPLICATE) > 0
    return Region.from_mask(clean_mask(mask), box, Origin.MODEL, confidence)


def _as_float(output: Any) -> Any:
    if isinstance(output, dict):
        return {name: _as_float(each) for name, each in output.items()}
    return output.float() if isinstance(output, torch.Tensor) else type(output)(map(_as_float, output))
