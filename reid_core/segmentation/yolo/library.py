"""The only module that imports Ultralytics: offline, with settings of its own, and leaving the process as it was."""

import os
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import cv2
import numpy as np
import torch
from PIL import Image

_settings_folder = tempfile.TemporaryDirectory(prefix="resight-yolo-")  # removed at exit
_SWITCHES = {
    "YOLO_CONFIG_DIR": _settings_folder.name,
    "YOLO_OFFLINE": "true",  # no online check, update check or telemetry
    "YOLO_AUTOINSTALL": "false",
    "YOLO_VERBOSE": "false",  # it prints to stdout
    "ULTRALYTICS_SAFE_LOAD": "true",  # weights and definitions cannot run code
}
_PATCHED = ((Image, "open"), (torch, "save"), (cv2, "imread"), (cv2, "imwrite"), (cv2, "imshow"))


@contextmanager
def _contained() -> Iterator[None]:
    """Ultralytics reads its switches once, on import, when it also patches other libraries and limits threads."""
    environment, threads = dict(os.environ), cv2.getNumThreads()
    originals = [(module, name, getattr(module, name)) for module, name in _PATCHED]
    os.environ.update(_SWITCHES)
    try:
        with warnings.catch_warnings(), np.printoptions():
            yield
    finally:
        for name in os.environ.keys() - environment.keys():
            del os.environ[name]
        os.environ.update(environment)
        cv2.setNumThreads(threads)
        torch.set_printoptions(profile="default")
        for module, name, original in originals:
            setattr(module, name, original)


with _contained():
    from ultralytics.utils import DEFAULT_CFG, SETTINGS

    SETTINGS.update(sync=False)

    from ultralytics.nn import modules
    from ultralytics.nn.tasks import DetectionModel, SegmentationModel, torch_safe_load, yaml_model_load
    from ultralytics.utils.downloads import GITHUB_ASSETS_NAMES
    from ultralytics.utils.tal import dist2bbox, make_anchors

__all__ = [
    "DEFAULT_CFG",
    "GITHUB_ASSETS_NAMES",
    "DetectionModel",
    "SegmentationModel",
    "dist2bbox",
    "make_anchors",
    "modules",
    "torch_safe_load",
    "yaml_model_load",
]
