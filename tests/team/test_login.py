import io
import shutil
import ssl
import subprocess
import sys

import httpx
import pytest
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from resight.server.accounts import Accounts
from tests.team.conftest import FIRST, PASSWORD, SECOND
from tests.workbench.test_browser import open_page, press, see, server

ROUTES = ["/", "/catalog", "/_stcore/health", "/media/a.jpg", "/demo/config", "/api/catalogs", "/api/openapi.json"]


def test_no_route_answers_without_a_login(team):
    stranger = team.client()
    for route in (*ROUTES, "/ml-backend/x/health", "/ml-backend/%2e%2e/catalog", "/login/"):
        assert stranger.get(route, headers={"x-resight-user": SECOND}).status_code == 401, route
    assert stranger.put("/_stcore/upload_file/a/b").status_code == 401
    assert stranger.get("/catalog", headers={"accept": "text/html"}).headers["location"] == "/login"
    with pytest.raises(InvalidStatus):
        connect(f"{team.url.replace('http', 'ws')}/_stcore/stream", proxy=None)
    assert team.client(SECOND).get("/api/catalogs").json() == ["Herd"]  # and not the host's own


def test_guessing_is_slowed_and_a_changed_password_ends_a_login(team):
    team.accounts.set_password("third", PASSWORD)
    member, guesser = team.client(" THIRD "), team.client()
    statuses = [guesser.post("/login", data={"name": "third", "password": "wrong"}).status_code for _ in range(6)]
    assert statuses == [401] * 5 + [429]
    assert "&lt;script&gt;" in guesser.post("/login", data={"name": '"><script>', "password": "x"}).text
    assert guesser.post("/login", data={"name": "x" * 9000}).status_code == 413
    assert member.get("/_stcore/health").status_code == 200
    team.accounts.set_password("third", "another password")
    assert member.get("/_stcore/health").status_code == 401


def test_a_member_decides_under_their_name_and_stays_inside_the_root(team, page, herd_folder):
    page.set_extra_http_headers({"x-resight-user": "someone else"})
    team.log_in(page, FIRST)
    open_page(page, "catalog")
    press(page, "Practice Dune")
    see(page, "Practice Dune-1.jpg")
    picture = page.locator("img[src*='/media/'][src$='.jpg']").first.evaluate("image => image.src")
    assert (team.client().get(picture).status_code, team.client(SECOND).get(picture).status_code) == (401, 200)
    press(page, "Rename")
    page.get_by_role("textbox", name="New name").fill("Dune")
    press(page, "Save")
    expect(page.get_by_role("heading", name="Dune", exact=True)).to_be_visible()
    assert team.catalog.history()[0].author == FIRST

    (card := team.root / "card").mkdir()
    shutil.copy(outside := next(herd_folder.rglob("*.jpg")), card / "inside.jpg")
    (card / "link.jpg").symlink_to(outside)
    (card / "linked").symlink_to(herd_folder)
    (card / "labels.csv").write_text(f"file,individual\ninside.jpg,A\nlink.jpg,B\n{outside},C\n")
    page.get_by_role("tab", name="Import").click()
    page.get_by_role("radio", name="A path").click()
    for typed, outcome in (
        (herd_folder, "is not in the team's folder"),
        ("card", "Found 1 photo of 0"),
        ("card/linked", "card/linked is not in the team's folder"),
        ("card/labels.csv", "to be skipped: 2 files"),
        ("../", "../ is not in the team's folder"),
    ):
        page.get_by_role("textbox", name="Path of a folder").fill(str(typed))
        page.keyboard.press("Enter")
        see(page, outcome)

    press(page, "Catalogs")
    page.get_by_role("textbox", name="Name of a new catalog").fill("Second park")
    press(page, "Create")
    see(page, "This catalog is empty")
    page.reload()
    expect(page.get_by_role("heading", name="Second park")).to_be_visible()
    assert team.client(SECOND).post("/api/identify", files={"photos": b"x"}).status_code == 400  # which catalog?

    elsewhere = team.client(FIRST)
    page.goto(f"{team.url}/account")
    see(page, f"You are logged in as {FIRST}")
    press(page, "Log out")
    expect(page.get_by_role("button", name="Log in")).to_be_visible()
    assert elsewhere.get("/_stcore/health").status_code == 401


def test_an_open_tab_ends_with_its_user(team, page):
    team.accounts.set_password("leaver", PASSWORD)
    team.log_in(page, "leaver")
    team.accounts.remove("leaver")
    open_page(page, "history")
    page.wait_for_function("document.querySelector('[data-testid=stApp]')?.dataset.testConnectionState !== 'CONNECTED'")
    expect(page.get_by_text("Every change to")).to_have_count(0)


def test_the_commands_refuse_an_open_server_and_keep_no_password(resight, tmp_path, monkeypatch):
    monkeypatch.setenv("RESIGHT_HOME", str(home := tmp_path / "home"))
    assert "everyone must log in" in resight("serve", "--host", "0.0.0.0").err
    assert "No one could log in" in resight("serve", "--root", tmp_path).err
    monkeypatch.setattr(sys, "stdin", io.StringIO(f"short\n{PASSWORD}\r\n"))
    assert [resight("users", "add", "007").status for _ in range(2)] == [2, 0]
    key = resight("users", "key", "007").out.strip()
    assert (resight("users").out, Accounts(home).owner_of(key)) == ("007\n", "007")
    assert Accounts(home).log_in("007", PASSWORD)
    kept = home / ".accounts.json"
    assert (key in kept.read_text(), "word for" in kept.read_text(), kept.stat().st_mode & 0o077) == (False, False, 0)
    assert [resight("users", "remove", "007").status for _ in range(2)] == [0, 2]
    assert Accounts(home).owner_of(key) is None


def test_it_serves_https(tmp_path):
    pem, names = tmp_path / "server.pem", ["-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run(
        ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", *names, "-keyout", pem, "-out", pem], check=True
    )
    Accounts(tmp_path / "home").set_password(SECOND, PASSWORD)
    with server(tmp_path / "home", {"root": tmp_path, "certificate": pem}) as url:
        trust, form = ssl.create_default_context(cafile=pem), {"name": SECOND, "password": PASSWORD}
        cookie = httpx.post(f"{url}/login", data=form, verify=trust, trust_env=False, timeout=60).headers["set-cookie"]
    assert {"secure", "httponly", "samesite=lax"} <= set(cookie.lower().split("; "))
