"""Fixtures and rules for all tests."""

import json
import os
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

CHECKOUT = Path(__file__).resolve().parents[1]
MAIN_MODULE = sys.modules["__main__"]
BROWSERS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    r"%ProgramFiles%\Google\Chrome\Application\chrome.exe",
    r"%ProgramFiles(x86)%\Google\Chrome\Application\chrome.exe",
    r"%LocalAppData%\Google\Chrome\Application\chrome.exe",
)

if "PYTEST_XDIST_WORKER" in os.environ:  # PyTorch's threads spin while they wait for a core that another test has
    os.environ["OMP_NUM_THREADS"] = "1"

settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.load_profile("repeatable")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A folder's tests share their servers and catalogs, so one process runs them all."""
    for item in items:
        item.add_marker(pytest.mark.xdist_group(item.path.parent.name))


def _fail_skip_in_ci(report):
    if report.skipped and os.environ.get("CI") and not hasattr(report, "wasxfail"):
        report.outcome, report.longrepr = "failed", f"A skip is a failure in CI. {report.longrepr[-1]}"
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    return _fail_skip_in_ci((yield))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report():
    return _fail_skip_in_ci((yield))


@pytest.fixture(scope="session", autouse=True)
def _temporary_home(tmp_path_factory):
    """Keeps tests away from the user's own catalogs."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RESIGHT_HOME", str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture(autouse=True)
def _own_main_module():
    """Streamlit's AppTest leaves its script as `__main__`, which a later test's child process would run again."""
    sys.modules["__main__"] = MAIN_MODULE


@pytest.fixture(scope="session")
def chromium_path():
    for browser in BROWSERS:
        if path := shutil.which(os.path.expandvars(browser)):
            return path
    pytest.skip("Neither Chromium nor Chrome is installed.")


@pytest.fixture
def page(chromium_path):
    from playwright.sync_api import sync_playwright

    from tests.workbench.test_browser import PATIENCE

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium_path)
        page = browser.new_page(viewport={"width": 1400, "height": 1600})
        page.set_default_timeout(PATIENCE)
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        yield page
        browser.close()
    assert [url for url in requests if url.startswith("http") and not url.startswith("http://127.0.0.1:")] == []


@pytest.fixture(scope="session")
def shared_photos():
    folder = CHECKOUT.parent / "shared" / "photos"
    if not folder.is_dir():
        pytest.skip("The real photo sets are not in ../shared/photos beside the checkout.")
    return folder


@pytest.fixture(scope="session")
def herd_folder(tmp_path_factory):
    """Shots 0 and 1 of individuals 0 to 3. Read it, never change it."""
    from reid_core.practice.herd import write_herd

    folder = tmp_path_factory.mktemp("herd")
    write_herd(folder, individuals=4, shots=2)
    return folder


@pytest.fixture(scope="session")
def _imported_herd(tmp_path_factory, herd_folder):
    from reid_core import Catalog, Settings

    catalog = Catalog(tmp_path_factory.mktemp("imported-herd"), create_with=Settings())
    catalog.import_photos(herd_folder, crops=True, author="tester")
    return catalog


@pytest.fixture
def copy_of(tmp_path):
    from annotations.formats.catalog_zip import copy_catalog
    from reid_core import Catalog

    def copy(catalog, name="herd-catalog"):
        copy_catalog(catalog, tmp_path / name)
        return Catalog(tmp_path / name)

    return copy


@pytest.fixture
def herd_catalog(_imported_herd, copy_of):
    """A catalog of `herd_folder` for this test alone."""
    return copy_of(_imported_herd)


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def resight(capsys):
    from resight.cli import main

    def run(*arguments):
        capsys.readouterr()
        status = main([str(argument) for argument in arguments])
        return Ran(status, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def _imported_larger_herd(tmp_path_factory):
    from reid_core import Catalog, Settings
    from reid_core.practice.herd import write_herd

    folder = tmp_path_factory.mktemp("larger-herd")
    write_herd(folder / "photos", individuals=8, shots=2)
    catalog = Catalog(folder / "catalog", create_with=Settings())
    catalog.import_photos(folder / "photos", crops=True, author="tester")
    return catalog


@pytest.fixture
def trainable_catalog(_imported_larger_herd, copy_of):
    """Shots 0 and 1 of individuals 0 to 7."""
    return copy_of(_imported_larger_herd)
