"""Answers Label Studio's requests for masks. Photos come from the catalog, never from an address in a request."""

import threading
import uuid
from typing import TYPE_CHECKING, Any

from cachetools import LRUCache

from annotations.label_studio import ledger
from annotations.label_studio.drawn import Drawn, copy_size, drawn_animals, photo_id_at, whole
from annotations.label_studio.interface import MODEL_VERSION
from annotations.label_studio.results import to_results
from annotations.label_studio.server import Results
from reid_core.catalog import queries
from reid_core.catalog.api import Catalog
from reid_core.catalog.queries import StoredPhoto
from reid_core.catalog.refinding import finds_in
from reid_core.geometry import Box, Origin, Region, fitted
from reid_core.segmentation.chip import CHIP_SIDE, Frame
from reid_core.segmentation.cleanup import clean_mask
from reid_core.segmentation.finder import CONTEXT, taught_detector

if TYPE_CHECKING:
    from reid_core.segmentation.segmenter import EncodedView

KEPT_VIEWS = 8
SMALLEST_BOX = 8


class Predictor:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._views: LRUCache[tuple[int, Box], EncodedView] = LRUCache(KEPT_VIEWS)
        self._lock = threading.Lock()

    def predict(self, request: dict[str, Any]) -> list[dict[str, Any]]:
        """For each task: the animal at the annotator's clicks or box, or without a context all recorded animals."""
        context = (request.get("params") or {}).get("context")
        return [
            {"result": self._results(str(task["data"].get("image")), context), "model_version": MODEL_VERSION}
            for task in request["tasks"]
        ]

    def _results(self, image_address: str, context: dict[str, Any] | None) -> Results:
        record = self._catalog.record
        for photo in queries.photos(record, "id = ?", photo_id_at(record, image_address)):
            if context:
                return self._segment(photo, context.get("result") or [])
            regions = drawn_animals(record, photo)
            if not regions and taught_detector(settings := record.settings):
                return _proposed(photo, finds_in(self._catalog.store, photo, settings))
            return to_results(regions, ledger.new_edition(record, photo.id, regions))
        return []

    def _segment(self, photo: StoredPhoto, prompts: Results) -> Results:
        from reid_core.segmentation.segmenter import Click

        frame, box, clicks = whole(photo), None, []
        for prompt in prompts:
            if prompt.get("type") not in ("keypointlabels", "rectanglelabels"):
                continue
            value = prompt["value"]  # in percent of the picture
            x, y = value["x"] * photo.width / 100, value["y"] * photo.height / 100
            if prompt["type"] == "keypointlabels":
                clicks.append(Click(x, y, bool(prompt.get("is_positive", True))))
            else:
                right, bottom = x + value["width"] * photo.width / 100, y + value["height"] * photo.height / 100
                box = Box.between(x, y, right, bottom) & frame
        if box and min(box.size) < SMALLEST_BOX:
            box = None
        if not box and not clicks:
            return []
        view = box.grown(CONTEXT) & frame if box else frame
        guess = self._encoded(photo, view).segment(box, clicks)
        region = Region.from_mask(clean_mask(guess.mask(fitted(view.size, CHIP_SIDE))), view, Origin.MODEL)
        return _proposed(photo, [region] if region else [])

    def _encoded(self, photo: StoredPhoto, view: Box) -> "EncodedView":
        from reid_core.segmentation.segmenter import SIDE, EncodedView

        with self._lock:
            if (photo.id, view) not in self._views:
                picture = Frame(self._catalog.store.photo(photo)).picture(view, SIDE)
                self._views[photo.id, view] = EncodedView(picture, view)
            return self._views[photo.id, view]


def _proposed(photo: StoredPhoto, regions: list[Region]) -> Results:
    """As masks that the record does not hold."""
    return to_results([Drawn(uuid.uuid4().hex[:10], each.within(whole(photo), copy_size(photo))) for each in regions])
