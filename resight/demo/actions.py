"""What each control does. Every public method answers one Gradio event."""

import base64
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from html import escape
from typing import Any
from urllib.parse import quote

import gradio as gr

from annotations.offers import make_offer
from reid_core.arrays import Mask
from reid_core.errors import BadFile, ResightError
from reid_core.matching.comparison import compare
from reid_core.media.photo import Photo, open_photo
from reid_core.names import tidy_name
from reid_core.profiles import Settings
from reid_core.segmentation.chip import CHIP_SIDE
from resight.demo import markup
from resight.demo.examples import Examples
from resight.demo.inbox import Inbox
from resight.demo.publishing import Host
from resight.demo.search import Search, animals_in
from resight.demo.visits import Visit, Visits

Upload = dict[str, Any] | None  # as Gradio passes a file that it has not preprocessed
MOST_OFFERS = 10  # in one visit
GONE = "That photo is no longer here: a visit’s photos are deleted after a while. Send it again."

logger = logging.getLogger(__name__)


class Actions:
    def __init__(self, visits: Visits, inbox: Inbox, examples: Examples, host: Host) -> None:
        self._visits, self._inbox, self._examples, self._host = visits, inbox, examples, host

    def arrive(self, request: gr.Request) -> str:
        return markup.leaving_address(f"leave/{quote(request.session_hash)}")

    def leave(self, request: gr.Request) -> tuple[str, str, str, str]:
        """Deletes all of this visit's photos, names and corrections."""
        self._visits.leave(request.session_hash)
        gr.Info("Your photos, names and corrections are being deleted.")
        return "", "", "", ""

    def identify(self, photo: Upload, crops: bool, request: gr.Request) -> tuple[str, dict[str, object]]:
        """Finds the most prominent animal and its candidates. `crops` says that the photo is one animal, cut out."""
        with self._visit(request) as visit:
            return self._identify(visit, self._take(visit, photo), bool(crops))

    def identify_example(self, event: gr.EventData, request: gr.Request) -> tuple[str, dict[str, object]]:
        with self._visit(request) as visit:
            return self._identify(visit, self._examples.photos[int(event.at)], self._examples.cropped)

    def look(self, event: gr.EventData, request: gr.Request) -> str:
        """Another view of the same search."""
        with self._visit(request) as visit:
            search = self._search(visit)
            if event.do == "paint":
                return markup.mask_painter(search)
            if event.do == "candidate":
                search.choose_candidate(int(event.at))
            return self._result(search, _spot(event) if event.do == "spot" else None)

    def correct(self, event: gr.EventData, request: gr.Request) -> str:
        """A change that needs a new match."""
        with self._visit(request) as visit:
            search = self._search(visit)
            match event.do:
                case "animal":
                    search.choose_animal(int(event.at))
                case "source":
                    search.match(self._host.catalog() if int(event.at) else None)
                case "mask":
                    search.fix_mask(_painted(event.mask))
                case "name":
                    search.name(event.name)
                    gr.Info(escape(f"Saved to your gallery as {tidy_name(event.name)}."))
                case "offer":
                    self._offer(visit, search, event.name, event.visitor)
                    return gr.skip()
            return self._result(search)

    def compare_first(self, photo: Upload, crops: bool, request: gr.Request) -> str:
        """Sets the first photo of a comparison."""
        with self._visit(request) as visit:
            return self._compare(visit, {0: self._take(visit, photo)}, bool(crops))

    def compare_second(self, photo: Upload, crops: bool, request: gr.Request) -> str:
        """Sets the second photo of a comparison."""
        with self._visit(request) as visit:
            return self._compare(visit, {1: self._take(visit, photo)}, bool(crops))

    def compare_example(self, request: gr.Request) -> str:
        with self._visit(request) as visit:
            return self._compare(visit, dict(enumerate(self._examples.pair)), self._examples.cropped)

    def compare_spot(self, event: gr.EventData, request: gr.Request) -> str:
        with self._visit(request) as visit:
            if visit.comparison is None:
                raise ResightError(GONE)
            return markup.comparison_result(visit.compared, visit.comparison, _spot(event))

    def show_gallery(self, request: gr.Request) -> str:
        """Lists this visit's gallery."""
        with self._visit(request) as visit:
            return markup.gallery_listing(visit.gallery)

    def add(self, photos: list[Upload] | None, name: str, crops: bool, request: gr.Request) -> str:
        """Adds photos of one individual to this visit's gallery."""
        with self._visit(request) as visit:
            opened, problems = [], []
            for upload in photos or [None]:
                try:
                    opened.append(self._take(visit, upload))
                except BadFile as error:
                    problems.append(str(error))
            if not (name or "").strip():
                raise ResightError("Type the individual’s name first, then add its photos.")
            report = visit.gallery.add(opened, name, bool(crops))
            problems += map(str, report.failures)
            problems += [f"{file}: no animal was found; tick “Already cropped”" for file in report.no_animal]
            for problem in problems:
                gr.Warning(escape(problem), duration=None, title="Not added")
            return markup.gallery_listing(visit.gallery)

    def remove(self, event: gr.EventData, request: gr.Request) -> tuple[str, str]:
        """Also clears the search, whose candidates may be gone."""
        with self._visit(request) as visit:
            gallery, visit.search = visit.gallery, None
            chosen = [animal for animal in gallery.own_animals() if animal.id == int(event.at)]
            gallery.remove(chosen if event.do == "remove" else gallery.example_animals())
            return markup.gallery_listing(gallery), ""

    def download(self, locations: bool, request: gr.Request) -> tuple[str, str]:
        """Packs this visit's photos as a catalog. Its address, relative to the demo's, works once."""
        with self._visit(request) as visit:
            address = f"download/{quote(visit.session)}/{visit.gallery.prepare_download(locations is True)}"
            return markup.download_link(address), address

    @contextmanager
    def _visit(self, request: gr.Request) -> Iterator[Visit]:
        try:
            with self._visits.of(request.session_hash) as visit:
                yield visit
            return
        except ResightError as error:
            message = str(error)
        except Exception:
            logger.exception("A visitor's request failed")
            message = "Something went wrong on our side. Try again, or try another photo."
        raise gr.Error(escape(message, quote=False), duration=20, title="Not done", print_exception=False) from None

    def _take(self, visit: Visit, upload: Upload) -> Photo:
        if not upload:
            raise ResightError("Choose a photo first.")
        return self._inbox.take(upload["path"], visit.session)

    def _identify(self, visit: Visit, photo: Photo, crops: bool) -> tuple[str, dict[str, object]]:
        in_own_gallery = visit.search is not None and visit.search.host is None
        visit.search = Search(visit.gallery, photo, crops, None if in_own_gallery else self._host.catalog())
        return self._result(visit.search), visit.search.summary()

    def _search(self, visit: Visit) -> Search:
        if visit.search is None:
            raise ResightError(GONE)
        if visit.search.host and visit.search.host is not self._host.catalog():  # no longer published
            visit.search.match(None)
        return visit.search

    def _result(self, search: Search, spot: markup.Spot | None = None) -> str:
        return markup.search_result(search, self._host.folder is not None, spot)

    def _offer(self, visit: Visit, search: Search, name: str, visitor: str) -> None:
        if (folder := self._host.folder) is None:
            raise ResightError("The host does not take offers.")
        if visit.offers >= MOST_OFFERS:
            raise ResightError(f"One visit can make up to {MOST_OFFERS} offers. Thank you for them.")
        try:
            make_offer(folder, search.photo, search.animal.chip.region, name, visitor)
        except ResightError as error:
            if isinstance(error.__cause__, OSError):  # its message names the host's folder
                raise error.__cause__ from None
            raise
        visit.offers += 1
        gr.Info("Thank you. Your offer waits for the host’s approval.")

    def _compare(self, visit: Visit, photos: dict[int, Photo], crops: bool) -> str:
        settings = Settings()
        for at, photo in photos.items():
            visit.compared[at] = animals_in(photo, settings, crops)[0]
        first, second = visit.compared
        visit.comparison = compare(first, second, settings) if first and second else None
        return markup.comparison_result(visit.compared, visit.comparison)


def _spot(event: gr.EventData) -> markup.Spot:
    return min(max(float(event.x), 0), 0.999), min(max(float(event.y), 0), 0.999)


def _painted(address: str) -> Mask:
    picture = open_photo(base64.b64decode(address.partition(",")[2]), "The mask")
    if max(picture.width, picture.height) > CHIP_SIDE:
        raise ResightError("The mask does not fit the photo.")
    return picture.pixels()[..., 0] > 127
