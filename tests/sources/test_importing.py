import pytest

from reid_core.catalog import importing, queries
from reid_core.geometry import Box
from reid_core.media.photo import read_photo
from reid_core.sources import animals, read_source

HEADINGS = "file,individual,sex,bbox,latitude,longitude,quality\n"


def test_rows_name_the_animals_of_one_photo(write, jpeg, new_catalog, record_only):
    rows = "a.jpg,Mum,f,0 0 60 50,,,3\nb.jpg,Mum,m,0 0 9 9,5,6,\na.jpg,,m,20 20 30 30,,,\na.jpg,Far,,90 0 9 9,,,\n"
    photos = {"a.jpg": jpeg(1, taken="2024:03:01 10:00:00", gps=True), "b.jpg": jpeg(2, gps=True)}
    sheet, catalog = write({"s.csv": HEADINGS + rows} | photos), new_catalog()
    report = record_only(catalog, sheet, shift_clock=(("", 60),))
    assert (report.photos, report.animals, [failure.file for failure in report.failures]) == (2, 3, ["a.jpg"])
    assert [
        (each.individual, each.sex, each.extra, each.box, each.date, each.quality) for each in catalog.animals()
    ] == [
        ("Mum", "female", {}, Box(0, 0, 60, 50), "2024-03-01T10:01:00", 3),
        (None, None, {"sex": "male"}, Box(20, 20, 30, 30), "2024-03-01T10:01:00", None),
        ("Mum", "female", {"sex": "male"}, Box(0, 0, 9, 9), None, None),
    ]
    assert list(queries.locations(catalog.record).values()) == [(-1.5, 36.25), (5, 6)]

    write({"s.csv": HEADINGS + "a.jpg,Calf,m,21 21 30 30,,,\na.jpg,Aunt,,0 0 60 50,,,\na.jpg,Dad,,62 0 15 15,,,\n"})
    report = record_only(catalog, sheet)
    assert [each.individual for each in catalog.animals()] == ["Mum", "Calf", "Mum", "Dad"]
    assert (report.photos, report.animals, report.already_there) == (0, 1, 1)
    assert "already named Mum" in report.failures[0].cause

    catalog.correct("tester").delete_animal(catalog.animals()[-1])
    assert record_only(catalog, sheet).animals == 0


def test_masks_made_from_boxes_share_no_pixel(write, jpeg, new_catalog, record_only):
    sheet = write({"s.csv": "file,bbox\na.jpg,0 0 40 40\na.jpg,30 0 40 40\n", "a.jpg": jpeg()})
    record_only(catalog := new_catalog(), sheet)
    regions = [catalog.store.region(animal) for animal in catalog.animals()]
    assert [(region.box, region.area) for region in regions] == [((0, 0, 40, 40), 1600), ((30, 0, 40, 40), 1200)]


def test_detections_give_the_name_to_the_most_prominent_and_keep_blanks(
    write, jpeg, tmp_path, new_catalog, record_only
):
    boxes = [0, 0, 0.2, 0.2], [0.25, 0.25, 0.5, 0.5], [1, 1, 0, 0]
    images = [
        {"file": "Z1/a.jpg", "detections": [{"category": "1", "conf": 0.9, "bbox": box} for box in boxes]},
        {"file": "b.jpg", "detections": []},
    ]
    file = write({"md.json": {"images": images}, "herd/Z1/a.jpg": jpeg(1), "herd/b.jpg": jpeg(2)})
    report = record_only(catalog := new_catalog(), tmp_path / "herd", detections=str(file))
    assert (report.photos, report.flagged, report.no_animal, report.failures) == (2, ["Z1/a.jpg"], ["b.jpg"], [])
    assert [(each.individual, each.box) for each in catalog.animals()] == [
        ("Z1", (20, 15, 40, 30)),
        (None, (0, 0, 16, 12)),
    ]


def test_a_box_gets_its_mask_from_the_segmenter(write, herd_folder, new_catalog, monkeypatch):
    monkeypatch.setattr(animals, "find_animals", lambda *_: pytest.fail("The detector ran."))
    photo = read_photo(min(herd_folder.rglob("*.jpg")))
    box = Box(4, 4, photo.width - 8, photo.height - 8)
    sheet = write({"s.csv": f"file,individual,bbox\na.jpg,Z1,{' '.join(map(str, box))}\n", "a.jpg": photo.data})
    catalog = new_catalog()
    importing.import_entries(catalog.store, read_source(sheet), "s.csv", False, "tester", lambda *_: None)
    (animal,) = catalog.animals()
    region = catalog.store.region(animal)
    assert (animal.individual, region.box) == ("Z1", box)
    assert 0.15 < region.area / box.area < 0.85
    assert region.mask[box.height // 2, box.width // 2] and not region.mask[0, 0]
