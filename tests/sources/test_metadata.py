import io
import time
import zipfile

import pytest

from reid_core.errors import BadFile, ResightError
from reid_core.sources import Question, ReadOptions, entries_from_uploads, parse_shift, preview, read_source
from reid_core.sources.options import AS_IT_IS

BY_KEYWORD = ReadOptions(keyword_parent="individual")


def xmp(*keywords, tag="lr:hierarchicalSubject"):
    items = "".join(f"<rdf:li>{keyword}</rdf:li>" for keyword in keywords)
    return f"""<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
        <rdf:Description xmlns:lr="http://ns.adobe.com/lightroom/1.0/" xmlns:d="http://www.digikam.org/ns/1.0/">
        <{tag}><rdf:Bag>{items}</rdf:Bag></{tag}></rdf:Description></rdf:RDF></x:xmpmeta>""".encode()


@pytest.mark.parametrize("kind", ["folder", "zip", "upload"])
def test_names_in_keywords(write, jpeg, tmp_path, kind):
    files = {
        "station/a.jpg": jpeg(xmp=xmp("Species|Lynx", "Individual|Zoë")),
        "station/b.JPG": jpeg(xmp=xmp("Individual|Old")),
        "station/b.JPG.xmp": xmp("Lynx/Individual/North", "Lynx/Individual/North/007/left", tag="d:TagsList"),
        "station/c.jpg": jpeg(),
        "station/c.XMP": xmp("Individual|A", "Individual|B"),
        "station/d.jpg": jpeg(),
    }
    if kind == "zip":
        with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            for name, data in files.items():
                archive.writestr(name, data)
        files = {"a.zip": stream.getvalue()}
    write(files)
    entries = (
        read_source(tmp_path, BY_KEYWORD) if kind == "folder" else entries_from_uploads([*files.items()], BY_KEYWORD)
    )
    assert [(entry.individual, entry.side, entry.extra, bool(entry.flag)) for entry in entries] == [
        ("Zoë", None, {}, False),
        ("007", "left", {}, False),
        (None, None, {"names in photo": "A, B"}, True),
        (None, None, {}, False),
    ]


def test_a_wrong_parent_is_asked_about_and_entities_are_refused(write, jpeg, tmp_path):
    entity = b'<!DOCTYPE x [<!ENTITY e "Z1">]>' + xmp("ID|&e;")
    write({"a.jpg": jpeg(xmp=xmp("ID|Z1")), "b.jpg": jpeg(), "b.xmp": entity})
    assert preview(tmp_path).keyword_parents == ("ID",)
    with pytest.raises(Question, match="--keyword-parent ID"):
        read_source(tmp_path, BY_KEYWORD)
    with pytest.raises(BadFile, match=r"b\.jpg: its XMP"):
        read_source(tmp_path, ReadOptions(keyword_parent="ID"))[1].load()


@pytest.mark.parametrize(
    ("text", "shift"),
    [("+1h", ("", 3600)), ("cam 3=-2d3h30m", ("cam 3", -185_400)), ("-1:30", ("", -5400)), ("a=b=45s", ("a=b", 45))],
)
def test_shifts_are_parsed(text, shift):
    assert parse_shift(text) == shift


@pytest.mark.parametrize("text", ["1", "cam=", "1.5h", "101y"])
def test_unclear_shifts_are_refused(text):
    with pytest.raises(ResightError):
        parse_shift(text)


@pytest.mark.parametrize("zone", ["UTC", "America/New_York"])
def test_clocks_shift_by_camera_or_folder_in_any_zone(write, jpeg, monkeypatch, zone):
    night = "2024:03:10 01:30:00"  # New York's clocks skipped the next half hour
    photos = {"n/a.jpg": "HC600", "n/b.jpg": "G7", "s/c.jpg": "G7", "s/d.jpg": "HC600", "s/e.jpg": "HC600"}
    text = "file,date\nn/a.jpg,\nn/b.jpg,\ns/c.jpg,\ns/d.jpg,2020-01-01T23:30:00-08:00\ns/e.jpg,2020-01-01\n"
    sheet = write({"s.csv": text} | {name: jpeg(taken=night, camera=camera) for name, camera in photos.items()})
    with monkeypatch.context() as patch:
        patch.setenv("TZ", zone)
        (set_zone := getattr(time, "tzset", lambda: None))()
        entries = read_source(sheet, ReadOptions(shift_clock=(("hc600", 3600), ("N", -86400))))
        dates = [entry.date or entry.load().taken for entry in entries]
    set_zone()
    assert dates == [
        "2024-03-09T02:30:00",
        "2024-03-09T01:30:00",
        "2024-03-10T01:30:00",
        "2020-01-02T00:30:00",
        "2020-01-01",
    ]
    with pytest.raises(ResightError, match=r'"HC60".*Cameras: G7, HC600'):
        read_source(sheet, ReadOptions(shift_clock=(("HC60", 1),)))


def test_a_memory_cards_folders_are_no_names(write, jpeg, tmp_path):
    write({"card/DCIM/100CANON/a.jpg": jpeg(), "100BELLA/b.jpg": jpeg()})
    for folder in ("card", "card/DCIM"):
        assert [entry.individual for entry in read_source(tmp_path / folder)] == [None]
    with pytest.raises(Question, match=r'"card" holds a memory card.*--folders individual or --folders place'):
        read_source(tmp_path)
    assert [each.individual for each in read_source(tmp_path, ReadOptions(folders="individual"))] == [
        "100BELLA",
        "card",
    ]
    by_place = read_source(tmp_path, ReadOptions(folders="place"))
    assert [(entry.individual, entry.place) for entry in by_place] == [(None, "100BELLA"), (None, "card")]


def test_a_lone_folder_of_many_photos_is_not_taken_for_one_individual_unasked(jpeg):
    files = [(f"March/{number}.jpg", jpeg()) for number in range(21)]
    assert {entry.individual for entry in entries_from_uploads(files[:20])} == {"March"}
    with pytest.raises(Question, match='All 21 photos are in the folder "March"') as caught:
        entries_from_uploads(files)
    assert {each.individual for each in entries_from_uploads(files, AS_IT_IS.answering(caught.value, "ignore"))} == {
        None
    }


def test_clips_among_the_photos_are_named_as_skipped(write, jpeg, tmp_path, resight):
    write({"card/a.jpg": jpeg(), "card/b.AVI": b"RIFF"})
    assert preview(tmp_path).clips == preview([("a.jpg", jpeg()), ("b.mp4", b"")]).clips == 1
    assert "Skipped: card/b.AVI" in resight("import", tmp_path, "--catalog", tmp_path / "new", "--preview").err


def test_short_dates_that_may_begin_with_the_year_are_asked_about(write):
    sheet = write({"s.csv": "file,date\na.jpg,24-03-05\nb.jpg,24-03-06\n"})
    with pytest.raises(Question, match=r"2005-03-24 or 2024-03-05.*--dates day-first or --dates year-first"):
        read_source(sheet)
    assert [each.date for each in read_source(sheet, ReadOptions(dates="year-first"))] == ["2024-03-05", "2024-03-06"]


def test_a_sheets_plain_date_keeps_the_cameras_time_if_the_day_agrees(write, jpeg, record_only, new_catalog):
    photos = {f"{seed}.jpg": jpeg(seed, taken="2024:03:05 10:20:30") for seed in (1, 2)}
    sheet = write({"s.csv": 'file,date,box\n1.jpg,2024-03-05,"2,2,30,30"\n2.jpg,2024-03-06,"2,2,30,30"\n', **photos})
    record_only(catalog := new_catalog(), sheet)
    dates = ["2024-03-05T10:20:30", "2024-03-06"]
    assert [each.date for each in catalog.animals()] == [row["date"] for row in preview(sheet).rows] == dates


def test_a_later_sheets_place_goes_to_every_animal_of_the_photo(write, jpeg, record_only, new_catalog):
    boxes = write({"boxes.csv": 'file,box\na.jpg,"2,2,30,30"\na.jpg,"40,2,30,30"\n', "a.jpg": jpeg()})
    record_only(catalog := new_catalog(), boxes)
    record_only(catalog, write({"labels.csv": "file,place,notes\na.jpg,Dam,limps\n"}))
    assert [(each.place, each.notes) for each in catalog.animals()] == [("Dam", "limps"), ("Dam", None)]
