import os
import subprocess
import sys
from pathlib import Path

import pytest

from reid_core import ResightError
from resight.cli import COMMANDS, check

CHECKOUT = Path(__file__).resolve().parents[2]


def python(*arguments, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    return subprocess.run([sys.executable, *map(str, arguments)], cwd=CHECKOUT, timeout=300, **options)


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_has_help(resight, command):
    ran = resight(command, "--help")
    assert ran.status == 0
    assert f"usage: resight {command} [-h] " in ran.out


def test_help_loads_no_heavy_library():
    ran = python("-X", "importtime", "-m", "resight", "--help", text=True)
    loaded = {line.split("|")[-1].strip() for line in ran.stderr.splitlines()}
    assert ran.returncode == 0
    assert "argparse" in loaded
    assert not loaded & {"numpy", "PIL", "torch", "lancedb", "streamlit"}


@pytest.mark.parametrize(
    "arguments",
    [
        "",
        "dance",
        "identify a.jpg",
        "identify a.jpg --catalog cat --top 0",
        "identify a.jpg --catalog cat --json --save out",
        "evaluate",
        "evaluate labels.csv --catalog cat",
        "evaluate --catalog cat",
        "export --catalog cat --format csv --out out.csv",
        "check --catalog cat",
        "serve --port 70000",
    ],
)
def test_a_command_that_cannot_run_exits_2_and_makes_nothing(resight, tmp_path, monkeypatch, arguments):
    monkeypatch.chdir(tmp_path)
    ran = resight(*arguments.split())
    assert (ran.status, ran.out) == (2, "")
    assert ran.err
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("error", [ResightError("no"), PermissionError(13, "Permission denied"), KeyboardInterrupt()])
def test_an_error_is_one_line(resight, monkeypatch, error):
    def run(*_):
        raise error

    monkeypatch.setattr(check, "run", run)
    ran = resight("check", "--catalog", "cat")
    assert (ran.status, ran.err.count("\n")) == (2, 1)


def test_output_is_utf8_in_any_locale():
    ran = python("-m", "resight", "斑马", env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert "斑马".encode() in ran.stderr


@pytest.mark.skipif(os.name == "nt", reason="Windows reports a closed pipe as an ordinary error.")
def test_a_closed_pipe_ends_quietly():
    reading, writing = os.pipe()
    os.close(reading)
    ran = python("-m", "resight", "--help", stdout=writing)
    os.close(writing)
    assert ran.stderr == b""


def test_serve_passes_its_options_on(resight, monkeypatch):
    calls = []
    monkeypatch.setattr("resight.server.serve", lambda *given: calls.append(given))
    team = "--host", "0.0.0.0", "--root", "team", "--certificate", "a.pem"
    assert (
        resight("serve").status
        == resight("serve", "--catalog", "cat", "--port", 8600, "--no-browser", *team).status
        == 0
    )
    assert calls == [
        (None, None, True, "127.0.0.1", None, None),
        (Path("cat"), 8600, False, "0.0.0.0", Path("team"), Path("a.pem")),
    ]
