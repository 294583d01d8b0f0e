"""One team's server for all of these tests."""

from dataclasses import dataclass
from pathlib import Path

import httpx
import pytest

from annotations.formats.catalog_zip import copy_catalog
from reid_core import Catalog
from resight.server.accounts import Accounts
from tests.workbench.test_browser import server, settle

PASSWORD = "a pässword for tests"
FIRST, SECOND = "Zoë <b>*first*", "second"


@dataclass
class Team:
    url: str
    root: Path
    catalog: Catalog
    accounts: Accounts

    def client(self, user=None):
        client = httpx.Client(base_url=self.url, trust_env=False, timeout=120)
        if user:
            assert client.post("/login", data={"name": user, "password": PASSWORD}).status_code == 303
        return client

    def log_in(self, page, user):
        log_in(page, self.url, user)


def log_in(page, url, user):
    page.goto(url)
    page.get_by_label("Name").fill(user)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Log in").click()
    page.get_by_role("heading", name="Identify").wait_for()
    settle(page)


@pytest.fixture(scope="session")
def team(_imported_herd, tmp_path_factory):
    home, root = tmp_path_factory.mktemp("team-home"), tmp_path_factory.mktemp("team-root")
    copy_catalog(_imported_herd, root / "Herd")
    copy_catalog(_imported_herd, home / "The host's own")
    accounts = Accounts(home)
    for name in (FIRST, SECOND):
        accounts.set_password(name, PASSWORD)
    with server(home, {"root": root}) as url:
        yield Team(url, root, Catalog(root / "Herd"), accounts)
