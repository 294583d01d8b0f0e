"""Export and then import give the same catalog, as far as each format can say it."""

import numpy as np
import pytest

from annotations.formats import export_to
from reid_core.catalog import edits, queries
from reid_core.geometry import Box, Origin, Region
from reid_core.media.photo import read_photo

ALL = ("file", "individual", "side", "encounter", "date", "species", "sex", "place", "notes", "quality")
ALL += ("distinctiveness", "extra", "box", "location")
CARRIED = {
    "csv": ALL,
    "xlsx": ALL,
    "coco": ALL,
    "yolo": set(ALL) - {"file"},
    "camtrap-dp": set(ALL) - {"file", "extra"},
    "wildbook": set(ALL) - {"file", "extra", "quality", "distinctiveness"},
}
LEAST_MASK_IOU = {"coco": 1, "yolo": 0.95}  # the others carry boxes only
PHOTOS = {"007/a.jpg": 1, "Zoë/a.jpg": 6, "=b.jpg": 1}  # and their EXIF orientations
ANIMALS = [
    ("007/a.jpg", (2, 3, 40, 50), {"individual": "007", "sex": "female", "side": "left", "quality": 3, "notes": "=1"}),
    ("007/a.jpg", (30, 20, 45, 30), {"individual": "7", "side": "right", "distinctiveness": 1, "notes": 'a, "b"\nc'}),
    ("Zoë/a.jpg", (5, 10, 50, 66), {"individual": "Zoë", "sex": "male", "side": "top", "extra": {"Age": "-3"}}),
    ("=b.jpg", (0, 0, 30, 60), {"individual": "=1+1", "encounter": "01", "date": "2024-02-01"}),
    ("=b.jpg", (40, 0, 40, 25), {"individual": "'=1+1", "encounter": "1E5", "date": "2024-02-01"}),
    ("=b.jpg", (40, 30, 40, 30), {"date": "2024-02-01"}),
]


@pytest.fixture
def catalog(write, jpeg, tmp_path, new_catalog):
    catalog, photo_ids = new_catalog(), {}
    with catalog.record.action("Filled", "tester") as action:
        for seed, (name, orientation) in enumerate(PHOTOS.items()):
            data = jpeg(seed, orientation, taken="2024:03:01 10:05:00", gps=True)
            catalog.store.originals.keep(photo := read_photo(write({f"photos/{name}": data}), name))
            photo_ids[name] = edits.add_photo(action, photo)
        for name, sides, labels in ANIMALS:
            box = Box(*sides)
            y, x = np.indices(box.size[::-1])
            oval = np.hypot((x + 0.5) / box.width - 0.5, (y + 0.5) / box.height - 0.5) < 0.51
            animal_id = edits.add_animal(action, photo_ids[name], Region(box, oval, Origin.MODEL))
            edits.set_labels(action, animal_id, {"species": "Equus quagga", "place": "Río Seco"} | labels)
    return catalog


def by_name(catalog):
    return sorted(catalog.animals(), key=lambda animal: animal.individual or "")


def contents(catalog, fields):
    locations = queries.locations(catalog.record)
    return [
        {name: (vars(animal) | {"location": locations[animal.photo_id], "extra": extra})[name] for name in fields}
        for animal in by_name(catalog)
        for extra in [{heading: cell for heading, cell in animal.extra.items() if cell}]
    ]


@pytest.mark.parametrize(
    ("name", "out", "source"),
    [
        ("csv", "photos/a.csv", ""),
        ("xlsx", "photos/a.xlsx", ""),
        ("wildbook", "out", "wildbook.xlsx"),
        *((name, out, "") for name in ("camtrap-dp", "coco", "yolo") for out in ("out", "out.zip")),
        ("wildbook", "out.zip", ""),
    ],
)
def test_the_same_catalog_comes_back(catalog, new_catalog, record_only, tmp_path, name, out, source):
    export_to(catalog, name, tmp_path / out, "exact", time_zone="+03:00")
    report = record_only(again := new_catalog(), tmp_path / out / source)
    assert (report.photos, report.animals, report.failures) == (len(PHOTOS), len(ANIMALS), [])
    assert contents(again, CARRIED[name]) == contents(catalog, CARRIED[name])
    for before, after in zip(*([c.store.region(each) for each in by_name(c)] for c in (catalog, again)), strict=True):
        overlap = (shared := before.shared_area(after)) / (before.area + after.area - shared)
        assert name not in LEAST_MASK_IOU or overlap >= LEAST_MASK_IOU[name]


@pytest.mark.parametrize("name", ["csv", "xlsx", "coco", "yolo"])
def test_its_own_export_changes_nothing_in_a_catalog_made_from_it(catalog, new_catalog, record_only, tmp_path, name):
    out = tmp_path / {"csv": "photos/a.csv", "xlsx": "photos/a.xlsx"}.get(name, "out")
    export_to(catalog, name, out, "exact")
    record_only(again := new_catalog(), out)
    revision = again.record.revision
    assert (record_only(again, out).already_there, again.record.revision) == (len(ANIMALS), revision)


@pytest.mark.parametrize("name", ["coco", "yolo"])
def test_classes_of_individuals_are_not_species(catalog, new_catalog, record_only, tmp_path, name):
    with catalog.record.action("Cleared", "tester") as action:
        edits.set_labels(action, catalog.animals()[0].id, {"species": None})
    export_to(catalog, name, tmp_path / "out", "exact", classes="individuals")
    record_only(again := new_catalog(), tmp_path / "out")
    assert contents(again, ("individual", "species")) == contents(catalog, ("individual", "species"))[1:]
