"""From Label Studio to the record: a three-way merge of each annotation, animal by animal and field by field."""

from collections import Counter
from dataclasses import replace

import numpy as np

from annotations.label_studio import changes, ledger, questions
from annotations.label_studio.changes import VALUES, Field
from annotations.label_studio.drawn import Drawn, Outline, copy_size, drawn_animals, full_region, small_mask
from annotations.label_studio.results import Content, read_results
from annotations.label_studio.server import Annotation, Task
from reid_core.catalog import edits
from reid_core.catalog.masks import load_mask, store_mask
from reid_core.catalog.queries import StoredPhoto
from reid_core.catalog.record import Action, Record
from reid_core.errors import ResightError

SUMMARY = "Label Studio: corrected "
SAME_ANIMAL = 0.5  # the IoU above which a newly drawn region is a known animal
_COLUMNS = {Field.INDIVIDUAL: "individual_id", Field.SIDE: "side"}


def receive(record: Record, photo: StoredPhoto, task: Task) -> tuple[int, list[Annotation]]:
    """Merges a task's annotations. Gives how many changed the record, and those that now differ from it."""
    contents = [read_results(annotation.results, copy_size(photo)) for annotation in task.annotations]
    applied, merged = 0, []
    with record.transaction():
        for annotation, content in zip(task.annotations, contents, strict=True):
            with record.action(SUMMARY + photo.file, annotation.annotator) as action:
                merged.append((annotation, _Merge(action, photo, annotation).run(content)))
            applied += action.id is not None
        present = _outline(drawn_animals(record, photo)) if merged else Counter()
        outdated = [
            annotation
            for annotation, regions in merged
            if _outline(regions) != present and not questions.is_asked(record, annotation.key)
        ]
        ledger.update_task(record, task.id, updated=task.updated)
        if outdated or task.prediction is None:
            ledger.update_task(record, task.id, shown=None)
    return applied, outdated


def _outline(regions: list[Drawn]) -> Counter[Outline]:
    return Counter(each.outline for each in regions)


class _Merge:
    def __init__(self, action: Action, photo: StoredPhoto, annotation: Annotation) -> None:
        self._action, self._record, self._photo, self._annotation = action, action.record, photo, annotation

    def run(self, content: Content) -> list[Drawn]:
        """The annotation's regions, each tied to its animal and its full-size mask."""
        base = self._base(content)
        missing = dict(base)
        pairs, added = [], []
        for region in content.regions:
            if region.id in base and (region.mask.any() or not base[region.id].mask.any()):
                pairs.append((missing.pop(region.id), region))
            elif region.mask.any():
                added.append(region)
        regions = [missing.pop(region_id) for region_id in content.unreadable & set(missing)]
        for region in added:
            taken = {each.animal_id for each in (*base.values(), *(before for before, _ in pairs))}
            pairs.append(self._pair(region, missing, taken))
        # Looked up first, because two animals that swap names would each leave the other's without a photo.
        names = [changes.present_name(self._record, region.individual) for _, region in pairs]
        for before in missing.values():
            self._merge_deletion(before)
        regions += [self._merge_region(*pair, name) for pair, name in zip(pairs, names, strict=True)]
        if _outline(regions) != _outline(list(base.values())) or added:
            self._keep_base(content, regions)
        return regions

    def _base(self, content: Content) -> dict[str, Drawn]:
        base = ledger.base(self._record, self._photo.id, content.edition or "", self._annotation.key)
        if base is None:  # its annotator may never have seen the other animals, so their absence deletes nothing
            ids = {region.id for region in content.regions}
            base = [each for each in ledger.latest_edition(self._record, self._photo.id) if each.id in ids]
            self._keep_base(content, base)
        return {region.id: region for region in base}

    def _keep_base(self, content: Content, regions: list[Drawn]) -> None:
        ledger.keep_base(self._record, self._photo.id, content.edition or "", self._annotation.key, regions)

    def _pair(self, region: Drawn, missing: dict[str, Drawn], taken: set[int | None]) -> tuple[Drawn, Drawn]:
        """The base for a newly drawn region: one that it redraws, an animal that its annotator did not see, or none."""
        if redrawn := _most_like(region, list(missing.values())):
            del missing[redrawn.id]
            # A label left blank on it is no change.
            before = replace(redrawn, individual=region.individual and redrawn.individual)
            return replace(before, side=region.side and redrawn.side), region
        unseen = [each for each in drawn_animals(self._record, self._photo) if each.animal_id not in taken]
        known = _most_like(region, unseen)
        return Drawn(region.id, np.zeros_like(region.mask), animal_id=known.animal_id if known else None), region

    def _merge_region(self, before: Drawn, region: Drawn, known_name: str | None) -> Drawn:
        record = self._record
        theirs = replace(region, animal_id=before.animal_id, mask_id=self._mask_id(before, region))
        if theirs.animal_id is None:
            if all(changes.same(before, theirs, field) for field in VALUES):
                return theirs
            questions.withdraw(record, self._annotation.key, theirs, Field.MASK)
            if ledger.is_deleted(record, self._photo.id):
                self._ask(Field.MASK, before, theirs)
                return theirs
            assert theirs.mask_id is not None
            animal_id = edits.add_missed_animal(self._action, self._photo.id, load_mask(record, theirs.mask_id))
            theirs = replace(theirs, animal_id=animal_id)
            before = replace(theirs, individual=None, side=None)
        for field in VALUES:
            if not changes.same(before, theirs, field):
                self._merge_field(field, before, theirs, known_name)
        return theirs

    def _mask_id(self, before: Drawn, region: Drawn) -> int | None:
        record, photo = self._record, self._photo
        if np.array_equal(region.mask, before.mask):
            return before.mask_id
        ours: int | None = record.value("SELECT mask_id FROM animals WHERE id = ?", before.animal_id)
        if ours and np.array_equal(region.mask, small_mask(record, photo, ours)):
            return ours
        return store_mask(record, photo.digest, full_region(record, photo, before, region.mask))

    def _merge_field(self, field: Field, before: Drawn, theirs: Drawn, known_name: str | None) -> None:
        record = self._record
        base = questions.withdraw(record, self._annotation.key, theirs, field) or before
        if changes.same(base, theirs, field) or changes.agrees(record, theirs, field):
            return
        mistyped = field == Field.INDIVIDUAL and theirs.individual and not known_name
        undisputed = changes.agrees(record, base, field) and not self._overrules_an_annotator(theirs, field)
        if mistyped or not undisputed or not changes.is_live(record, theirs.animal_id):
            self._ask(field, base, theirs)
            return
        try:
            changes.apply(self._action, replace(theirs, individual=known_name), field)
        except ResightError:  # such as a mask that another animal has
            self._ask(field, base, theirs)

    def _merge_deletion(self, before: Drawn) -> None:
        record = self._record
        for field in Field:
            if (base := questions.withdraw(record, self._annotation.key, before, field)) and field in VALUES:
                column = "mask_id" if field == Field.MASK else field.value
                before = replace(before, **{column: getattr(base, column)})
        if not changes.is_live(record, before.animal_id):
            return
        if all(
            changes.agrees(record, before, field) and not self._overrules_an_annotator(before, field)
            for field in VALUES
        ):
            changes.apply(self._action, before, Field.EXISTENCE)
        else:
            self._ask(Field.EXISTENCE, before, before)

    def _overrules_an_annotator(self, theirs: Drawn, field: Field) -> bool:
        """Replacing a colleague's name or side is a disagreement. Touching up their mask is not."""
        last = self._record.rows(
            """SELECT author, summary FROM changes JOIN actions ON actions.id = action_id
            WHERE table_name = 'animals' AND row_id = ? AND field = ? ORDER BY changes.id DESC LIMIT 1""",
            *(theirs.animal_id, _COLUMNS.get(field)),
        )
        return any(summary.startswith(SUMMARY) and author != self._annotation.annotator for author, summary in last)

    def _ask(self, field: Field, base: Drawn, theirs: Drawn) -> None:
        annotation = self._annotation
        questions.ask(self._record, self._photo.id, annotation.key, annotation.annotator, field, base, theirs)


def _most_like(region: Drawn, others: list[Drawn]) -> Drawn | None:
    best = max(others, key=region.overlap, default=None)
    return best if best and region.overlap(best) > SAME_ANIMAL else None
