import csv
import json
from dataclasses import replace
from pathlib import Path

import av
import numpy as np
import pytest
from PIL import Image

from reid_core import Catalog, Conflict, ResightError, Tracking
from reid_core.catalog import clips
from reid_core.geometry import Box, resize
from reid_core.media.video import Reading, read_clip
from reid_core.practice.herd import NAMES, draw_photo
from reid_core.progress import silent
from reid_core.video.trails import Detection
from resight.cli import main
from tests.video.clips import write
from tests.video.conftest import GPS


@pytest.fixture(scope="module")
def pair(_imported_herd, pair_clip):
    """Each of the two tracks has the same two frames."""
    return _imported_herd.identify_clip(pair_clip, tracking=Tracking(stride=10, length=2))


def decide(catalog, result, number, name, **options):
    review = catalog.review_track(result, result.in_order_of_appearance[number - 1])
    catalog.decide_track(review, name, "tester", **options)
    return review


def test_each_track_is_one_animal_and_the_nearer_comes_first(pair):
    animals = pair.summary()["animals"]
    assert [(each["track"], each["candidates"][0]["individual"]) for each in animals] == [(2, NAMES[2]), (1, NAMES[1])]
    assert [(each["start"], each["end"], each["voters"]) for each in animals] == [(0, 1.4, 2)] * 2


def test_decided_tracks_share_their_frames_as_one_dated_encounter_and_can_be_undone(herd_catalog, pair):
    stale = decide(herd_catalog, pair, 1, "Newcomer", new=True)
    decide(herd_catalog, pair, 2, NAMES[2])

    added = herd_catalog.animals()[8:]
    assert [each.individual for each in added] == ["Newcomer"] * 2 + [NAMES[2]] * 2
    assert {each.file for each in added} == {"pair.mp4 at 0.00 s.jpg", "pair.mp4 at 1.00 s.jpg"}
    assert {(each.date, each.encounter) for each in added} == {("2024-03-31T06:15:00", stale.encounter)}
    assert (herd_catalog.counts().photos, herd_catalog.store.photo(added[0]).location) == (10, None)
    with pytest.raises(Conflict):
        herd_catalog.decide_track(stale, NAMES[0])

    again = decide(herd_catalog, pair, 1, None)
    assert "Newcomer" not in [each.individual for each in again.track.candidates]  # it does not find itself
    assert [track.caption(herd_catalog.record).text for track in pair.tracks] == [f"2 · {NAMES[2]}", "1 · can’t tell"]
    herd_catalog.correct().undo(herd_catalog.history()[0].id)
    assert len(herd_catalog.animals("Newcomer")) == 2


def test_the_annotated_clip_has_its_boxes_and_none_of_the_metadata(_imported_herd, pair, pair_clip, tmp_path):
    _imported_herd.annotate_clip(pair, path := tmp_path / "named.mp4")

    box = pair.in_order_of_appearance[0].trail.box_at(0)
    first = next(iter(Reading(read_clip(path)))).rgb()
    red, green, blue = first[box.y + box.height // 2, box.x].tolist()
    assert min(red, green) > blue + 80
    with av.open(pair_clip) as original, av.open(path) as copy:
        assert original.metadata["location"] == GPS
        assert not {"location", "title", "creation_time"} & {*copy.metadata, *copy.streams[0].metadata}


def test_a_detector_that_names_decides_the_ranking(_imported_herd, pair):
    catalog, ids = _imported_herd, {each.name: each.id for each in _imported_herd.individuals()}
    sighting = pair.tracks[0].trail.sightings[0]
    seen = Detection(sighting.box, 0.9, {ids[NAMES[0]]: 0.7, ids[NAMES[3]]: 0.2})
    tracking = Tracking(stride=100)
    result = clips.identify_clip(
        pair.clip, lambda *_: [seen], catalog.match, catalog.settings, tracking, "fusion", 5, silent
    )
    assert [(each.individual, each.score) for each in result.tracks[0].candidates] == [(NAMES[0], 0.7), (NAMES[3], 0.2)]
    with pytest.raises(ResightError, match="has not been trained"):
        catalog.identify_clip(pair.clip, tracking=replace(tracking, one_step=True))


def test_the_command_reads_clips_among_photos_and_exports_them(herd_catalog: Catalog, tmp_path, capsys):
    crop = resize(draw_photo(3, 2)[0], (374, 250))
    data = write(tmp_path / "in/a.avi", [np.roll(crop, at, 1) for at in range(16)], codec="mpeg4").read_bytes()
    (tmp_path / "in/a.avi").write_bytes(data[: len(data) * 3 // 4])
    Image.fromarray(crop).save(tmp_path / "in/b.jpg")
    write(tmp_path / "in/c.mp4", [np.zeros_like(crop)] * 2)
    (tmp_path / "in/d.mov").write_text("ffconcat version 1.0\nfile c.mp4\n")
    herd_catalog.correct().rename(NAMES[3], "=1+1")
    revision, out = herd_catalog.record.revision, tmp_path / "out"
    options = "--crops", "--json", "--vote", "maximum", "--save", out, "--annotated", out, "--csv", out / "tracks.csv"

    status = main([str(each) for each in ("identify", tmp_path / "in", "--catalog", herd_catalog.folder, *options)])

    printed, said = capsys.readouterr()
    broken, photo, blank, fake = map(json.loads, printed.splitlines())
    (animal,) = broken["animals"]
    assert (status, broken["error"], animal["candidates"][0]["individual"]) == (1, None, "=1+1")
    assert "cut short" in broken["note"]
    assert broken["note"] in said
    assert set(photo["animals"][0]) < set(animal)
    assert Image.open(animal["mask"]).size == (374, 250)
    assert Box(*animal["box"]).area > 0.3 * 374 * 250
    assert read_clip(Path(broken["annotated"])).size == (374, 250)
    assert (blank["animals"], blank["error"], fake["error"]) == ([], None, "this is not an MP4, MOV, AVI or ASF clip")
    (row,) = csv.DictReader((out / "tracks.csv").read_text("utf-8-sig").splitlines())
    assert (row["track"], row["suggestion"], row["individual"], row["decided"]) == ("1", "'=1+1", "", "no")
    assert herd_catalog.record.revision == revision


def test_a_forgotten_csv_name_overwrites_no_clip(_imported_herd, pair_clip, capsys):
    assert main(["identify", "--catalog", str(_imported_herd.folder), "--csv", str(pair_clip), str(pair_clip)]) == 2
    assert "would write over" in capsys.readouterr().err
