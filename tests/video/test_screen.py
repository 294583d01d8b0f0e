"""The Video screen, in Chromium."""

import csv
import io

from playwright.sync_api import expect

from reid_core.media.video import Reading, open_clip
from reid_core.practice.herd import NAMES
from tests.workbench.test_browser import drop, press, see, server

NAME = "=1+1 <b>斑马</b> *قرد*"


def downloaded(page, button):
    with page.expect_download() as download:
        press(page, button)
    return download.value.path().read_bytes()


def test_a_clip_plays_with_its_names_and_each_track_is_decided(page, herd_catalog, pair_clip, tmp_path):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    with server(herd_catalog.folder.parent, TMPDIR=str(scratch)) as url:
        page.goto(f"{url}/video")
        see(page, "Drop a clip")
        drop(page, {"name": "list.mp4", "mimeType": "video/mp4", "buffer": b"#EXTM3U\n"})
        see(page, "list.mp4: this is not an MP4")
        drop(page, pair_clip)
        see(page, f"Evidence for {NAMES[2]}")
        expect(page.locator(".box .name")).to_have_text([f"1 · {NAMES[1]}?", f"2 · {NAMES[2]}?"])

        video, box = page.locator("video"), page.locator(".box").first
        before = box.bounding_box()["x"]
        video.evaluate("video => new Promise(ended => { video.onended = ended; video.play(); })")
        assert video.evaluate("video => [video.videoWidth, video.getVideoPlaybackQuality().totalVideoFrames > 9]") == [
            640,
            True,
        ]
        video.evaluate("video => new Promise(there => { video.onseeked = there; video.currentTime = 1.2; })")
        assert box.bounding_box()["x"] > before + 15

        page.get_by_text("Frame at").first.click()
        press(page, f"This is {NAMES[2]}")
        see(page, f"Evidence for {NAMES[1]}")
        press(page, "New individual")
        page.get_by_role("textbox", name="Name").fill(NAME)
        press(page, "Add to the catalog")
        see(page, "This track is in the catalog as")
        expect(page.locator(".box .name")).to_have_text([f"1 · {NAME}", f"2 · {NAMES[2]}"])
        press(page, f"2 · {NAMES[2]}")
        see(page, f"This track is in the catalog as {NAMES[2]}")

        rows = csv.DictReader(io.StringIO(downloaded(page, "Download the tracks").decode("utf-8-sig")))
        assert [row["individual"] for row in rows] == [f"'{NAME}", NAMES[2]]
        press(page, "Prepare the clip with names")
        assert len(list(Reading(open_clip(downloaded(page, "Download the clip with names"), "a.mp4")))) == 15
    assert [path for path in scratch.rglob("*") if path.is_file()] == []
    assert [len(herd_catalog.animals(name)) for name in (NAME, NAMES[2])] == [1, 3]
