"""One round of the two-way sync. It can be killed at any point, and the next round finishes its work."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from filelock import FileLock

from annotations.label_studio import incoming, ledger, outgoing, questions
from annotations.label_studio.drawn import copy_name, copy_size, drawn_animals, photo_id_at
from annotations.label_studio.results import to_results
from annotations.label_studio.server import Annotation, Gone, Listed, Project, Refused, Server, Task
from reid_core.catalog.api import Catalog
from reid_core.catalog.queries import StoredPhoto
from reid_core.errors import BadFile
from reid_core.geometry import resize, size_of
from reid_core.media.encode import to_jpeg
from reid_core.progress import Progress, silent

TOP = 3
LONGEST_TITLE = 50


@dataclass
class Report:
    sent: int = 0  # photos whose task was made, changed or removed
    received: int = 0  # annotations that changed the record
    failures: list[BadFile] = field(default_factory=list)


def sync_lock(catalog: Catalog) -> FileLock:
    return FileLock(catalog.folder / "sync.lock")


def sync(
    catalog: Catalog, server: Server, progress: Progress = silent, top: int = TOP, most: int | None = None
) -> Report:
    """Reads every change, then sends those of `most` photos, or of all. `top` candidates are shown for each animal."""
    with sync_lock(catalog):
        round_ = _Round(catalog, server, top)
        round_.pull(progress)
        questions.close_settled(catalog.record)
        round_.push(progress, most)
        return round_.report


def linked_project(catalog: Catalog, server: Server) -> Project:
    """Makes it if need be. The caller holds the sync lock."""
    record = catalog.record
    link = ledger.required_link(record)
    with suppress(Gone):
        if link.project is not None and (project := server.project(link.project)).made == link.project_made:
            return project
    marker = f"Resight catalog {ledger.catalog_uid(record)}"
    title = f"Resight: {catalog.folder.name}"[:LONGEST_TITLE]
    project = server.find_project(marker) or server.create_project(title, marker)
    ledger.start_afresh(record, link.server, project.id, project.made)
    return project


class _Round:
    def __init__(self, catalog: Catalog, server: Server, top: int) -> None:
        self._catalog, self._record, self._server, self._top = catalog, catalog.record, server, top
        self._project = linked_project(catalog, server)
        self.report = Report()

    def pull(self, progress: Progress) -> None:
        record, project = self._record, self._project
        cursor = record.value("SELECT cursor FROM label_studio_link")
        listed = self._server.tasks(project.id, cursor)
        tasks = project.tasks - self._adopt(listed)
        if tasks != record.value("SELECT count(*) FROM label_studio_tasks"):  # a deleted task leaves no other trace
            listed = self._server.tasks(project.id, None)
            known = {task_id for (task_id,) in record.rows("SELECT id FROM label_studio_tasks")}
            with record.transaction():
                for task_id in known - {each.id for each in listed}:
                    ledger.forget_task(record, task_id)
            self._adopt(listed)
        sql = "SELECT photo_id FROM label_studio_tasks WHERE id = ? AND updated IS NOT ?"
        changed = [(each.id, photo_id) for each in listed if (photo_id := record.value(sql, each.id, each.updated))]
        for done, (task_id, photo_id) in enumerate(changed):
            progress("Reading from Label Studio", done, len(changed))
            with self._working_on(photo_id) as photo:
                self._read(photo, task_id)
        if listed and not self.report.failures:
            cursor = min(project.settled, max(each.updated for each in listed))
            record.rows("UPDATE label_studio_link SET cursor = ?", cursor)

    def push(self, progress: Progress, most: int | None) -> None:
        waiting = outgoing.waiting(self._record)
        for done, each in enumerate(waiting):
            if most is not None and self.report.sent >= most:
                return
            progress("Sending to Label Studio", done, len(waiting))
            with self._working_on(each.photo_id) as photo:
                self._send(photo, each)
                self.report.sent += 1

    def _adopt(self, listed: list[Listed]) -> int:
        """Takes in tasks that the record does not know. Gives how many were spare uploads, which it deletes."""
        record, spare = self._record, 0
        for each in listed:
            if record.value("SELECT 1 FROM label_studio_tasks WHERE id = ?", each.id):
                continue
            photo_id = photo_id_at(record, each.image)
            with suppress(Gone):
                has_task = record.value("SELECT 1 FROM label_studio_tasks WHERE photo_id = ?", photo_id)
                if has_task and not self._server.task(each.id).annotations:
                    self._server.delete_task(each.id)
                    spare += 1
                else:
                    ledger.add_task(record, each.id, photo_id)
        return spare

    def _read(self, photo: StoredPhoto, task_id: int) -> tuple[Task, list[Annotation]] | None:
        try:
            task = self._server.task(task_id)
        except Gone:
            ledger.forget_task(self._record, task_id)
            return None
        applied, outdated = incoming.receive(self._record, photo, task)
        self.report.received += applied
        return task, outdated

    def _send(self, photo: StoredPhoto, waiting: outgoing.Waiting) -> None:
        record, server = self._record, self._server
        task_id = waiting.task_id or self._upload(photo)
        revision = record.revision
        # Read again at the last moment: an annotation may only be overwritten once it has been merged.
        if task_id is None or (read := self._read(photo, task_id)) is None:
            return
        task, outdated = read
        if ledger.is_deleted(record, photo.id):
            server.delete_task(task_id)
            ledger.forget_task(record, task_id)
            return
        regions = drawn_animals(record, photo)
        overtaken = record.revision != revision  # then `outdated` may be incomplete, and the next round looks again
        shown, stored = record.rows("SELECT shown, candidates FROM label_studio_tasks WHERE id = ?", task_id)[0]
        candidates = json.loads(stored)
        if not waiting.only_caption or shown != outgoing.fingerprint(regions):
            results = to_results(regions, ledger.new_edition(record, photo.id, regions))
            for annotation in outdated:
                with suppress(Gone):
                    server.set_annotation(annotation.id, results)
            server.set_prediction(task, results)
            candidates = outgoing.find_candidates(self._catalog, photo.id, self._top)
        caption = outgoing.caption(record, regions, candidates)
        server.set_data(task_id, task.data | {"file": photo.file, "candidates": caption})
        shown = None if overtaken else outgoing.fingerprint(regions)
        ledger.update_task(record, task_id, shown=shown, candidates=json.dumps(candidates), caption=caption)

    def _upload(self, photo: StoredPhoto) -> int | None:
        size = copy_size(photo)
        pixels = self._catalog.store.photo(photo).pixels(max(size))
        jpeg = to_jpeg(pixels if size_of(pixels) == size else resize(pixels, size))
        if task_id := self._server.upload(self._project.id, copy_name(photo), jpeg):
            ledger.add_task(self._record, task_id, photo.id)
        return task_id

    @contextmanager
    def _working_on(self, photo_id: int) -> Iterator[StoredPhoto]:
        """One photo's failure holds up no other."""
        photo = ledger.photo_even_if_deleted(self._record, photo_id)
        try:
            yield photo
        except BadFile as error:
            self.report.failures.append(error)
        except Refused as error:
            self.report.failures.append(BadFile(photo.file, str(error)))
