"""Regions to and from Label Studio's JSON, where a mask, a name and a side are three results with one id."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from annotations.label_studio.drawn import Drawn
from annotations.label_studio.interface import LABEL, SIDES
from annotations.label_studio.server import Results
from reid_core.arrays import Mask
from reid_core.errors import ResightError
from reid_core.geometry import Size, size_of
from reid_core.names import LONGEST_NAME, tidy_name


@dataclass(frozen=True)
class Content:
    edition: str | None  # None in an annotation begun from nothing
    regions: list[Drawn]
    unreadable: set[str]  # ids of regions whose mask is damaged, or of another size than the copy


def to_results(regions: Sequence[Drawn], edition: str | None = None) -> Results:
    from label_studio_sdk.converter.brush import mask2rle

    results = []
    for region in regions:
        width, height = size_of(region.mask)
        shared = {"id": region.id, "original_width": width, "original_height": height, "image_rotation": 0}
        brush = {"format": "rle", "rle": mask2rle(region.mask.astype(np.uint8) * 255), "brushlabels": [LABEL]}
        results.append(shared | _result("mask", "brushlabels", brush))
        if region.individual:
            results.append(shared | _result("individual", "textarea", {"text": [region.individual]}))
        if region.side:
            results.append(shared | _result("side", "choices", {"choices": [region.side]}))
    if edition:
        results.append({"id": "edition"} | _result("edition", "textarea", {"text": [edition]}))
    return results


def read_results(results: Results, size: Size) -> Content:
    values = {
        (str(each.get("id")), each.get("from_name")): each["value"]
        for each in results
        if isinstance(each, dict) and isinstance(each.get("value"), dict)
    }
    edition, regions, unreadable = None, [], set()
    for (region_id, control), value in values.items():
        if control == "edition":
            edition = _last(value, "text")
        elif control == "mask":
            if (mask := _decoded(value.get("rle"), size)) is None:
                unreadable.add(region_id)
                continue
            name = _last(values.get((region_id, "individual"), {}), "text")
            side = _last(values.get((region_id, "side"), {}), "choices")
            regions.append(Drawn(region_id, mask, name, side if side in SIDES else None))
    return Content(edition, regions, unreadable)


def _result(control: str, kind: str, value: dict[str, Any]) -> dict[str, Any]:
    return {"from_name": control, "to_name": "image", "type": kind, "value": value}


def _last(value: dict[str, Any], key: str) -> str | None:
    texts = value.get(key) or []
    for text in reversed(texts if isinstance(texts, list) else [texts]):
        with suppress(ResightError):  # it is blank
            return tidy_name(str(text or "").strip()[:LONGEST_NAME])
    return None


def _decoded(rle: Any, size: Size) -> Mask | None:
    from label_studio_sdk.converter.brush import decode_rle

    width, height = size
    with suppress(TypeError, ValueError, OverflowError):
        if int.from_bytes(bytes(rle[:4])) == width * height * 4:  # the header, before it is trusted with memory
            mask: Mask = decode_rle(rle).reshape(height, width, 4)[..., 3] > 127  # brush strokes are anti-aliased
            return mask
    return None
