import os
import shutil
import sqlite3
import subprocess
import sys
import threading
import time
import zipfile
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from annotations.formats.catalog_zip import copy_catalog
from reid_core import Catalog, ResightError
from reid_core.catalog.backup import restore_backup, write_backup
from reid_core.catalog.jobs import Repeater
from reid_core.media.encode import to_jpeg
from reid_core.media.photo import open_photo
from reid_core.practice.herd import NAMES, draw_photo
from tests.hardening.test_kills import card


def best_for(catalog, individual):
    photo = open_photo(to_jpeg(draw_photo(individual, 7)[0]), "new.jpg")
    return catalog.identify(photo, crops=True).animals[0].candidates[0].individual


@pytest.fixture
def small_disk(tmp_path):
    (disk := tmp_path / "disk").mkdir()
    if subprocess.run(["sh", "-c", 'mount -t tmpfs -o size=16m tmpfs "$0"', disk], capture_output=True).returncode:
        pytest.skip("A small disk can be mounted only by root, on Linux.")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


@pytest.mark.parametrize("free_kb", [0, 120, 400, 700])
def test_a_full_disk_is_named_and_the_import_goes_on_once_there_is_room(
    _imported_herd, small_disk, resight, tmp_path, free_kb
):
    copy_catalog(_imported_herd, folder := small_disk / "catalog")
    (filler := small_disk / "filler").write_bytes(bytes(shutil.disk_usage(small_disk).free - 1024 * free_kb))
    command = "import", card(tmp_path / "card", 20), "--catalog", folder, "--crops"
    full = resight(*command)
    assert full.status == 2
    assert "disk is full" in full.err or "No space left" in full.err, full.err
    filler.unlink()
    assert (resight("check", "--catalog", folder).status, resight(*command).status) == (0, 0)
    assert (Catalog(folder).counts().named, best_for(Catalog(folder), 20)) == (11, "Z20")


def test_a_deleted_gallery_comes_back_by_itself(herd_catalog, resight):
    assert best_for(herd_catalog, 1) == NAMES[1]
    shutil.rmtree(herd_catalog.folder / "gallery")
    assert best_for(herd_catalog, 2) == NAMES[2]  # under an open catalog
    assert best_for(Catalog(herd_catalog.folder), 3) == NAMES[3]
    assert resight("check", "--catalog", herd_catalog.folder).status == 0


def test_the_app_and_two_commands_write_at_once(herd_catalog, tmp_path, caplog):
    worker, animal, notes = Repeater(herd_catalog.catch_up, 0.05), herd_catalog.animals()[0], 0
    command = [sys.executable, "-m", "resight", "import", "--crops", "--catalog", herd_catalog.folder]
    imports = [subprocess.Popen([*command, card(tmp_path / str(each), each)]) for each in (20, 21)]
    while any(each.poll() is None for each in imports):
        animal = herd_catalog.correct("app").set_labels(animal, notes=str(notes := notes + 1))
        time.sleep(0.2)
    worker.stop()
    assert ([each.returncode for each in imports], caplog.records) == ([0, 0], [])
    assert sum(each.author == "app" for each in herd_catalog.history(limit=10**6)) == notes
    assert (herd_catalog.counts().named, herd_catalog.check(), best_for(herd_catalog, 21)) == (14, [], "Z21")


def test_a_download_that_is_cut_short_is_never_used_and_can_be_repeated(tmp_path):
    content, broken = os.urandom(300_000), threading.Event()

    class Hub(BaseHTTPRequestHandler):
        def do_HEAD(self, start=0):
            self.send_response(206 if start else 200)
            headers = {"Content-Length": len(content) - start, "X-Repo-Commit": "a" * 40, "ETag": self.path[-4:]}
            for name, value in headers.items():
                self.send_header(name, str(value))
            self.end_headers()

        def do_GET(self):
            self.do_HEAD(start := int(self.headers.get("Range", "bytes=0-")[6:].partition("-")[0]))
            self.wfile.write(content[start : 100_000 if broken.is_set() and "model." in self.path else None])

    hub = ThreadingHTTPServer(("127.0.0.1", 0), Hub)
    threading.Thread(target=hub.serve_forever, daemon=True).start()
    environment = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
    environment |= {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "HF_HUB_CACHE": str(tmp_path)}

    def fetch():
        program = "from reid_core.models.hub import model_folder; model_folder('maker/weights')"
        return subprocess.run([sys.executable, "-c", program], env=environment, capture_output=True, text=True)

    broken.set()
    assert "The model maker/weights could not be downloaded" in fetch().stderr
    assert list(tmp_path.rglob("model.safetensors")) == []
    broken.clear()
    assert fetch().returncode == 0
    assert [each.read_bytes() for each in tmp_path.rglob("model.safetensors")] == [content]
    hub.shutdown()


def test_a_zip_that_swells_is_refused_unread(herd_catalog, resight, tmp_path):
    with zipfile.ZipFile(path := tmp_path / "swells.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for number in range(21):
            archive.writestr(f"Z1/{number}.jpg", bytes(10**7))
    for command in ("import", "join", "restore"):
        ran = resight(command, path, "--catalog", herd_catalog.folder if command == "join" else tmp_path / "new")
        assert (ran.status, "swells.zip: it would unpack to 210 MB" in ran.err) == (2, True), ran.err
    assert not (tmp_path / "new").exists()


def test_nothing_in_a_zip_lands_outside_the_catalog(herd_catalog, resight, tmp_path):
    with zipfile.ZipFile(path := tmp_path / "climbs.zip", "w") as archive:
        for shot, name in enumerate(("../out.jpg", "Z1\\..\\..\\out.jpg", f"{tmp_path}/out.jpg")):
            archive.writestr(name, to_jpeg(draw_photo(20, shot)[0]))
    ran = resight("import", path, "--catalog", herd_catalog.folder, "--crops")
    assert (ran.status, ran.err.count("its path leads out of")) == (1, 2)
    assert list(tmp_path.parent.rglob("out.jpg")) == []


@pytest.mark.parametrize("change", ["UPDATE photos SET suffix = '/../../x.jpg'", "UPDATE masks SET key = '../' || id"])
def test_a_backup_whose_record_names_files_elsewhere_is_refused(herd_catalog, tmp_path, change):
    with closing(sqlite3.connect(herd_catalog.record.path)) as record:
        record.executescript(change)
    write_backup(herd_catalog.record, tmp_path / "backup.zip")
    with pytest.raises(ResightError, match="not a Resight backup, or is damaged"):
        restore_backup(tmp_path / "backup.zip", tmp_path / "restored")
