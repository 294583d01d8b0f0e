import pytest

from reid_core.media.encode import to_jpeg
from reid_core.practice.herd import NAMES, draw_photo
from tests.team.conftest import SECOND


@pytest.fixture
def client(team):
    client = team.client()
    client.headers["authorization"] = f"Bearer {team.accounts.new_key(SECOND)}"
    return client


def test_it_answers_as_the_command_does_and_changes_nothing(team, client, resight, tmp_path, monkeypatch):
    files = {"zèbre.jpg": to_jpeg(draw_photo(1, 5)[0]), "empty.jpg": b"", "again.jpg": to_jpeg(draw_photo(1, 6)[0])}
    monkeypatch.chdir(tmp_path)
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    before = team.catalog.record.revision
    for options in ([], ["encounter"]):
        asked = {"crops": True, "top": 2} | dict.fromkeys(options, True)
        answer = client.post("/api/identify", params=asked, files=[("photos", each) for each in files.items()]).json()
        flags = ["--crops", "--top", 2, "--json", *(f"--{each}" for each in options)]
        assert answer == resight("identify", *files, "--catalog", team.catalog.folder, *flags).lines
    assert answer[0]["animals"][0]["candidates"][0]["individual"] == NAMES[1]
    assert (answer[1]["error"], team.catalog.record.revision) == ("the file is empty", before)


def test_a_bad_request_is_told_why(team, client):
    photo = [("photos", ("a.jpg", b"x"))]
    assert "There is no method" in client.post("/api/identify?method=guess", files=photo).json()["detail"]
    assert client.post("/api/identify?catalog=../Herd", files=photo).status_code == 404
    assert client.post("/api/identify?top=0", files=photo).status_code == 422
    assert client.post("/api/identify", files=photo * 21).status_code == 413
    assert client.post("/api/identify", content=iter([b"of no stated length"])).status_code == 413
    assert client.get("/catalog").status_code == 401  # a key opens the API alone
    team.accounts.new_key(SECOND)
    assert client.get("/api/catalogs").status_code == 401


def test_its_docs_load_from_the_server_itself(team, page):
    team.log_in(page, SECOND)
    page.goto(f"{team.url}/api")
    page.get_by_text("/identify").click()
    page.get_by_text("Each photo is one animal, already cut out.").wait_for()
    assert set(page.request.get(f"{team.url}/api/openapi.json").json()["paths"]) == {"/catalogs", "/identify"}
