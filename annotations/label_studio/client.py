"""A real server, through label-studio-sdk. No error that leaves this module holds a token or a cookie."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from typing import Any
from urllib.parse import urlsplit

import httpx

from annotations.label_studio.interface import INSTRUCTIONS, LABELING_CONFIG, MODEL_VERSION
from annotations.label_studio.server import Annotation, Gone, Listed, Project, Refused, Results, Task, Unavailable

PAGE = 500
SAVING_TIME = timedelta(seconds=5)  # a change may show this long after the time that it carries
UNEDITED = timedelta(milliseconds=10)  # between an annotation's two times, if nobody has updated it
LOOPBACK = ("127.0.0.1", "localhost", "::1")


class Client:
    def __init__(self, url: str, token: str) -> None:
        from label_studio_sdk import LabelStudio

        self.url, self._token = url, token
        self._server_time = datetime.now(UTC)
        self._emails: dict[int, str] = {}
        self._http = httpx.Client(
            timeout=httpx.Timeout(120, connect=5),
            trust_env=urlsplit(url).hostname not in LOOPBACK,  # no proxy for this computer
            event_hooks={"response": [self._note_time]},
        )
        with self._errors():  # a retried upload could make two tasks
            self._sdk = LabelStudio(base_url=url, api_key=token, httpx_client=self._http, timeout=120, max_retries=0)

    def check(self) -> None:
        with self._errors():
            self._sdk.users.whoami()

    def project(self, project_id: int) -> Project:
        with self._errors():
            found = self._sdk.projects.get(project_id)
            settled = _time(self._server_time - SAVING_TIME)
            return Project(found.id, _time(found.created_at), found.task_number or 0, settled)

    def find_project(self, marker: str) -> Project | None:
        with self._errors():
            ids = [each.id for each in self._sdk.projects.list() if marker in (each.description or "")]
        return self.project(min(ids)) if ids else None

    def create_project(self, title: str, description: str) -> Project:
        with self._errors():
            made = self._sdk.projects.create(
                title=title,
                description=description,
                label_config=LABELING_CONFIG,
                expert_instruction=INSTRUCTIONS,
                model_version=MODEL_VERSION,  # or the labelling stream shows no prediction
            )
        return self.project(made.id)

    def tasks(self, project_id: int, changed_after: str | None) -> list[Listed]:
        """Paged by id, because numbered pages shift when a task is deleted meanwhile."""
        listed: list[Listed] = []
        while True:
            filters = [_greater("id", "Number", listed[-1].id if listed else 0)]
            if changed_after:
                filters.append(_greater("updated_at", "Datetime", changed_after))
            query = json.dumps({"filters": {"conjunction": "and", "items": filters}, "ordering": ["tasks:id"]})
            with self._errors():
                page = self._sdk.tasks.list(
                    project=project_id,
                    query=query,
                    page_size=PAGE,
                    fields="task_only",
                    include="id,updated_at,data",
                    resolve_uri=False,
                )
                found = [Listed(each.id, _time(each.updated_at), str(each.data.get("image"))) for each in page.items]
            if not found:
                return listed
            listed += found

    def task(self, task_id: int) -> Task:
        with self._errors():
            as_stored = {"additional_query_parameters": {"resolve_uri": "false"}}
            task = self._sdk.tasks.get(str(task_id), request_options=as_stored)
            predictions, annotations = (
                [_plain(each) for each in part] for part in (task.predictions, task.annotations)
            )
            ours = [each["id"] for each in predictions if each.get("model_version") == MODEL_VERSION]
            submitted = [each for each in annotations if not each.get("was_cancelled")]
            return Task(
                task.id,
                _time(task.updated_at),
                dict(task.data),
                min(ours, default=None),
                [self._annotation(each) for each in sorted(submitted, key=lambda each: each["id"])],
            )

    def upload(self, project_id: int, name: str, jpeg: bytes) -> int | None:
        from label_studio_sdk.core.api_error import ApiError

        with self._errors():  # the SDK has no call for it
            response = self._http.post(
                f"{self.url}/api/projects/{project_id}/import",
                params={"return_task_ids": "true"},
                headers=self._sdk._client_wrapper.get_headers(),
                files={"file": (name, jpeg, "image/jpeg")},
            )
            if not response.is_success:
                raise ApiError(status_code=response.status_code, body=response.text)
            return next(iter(response.json().get("task_ids", [])), None)

    def set_data(self, task_id: int, data: dict[str, Any]) -> None:
        with self._errors():
            self._sdk.tasks.update(str(task_id), data=data)

    def set_prediction(self, task: Task, results: Results) -> None:
        """In place, because an open editor refers to it when it submits."""
        with self._errors():
            if task.prediction is None:
                self._sdk.predictions.create(task=task.id, result=results, model_version=MODEL_VERSION)
            else:
                self._sdk.predictions.update(task.prediction, task=task.id, result=results)

    def set_annotation(self, annotation_id: int, results: Results) -> None:
        with self._errors():
            self._sdk.annotations.update(annotation_id, result=results)

    def delete_task(self, task_id: int) -> None:
        with self._errors():
            self._sdk.tasks.delete(str(task_id))

    def register_backend(self, project_id: int, url: str, login: tuple[str, str] | None = None) -> None:
        settings: dict[str, Any] = {"project": project_id, "url": url, "title": MODEL_VERSION, "is_interactive": True}
        if login:
            settings |= {"auth_method": "BASIC_AUTH", "basic_auth_user": login[0], "basic_auth_pass": login[1]}
        if self._backend_id(project_id) is None:
            try:
                with self._errors():
                    self._sdk.ml.create(**settings)
            except Refused:
                # The server adds the backend, then refuses the loopback webhook that it adds with it. None is wanted.
                if self._backend_id(project_id) is None:
                    raise
        with self._errors():
            self._sdk.ml.update(self._backend_id(project_id), **settings)

    def _backend_id(self, project_id: int) -> int | None:
        with self._errors():
            return next(
                (each.id for each in self._sdk.ml.list(project=project_id) if each.title == MODEL_VERSION), None
            )

    def _annotation(self, raw: dict[str, Any]) -> Annotation:
        updated = _moment(raw["updated_at"]) - _moment(raw["created_at"]) > UNEDITED
        user = (updated and raw.get("updated_by")) or raw.get("completed_by")
        return Annotation(raw["id"], _time(raw["created_at"]), self._email(user), raw.get("result") or [])

    def _email(self, user: int | dict[str, Any] | None) -> str:
        user_id = user["id"] if isinstance(user, dict) else user
        if user_id is None:
            return "An annotator"
        if user_id not in self._emails:
            try:
                with self._errors():
                    self._emails[user_id] = self._sdk.users.get(user_id).email
            except Refused:  # they have left the team
                return f"Annotator {user_id}"
        return self._emails[user_id]

    def _note_time(self, response: httpx.Response) -> None:
        if date := response.headers.get("date"):
            self._server_time = parsedate_to_datetime(date)

    @contextmanager
    def _errors(self) -> Iterator[None]:
        """The causes are dropped: they hold headers."""
        from label_studio_sdk.core.api_error import ApiError

        try:
            yield
        except ApiError as error:
            status = error.status_code or 0
            if status == 401:
                raise Unavailable(f"Label Studio at {self.url} does not accept the token. Give it a new one.") from None
            if status == 404:
                raise Gone(f"Label Studio at {self.url} does not have what was asked for.") from None
            if status >= 400 and status not in (429, 502, 503, 504):
                body = error.body.get("detail", "") if isinstance(error.body, dict) else ""
                detail = str(body).replace(self._token, "…")[:200]
                raise Refused(f"Label Studio refused the request ({status}). {detail}".strip()) from None
            raise Unavailable(f"{self.url} does not answer as Label Studio does ({status}).") from None
        except (httpx.HTTPError, json.JSONDecodeError):
            raise Unavailable(f"Label Studio does not answer at {self.url}.") from None


def _plain(item: Any) -> dict[str, Any]:
    return item if isinstance(item, dict) else dict(item)


def _greater(column: str, kind: str, value: object) -> dict[str, object]:
    return {"filter": f"filter:tasks:{column}", "operator": "greater", "type": kind, "value": value}


def _moment(time: datetime | str) -> datetime:
    return datetime.fromisoformat(time) if isinstance(time, str) else time


def _time(time: datetime | str) -> str:
    """In the only spelling that the server's filters take."""
    return _moment(time).astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")
