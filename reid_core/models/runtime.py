"""Where and how networks run: the fastest device and number format that this machine has."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache, wraps
from typing import Any, ParamSpec, TypeVar

import numpy as np
import torch

from reid_core.arrays import Floats, Rgb
from reid_core.errors import ResightError
from reid_core.models.hub import model_folder
from reid_core.parallel import CORES, WORKERS, is_worker

Arguments = ParamSpec("Arguments")
Loaded = TypeVar("Loaded")

IMAGENET_MEAN, IMAGENET_DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
DEVICE = torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
# Without these instructions bfloat16 is emulated, and slower than float32.
FAST_TYPE = torch.bfloat16 if DEVICE.type == "cpu" and torch.cpu._is_avx512_bf16_supported() else torch.float32
_ALL_THREADS = min(CORES, torch.get_num_threads())
_loading = threading.RLock()
_accelerator = threading.Lock()


def loaded_once(load: Callable[Arguments, Loaded]) -> Callable[Arguments, Loaded]:
    """Caches a model. Loading is not thread-safe in transformers, so one loads at a time."""
    cached: Any = lru_cache(8)(load)

    @wraps(load)
    def locked(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Loaded:
        with _loading:
            return cached(*args, **kwargs)

    return locked


def load_network(kind: str, name: str, configure: Callable[[Any], None] = lambda config: None) -> Any:
    """The transformers class called `kind`, with the weights of `name`."""
    folder = model_folder(name)
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    network_class = getattr(transformers, kind)
    try:
        config = getattr(network_class, "config_class", transformers.AutoConfig).from_pretrained(folder)
        configure(config)
        return network_class.from_pretrained(folder, config=config, dtype=torch.float32).eval().to(DEVICE)
    except Exception as error:  # each architecture and weights reader has its own errors
        raise ResightError(f"The model {name} could not be loaded from {folder}: {error}") from error


def use_all_threads() -> None:
    """Or, beside other workers, this one's share."""
    torch.set_num_threads(max(1, _ALL_THREADS // WORKERS) if is_worker() else _ALL_THREADS)


@contextmanager
def inference() -> Iterator[None]:
    use_all_threads()
    with torch.inference_mode():
        if DEVICE.type == "cpu":
            yield
        else:
            with _accelerator:  # Apple's GPU takes one thread at a time
                yield


def to_input(
    rgb: Rgb, mean: tuple[float, ...] = IMAGENET_MEAN, deviation: tuple[float, ...] = IMAGENET_DEVIATION
) -> torch.Tensor:
    pixels = (rgb.astype(np.float32) / 255 - np.array(mean, np.float32)) / np.array(deviation, np.float32)
    return torch.from_numpy(pixels).permute(2, 0, 1)[None].to(DEVICE, FAST_TYPE)


def to_array(tensor: torch.Tensor) -> Floats:
    return tensor.float().cpu().numpy()
