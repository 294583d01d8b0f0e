"""What annotators do, on the real server."""

import time

import httpx

from annotations.label_studio import ledger
from annotations.label_studio.client import Client
from tests.label_studio.stand_in import ANNOTATOR, Studio

PASSWORD = "a password for tests"


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (outcome := condition()):
        assert time.monotonic() < deadline, "It did not happen in time."
        time.sleep(0.2)
    return outcome


def post_form(url, path, **fields):
    """A session, after logging in or signing up."""
    session = httpx.Client(base_url=url, trust_env=False, timeout=60)
    session.get(path)
    session.post(path, data=fields | {"csrfmiddlewaretoken": session.cookies.get("csrftoken", "")})
    return session


class RealStudio(Studio):
    def __init__(self, connection, url, owner, annotators, token=None):
        self.connection, self.catalog, self.made_by = connection, connection.catalog, {}
        self.url, self.owner, self._annotators = url, owner, annotators
        self.server = Client(url, token or connection.login.token)

    @property
    def project_id(self):
        return ledger.link(self.catalog.record).project

    def predicted(self, task):
        return self.owner.get(f"/api/predictions/{task.prediction}/").raise_for_status().json()["result"]

    def submit(self, task_id, results, by, **extra):
        response = self._annotators[by].post(f"/api/tasks/{task_id}/annotations/", json={"result": results, **extra})
        return response.raise_for_status().json()["id"]

    def update(self, annotation_id, results, by):
        self._annotators[by].patch(f"/api/annotations/{annotation_id}/", json={"result": results}).raise_for_status()

    def skip(self, task_id):
        task = self.server.task(task_id)
        stamp_alone = [each for each in self.predicted(task) if each["from_name"] == "edition"]
        self._annotators[ANNOTATOR].post(
            f"/api/tasks/{task_id}/drafts", json={"result": stamp_alone}
        ).raise_for_status()
        self.submit(task_id, stamp_alone, ANNOTATOR, was_cancelled=True)

    def delete_annotation(self, annotation_id):
        self.owner.delete(f"/api/annotations/{annotation_id}/").raise_for_status()

    def delete_project(self):
        self.owner.delete(f"/api/projects/{self.project_id}/").raise_for_status()
