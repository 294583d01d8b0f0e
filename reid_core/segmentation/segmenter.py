"""Masks from boxes and clicks, by SAM 2. A picture is encoded once; each prompt after that is quick."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import cv2
import numpy as np
import torch

from reid_core.arrays import Floats, Mask, Rgb
from reid_core.geometry import Box, Size, resize
from reid_core.models import runtime
from reid_core.models.hub import SEGMENTER

SIDE = 512  # a fifth of the time of the 1024 it was trained at
LOGITS_SIDE = SIDE // 4
EDGE = -1.0  # the logit at the outline; at this size, zero leaves out shaded and thin parts


class Click(NamedTuple):
    x: float
    y: float
    adds: bool = True


@dataclass(frozen=True, eq=False)
class Guess:
    logits: Floats  # over the whole view, coarse
    quality: float  # the model's estimate of its own IoU

    def mask(self, size: Size) -> Mask:
        return cv2.resize(self.logits, size, interpolation=cv2.INTER_CUBIC) > EDGE


class EncodedView:
    """Part of a photo, ready for prompts in the photo's own coordinates."""

    def __init__(self, rgb: Rgb, view: Box) -> None:
        self.view = view
        network = load_segmenter()
        with runtime.inference(), torch.autocast("cpu", enabled=runtime.FAST_TYPE == torch.bfloat16):
            levels = network.get_image_embeddings(runtime.to_input(resize(rgb, (SIDE, SIDE))))
            self._levels = [level.float() for level in levels]

    def segment(self, box: Box | None = None, clicks: Sequence[Click] = (), previous: Floats | None = None) -> Guess:
        """`previous` is the logits of the mask that the clicks correct."""
        ambiguous = box is None and previous is None and len(clicks) == 1
        return max(self.guesses(box, clicks, previous, ambiguous), key=lambda guess: guess.quality)

    def guesses(
        self, box: Box | None = None, clicks: Sequence[Click] = (), previous: Floats | None = None, several: bool = True
    ) -> list[Guess]:
        """With `several`, three readings of the prompts, such as a stripe, a leg and the whole animal."""
        prompts = {}
        if box:
            prompts["input_boxes"] = self._points([(box.x, box.y), (box.right, box.bottom)]).reshape(1, 1, 4)
        if clicks:
            prompts["input_points"] = self._points([click[:2] for click in clicks])[None, None]
            prompts["input_labels"] = torch.tensor([[[int(click.adds) for click in clicks]]])
        if previous is not None:
            prompts["input_masks"] = torch.from_numpy(previous)[None, None]
        network = load_segmenter()
        with runtime.inference():
            torch.set_num_threads(1)  # steps this small are many times slower on threads that wait for a busy core
            output = network(
                image_embeddings=self._levels,
                multimask_output=several,
                **{name: prompt.to(runtime.DEVICE) for name, prompt in prompts.items()},
            )
            answers = zip(output.pred_masks[0, 0], output.iou_scores[0, 0], strict=True)
            return [Guess(runtime.to_array(logits), float(quality)) for logits, quality in answers]

    def _points(self, points: Sequence[Sequence[float]]) -> torch.Tensor:
        return torch.tensor((np.array(points) - self.view[:2]) / self.view.size * SIDE, dtype=torch.float32)


@runtime.loaded_once
def load_segmenter() -> Any:
    def at_our_size(config: Any) -> None:
        config.prompt_encoder_config.image_size = SIDE
        config.vision_config.backbone_feature_sizes = [[SIDE // stride] * 2 for stride in (4, 8, 16)]

    network = runtime.load_network("Sam2Model", SEGMENTER, at_our_size)
    network.vision_encoder.to(runtime.FAST_TYPE)
    return network
