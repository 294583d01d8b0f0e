"""The output of MegaDetector and of SpeciesNet, which share their boxes."""

from dataclasses import replace
from typing import Any

from reid_core.sources import cells
from reid_core.sources.documents import laid_out_as, species_of, text_of
from reid_core.sources.entry import Entry, Outline, listed_entry

_MIRRORED = (2, 4, 5, 7)  # orientations that MegaDetector leaves as they are
_SURE_SPECIES = 0.5


def megadetector_entries(document: dict[str, Any], name: str, threshold: float) -> list[Entry]:
    with laid_out_as("MegaDetector", name):
        categories = document.get("detection_categories") or {"1": "animal"}
        animal = {key for key, label in categories.items() if label.strip().lower() == "animal"} or {"1"}
        classes = document.get("classification_categories") or {}
        images = list(document["images"])
    entries = []
    for number, image in enumerate(images, 1):
        with laid_out_as("MegaDetector", name, f"image {number}"):
            outlines = tuple(
                replace(outline, unturned=_MIRRORED, species=_best_class(found, classes))
                for found, outline in _animals(image, animal, threshold)
            )
            entries.append(_entry(image["file"], image, outlines))
    return entries


def speciesnet_entries(document: dict[str, Any], name: str, threshold: float) -> list[Entry]:
    with laid_out_as("SpeciesNet", name):
        images = list(document["predictions"])
    entries = []
    for number, image in enumerate(images, 1):
        with laid_out_as("SpeciesNet", name, f"prediction {number}"):
            outlines = tuple(
                replace(outline, species=_species(found.get("processed_classification") or image))
                for found, outline in _animals(image, {"1"}, threshold)
            )
            entries.append(_entry(image["filepath"], image, outlines))
    return entries


def _entry(file: str, image: dict[str, Any], outlines: tuple[Outline, ...]) -> Entry:
    """A photo on which the detector failed is not blank."""
    failed = image.get("failure") or image.get("detections") is None or "DETECTOR" in (image.get("failures") or ())
    return replace(listed_entry(file.strip()), outlines=None if failed else outlines)


def _animals(image: dict[str, Any], categories: set[str], threshold: float) -> list[tuple[dict[str, Any], Outline]]:
    return [
        (found, Outline(cells.box_of(found["bbox"]), fractions=True, confidence=confidence))
        for found in image.get("detections") or ()
        if text_of(found["category"]) in categories and (confidence := cells.number(found["conf"])) >= threshold
    ]


def _best_class(found: dict[str, Any], classes: dict[str, str]) -> str | None:
    key, confidence = max(found.get("classifications") or [("", 0)], key=lambda pair: cells.number(pair[1]))
    return species_of(classes.get(text_of(key), "")) if cells.number(confidence) >= _SURE_SPECIES else None


def _species(classified: Any) -> str | None:
    """From `id;class;order;family;genus;species;common name`: the scientific name if it is whole, else the last."""
    label = classified.get("prediction") if isinstance(classified, dict) else classified
    genus, epithet, common = ["", "", *text_of(label).split(";")][-3:]
    return species_of(common) and (f"{genus.capitalize()} {epithet}" if genus and epithet else common.strip())
