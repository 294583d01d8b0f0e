"""Takes another catalog's photos and decisions into this one, as one action. Where they disagree, this one stands."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from reid_core.catalog import edits, naming, queries
from reid_core.catalog.clashes import Answers, names_here
from reid_core.catalog.masks import load_mask, store_mask
from reid_core.catalog.other_catalog import OtherCatalog
from reid_core.catalog.queries import Animal, StoredPhoto
from reid_core.catalog.record import Action
from reid_core.catalog.store import Store, feature_shelves
from reid_core.catalog.upkeep import BATCH
from reid_core.errors import BadFile, ResightError
from reid_core.geometry import Box
from reid_core.media.photo import Photo
from reid_core.names import name_key
from reid_core.progress import Progress, silent

SAME_ANIMAL_IOU = 0.5
_LABELS = (*edits.TEXT_LABELS, *edits.GRADES)
_VERDICTS = ("unsure", "unidentifiable", "flag")  # about who it is


@dataclass
class JoinReport:
    other: str
    photos: int = 0  # added
    animals: int = 0
    individuals: int = 0
    already_there: int = 0
    disagreements: list[str] = field(default_factory=list)  # animals that the two name differently; they are flagged
    failures: list[BadFile] = field(default_factory=list)


def join(store: Store, other: OtherCatalog, answers: Answers, author: str, progress: Progress = silent) -> JoinReport:
    """`answers` has one for each clash. The caller lets the gallery catch up."""
    require_another(store, other)
    names_here(store.record, other.record, answers)  # refuses before the long part
    joiner, photos, fetched = _Joiner(store, other), queries.photos(other.record), []
    for done, stored in enumerate(photos):
        progress("Copying photos", done, len(photos))
        try:
            fetched.append((stored, joiner.fetch(stored)))
        except BadFile as error:
            joiner.report.failures.append(error)
    progress("Joining the records", 0, 1)
    with store.record.action(f"Joined the catalog {other.name}", author) as action:
        joiner.record(action, fetched, answers)
    _copy_features(store, other, progress)
    return joiner.report


def require_another(store: Store, other: OtherCatalog) -> None:
    if other.path.resolve() == store.folder.resolve():
        raise ResightError(f"{other.path} is this very catalog. Choose another to join to it.")


class _Joiner:
    def __init__(self, store: Store, other: OtherCatalog) -> None:
        self._store, self._other, self.report = store, other, JoinReport(other.name)
        self._names: dict[int, str] = {}
        # From their ids to ours.
        self._masks: dict[int, int] = {}
        self._animals: dict[int, int] = {}
        self._individuals: dict[int, int] = {}

    def fetch(self, stored: StoredPhoto) -> Photo:
        """Keeps its original and its masks, which no one sees until they are recorded. Returns it without its bytes."""
        photo, record = self._other.store.photo(stored), self._store.record
        if photo.digest != stored.digest:
            raise BadFile(stored.file, f"its copy in {self._other.name} is damaged")
        self._store.originals.keep(photo)
        with record.transaction():
            for animal in self._their_animals(stored):
                region = load_mask(self._other.record, animal.mask_id)
                self._masks[animal.mask_id] = store_mask(record, photo.digest, region)
        sql = "SELECT latitude, longitude FROM photos WHERE id = ? AND latitude IS NOT NULL"
        location = next(((row[0], row[1]) for row in self._other.record.rows(sql, stored.id)), None)
        return replace(photo, data=b"", taken=stored.taken, location=location)

    def record(self, action: Action, photos: Sequence[tuple[StoredPhoto, Photo]], answers: Answers) -> None:
        record = action.record
        self._names, before = names_here(record, self._other.record, answers), queries.counts(record)
        for stored, photo in photos:
            self._add_photo(action, stored, photo)
        self._add_sexes_and_former_names(action)
        self._add_judgements(action)
        after = queries.counts(record)
        self.report.photos, self.report.animals = after.photos - before.photos, after.animals - before.animals
        self.report.individuals = after.individuals - before.individuals
        self.report.already_there = len(photos) - self.report.photos

    def _their_animals(self, stored: StoredPhoto) -> list[Animal]:
        return queries.animals(self._other.record, "photo_id = ?", stored.id)

    def _add_photo(self, action: Action, stored: StoredPhoto, photo: Photo) -> None:
        record = action.record
        held = queries.photos(record, "digest = ?", photo.digest)
        photo_id, theirs = edits.add_photo(action, photo), self._their_animals(stored)
        ours = queries.animals(record, "photo_id = ?", photo_id)
        if stored.waiting_labels and not held:
            action.update("photos", photo_id, waiting_labels=self._renamed(stored.waiting_labels))
        pairs = _paired(theirs, ours)
        for animal in theirs:
            if animal.id in pairs:
                self._complete(action, pairs[animal.id], animal)
            elif not (held and self._was_deleted(photo_id, animal.box)):
                self._add_animal(action, photo_id, animal)
        if held and held[0].waiting_labels and (added := queries.animals(record, "photo_id = ?", photo_id)):
            self._give_waiting_labels(action, added[0], json.loads(held[0].waiting_labels))

    def _give_waiting_labels(self, action: Action, added: Animal, labels: dict[str, Any]) -> None:
        """No animal had been found here for them, and the other catalog has one."""
        edits.set_labels(action, added.id, labels | {"extra": added.extra | labels.get("extra", {})})
        action.update("photos", added.photo_id, waiting_labels=None)
        if added.individual_id not in (None, (ours := queries.animal(action.record, added.id)).individual_id):
            action.update("animals", added.id, flag=self._disputed(ours, added))

    def _disputed(self, ours: Animal, theirs: Animal) -> str:
        """Reports it, and words the flag."""
        here = ours.individual or "no one can tell"
        self.report.disagreements.append(f"{ours.file}: here {here}, there {theirs.individual}")
        return f"The catalog {self._other.name} calls this animal {theirs.individual}."

    def _renamed(self, waiting_labels: str) -> str:
        labels = json.loads(waiting_labels)
        if name := labels.get("individual"):
            labels["individual"] = self._names.get(queries.individual_called(self._other.record, name) or 0, name)
        return json.dumps(labels)

    def _was_deleted(self, photo_id: int, box: Box) -> bool:
        """By a person, who said that it is no animal. One that went with an undone import or join may come back."""
        rows = self._store.record.rows(
            """SELECT x, y, width, height FROM animals JOIN masks ON masks.id = mask_id
            WHERE photo_id = ? AND deleted AND (
                SELECT undoes IS NULL FROM changes JOIN actions ON actions.id = action_id
                WHERE table_name = 'animals' AND row_id = animals.id AND field = 'deleted' ORDER BY changes.id DESC)""",
            photo_id,
        )
        return any(Box(*row).iou(box) >= SAME_ANIMAL_IOU for row in rows)

    def _add_animal(self, action: Action, photo_id: int, animal: Animal) -> None:
        self._animals[animal.id] = action.insert(
            "animals",
            photo_id=photo_id,
            mask_id=self._masks[animal.mask_id],
            individual_id=self._individual(action, animal),
            extra=json.dumps(animal.extra, ensure_ascii=False),
            **{name: getattr(animal, name) for name in ("mask_checked", *_LABELS, *_VERDICTS)},
        )

    def _complete(self, action: Action, ours: Animal, theirs: Animal) -> None:
        """Fills in what is blank here. A mask or trace that a person made replaces an automatic one."""
        self._animals[theirs.id], record = ours.id, action.record
        values: dict[str, Any] = {name: getattr(ours, name) or getattr(theirs, name) for name in _LABELS}
        if theirs.extra.keys() - ours.extra.keys():
            values["extra"] = json.dumps(theirs.extra | ours.extra, ensure_ascii=False)
        mask_id, traced = self._masks[theirs.mask_id], "SELECT trace IS NOT NULL FROM masks WHERE id = ?"
        our_work = bool(ours.mask_checked), record.value(traced, ours.mask_id)
        their_work = bool(theirs.mask_checked), record.value(traced, mask_id)
        if their_work != our_work and all(mine <= other for mine, other in zip(our_work, their_work, strict=True)):
            values |= {"mask_id": mask_id, "mask_checked": theirs.mask_checked}
        if not (ours.individual_id or ours.unsure or ours.unidentifiable):
            values["individual_id"] = self._individual(action, theirs)
            values |= {name: getattr(theirs, name) for name in _VERDICTS if theirs.individual or getattr(theirs, name)}
        elif theirs.individual_id:
            name = self._names[theirs.individual_id]
            if ours.individual_id and queries.individual_called(record, name) == ours.individual_id:
                self._individuals[theirs.individual_id] = ours.individual_id
            else:
                values["flag"] = self._disputed(ours, theirs)
        action.update("animals", ours.id, **values)

    def _individual(self, action: Action, theirs: Animal) -> int | None:
        if (their_id := theirs.individual_id) is None:
            return None
        if their_id not in self._individuals:
            self._individuals[their_id] = naming.individual_for(action, self._names[their_id])
        return self._individuals[their_id]

    def _add_sexes_and_former_names(self, action: Action) -> None:
        record = action.record
        for theirs in queries.individuals(self._other.record):
            if our_id := self._individuals.get(theirs.id):
                sex = record.value("SELECT sex FROM individuals WHERE id = ?", our_id)
                action.update("individuals", our_id, sex=sex or theirs.sex)
                for name in theirs.former_names:
                    if not queries.individual_called(record, name):
                        action.insert("individuals", name=name, key=name_key(name), now=our_id)

    def _add_judgements(self, action: Action) -> None:
        """Pairs that were told apart there are not asked about again here."""
        held = "SELECT 1 FROM judgements WHERE first_id = ? AND second_id = ? AND NOT deleted"
        for *pair, verdict in self._other.record.rows(
            "SELECT first_id, second_id, verdict FROM judgements WHERE NOT deleted ORDER BY id"
        ):
            if all(each in self._animals for each in pair):
                first, second = sorted(self._animals[each] for each in pair)
                if not action.record.value(held, first, second):
                    action.insert("judgements", first_id=first, second_id=second, verdict=verdict)


def _paired(theirs: Sequence[Animal], ours: Sequence[Animal]) -> dict[int, Animal]:
    """Our animal for each of theirs in one photo, by their id. Two lone ones need only overlap."""
    lone = len(theirs) == len(ours) == 1
    likeness = {(a, b): (a.key == b.key) + a.box.iou(b.box) for a in theirs for b in ours}
    pairs: dict[int, Animal] = {}
    for (their, our), alike in sorted(likeness.items(), key=lambda item: -item[1]):
        if (alike >= SAME_ANIMAL_IOU or (lone and alike > 0)) and their.id not in pairs and our not in pairs.values():
            pairs[their.id] = our
    return pairs


def _copy_features(store: Store, other: OtherCatalog, progress: Progress) -> None:
    """Those made by the same model and method need not be computed again."""
    keys = {each.key for each in queries.identities(store.record)}
    for method, shelf in feature_shelves(store.record.settings).items():
        if offered := keys.intersection(other.gallery.keys(shelf)):
            wanted = sorted(offered.difference(store.gallery.keys(shelf)))
            for start in range(0, len(wanted), BATCH):
                progress("Copying the gallery", start, len(wanted))
                features = other.gallery.read(shelf, wanted[start : start + BATCH])
                store.write({method: shelf}, {key: {method: each} for key, each in features.items()})
