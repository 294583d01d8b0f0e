import io
import json

import numpy as np
import pytest
from PIL import Image, ImageOps
from pycocotools import mask as coco_mask

from reid_core.errors import BadFile, ResightError
from reid_core.geometry import Box, Origin
from reid_core.media.photo import open_photo
from reid_core.sources import Outline, ReadOptions, entries_from_uploads, preview, read_source
from reid_core.sources.placing import placed

BOX = [0.1, 0.2, 0.5, 0.5]


def spots(entry):
    return entry.outlines and [placed(outline, entry.load(), Origin.MODEL) for outline in entry.outlines]


def found(category="1", conf=0.9, **more):
    return {"category": category, "conf": conf, "bbox": BOX} | more


def test_megadetector_over_a_folder(write, jpeg, tmp_path):
    images = [
        {
            "file": "season\\herd\\Z1\\a.jpg",
            "detections": [found(classifications=[["3", 0.8]]), found("2"), found(conf=0.1)],
        },
        {"file": "season\\herd\\Z1\\blank.jpg", "detections": [found("3")], "failure": None},
        {"file": "season\\herd\\Z1\\failed.jpg", "failure": "Failure image access"},
        {"file": "season\\other\\Z1\\a.jpg", "detections": []},
    ]
    document = {"images": images, "classification_categories": {"3": "zebra"}}
    names = "a", "blank", "failed", "unlisted"
    file = write({"md.json": document} | {f"season/herd/Z1/{name}.jpg": jpeg() for name in names})
    herd, options = tmp_path / "season/herd", ReadOptions(detections=str(file))
    entries = read_source(herd, options)
    assert list(map(spots, entries)) == [[Box(8, 12, 40, 30)], (), None, None]
    assert (entries[0].individual, entries[0].outlines[0].species) == ("Z1", "zebra")
    assert ((seen := preview(herd, options)).boxes, seen.blank) == (1, 1)
    assert len(read_source(herd, ReadOptions(detections=str(file), threshold=0.05))[0].outlines) == 2


def test_speciesnet_uploaded_with_its_photos(jpeg):
    predictions = [
        {
            "filepath": "/data/a.jpg",
            "prediction": "id;mammalia;;;equus;quagga;plains zebra",
            "detections": [found(), found("0")],
        },
        {"filepath": "/data/b.jpg", "failures": ["DETECTOR"], "detections": []},
    ]
    files = [
        ("a.jpg", jpeg(orientation=6)),
        ("b.jpg", jpeg()),
        ("out.json", json.dumps({"predictions": predictions}).encode()),
    ]
    a, b = entries_from_uploads(files)
    assert (spots(a), a.outlines[0].species, b.outlines) == ([Box(6, 16, 30, 40)], "Equus quagga", None)


@pytest.mark.parametrize(
    ("document", "message"),
    [
        ({"images": [{"file": "other.jpg", "detections": []}]}, "lists none of these photos"),
        ({"images": [{"file": "a.jpg", "detections": [{"category": "1"}]}]}, "image 1 .* lacks 'conf'"),
        ([1], "not that of MegaDetector"),
        ('{"images": [', "cut short"),
    ],
)
def test_unusable_detections(write, jpeg, tmp_path, document, message):
    file = write({"md.json": document, "a.jpg": jpeg()})
    with pytest.raises(ResightError, match=f"md.json: .*{message}"):
        read_source(tmp_path, ReadOptions(detections=str(file)))


@pytest.mark.parametrize("orientation", range(1, 9))
def test_wildbook_boxes_are_in_stored_pixels(write, jpeg, orientation):
    data = jpeg(orientation=orientation)
    sheet = write({"s.csv": 'Encounter.mediaAsset0,Encounter.mediaAsset0.bbox\na.jpg,"5,10,30,20"\n', "a.jpg": data})
    stored = Image.open(io.BytesIO(data))
    stored.paste("black", (0, 0, 80, 60))
    stored.paste("white", (5, 10, 35, 30))
    expected = Box.between(*ImageOps.exif_transpose(stored).getbbox())
    assert spots(read_source(sheet)[0]) == [expected]
    polygon = Outline(polygons=((5, 10, 35, 10, 35, 30, 5, 30),), unturned=(orientation,))
    assert placed(polygon, open_photo(data, "a.jpg"), Origin.MODEL).box == expected


def test_coco(write, jpeg):
    mask = np.zeros((60, 80), np.uint8, order="F")
    mask[10:30, 5:25] = mask[50:, 70:] = 1
    shapes = [
        {"bbox": [1, 2, 30, 40], "segmentation": [], "attributes": {"individual": 7, "Side": "L", "coat": "dark"}},
        {"segmentation": [[10, 10, 30, 10, 30, 20, 10, 20]]},
        {"segmentation": {"size": [60, 80], "counts": coco_mask.encode(mask)["counts"].decode()}},
        {"segmentation": {"size": [60, 80], "counts": [61, 2, 4737]}},
        {"bbox": [1, 2, 3, 4], "category_id": 2},
        {"bbox": [2, 4, 60, 80], "image_id": 2},
    ]
    sizes = [(80, 60), (160, 120), (80, 60)]
    document = {
        "categories": [{"id": 1, "name": "zebra"}, {"id": 2, "name": "person"}],
        "images": [{"id": n, "file_name": f"{n}.jpg", "width": w, "height": h} for n, (w, h) in enumerate(sizes, 1)],
        "annotations": [{"image_id": 1, "category_id": 1} | shape for shape in shapes],
    }
    file = write({"set/annotations.json": document} | {f"set/images/{n}.jpg": jpeg(n) for n in (1, 2, 3)})
    entries = read_source(file.parent)
    (box,), (polygon,), (packed,), (plain,), (halved,), blank = map(spots, entries)
    assert (entries[0].individual, entries[0].side, entries[0].species) == ("7", "left", "zebra")
    assert (entries[0].extra, box, halved, blank) == ({"coat": "dark"}, Box(1, 2, 30, 40), Box(1, 2, 30, 40), ())
    assert (polygon.box, polygon.area, plain.box) == (Box(10, 10, 20, 10), 200, Box(1, 1, 1, 2))
    assert np.array_equal(packed.within(Box(0, 0, 80, 60)), mask)


@pytest.mark.parametrize(
    ("outline", "cause"),
    [
        (Outline((100, 100, 5, 5)), "outside"),
        (Outline((1, 1, 5, 5), canvas=(60, 80)), "are for 60 × 80 pixels"),
        (Outline(runs=(1, 2), canvas=(80_000, 60_000)), "are for 80000"),
        (Outline(runs=(1, 2), canvas=(80, 60)), "RLE is damaged"),
        (Outline(runs=(1, 9000), canvas=(80, 60)), "RLE is damaged"),
        (Outline(runs=(-1, 4801), canvas=(80, 60)), "RLE is damaged"),
        (Outline(runs="é~", canvas=(80, 60)), "RLE is damaged"),
    ],
)
def test_outlines_that_do_not_fit(jpeg, outline, cause):
    with pytest.raises(BadFile, match=cause):
        placed(outline, open_photo(jpeg(), "a.jpg"), Origin.MODEL)


@pytest.mark.parametrize(("line", "label"), [("", "species"), ("classes: individuals", "individual")])
def test_a_yolo_data_set(write, jpeg, line, label):
    labels = {"a": "0 0.5 0.5 0.25 0.5\n1 0.1 0.1 0.5 0.1 0.5 0.5 0.1 0.5\n", "b": ""}
    file = write(
        {"data.yaml": f"names: [zebra, 007]\n{line}"}
        | {f"train/images/{name}.jpg": jpeg() for name in "abc"}
        | {f"train/labels/{name}.txt": text for name, text in labels.items()}
    )
    entries = read_source(file.parent)
    (box,), (polygon,), blank, unlabelled = map(spots, entries)
    assert (box, polygon.box, blank, unlabelled) == (Box(30, 15, 20, 30), Box(8, 6, 32, 24), (), None)
    assert [getattr(entry, label) for entry in entries] == ["zebra", "007", None, None]
    assert not any(entry.species and entry.individual for entry in entries)


def test_yolo_predictions_over_a_folder(write, jpeg, tmp_path):
    write({"run/labels/a.1.txt": "0 0.5 0.5 0.25 0.5 0.9\n0 0.5 0.5 0.1 0.1 0.1\n", "herd/Z1/a.1.jpg": jpeg()})
    options = ReadOptions(detections=str(tmp_path / "run"))
    (entry,) = read_source(tmp_path / "herd", options)
    assert (entry.individual, spots(entry)) == ("Z1", [Box(30, 15, 20, 30)])
    write({"run/labels/a.1.txt": "0 40 30 20 30"})
    with pytest.raises(ResightError, match=r"a\.1\.txt: line 1 is not"):
        read_source(tmp_path / "herd", options)


def test_a_damaged_data_yaml_is_not_taken_for_a_folder_of_names(write, jpeg):
    with pytest.raises(ResightError, match="not YAML"):
        read_source(write({"data.yaml": "names:\n\t0: zebra", "images/a.jpg": jpeg()}).parent)


def test_camtrap_dp(write, jpeg):
    media = [(1, "08:00"), (2, "09:00"), (3, "10:00"), (4, "11:00"), (5, "12:00")]
    observations = """\
deploymentID,mediaID,eventID,eventStart,eventEnd,observationType,individualID,bboxX,bboxY,bboxWidth,bboxHeight,observationTags
d,m1,e1,,,animal,A,0.1,0.2,0.5,0.5,side:left|collar:red
d,m1,e1,,,animal,B,0.6,0.2,0.3,0.5,
d,m2,,,,human,,,,,,
d,,e2,2024-03-01T09:59:00+03:00,2024-03-01T10:01:00+03:00,animal,C,,,,,
d,m4,e3,,,animal,A,,,,,
d,m4,e3,,,animal,B,,,,,
"""
    files = {
        "datapackage.json": {
            "resources": [{"name": n, "path": f"{n}.csv"} for n in ("deployments", "media", "observations")]
        },
        "deployments.csv": "deploymentID,locationName,latitude,longitude\nd,Dam,-1.25,36.5\n",
        "media.csv": "mediaID,deploymentID,timestamp,filePath\n"
        + "".join(f"m{n},d,2024-03-01T{clock}:00+03:00,media/{n}.jpg\n" for n, clock in media),
        "observations.csv": observations,
    }
    descriptor = write(files | {f"media/{n}.jpg": jpeg(n) for n, _ in media})
    entries = read_source(descriptor)
    assert entries == read_source(descriptor.parent)
    assert [(entry.individual, entry.encounter, entry.date[11:16], spots(entry), entry.extra) for entry in entries] == [
        ("A", "e1", "08:00", [Box(8, 12, 40, 30)], {"collar": "red"}),
        ("B", "e1", "08:00", [Box(48, 12, 24, 30)], {}),
        (None, None, "09:00", (), {}),
        ("C", "e2", "10:00", None, {}),
        (None, "e3", "11:00", None, {"names in photo": "A, B"}),
        (None, None, "12:00", None, {}),
    ]
    assert (entries[0].side, entries[0].place, entries[0].location) == ("left", "Dam", (-1.25, 36.5))
    write({"datapackage.json": {"resources": [{"name": "deployments", "path": "https://example.invalid/d.csv"}]}})
    with pytest.raises(ResightError, match="fetches nothing"):
        read_source(descriptor)
