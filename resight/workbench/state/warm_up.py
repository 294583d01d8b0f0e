"""Loads the models that are already downloaded, so that the first photo is quick."""

from reid_core.methods import describe
from reid_core.models.hub import DETECTOR, FILES, SEGMENTER
from reid_core.profiles import Settings
from reid_core.progress import Progress
from reid_core.segmentation.chip import Frame
from reid_core.segmentation.finder import find_animals
from resight.workbench.state.practice import unseen_photo


def warm_up(progress: Progress) -> None:
    settings = Settings()
    if _downloaded(settings.model):
        frame = Frame(unseen_photo())
        for chip in find_animals(frame, settings, crops=True):
            describe(chip, settings)
        if _downloaded(DETECTOR) and _downloaded(SEGMENTER):
            find_animals(frame, settings, crops=False)


def _downloaded(model: str) -> bool:
    from huggingface_hub import try_to_load_from_cache

    return all(isinstance(try_to_load_from_cache(model, file), str) for file in FILES)
