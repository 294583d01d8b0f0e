"""A warm 12-megapixel frame with one animal, from bytes to candidates, beside the same models in plain PyTorch.

python benchmarks/large_frame.py
"""

import io
import json
import tempfile
import time
from collections.abc import Callable
from statistics import median

import cv2
import numpy as np
import torch
from PIL import Image
from sets import PHOTOS
from transformers import AutoModel, DetrForObjectDetection, Sam2Model

from reid_core import Catalog, Settings
from reid_core.media.encode import to_jpeg
from reid_core.media.photo import open_photo
from reid_core.models.hub import DETECTOR, EMBEDDER, SEGMENTER, model_folder
from reid_core.models.runtime import to_input
from reid_core.practice.herd import draw_frame

TARGET_RATIO = 1 / 3


def seconds(work: Callable[[bytes], object], files: list[bytes]) -> float:
    """The median, without the first, which warms up."""
    times = []
    for data in files:
        start = time.perf_counter()
        work(data)
        times.append(time.perf_counter() - start)
    return median(times[1:])


def plain_pytorch() -> Callable[[bytes], object]:
    """Decoding and the three networks in float32 at their published sizes. It does no matching, which flatters it."""
    detector = DetrForObjectDetection.from_pretrained(model_folder(DETECTOR)).eval()
    segmenter = Sam2Model.from_pretrained(model_folder(SEGMENTER)).eval()
    embedder = AutoModel.from_pretrained(model_folder(EMBEDDER)).eval()

    @torch.inference_mode()
    def run(data: bytes) -> None:
        image = Image.open(io.BytesIO(data)).convert("RGB")
        sizes = (1067, 800), (1024, 1024), (224, 224)
        for_detector, for_segmenter, for_embedder = (to_input(np.array(image.resize(size))).float() for size in sizes)
        detector(for_detector)
        segmenter(for_segmenter, input_boxes=torch.tensor([[[200.0, 200.0, 800.0, 800.0]]]))
        embedder(for_embedder)

    return run


if __name__ == "__main__":
    frames = [to_jpeg(cv2.resize(draw_frame([shot], shot)[0][:, 160:1120], (4000, 3000)), 92) for shot in range(6)]
    with tempfile.TemporaryDirectory() as scratch:
        catalog = Catalog(scratch, Settings())
        catalog.import_photos(PHOTOS / "zebra" / "labels.csv", crops=True)
        ours = seconds(lambda data: catalog.identify(open_photo(data, "frame.jpg")).animals[0].candidates, frames)
    plain = seconds(plain_pytorch(), frames[:4])
    print(
        json.dumps(
            {
                "resight_s": round(ours, 2),
                "plain_s": round(plain, 2),
                "ratio": round(ours / plain, 2),
                "target": round(TARGET_RATIO, 2),
            }
        )
    )
