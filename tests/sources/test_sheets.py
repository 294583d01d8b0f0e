import io
import zipfile
from datetime import date, datetime, time

import openpyxl
import pytest

from reid_core.errors import BadFile, ResightError
from reid_core.media import files as media_files
from reid_core.sources import Question, ReadOptions, entries_from_uploads, parse_column, preview, read_source

CLEAN = (
    "file,individual,sex,date,time,place,latitude,longitude,quality,notes\n"
    "img/a.jpg,Zoë,female,2024-03-21,13:05:00,Río Seco,-1.25,36.5,3,limps\n"
)


def workbook(change=lambda book: None, **sheets):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    change(book)
    book.save(stream)
    return stream.getvalue()


@pytest.fixture
def read(write, jpeg):
    def read(content, name="sheet.csv", **options):
        return read_source(write({name: content, "img/a.jpg": jpeg()}), ReadOptions(**options))

    return read


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace(",", ";").replace("1.25", "1,25").replace("36.5", "36,5").encode("cp1252"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        "sep=,\nZebras 2024\n\n" + CLEAN + ",,,\nTotal,,,,,,-1.25,36.5,6\n",
        CLEAN.replace("file,individual", "File Name,ANIMAL_ID").replace("latitude,longitude", "Lat,Long"),
        CLEAN.replace("img/a.jpg", "IMG\\A.JPG").replace("female", "F"),
        CLEAN.replace("img/a.jpg", "img/a"),
        CLEAN.replace("2024-03-21,13:05:00", "21.3.24,1:05 pm"),
        CLEAN.replace("2024-03-21,13:05:00", "20240321T130500+0300,"),
        CLEAN.replace("13:05:00", "1305"),
        CLEAN.replace("-1.25,36.5", "1°15'S,E 36 30 0"),
        CLEAN.replace("date,time", "Year,Month,Day,Hour,Minute").replace("2024-03-21,13:05:00", "2024,Mar,21,13,5"),
        CLEAN.replace("file,", "RelativePath,File,").replace("img/", "img,"),
    ],
)
def test_sheets_as_people_save_them(read, content):
    (entry,) = read(content)
    assert (entry.file, entry.individual, entry.sex, entry.date) == (
        "img/a.jpg",
        "Zoë",
        "female",
        "2024-03-21T13:05:00",
    )
    assert (entry.place, entry.location, entry.quality, entry.notes) == ("Río Seco", (-1.25, 36.5), 3, "limps")
    assert (entry.extra, entry.load().width) == ({}, 80)


def test_columns_that_only_look_like_fields_are_kept(read):
    first, second = read("file,Quality,lat,lon,year,sex\na.jpg,2,9860000,250000,2020,F\nb.jpg,5,9860001,250001,,juv\n")
    assert (first.quality, first.location, first.date, first.sex, second.sex) == (None, None, None, "female", None)
    assert second.extra == {"Quality": "5", "lat": "9860001", "lon": "250001", "year": "", "sex": "juv"}


def test_a_timestamp_that_is_no_date_is_kept(read):
    (entry,) = read("file,timestamp\na.jpg,1711026300\n")
    assert (entry.date, entry.extra) == (None, {"timestamp": "1711026300"})


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("file,lat,lon\na.jpg,1,2\nb.jpg,91,2\n", 'line 3: the latitude "91"'),
        ("file,date,time\na.jpg,2024-01-01,13:05\nb.jpg,2024-01-01,25:00\n", 'line 3: the time "25:00"'),
        ('file,box_x,box_y,box_width,box_height\na.jpg,1,2,"1,300",4\n', 'line 2: the box_width "1,300"'),
        ("file,box_x,box_y,box_width,box_height\na.jpg,1,2,,4\n", "line 2: the box lacks"),
        ("", "the sheet is empty"),
    ],
)
def test_a_cell_that_makes_no_sense_is_named(read, content, message):
    with pytest.raises(ResightError, match=f"sheet.csv: {message}"):
        read(content)


def test_questions_lead_to_a_reading(write):
    sheet, options, asked = write({"s.csv": "Zebras\nShot;Tag;date\na.jpg;Z1;01/02/2024\n"}), ReadOptions(), []
    for answer in ("Shot", "month-first"):
        with pytest.raises(Question) as caught:
            read_source(sheet, options)
        asked.append((caught.value.choices, str(caught.value).partition("Say which with ")[2]))
        options = ReadOptions.from_json(options.answering(caught.value, answer).to_json())
    assert asked == [
        (("Shot", "Tag", "date"), "--column HEADING=file, where HEADING is one of: Shot, Tag, date"),
        (("day-first", "month-first"), "--dates day-first or --dates month-first"),
    ]
    assert [(entry.date, entry.extra) for entry in read_source(sheet, options)] == [("2024-01-02", {"Tag": "Z1"})]


def test_a_person_maps_columns(read):
    columns = tuple(map(parse_column, ["tag=Individual", "individual=extra", "Secret=ignore"]))
    (entry,) = read("file,individual,Tag,Secret\na.jpg,old,Z1,x\n", columns=columns)
    assert (entry.individual, entry.extra) == ("Z1", {"individual": "old"})
    with pytest.raises(ResightError, match='no column is headed "tag"; there are: file'):
        read("file\na.jpg\n", columns=columns)
    with pytest.raises(ResightError, match='cannot be "colour"'):
        ReadOptions(columns=(("a", "colour"),))


def test_an_uploaded_sheet_without_a_file_column_is_asked_about(jpeg):
    with pytest.raises(Question, match="--column"):
        entries_from_uploads([("s.csv", b"Shot,Tag\na.jpg,Z1\n"), ("a.jpg", jpeg())])


def test_excel_cells_read_as_they_show(read):
    rows = [
        ["Season 2024"],
        [],
        ["file", "individual", "date", "time"],
        ["a.jpg", "007", date(2024, 2, 1), time(8, 30)],
        ["b.jpg", 7, datetime(2024, 2, 1, 13, 5, 9)],
        ["c.jpg", 12, "21/3/2024", "9:15"],
        ["d_x1080_.jpg"],
        ["e.jpg", "'=1"],
    ]

    def change(book):
        book["Zebras"]["B6"].number_format = "000"
        book["Zebras"].merge_cells("B6:B7")

    entries = read(workbook(change, Notes=[["Read me"]], Zebras=rows), "book.xlsx")
    assert [(entry.file, entry.individual, entry.date) for entry in entries] == [
        ("a.jpg", "007", "2024-02-01T08:30:00"),
        ("b.jpg", "7", "2024-02-01T13:05:09"),
        ("c.jpg", "012", "2024-03-21T09:15:00"),
        ("d_x1080_.jpg", "012", None),
        ("e.jpg", "'=1", None),
    ]


def test_which_worksheet(read):
    book = workbook(Dry=[["file"], ["a.jpg"]], Wet=[["file"], ["b.jpg"]])
    with pytest.raises(Question, match="--sheet Dry or --sheet Wet"):
        read(book, "book.xlsx")
    assert [entry.file for entry in read(book, "book.xlsx", sheet="wet")] == ["b.jpg"]


def test_a_workbook_with_entities_or_too_much_inside_is_refused(read, monkeypatch):
    def repacked(change):
        stream, source = io.BytesIO(), zipfile.ZipFile(io.BytesIO(workbook(S=[["file"], ["a.jpg"]])))
        with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as target:
            for name in source.namelist():
                target.writestr(name, change(source.read(name)) if "sheet1" in name else source.read(name))
        return stream.getvalue()

    assert len(read(repacked(bytes), "book.xlsx")) == 1
    with pytest.raises(ResightError, match="damaged"):
        read(repacked(lambda xml: b'<!DOCTYPE x [<!ENTITY e "e">]>' + xml[xml.index(b"<worksheet") :]), "book.xlsx")
    monkeypatch.setattr(media_files, "MAX_FILE_BYTES", 100_000)
    with pytest.raises(ResightError, match=r"unpacked.*limit"):
        read(repacked(lambda xml: xml + b" " * 100_000), "book.xlsx")


def test_photos_that_have_moved_are_found_only_where_it_is_certain(write, jpeg, tmp_path):
    listed = ["D:\\2024\\north\\a.jpg", "b.jpg", "c.jpg", "east/d.jpg", "https://example.invalid/b.jpg"]
    photos = ["north/a.jpg", "south/a.jpg", "south/b.jpg", "north/c.jpg", "south/c.jpg", "west/d.jpg"]
    sheet = write({"sheets/s.csv": "\n".join(["file", *listed])} | {f"all/{name}": jpeg() for name in photos})
    a, b, *lost = read_source(sheet, ReadOptions(photos=str(tmp_path / "all")))
    assert [entry.member.path.parts[-2:] for entry in (a, b)] == [("north", "a.jpg"), ("south", "b.jpg")]
    for entry, cause in zip(lost, ["several photos", "no such file", "never fetches"], strict=True):
        with pytest.raises(BadFile, match=cause):
            entry.load()


def test_a_wildbook_sheet(read):
    own = "mediaAsset0 mediaAsset1 genus specificEpithet year month day hour minutes keyword0 mediaAsset1.viewpoint"
    rows = [
        ["MarkedIndividual.individualID", *(f"Encounter.{name}" for name in own.split()), "Encounter.state"],
        ["007", "a.jpg", "b.jpg", "Equus", "quagga", 2024, 3, 1, 0, 5, "Left flank", "right", "approved"],
        [None, "c.jpg", None, "Equus", "quagga", 2019],
    ]
    a, b, c = read(workbook(S=rows), "bulk.xlsx")
    assert [(entry.file, entry.individual, entry.side, entry.encounter, entry.date) for entry in (a, b, c)] == [
        ("a.jpg", "007", "left", "a.jpg", "2024-03-01T00:05:00"),
        ("b.jpg", "007", "right", "a.jpg", "2024-03-01T00:05:00"),
        ("c.jpg", None, None, None, None),
    ]
    assert (a.species, a.load().width, c.extra["year"]) == ("Equus quagga", 80, "2019")
    assert a.extra == {"Encounter.state": "approved", "keywords": "Left flank"}


def test_a_wildlife_datasets_table(read):
    first, second = read(
        "image_id,identity,path,bbox,orientation,segmentation\n"
        "0,007,img/a.jpg,[ 1.  2. 30. 40.],left,\n"
        '1,unknown,img/a.jpg,,,"[1, 1, 9, 1, 9, 9]"\n'
    )
    assert (first.individual, first.side, first.outlines[0].box) == ("007", "left", (1, 2, 30, 40))
    assert (second.individual, second.outlines[0].polygons) == (None, ((1, 1, 9, 1, 9, 9),))


def test_a_preview(write, jpeg):
    text = "Photo,individual,role,Who\na.jpg,Z1,gallery,\nb.jpg,z1,gallery,\ngone.jpg,Z2,gallery,\nb.jpg,Z3,query,\n"
    photos = {f"{name}.jpg": jpeg(taken=f"2024:03:0{day} 10:00:00", camera="HC600") for day, name in enumerate("ab", 1)}
    seen = preview(write({"s.csv": text} | photos), ReadOptions(shift_clock=(("", 3600),)))
    assert (seen.kind, seen.photos, seen.names, seen.missing, seen.left_out) == ("CSV sheet", 2, 1, ("gone.jpg",), 1)
    assert seen.columns == (("Photo", "file"), ("individual", "individual"), ("role", "role"), ("Who", "extra"))
    assert [tuple(vars(camera).values()) for camera in seen.cameras] == [
        ("HC600", 2, "2024-03-01T11:00:00", "2024-03-02T11:00:00")
    ]
    assert (seen.rows[0]["individual"], seen.rows[0]["date"]) == ("Z1", "2024-03-01T11:00:00")
