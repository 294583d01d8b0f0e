"""Fetches a model on first use. After that nothing touches the network."""

import io
import os
from pathlib import Path
from typing import Any

from reid_core.errors import ResightError
from reid_core.progress import Progress, silent

os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"

EMBEDDER = "facebook/dinov2-small"
DETECTOR = "facebook/detr-resnet-50"
SEGMENTER = "facebook/sam2.1-hiera-tiny"
RESNET_WEIGHTS = "timm/resnet18.a1_in1k"  # what the trained convolutional networks start from
FILES = ("config.json", "model.safetensors")


def model_folder(name: str, progress: Progress = silent) -> Path:
    """`name` is a folder or a Hugging Face name; either holds config.json and model.safetensors."""
    if Path(name).is_dir():
        if missing := [file for file in FILES if not (Path(name) / file).is_file()]:
            raise ResightError(f"The model folder {name} has no {missing[0]}.")
        return Path(name)
    try:
        paths = [_fetch(name, file, progress) for file in FILES]
    except Exception as error:  # the hub's client raises its HTTP library's errors as well as its own
        raise ResightError(
            f"The model {name} could not be downloaded. Check its name, the internet connection and the free disk "
            f"space, then try again; a connection is needed only once. ({type(error).__name__})"
        ) from error
    return Path(paths[0]).parent


def _fetch(name: str, file: str, progress: Progress) -> str:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache
    from tqdm import tqdm

    if isinstance(cached := try_to_load_from_cache(name, file), str):
        return cached

    class Reporter(tqdm):
        def __init__(self, *, total: int | None = None, initial: int = 0, **_: Any) -> None:
            super().__init__(total=total, initial=initial, file=io.StringIO())

        def display(self, *_: Any, **__: Any) -> None:
            if self.total and self.total > 10**6:
                progress(f"Downloading {name} (MB)", int(self.n) // 10**6, int(self.total) // 10**6)

    return str(hf_hub_download(name, file, tqdm_class=Reporter))
