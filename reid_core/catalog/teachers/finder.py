"""Teaches the finder from a catalog's marked photos."""

from typing import TYPE_CHECKING, ClassVar

from reid_core.catalog.store import Store
from reid_core.catalog.teachers.base import Teacher
from reid_core.catalog.teachers.marks import marks_in, read_marked, require_marked
from reid_core.learning.training.watching import Run, Trained
from reid_core.models.hub import model_folder
from reid_core.segmentation.finder import FINDER, TAUGHT_SIDE
from reid_core.segmentation.token_finder.recipe import FinderRecipe

if TYPE_CHECKING:
    from reid_core.models.networks import Network

FEWEST_PHOTOS, MOST_PHOTOS = 3, 40  # the newest count


class FinderTeacher(Teacher):
    name = FINDER
    title = "Finder"
    summary = "Learns in seconds, from a handful of boxes, to find a new animal or body part in whole photos."
    presets: ClassVar = {"default": FinderRecipe()}
    measure = "F1"

    @classmethod
    def build(cls, recipe: FinderRecipe) -> "Network":
        from reid_core.segmentation.token_finder.network import TokenFinder

        return TokenFinder(recipe)

    @classmethod
    def require_ready(cls, store: Store) -> None:
        require_marked(store.record, "The finder", FEWEST_PHOTOS)

    @classmethod
    def teach(cls, store: Store, recipe: FinderRecipe, run: Run) -> Trained:
        """Has no rival: the finder before has seen the same photos, so no comparison with it would be fair."""
        from reid_core.segmentation.token_finder.teaching import teach_finder

        settings, marks = store.record.settings, marks_in(store.record)
        chosen = sorted(marks, key=lambda each: max(animal.mask_id for animal in each.examples))[-MOST_PHOTOS:]
        model_folder(settings.model, run.progress)
        photos = read_marked(store, chosen, TAUGHT_SIDE, run.progress)
        finder, result = teach_finder(photos, recipe, settings.model, settings.threshold, run)
        validation = (
            f"in photos left out in turn, it found {result.right} of {result.marked} boxes, "
            f"and {result.found - result.right} besides"
        )
        return Trained(finder, frozenset(each.digest for each in chosen), validation, result.f1, 0.0, None)
