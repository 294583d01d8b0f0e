"""Boxes around animals, from DETR. Its species guesses are pooled, as it takes a seal for a bird."""

import math
from itertools import pairwise
from typing import Any

import torch

from reid_core.arrays import Rgb
from reid_core.geometry import Box, resize, scaled, size_of
from reid_core.models import runtime
from reid_core.models.hub import DETECTOR

ANIMALS = {"bird", "cat", "dog", "horse", "sheep", "cow", "elephant", "bear", "zebra", "giraffe"}
INPUT_PIXELS = 480 * 720
SAME_BOX = 0.75  # IoU


def detect(rgb: Rgb, frame: Box, threshold: float) -> list[tuple[Box, float]]:
    """Boxes in `frame`, of which `rgb` is a picture at any size, with their confidence; the surest first."""
    network = _network()
    classes = [number for number, label in network.config.id2label.items() if label in ANIMALS]
    width, height = scaled(size_of(rgb), math.sqrt(INPUT_PIXELS / (rgb.shape[0] * rgb.shape[1])))
    with runtime.inference(), torch.autocast("cpu", enabled=runtime.FAST_TYPE == torch.bfloat16):
        output = network(runtime.to_input(resize(rgb, (max(width, 32), max(height, 32)))))
        confidences = runtime.to_array(output.logits[0].float().softmax(-1)[:, classes].sum(-1))
        boxes = runtime.to_array(output.pred_boxes[0]) * (frame.size * 2)
    found: list[tuple[Box, float]] = []
    for number in (-confidences).argsort()[: (confidences >= threshold).sum()]:
        x, y, width, height = boxes[number].tolist()
        box = Box.between(x - width / 2, y - height / 2, x + width / 2, y + height / 2) & frame
        if min(box.size) >= 8 and all(box.iou(other) < SAME_BOX for other, _ in found):
            found.append((box, float(confidences[number])))
    return found


@runtime.loaded_once
def _network() -> Any:
    network = runtime.load_network("DetrForObjectDetection", DETECTOR)
    _fold_normalisation(network.model.backbone)
    network.model.backbone.to(runtime.FAST_TYPE, memory_format=torch.channels_last)
    return network


def _fold_normalisation(backbone: torch.nn.Module) -> None:
    """Into the convolution before it, which gives the same numbers without two passes over every feature map."""
    for block in list(backbone.modules()):
        for (_, before), (name, norm) in pairwise(list(block.named_children())):
            if isinstance(before, torch.nn.Conv2d) and hasattr(norm, "running_var"):
                frozen: Any = norm
                before.weight, before.bias = torch.nn.utils.fuse_conv_bn_weights(
                    before.weight,
                    before.bias,
                    frozen.running_mean,
                    frozen.running_var,
                    1e-5,
                    frozen.weight,
                    frozen.bias,
                )
                setattr(block, name, torch.nn.Identity())
