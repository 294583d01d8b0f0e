"""COCO annotations, and their Camera Traps dialect: one entry for each animal."""

from collections import defaultdict
from dataclasses import replace
from typing import Any

from reid_core.sources import cells
from reid_core.sources.columns import HEADINGS
from reid_core.sources.documents import is_animal, laid_out_as, species_of, text_of
from reid_core.sources.entry import LABELS, Entry, Outline
from reid_core.sources.grid import heading_key
from reid_core.sources.options import ReadOptions
from reid_core.sources.rows import Row, entries_of

KIND = "COCO"
_ATTRIBUTES = (*LABELS, "latitude", "longitude")
_OF_AN_IMAGE = {"datetime": "date", "location": "place", "seq_id": "encounter"}
_OF_AN_ANNOTATION = {"individual_id": "individual", "name": "individual", "viewpoint": "side"}  # Wildbook's COCO


def coco_entries(document: dict[str, Any], name: str, options: ReadOptions) -> list[Entry]:
    annotations = defaultdict(list)
    with laid_out_as(KIND, name):
        categories = {text_of(each["id"]): text_of(each["name"]) for each in document.get("categories") or ()}
        for annotation in document["annotations"]:
            annotations[text_of(annotation["image_id"])].append(annotation)
        images = list(document["images"])
    rows = []
    for number, image in enumerate(images, 1):
        with laid_out_as(KIND, name, where := f"image {number}"):
            fields = {"file": image["file_name"].strip()} | _fields(image, _OF_AN_IMAGE)
            animals = []
            for position, annotation in enumerate(annotations[text_of(image["id"])], 1):
                category = categories.get(text_of(annotation.get("category_id")), "")
                if is_animal(category) and cells.number(annotation.get("score", 1)) >= options.threshold:
                    shared = fields | {"species": species_of(category) or ""}
                    animals.append(_row(f"{where}, annotation {position}", shared, annotation, image))
            rows += animals or [Row(where, fields, outlines=())]
    return entries_of(rows, name, options)


def _fields(values: dict[str, Any], names: dict[str, str]) -> dict[str, str]:
    return {field: text_of(values[key]) for key, field in names.items() if key in values}


def _row(where: str, fields: dict[str, str], annotation: dict[str, Any], image: dict[str, Any]) -> Row:
    row = Row(where, fields | _fields(annotation, _OF_AN_ANNOTATION))
    attributes = annotation.get("attributes") or {}
    for heading, value in attributes.items():
        if heading == "file":
            row.fields["former_file"] = text_of(value)
        elif (field := HEADINGS.get(heading_key(heading))) in _ATTRIBUTES and (
            field == heading or field not in attributes
        ):
            row.fields[field] = text_of(value)
        else:
            row.extra[heading] = text_of(value)
    if row.fields["species"] == row.fields.get("individual"):  # its categories are individuals
        row.fields["species"] = ""
    outline = cells.mask_of(annotation.get("segmentation") or [])
    if not outline.has_mask and annotation.get("bbox"):
        outline = Outline(cells.box_of(annotation["bbox"]))
    if outline.has_mask or outline.box:
        size = int(cells.number(image.get("width") or 0)), int(cells.number(image.get("height") or 0))
        canvas = outline.canvas or (size if min(size) > 0 else None)
        row.outlines = (replace(outline, canvas=canvas, confidence=cells.number(annotation.get("score", 1))),)
    return row
