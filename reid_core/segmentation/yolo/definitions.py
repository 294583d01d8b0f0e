"""Model definitions in Ultralytics' format: our own, and the check that any other must pass."""

import re
from typing import Any, TypeAlias

from reid_core.errors import ResightError
from reid_core.segmentation.yolo.library import modules

Definition: TypeAlias = dict[str, Any]

RESNET_LAYER = [-1, 1, "TorchVision", [512, "resnet18", None, True, 2, True]]
_PLAIN_LAYERS = {"nn.Upsample", "nn.Identity", "nn.MaxPool2d", "nn.ZeroPad2d", "nn.ConvTranspose2d"}
_KEYS = ("backbone", "head", "scale", "scales", "depth_multiple", "width_multiple", "end2end", "reg_max", "activation")


def on_resnet() -> Definition:
    """A light YOLO neck and head on the three last stages of ResNet-18."""
    up = [-1, 1, "nn.Upsample", [None, 2, "nearest"]]
    return {
        "backbone": [RESNET_LAYER, [0, 1, "Index", [128, 6]], [0, 1, "Index", [256, 7]], [0, 1, "Index", [512, 8]]],
        "head": [
            [-1, 1, "SPPF", [128, 5]],  # 4
            up,
            [[-1, 2], 1, "Concat", [1]],
            [-1, 1, "C3k2", [128, False]],  # 7
            up,
            [[-1, 1], 1, "Concat", [1]],
            [-1, 1, "C3k2", [64, False]],  # 10
            [[10, 7, 4], 1, "Detect", ["nc"]],
        ],
    }


def for_task(definition: Definition, segment: bool) -> Definition:
    """With a detector's or a segmenter's last layer, whichever it had."""
    *neck, (sources, repeats, kind, arguments) = definition["head"]
    if kind not in ("Detect", "Segment", "Segment26"):
        raise ResightError(f"it ends in {kind}, so it is neither a detector nor a segmenter")
    if segment == (kind == "Detect"):
        kind, arguments = ("Segment", [32, 64]) if segment else ("Detect", [])
    else:
        arguments = arguments[1:]
    kept = {key: definition[key] for key in _KEYS if key in definition}
    return kept | {"head": [*neck, [sources, repeats, kind, ["nc", *arguments]]]}


def checked(definition: Definition) -> Definition:
    """A definition may come with someone else's catalog, so it may name nothing but layers that only compute."""
    if not re.fullmatch(r"((torch\.)?nn\.\w+\([\d.]*\))?", activation := definition.get("activation") or ""):
        raise ResightError(f"The YOLO has an activation that Resight does not build: {activation}.")
    for layer in definition["backbone"] + definition["head"]:
        kind = layer[2]
        if layer != RESNET_LAYER and (kind == "TorchVision" or kind not in {*modules.__all__, *_PLAIN_LAYERS}):
            raise ResightError(f"The YOLO has a layer that Resight does not build: {kind}.")
    return definition
