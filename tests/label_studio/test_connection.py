import os
import socket
import sqlite3
import stat
import subprocess
import sys
import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import httpx
import numpy as np
import pytest

from annotations.label_studio.connection import Connection
from annotations.label_studio.managed import ManagedServer
from annotations.label_studio.server import Unavailable
from annotations.label_studio.sync import Report
from reid_core import ResightError
from reid_core.media.encode import to_png
from reid_core.media.photo import open_photo
from resight.cli import main
from tests.label_studio.real_studio import post_form, wait_until
from tests.label_studio.stand_in import StandIn

CHECKOUT = Path(__file__).parents[2]


def command(home, *arguments, **options):
    environment = os.environ | {"RESIGHT_HOME": str(home)}
    return subprocess.Popen([sys.executable, "-m", "resight", *arguments], cwd=CHECKOUT, env=environment, **options)


def delete_animals(catalog):
    """So that a sync looks for no candidates, and needs no model."""
    for animal in catalog.animals():
        catalog.correct().delete_animal(animal)


def holds(folder, secret):
    return any(secret.encode() in path.read_bytes() for path in folder.rglob("*") if path.is_file())


def test_strangers_cannot_sign_up_and_the_login_is_private(real_server, studio_home, owner):
    url, login = real_server.start(), real_server.login
    assert url.startswith("http://127.0.0.1:")
    stranger = post_form(url, "/user/signup/", email="stranger@example.org", password="a long password")
    assert stranger.get("/api/projects/").status_code == 401
    assert post_form(url, "/user/login/", email=login.email, password=login.password).get("/api/projects/").is_success
    log = (studio_home / ".label-studio" / "server.log").read_text()
    assert login.token not in log + repr(login) and login.password not in log + repr(login)
    if os.name != "nt":
        assert stat.S_IMODE((studio_home / ".label-studio" / "login.json").stat().st_mode) == 0o600


def test_a_team_server_by_address_and_personal_token(real_server, annotators, catalog, tmp_path, monkeypatch, capsys):
    url, home = real_server.start(), tmp_path / "home"
    session = next(iter(annotators.values()))
    token = session.post("/api/token/", headers={"X-CSRFToken": session.cookies["csrftoken"]}).json()["token"]
    delete_animals(catalog)
    monkeypatch.setenv("RESIGHT_HOME", str(home))
    monkeypatch.setenv("LABEL_STUDIO_API_KEY", token)
    assert main(["label-studio", "--catalog", str(catalog.folder), "--url", f"{url}/projects/"]) == 0
    monkeypatch.delenv("LABEL_STUDIO_API_KEY")
    assert main(["sync", "--catalog", str(catalog.folder)]) == 0
    said = "".join(capsys.readouterr())
    assert "Sent 2 photos" in said and "Sent 0 photos" in said and token not in said
    with closing(sqlite3.connect(catalog.record.path)) as record:
        assert token not in "".join(record.iterdump())
    assert holds(home, token)

    with pytest.raises(Unavailable, match="no token"):
        Connection(catalog, tmp_path / "another-computer").sync()
    for wrong in ("0123456789" * 4, token[:-4] + "AAAA"):
        with pytest.raises(Unavailable, match="does not accept the token") as caught:
            Connection(catalog, home).connect(url, wrong)
        assert wrong not in "".join(traceback.format_exception(caught.value))
    assert main(["label-studio", "--catalog", str(catalog.folder), "--disconnect"]) == 0
    assert not holds(home, token)
    assert main(["sync", "--catalog", str(catalog.folder)]) == 2


@pytest.mark.parametrize(
    "url", ["", "label.invalid", "ftp://label.invalid", "http://me:secret@label.invalid", "http://["]
)
def test_an_unusable_address_is_refused(catalog, tmp_path, url):
    with pytest.raises(ResightError, match="as the browser shows it") as caught:
        Connection(catalog, tmp_path).connect(url, "token")
    assert "secret" not in str(caught.value)


def test_nothing_is_installed_unasked(tmp_path, monkeypatch):
    monkeypatch.delenv("RESIGHT_LABEL_STUDIO_VENV", raising=False)
    with pytest.raises(Unavailable, match="not installed"):
        ManagedServer(tmp_path).start()


def test_syncs_take_turns(catalog):
    studio = StandIn(catalog)
    with ThreadPoolExecutor(3) as pool:
        assert sorted(pool.map(lambda _: studio.sync().sent, range(3))) == [0, 0, 2]


def test_a_killed_command_leaves_one_task_for_each_photo(connect, catalog, add_photo, studio_home):
    delete_animals(catalog)
    for shade in range(10):
        add_photo(catalog, open_photo(to_png(np.full((20, 20, 3), shade, np.uint8)), f"{shade}.png"), [], [])
    studio = connect(catalog)
    process = command(studio_home, "sync", "--catalog", str(catalog.folder))
    wait_until(studio.listed)
    process.kill()
    process.wait()
    assert studio.sync().sent > 0
    assert studio.sync() == Report()
    assert len(studio.listed()) == 12


def test_the_server_goes_down_and_comes_back_on_a_busy_port(real_server, connect, catalog, studio_home, tmp_path):
    """As a team's server it is waited for. As Resight's own, it lives as long as the command that started it."""
    delete_animals(catalog)
    url, port = real_server.start(), httpx.URL(real_server.start()).port
    team = Connection(catalog, tmp_path / "home")
    team.connect(url, real_server.login.token)
    real_server.stop()
    try:
        with pytest.raises(Unavailable, match="does not answer"):
            team.sync()
        assert (team.status().waiting, len(team.status().problems)) == (2, 1)
        real_server.start()
        assert (team.sync().sent, team.status().waiting, team.status().problems) == (2, 0, [])
        team.disconnect()
        real_server.stop()
        with socket.create_server(("127.0.0.1", port)):
            process = command(studio_home, "label-studio", "--catalog", str(catalog.folder), stdout=subprocess.PIPE)
            try:
                address, email, password = (process.stdout.readline().decode().split()[-1] for _ in range(3))
                assert httpx.URL(address).port != port
                assert (email, password) == (real_server.login.email, real_server.login.password)
                headers = {"Authorization": f"Token {real_server.login.token}"}
                backends = httpx.URL(address).join(f"/api/ml/?project={address.split('/')[-2]}")
                wait_until(lambda: httpx.get(backends, headers=headers, trust_env=False, timeout=60).json())
            finally:
                process.kill()
                process.communicate()
        wait_until(lambda: not answers(httpx.URL(address).port), seconds=10)
    finally:
        (studio_home / ".label-studio" / "port").write_text(str(port))
        real_server.start()


def answers(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
