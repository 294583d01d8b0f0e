"""`Catalog`, the public Python API. The screens and the command line call the same methods."""

import getpass
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from reid_core.catalog import checking, clips, jobs, queries, training, upkeep
from reid_core.catalog.clashes import Answers
from reid_core.catalog.clip_detectors import detector_for
from reid_core.catalog.corrections import Corrections
from reid_core.catalog.decisions import decide
from reid_core.catalog.examining import Examiner, examine_here
from reid_core.catalog.gallery_moving import move_gallery
from reid_core.catalog.history import Event, events
from reid_core.catalog.identification import Candidate, FoundAnimal, Identification, Result, as_one_encounter
from reid_core.catalog.importing import ImportReport, import_entries
from reid_core.catalog.joining import JoinReport, join
from reid_core.catalog.journal import Journal
from reid_core.catalog.masks import mask_key
from reid_core.catalog.name_hints import name_reader
from reid_core.catalog.other_catalog import OtherCatalog
from reid_core.catalog.queries import Animal, Counts, Individual
from reid_core.catalog.record import CHOICES, RECORD_FILE, Record
from reid_core.catalog.searcher import Searcher, Snapshot
from reid_core.catalog.side_hints import SideHints
from reid_core.catalog.store import Store
from reid_core.catalog.thumbnails import thumbnail
from reid_core.catalog.tracks import ClipIdentification, Track, TrackReview
from reid_core.catalog.training_runs import Request
from reid_core.errors import BadFile, ResightError
from reid_core.files import writing_whole
from reid_core.learning.evaluation import Evaluation, cross_validate
from reid_core.matching.evidence import Evidence
from reid_core.matching.matcher import Fit
from reid_core.media.photo import Photo, read_photo
from reid_core.media.video import Clip, read_clip
from reid_core.methods import FUSION, require_method
from reid_core.methods.embedding import Embedding
from reid_core.parallel import in_parallel
from reid_core.profiles import Settings
from reid_core.progress import Progress, silent
from reid_core.segmentation.chip import Chip, Frame, cut_chip
from reid_core.segmentation.finder import fetch_models, find_animals, require_usable
from reid_core.sources import Entry, read_source
from reid_core.video.rendering import write_annotated
from reid_core.video.tracking import Tracking
from reid_core.wording import counted

TOP = 10


def author_or_login(author: str | None) -> str:
    return (author or "").strip() or getpass.getuser()


class Catalog:
    """One population in one folder. Safe to share between threads, and to open from several processes."""

    def __init__(self, folder: Path | str, create_with: Settings | None = None) -> None:
        """Opens a catalog. With `create_with`, makes it first if it is not there."""
        self.folder = Path(folder).expanduser().absolute()
        if create_with:
            try:
                self.folder.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise ResightError(f"The catalog folder {folder} could not be made: {error.strerror}.") from error
        self.record = Record(self.folder, create_with)
        self.store = Store(self.folder, self.record)
        self._searcher, self._sides = Searcher(self.store), SideHints(self.store)

    @staticmethod
    def exists(folder: Path | str) -> bool:
        return (Path(folder).expanduser() / RECORD_FILE).is_file()

    @property
    def settings(self) -> Settings:
        return self.record.settings

    @property
    def fit(self) -> Fit | None:
        """What the catalog has learned from its own animals: pattern, weights and calibration."""
        active = self.store.active_fit()
        return active.fit if active else None

    @property
    def pattern(self) -> str:
        """The one that is matched: the profile's, or the one that the catalog chose."""
        return fit.pattern if (fit := self.fit) else self.settings.pattern

    @property
    def fitted_settings(self) -> Settings:
        """With that pattern."""
        return replace(self.settings, chosen_pattern=self.pattern)

    def change_settings(self, settings: Settings, author: str | None = None, progress: Progress = silent) -> None:
        """Its profile, model, segmenter, threshold and extent. Trained models stay as they are."""
        require_usable(settings, self.settings, progress)
        with self.record.action(f"Chose {settings.in_words()}", author_or_login(author)) as action:
            action.update("settings", 1, **{name: getattr(settings, name) for name in CHOICES})
        self.catch_up(progress)

    def gallery(self, progress: Progress = silent) -> Snapshot | None:
        """The named animals as they are now, ready to search. None while there are none."""
        return self._searcher.current(progress)

    def move_gallery(self, place: str, progress: Progress = silent) -> None:
        """To `s3://BUCKET/PREFIX`, or with `local` back into the catalog's folder."""
        move_gallery(self.store, place, progress)

    def counts(self) -> Counts:
        return queries.counts(self.record)

    def individuals(self, search: str = "") -> list[Individual]:
        return queries.individuals(self.record, search)

    def animals(self, individual: str | None = None) -> list[Animal]:
        """All of them, or one individual's by side and date."""
        if individual is None:
            return queries.animals(self.record)
        individual_id = queries.individual_called(self.record, individual)
        return queries.animals(self.record, "individual_id = ?", individual_id, order="side IS NULL, side, date, id")

    def animal(self, animal_id: int) -> Animal:
        return queries.animal(self.record, animal_id)

    def thumbnail(self, animal: Animal) -> bytes:
        return thumbnail(self.store, animal)

    def import_photos(
        self,
        source: Path | str | Sequence[Entry],
        crops: bool = False,
        author: str | None = None,
        progress: Progress = silent,
        title: str | None = None,
        journal: Journal | None = None,
        examiner: Examiner = examine_here,
    ) -> ImportReport:
        """From a folder, a ZIP or a table. On return the catalog is ready to search. `title` is for the history."""
        if isinstance(source, Path | str):
            title = title or Path(source).absolute().name
            source = read_source(Path(source))
        title = title or counted(len(source), "photo")
        report = import_entries(self.store, source, title, crops, author_or_login(author), progress, journal, examiner)
        if not jobs.drain(self.store, progress):
            upkeep.refresh(self.store, progress)
        self._searcher.forget()
        return report

    def join(
        self,
        other: OtherCatalog | Path | str,
        answers: Answers | None = None,
        author: str | None = None,
        progress: Progress = silent,
    ) -> JoinReport:
        """Takes in another catalog: a folder or a backup.

        `answers` has each name that both use: None if it is one individual, else a new name for the other's.
        """
        other = other if isinstance(other, OtherCatalog) else OtherCatalog(Path(other).expanduser())
        report = join(self.store, other, answers or {}, author_or_login(author), progress)
        self.catch_up(progress)
        return report

    def identify(
        self,
        photo: Photo | Path | str,
        crops: bool = False,
        method: str = FUSION,
        top: int = TOP,
        progress: Progress = silent,
    ) -> Identification:
        """Changes no record. A photo that the catalog holds keeps its recorded masks, with their corrections."""
        photo = photo if isinstance(photo, Photo) else read_photo(Path(photo), str(photo))
        frame, settings = Frame(photo), self.settings
        recorded = queries.animals(self.record, "digest = ?", photo.digest)
        self._prepare(crops or bool(recorded), method, progress)
        if recorded:
            chips = [cut_chip(frame, self.store.region(animal), settings.model) for animal in recorded]
            found = [
                replace(self.match(photo, chip, method, top), recorded=each)
                for chip, each in zip(chips, recorded, strict=True)
            ]
        else:
            found = [self.match(photo, chip, method, top) for chip in find_animals(frame, settings, crops)]
        return Identification(photo, found)

    def identify_all(
        self,
        photos: Sequence[Entry],
        crops: bool = False,
        method: str = FUSION,
        top: int = TOP,
        progress: Progress = silent,
    ) -> Iterator[Identification | BadFile]:
        """In order, on all cores. A bad file is yielded, not raised."""

        def one(entry: Entry) -> Identification | BadFile:
            try:
                return self.identify(entry.load(), crops, method, top)
            except BadFile as error:
                return error

        self._prepare(crops, method, progress)
        return in_parallel(one, photos, "Identifying", progress)

    def match(
        self,
        photo: Photo,
        chip: Chip,
        method: str = FUSION,
        top: int = TOP,
        without: int | Collection[int] | None = None,
    ) -> FoundAnimal:
        """Candidates for one cut-out animal. `without` is the id of a recorded photo, or several, to leave out."""
        gallery = self._searcher.current()
        settings = gallery.settings if gallery else self.settings
        require_method(method, settings)
        needed = {Embedding.name, *(gallery.matcher.consulted(method) if gallery else ())}  # the first tells the side
        description = self.store.describe(mask_key(photo.digest, chip.region), chip, settings, needed)
        ranking = gallery.matcher.search(description, gallery.view(without), method) if gallery else None
        hints = reader.hints(photo, chip.region.box) if (reader := name_reader(self.record)) else None
        side = self._sides.suggest(description)
        return FoundAnimal(chip, [], ranking, side=side, gallery=gallery, hints=hints).ranked(top)

    def as_one_encounter(self, photos: Sequence[Result], top: int = TOP) -> list[Result]:
        """Asks one question with several photos of one animal, from either side. A bad file keeps its place."""
        return as_one_encounter(photos, top)

    def evidence(self, found: FoundAnimal, candidate: Candidate) -> Evidence:
        assert found.ranking is not None  # there is a candidate
        return Evidence(found.chip, self.store.chip(candidate.animal), found.ranking, candidate.row)

    def decide(
        self,
        identification: Identification,
        number: int,
        individual: str | None,
        author: str | None = None,
        new: bool = False,
        same_animal: Sequence[Identification] = (),
        **labels: str | None,
    ) -> Identification:
        """Says who animal `number` (from 0) is: a known individual, a `new` one, or None for "can't tell".

        The photo and all its animals join the catalog, and the result has them as recorded. `same_animal` are further
        photos of the encounter, whose most prominent animals get the same name.
        """
        return decide(self.store, identification, number, individual, author_or_login(author), new, same_animal, labels)

    def identify_clip(
        self,
        clip: Clip | Path | str,
        crops: bool = False,
        method: str = FUSION,
        top: int = TOP,
        tracking: Tracking | None = None,
        progress: Progress = silent,
    ) -> ClipIdentification:
        """Each track is one animal; with `crops`, the whole clip is. Changes no record."""
        clip, tracking = clip if isinstance(clip, Clip) else read_clip(Path(clip), str(clip)), tracking or Tracking()
        detect = detector_for(self.record, crops, tracking.one_step)
        self._prepare(crops, method, progress)
        return clips.identify_clip(clip, detect, self.match, self.settings, tracking, method, top, progress)

    def review_track(self, result: ClipIdentification, track: Track) -> TrackReview:
        """Its best frames, matched afresh, for evidence and a decision."""
        return clips.review_track(self.store, self.match, result, track)

    def decide_track(
        self,
        review: TrackReview,
        individual: str | None,
        author: str | None = None,
        new: bool = False,
        leave_out: Collection[int] = (),
        **labels: str | None,
    ) -> None:
        """As `decide`. Its frames, but for those numbered (from 0) in `leave_out`, join the catalog as an encounter."""
        clips.decide_track(self.store, review, individual, author_or_login(author), new, leave_out, labels)

    def annotate_clip(self, result: ClipIdentification, path: Path | str, progress: Progress = silent) -> None:
        """Writes an MP4 with the tracks' names drawn on it, and without sound, GPS or other metadata."""
        with writing_whole(Path(path)) as file:
            write_annotated(file, result.clip, [track.caption(self.record) for track in result.tracks], progress)

    def correct(self, author: str | None = None) -> Corrections:
        return Corrections(self.record, author_or_login(author))

    def history(self, search: str = "", animal_id: int | None = None, limit: int = 100, offset: int = 0) -> list[Event]:
        return events(self.record, search, animal_id, limit, offset)

    def review(self, animal: Animal, top: int = TOP, method: str = FUSION) -> FoundAnimal:
        """Candidates for a recorded animal, from all other photos."""
        return replace(
            self.match(self.store.photo(animal), self.store.chip(animal), method, top, without=animal.photo_id),
            recorded=animal,
        )

    def evaluate(self, method: str = FUSION, progress: Progress = silent) -> Evaluation:
        require_method(method, self.settings)
        examples = upkeep.examples_of(self.store, self.animals(), self.settings, progress)
        animals = list(examples)
        return cross_validate(
            list(examples.values()), lambda at: self.store.chip(animals[at]), self.settings, method, progress
        )

    def train(
        self,
        method: str,
        minutes: float | None = None,
        preset: str = "default",
        changes: Sequence[str] = (),
        seed: int = 0,
        author: str | None = None,
        progress: Progress = silent,
    ) -> training.TrainingReport:
        """In this process. `changes` to the preset are written `name=value`. A run that was killed is resumed."""
        request = Request(method, preset, tuple(changes), minutes, seed)
        return training.train(self.store, request, author_or_login(author), progress)

    def go_back(self, method: str, author: str | None = None, progress: Progress = silent) -> None:
        """To the trained model before the one in use, or to none."""
        training.go_back(self.store, method, author_or_login(author), progress)

    def check(self, repair: bool = False, progress: Progress = silent) -> list[str]:
        """What disagrees between record, files and gallery. `repair` first rebuilds what the gallery lacks."""
        with self.store.writer_lock:
            if repair:
                training.retire_damaged_models(self.store, author_or_login(None))
            jobs.drain(self.store, progress)
            if repair:
                checking.drop_damaged_shelves(self.store)
                upkeep.refresh(self.store, progress)
            return checking.problems(self.store, progress)

    def catch_up(self, progress: Progress = silent) -> None:
        """Does the waiting follow-up work, and readies the next search. Searches are right without it, only slower."""
        jobs.drain(self.store, progress)
        self._searcher.renew(progress)

    def _prepare(self, crops: bool, method: str, progress: Progress) -> None:
        require_method(method, self.settings)
        fetch_models(self.settings, crops, progress)
        self._searcher.current(progress)
