import runpy
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

CHECKOUT = Path(__file__).resolve().parents[2]


@pytest.fixture
def launcher(tmp_path, monkeypatch):
    """A copy of run.py that notes its installs and starts instead of doing them."""
    for name in ("run.py", "requirements.txt", "pyproject.toml"):
        shutil.copy(CHECKOUT / name, tmp_path)
    script = runpy.run_path(str(tmp_path / "run.py"))["main"].__globals__
    noted = SimpleNamespace(main=script["main"], installs=[], starts=[], pip_status=0)

    def make_venv():
        script["PYTHON"].parent.mkdir(parents=True)
        script["PYTHON"].touch()

    def pip(command, cwd):
        noted.installs.append(command[-1])
        return noted.pip_status

    script |= {"make_venv": make_venv, "has_pip": script["PYTHON"].exists, "hand_over": noted.starts.append}
    monkeypatch.setattr(subprocess, "call", pip)
    monkeypatch.chdir(tmp_path)
    return noted


def test_it_installs_only_what_is_missing_and_passes_arguments_on(launcher):
    for arguments in ([], ["--port", "8600"], ["test", "-k", "csv"], ["test"], []):
        launcher.main(arguments)
    assert launcher.installs == [".", ".[test]"]
    assert launcher.starts[1:3] == [["-m", "resight", "serve", "--port", "8600"], ["-m", "pytest", "-k", "csv"]]


@pytest.mark.parametrize("name", ["requirements.txt", "pyproject.toml"])
def test_a_changed_list_installs_again(launcher, tmp_path, name):
    launcher.main(["test"])
    (tmp_path / name).write_text("changed")
    launcher.main([])
    assert launcher.installs == [".[test]", ".[test]"]


def test_an_install_that_was_cut_short_is_done_again(launcher):
    launcher.main([])
    launcher.pip_status = 1
    with pytest.raises(SystemExit, match="did not finish"):
        launcher.main(["test"])
    launcher.pip_status = 0
    launcher.main([])
    assert launcher.installs == [".", ".[test]", "."]
    assert len(launcher.starts) == 2


def test_an_old_python_is_told_so(monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(SystemExit, match=r"needs Python 3\.11"):
        patch.setattr(sys, "version_info", (3, 9, 0))
        runpy.run_path(str(CHECKOUT / "run.py"))
