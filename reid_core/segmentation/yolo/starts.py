"""What a YOLO's training starts from."""

from pathlib import Path

import torch
from safetensors.torch import load_file

from reid_core.errors import ResightError
from reid_core.models.hub import RESNET_WEIGHTS, model_folder
from reid_core.progress import Progress
from reid_core.segmentation.yolo.definitions import Definition, for_task, on_resnet
from reid_core.segmentation.yolo.library import GITHUB_ASSETS_NAMES, torch_safe_load, yaml_model_load
from reid_core.segmentation.yolo.recipe import RESNET, YoloRecipe

PUBLISHED_AT = "https://github.com/ultralytics/assets/releases/download/v8.4.0"
_RESNET_PARTS = {"conv1": 0, "bn1": 1, "layer1": 4, "layer2": 5, "layer3": 6, "layer4": 7}  # their places in the layer


def start_of(recipe: YoloRecipe, progress: Progress) -> tuple[Definition, dict[str, torch.Tensor]]:
    """The definition, and whatever weights come with it."""
    if recipe.start == RESNET:
        return for_task(on_resnet(), recipe.segment), _resnet_weights(progress)
    path = Path(recipe.start).expanduser()
    if recipe.start in GITHUB_ASSETS_NAMES and not path.is_file():
        path = _published(recipe.start, progress)
    try:
        if path.suffix in (".yaml", ".yml"):
            return for_task(yaml_model_load(path), recipe.segment), {}
        if path.suffix != ".pt" or not path.is_file():
            raise ResightError(f"it is not {RESNET}, published weights, a .pt file or a .yaml definition")
        saved = torch_safe_load(path.absolute(), safe_only=True)[0]
        model = saved.get("ema") or saved["model"]
        return for_task(model.yaml, recipe.segment), model.float().state_dict()
    except Exception as error:  # torch, YAML and Ultralytics each have their own
        cause = error if isinstance(error, ResightError) else f"Ultralytics cannot read it ({type(error).__name__})"
        raise ResightError(f"A YOLO cannot start from {recipe.start}: {cause}.") from error


def _resnet_weights(progress: Progress) -> dict[str, torch.Tensor]:
    weights = load_file(model_folder(RESNET_WEIGHTS, progress) / "model.safetensors")
    return {
        name.replace(part, f"model.0.m.{_RESNET_PARTS[part]}", 1): each
        for name, each in weights.items()
        if (part := name.split(".")[0]) in _RESNET_PARTS
    }


def _published(name: str, progress: Progress) -> Path:
    path = Path(torch.hub.get_dir()) / "checkpoints" / name
    if not path.is_file():
        progress(f"Downloading {name}", 0, 1)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            torch.hub.download_url_to_file(f"{PUBLISHED_AT}/{name}", str(path), progress=False)
        except OSError as error:
            raise ResightError(
                f"Ultralytics' weights {name} could not be downloaded from {PUBLISHED_AT}. Check the internet "
                f"connection, or start from a file of yours or from {RESNET}. ({type(error).__name__})"
            ) from error
    return path
