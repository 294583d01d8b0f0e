"""Each export, read by another project's reader."""

import json
import re
from base64 import b64decode
from io import BytesIO

import cv2
import frictionless
import numpy as np
import openpyxl
import pytest
from dwca.read import DwCAReader
from PIL import Image
from pycocotools.coco import COCO

from annotations.formats import export_to
from reid_core import ResightError
from reid_core.geometry import Box

TIME = {"type": "datetime", "format": "%Y-%m-%dT%H:%M:%S%z", "constraints": {"required": True}}
REQUIRED = {"constraints": {"required": True}}
FRACTION = {"type": "number", "constraints": {"minimum": 0, "maximum": 1}}
# The rules of Camtrap DP 1.0 for the fields that are filled in. Its own schemas are on the web, which tests do not use.
CAMTRAP_FIELDS = {
    **dict.fromkeys(("deploymentStart", "deploymentEnd", "timestamp", "eventStart", "eventEnd"), TIME),
    **dict.fromkeys(("deploymentID", "observationID"), REQUIRED),
    **dict.fromkeys(("bboxX", "bboxY", "bboxWidth", "bboxHeight"), FRACTION),
    "latitude": {"type": "number", "constraints": {"required": True, "minimum": -90, "maximum": 90}},
    "longitude": {"type": "number", "constraints": {"required": True, "minimum": -180, "maximum": 180}},
    "coordinateUncertainty": {"type": "integer", "constraints": {"minimum": 1}},
    "timestampIssues": {"type": "boolean"},
    "filePublic": {"type": "boolean", **REQUIRED},
    "filePath": {"constraints": {"required": True, "pattern": r"^(?=^[^./~])(^((?!\.{2}).)*$).*$"}},
    "fileMediatype": {"constraints": {"required": True, "pattern": "^(image|video|audio)/.*$"}},
    "observationLevel": {"constraints": {"required": True, "enum": ["media", "event"]}},
    "observationType": {"constraints": {"required": True, "enum": ["animal"]}},
    "sex": {"constraints": {"enum": ["female", "male"]}},
}


def sheet_rows(path):
    headings, *rows = openpyxl.load_workbook(path).worksheets[0].iter_rows()
    assert all(cell.data_type != "f" for row in rows for cell in row)
    return [{heading.value: cell.value for heading, cell in zip(headings, row, strict=True)} for row in rows]


@pytest.fixture
def masked(season):
    """A mask with a hole and a second part, beside one that fills its photo, on another day."""
    mask = np.ones((24, 32), bool)
    mask[8:14, 6:12] = mask[:, 20:24] = mask[:5, :3] = False
    season.see("Åsa", mask=mask, side="left", encounter="e1", species="zebra")
    season.see("007", "2024-03-02", season.photo(file="b/IMG_1.JPG", kind="PNG"), box=(0, 0, 64, 48))
    return season.catalog


def whole_masks(catalog):
    return [catalog.store.region(animal).within(Box(0, 0, 64, 48)) for animal in catalog.animals()]


def test_excel_keeps_text_as_typed(season, tmp_path):
    names = ["007", "=1+1", "1E5", "Åsa 斑马", "MAR-1", "<r>x</r>", "http://a.b", "'quoted"]
    for name in names:
        season.see(name, extra={"=tag": "0012"})
    export_to(season.catalog, "xlsx", tmp_path / "a.xlsx")
    rows = sheet_rows(tmp_path / "a.xlsx")
    assert [row["individual"] for row in rows] == names
    assert (rows[0]["=tag"], rows[0]["box_width"], rows[0]["date"]) == ("0012", 32, "2024-03-01")


def test_wildbook_has_a_row_for_each_encounter(survey, tmp_path):
    assert export_to(survey, "wildbook", tmp_path / "w", "exact").left_out == {"no date": 1}
    rows = sheet_rows(tmp_path / "w/wildbook.xlsx")
    first = {column.removeprefix("Encounter."): cell for column, cell in rows[0].items()}
    assert len(rows) == 6
    assert (
        first.items()
        >= {
            **{
                "MarkedIndividual.individualID": "007",
                "sightingID": "e1",
                "genus": "Equus",
                "specificEpithet": "quagga",
            },
            **{"year": 2024, "month": 3, "day": 1, "hour": 8, "minutes": 0, "decimalLatitude": -1.2921},
            **{
                "mediaAsset0": "IMG_1.jpg",
                "mediaAsset1": "IMG_2.jpg",
                "keyword1": "right",
                "mediaAsset0.bbox": "8,4,32,24",
            },
        }.items()
    )
    assert len(list((tmp_path / "w/photos").iterdir())) == 7


def test_a_label_that_everyone_reuses_is_not_one_sighting(season, tmp_path):
    season.see("A", "2024-03-01", encounter="1", species="zebra"), season.see("B", "2024-05-01", encounter="1")
    with pytest.raises(ResightError, match="none is recorded for 1 animal"):
        export_to(season.catalog, "wildbook", tmp_path / "w.xlsx")
    export_to(season.catalog, "wildbook", tmp_path / "w.xlsx", species="Equus grevyi")
    rows = [(row["Encounter.sightingID"], row["Encounter.genus"]) for row in sheet_rows(tmp_path / "w.xlsx")]
    assert rows == [("1 (2024-03-01)", "Equus"), ("1 (2024-05-01)", "Equus")]


@pytest.mark.parametrize(("zone", "offset"), [("UTC+3", "+03:00"), ("-3:30", "-03:30"), ("Europe/Oslo", "+01:00")])
def test_frictionless_validates_camtrap_dp(survey, tmp_path, zone, offset):
    export_to(survey, "camtrap-dp", folder := tmp_path / "dp", "rounded", time_zone=zone)
    descriptor = json.loads((folder / "datapackage.json").read_bytes())
    del descriptor["profile"]
    for at, resource in enumerate(descriptor["resources"]):
        columns = (folder / resource["path"]).read_text("utf-8").splitlines()[0].split(",")
        resource["schema"] = {
            "fields": [{"name": name, "type": "string", **CAMTRAP_FIELDS.get(name, {})} for name in columns],
            "primaryKey": columns[0],
            "foreignKeys": [
                {"fields": key, "reference": {"resource": name, "fields": key}}
                for name, key in [("deployments", "deploymentID"), ("media", "mediaID")][:at]
            ],
        }
    package = frictionless.Package(descriptor, basepath=str(folder))
    assert package.validate().flatten(["message"]) == []
    deployments, media, observations = (resource.read_rows() for resource in package.resources)
    assert [(float(row["latitude"]), row["locationName"]) for row in deployments] == [(-1.3, None)] * 2
    assert all((folder / row["filePath"]).is_file() for row in media)
    first = observations[0]
    assert (first["individualID"], first["observationTags"], float(first["bboxX"])) == ("007", "side:left", 0.125)
    assert first["eventStart"].isoformat() == f"2024-03-01T08:00:05{offset}"


def test_the_darwin_core_reader(survey, tmp_path):
    export_to(survey, "darwin-core", tmp_path / "a.zip", "rounded")
    with DwCAReader(str(tmp_path / "a.zip")) as archive:
        rows = [{term.rpartition("/")[2]: cell for term, cell in row.data.items()} for row in archive]
        assert archive.metadata.find("dataset/title").text == "zebras"
    assert [row["organismID"] for row in rows] == ["007", "7", "'=1+1", "Åsa */ Jo; jr", "007", "", "7"]
    assert len({row["occurrenceID"] for row in rows}) == 7
    assert [row["eventDate"] for row in rows[::2]] == ["2024-03-01T08:00:05", "2024-03-03", "2024-03-04T17:35:00", ""]
    assert (rows[0]["decimalLatitude"], rows[0]["coordinatePrecision"]) == ("-1.3", "0.1")


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_pycocotools_finds_the_exact_masks(masked, tmp_path):
    export_to(masked, "coco", tmp_path / "coco")
    coco = COCO(tmp_path / "coco/annotations.json")
    for annotation, mask in zip(coco.anns.values(), whole_masks(masked), strict=True):
        assert np.array_equal(coco.annToMask(annotation), mask) and annotation["area"] == mask.sum()
        assert Image.open(tmp_path / "coco" / coco.imgs[annotation["image_id"]]["file_name"]).size == (64, 48)
    first = coco.anns[1]
    assert (first["bbox"], coco.cats[first["category_id"]]["name"]) == ([8, 4, 32, 24], "zebra")
    assert first["attributes"].items() >= {"individual": "Åsa", "side": "left", "encounter": "e1"}.items()


def test_ultralytics_accepts_the_yolo_set(masked, tmp_path, monkeypatch):
    import reid_core.segmentation.yolo.library  # noqa: F401 (first, to keep Ultralytics offline)

    # isort: split
    from ultralytics.data import utils

    monkeypatch.setattr(utils, "check_font", lambda font: None)  # it would download one
    export_to(masked, "yolo", tmp_path / "yolo", classes="individuals")
    found = utils.check_det_dataset(str(tmp_path / "yolo/data.yaml"), autodownload=False)
    assert found["names"] == {0: "007", 1: "Åsa"}
    for part, animal, mask in zip(("train", "val"), masked.animals(), whole_masks(masked), strict=True):
        (image,) = (tmp_path / "yolo/images" / part).iterdir()
        (label,) = utils.img2label_paths([str(image)])
        _, boxes, _, (polygon,), *_, corrupt, message = utils.verify_image_label(
            (str(image), label, "", False, 2, 0, 0, False)
        )
        assert (corrupt, message, found["names"][boxes[0, 0]]) == (0, "", animal.individual)
        assert boxes[0, 3:] * (64, 48) == pytest.approx(animal.box.size, abs=0.01)
        drawn = cv2.fillPoly(np.zeros((480, 640), np.uint8), [np.int32(polygon * (640, 480))], 1)[5::10, 5::10] > 0
        assert (drawn & mask).sum() / (drawn | mask).sum() > 0.9


def test_the_id_sheet_stands_alone(season, tmp_path):
    season.see("<b>Z10", side="left", quality=1), season.see("<b>Z10", "2024-04-02", side="left", quality=3)
    season.see("<b>Z10", side="right"), season.see("<b>Z2"), season.see(None)
    assert export_to(season.catalog, "id-sheet", tmp_path / "a.html").left_out == {"no name": 1}
    page = (tmp_path / "a.html").read_text("utf-8")
    assert re.findall("<h2>(.*?)</h2>", page) == ["&lt;b&gt;Z2", "&lt;b&gt;Z10"]
    assert re.findall("<figcaption>(.*?)<", page)[1:] == ["left · 2024-04-02", "right · 2024-03-01"]
    pictures = [source.removeprefix("data:image/jpeg;base64,") for source in re.findall('(?:src|href)="(.*?)"', page)]
    assert [Image.open(BytesIO(b64decode(each))).format for each in pictures] == ["JPEG"] * 3
