import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).resolve().parents[2]
OPEN_APP = """
import pathlib, resight
from streamlit.testing.v1 import AppTest
home = pathlib.Path(resight.__file__).parent
app = AppTest.from_file(str(home / "workbench/app.py"), default_timeout=120).run()
assert not app.exception, app.exception
print(home)
"""


def output_of(*command, **options):
    ran = subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=600, **options)
    assert ran.returncode == 0, ran.stderr
    return ran.stdout


def build(kind, folder):
    output_of(sys.executable, "-m", "hatchling", "build", "--target", kind, "--directory", folder, cwd=CHECKOUT)
    (wheel,) = folder.glob("*.whl")
    return wheel


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    wheel, target = build("wheel", tmp_path_factory.mktemp("dist")), tmp_path_factory.mktemp("target")
    output_of(sys.executable, "-m", "pip", "install", "--no-deps", "--no-index", "--target", target, wheel)
    return target


@pytest.fixture
def elsewhere(installed, tmp_path):
    return {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(installed)}}


def test_the_wheel_carries_the_screens_inside_resight(installed):
    top_level = {path.name for path in installed.iterdir() if path.suffix != ".dist-info"} - {"bin", "Scripts"}
    assert top_level == {"resight", "annotations", "reid_core"}
    screens = [CHECKOUT / "app.py", *CHECKOUT.glob("pages/*.py"), *CHECKOUT.glob(".streamlit/*")]
    for path in screens:
        assert (installed / "resight/workbench" / path.relative_to(CHECKOUT)).is_file()


def test_the_command_runs_outside_the_checkout(installed, elsewhere, herd_catalog, tmp_path):
    (command,) = [*installed.glob("bin/resight*"), *installed.glob("Scripts/resight*")]
    output_of(command, "export", "--catalog", herd_catalog.folder, "--format", "csv", "--out", "a.csv", **elsewhere)
    assert len((tmp_path / "a.csv").read_bytes().splitlines()) == 9


def test_the_app_opens_outside_the_checkout(installed, elsewhere):
    assert Path(output_of(sys.executable, "-c", OPEN_APP, **elsewhere).strip()) == installed / "resight"


def test_an_editable_install_copies_no_source(tmp_path):
    with zipfile.ZipFile(build("wheel:editable", tmp_path)) as wheel:
        assert [name for name in wheel.namelist() if ".dist-info/" not in name and not name.endswith(".pth")] == []
