"""Label Studio in memory, and what annotators do to it or to the real one.

studio = StandIn(catalog)  # links the catalog
studio.sync()
studio.annotate(animal, individual="Z12")  # or side=, mask=, delete=True
studio.sync()
studio.shown(animal.photo_id)  # {animal id: region}, for the prediction and then each annotation
"""

import itertools
import uuid
from dataclasses import replace

from annotations.label_studio import ledger
from annotations.label_studio.drawn import Drawn, copy_name, copy_size
from annotations.label_studio.results import read_results, to_results
from annotations.label_studio.server import Annotation, Gone, Listed, Project, Task, Unavailable
from annotations.label_studio.sync import sync

ANNOTATOR, COLLEAGUE = "first@example.org", "second@example.org"


class Studio:
    """A subclass gives `server`, and `predicted`, `submit`, `update`, `skip`, `delete_annotation`, `delete_project`."""

    def sync(self, top=0):
        """Without candidates unless asked, as they need the models."""
        return sync(self.catalog, self.server, top=top)

    def listed(self):
        return self.server.tasks(ledger.link(self.catalog.record).project, None)

    def task(self, photo_id):
        name = copy_name(ledger.photo_even_if_deleted(self.catalog.record, photo_id))
        (found,) = [each for each in self.listed() if name in each.image]
        return self.server.task(found.id)

    def open(self, photo_id, by=ANNOTATOR):
        """An editor on this annotator's annotation, or else on the prediction."""
        return Editor(self, photo_id, by)

    def annotate(self, animal, by=ANNOTATOR, **changes):
        return self.open(animal.photo_id, by).change(animal.id, **changes).submit()

    def shown(self, photo_id):
        task, size = self.task(photo_id), copy_size(ledger.photo_even_if_deleted(self.catalog.record, photo_id))
        return [
            {_animal_id(region): region for region in read_results(results, size).regions}
            for results in (self.predicted(task), *(each.results for each in task.annotations))
        ]


class Editor:
    """Like a browser tab, it keeps what it loaded however the server changes meanwhile."""

    def __init__(self, studio, photo_id, by):
        self._studio, self._by, self._task = studio, by, studio.task(photo_id)
        own = next((each for each in self._task.annotations if each.made in studio.made_by.get(by, ())), None)
        self.annotation_id = own.id if own else None
        size = copy_size(ledger.photo_even_if_deleted(studio.catalog.record, photo_id))
        content = read_results(own.results if own else studio.predicted(self._task), size)
        self.edition, self.regions = content.edition, {_animal_id(each): each for each in content.regions}

    def change(self, animal_id, delete=False, **fields):
        self.regions[animal_id] = replace(self.regions[animal_id], **fields)
        if delete:
            del self.regions[animal_id]
        return self

    def add(self, mask, **labels):
        region = Drawn(uuid.uuid4().hex[:10], mask, **labels)
        self.regions[region.id] = region
        return self

    def submit(self):
        studio, results = self._studio, to_results(list(self.regions.values()), self.edition)
        if self.annotation_id is None:
            self.annotation_id = studio.submit(self._task.id, results, self._by)
            studio.made_by.setdefault(self._by, set()).add(studio.server.task(self._task.id).annotations[-1].made)
        else:
            studio.update(self.annotation_id, results, self._by)
        return self


def _animal_id(region):
    """The region's own id, for one that an annotator drew."""
    return int(region.id.removeprefix("animal-")) if region.id.startswith("animal-") else region.id


class StandIn(Studio):
    def __init__(self, catalog):
        self.catalog, self.made_by, self.down = catalog, {}, False
        self.server = _MemoryServer(self)
        ledger.start_afresh(catalog.record, "http://stand-in.invalid")

    def predicted(self, task):
        return self.server.predictions[task.id]

    def submit(self, task_id, results, by):
        annotation = Annotation(next(self.server.counter), self.server.now(), by, results)
        self.server.change(task_id, annotations=[*self.server.task(task_id).annotations, annotation])
        return annotation.id

    def update(self, annotation_id, results, by):
        self.server.change_annotation(annotation_id, results=results, annotator=by)

    def skip(self, task_id):
        self.server.change(task_id)

    def delete_annotation(self, annotation_id):
        task = self.server.holder(annotation_id)
        self.server.change(task.id, annotations=[each for each in task.annotations if each.id != annotation_id])

    def delete_project(self):
        self.server.only_project, self.server.stored = None, {}


class _MemoryServer:
    def __init__(self, studio):
        self._studio, self.counter = studio, itertools.count(1)
        self.only_project, self.stored, self.predictions = None, {}, {}

    def now(self):
        return f"{next(self.counter):012}"

    def change(self, task_id, **fields):
        self.stored[task_id] = replace(self.task(task_id), updated=self.now(), **fields)

    def holder(self, annotation_id):
        for task in self.stored.values():
            if any(each.id == annotation_id for each in task.annotations):
                return task
        raise Gone("No such annotation.")

    def change_annotation(self, annotation_id, **fields):
        task = self.holder(annotation_id)
        changed = [replace(each, **fields) if each.id == annotation_id else each for each in task.annotations]
        self.change(task.id, annotations=changed)

    def project(self, project_id):
        if (found := self.find_project("")) is None or found.id != project_id:
            raise Gone("No such project.")
        return found

    def find_project(self, marker):
        if self._studio.down:
            raise Unavailable("Label Studio does not answer.")
        return self.only_project and replace(self.only_project, tasks=len(self.stored), settled=self.now())

    def create_project(self, title, description):
        self.only_project = Project(next(self.counter), self.now(), 0, self.now())
        return self.only_project

    def tasks(self, project_id, changed_after):
        changed = [task for task in self.stored.values() if task.updated > (changed_after or "")]
        return [Listed(task.id, task.updated, task.data["image"]) for task in changed]

    def task(self, task_id):
        if task_id not in self.stored:
            raise Gone("No such task.")
        return self.stored[task_id]

    def upload(self, project_id, name, jpeg):
        task_id = next(self.counter)
        self.stored[task_id] = Task(task_id, self.now(), {"image": f"/data/upload/{name}"}, None, [])
        return task_id

    def set_data(self, task_id, data):
        self.change(task_id, data=data)

    def set_prediction(self, task, results):
        self.predictions[task.id] = results
        self.change(task.id, prediction=task.id)

    def set_annotation(self, annotation_id, results):
        self.change_annotation(annotation_id, results=results, annotator="resight@example.org")

    def delete_task(self, task_id):
        del self.stored[self.task(task_id).id]
