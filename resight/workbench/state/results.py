"""The pictures of a search, and the ZIP that holds them. They are made from pixels alone, so none carries GPS."""

import io
import json
import re
import zipfile
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import PurePath

from reid_core.catalog.api import Catalog
from reid_core.catalog.identification import Candidate, FoundAnimal, Identification
from reid_core.errors import BadFile
from reid_core.matching import drawing
from reid_core.matching.evidence import Evidence
from reid_core.media.encode import to_jpeg
from reid_core.media.photo import Photo
from reid_core.profiles import Settings
from reid_core.progress import Progress
from reid_core.segmentation.chip import Chip, Frame
from resight.workbench.state.batch import Batch


@lru_cache(4)
def evidence_for(catalog: Catalog, found: FoundAnimal, candidate: Candidate) -> Evidence:
    return catalog.evidence(found, candidate)


@lru_cache(8)
def frame_jpeg(photo: Photo, chips: tuple[Chip, ...] = ()) -> bytes:
    return to_jpeg(drawing.frame_picture(Frame(photo), [chip.region for chip in chips]))


def mask_jpeg(chip: Chip) -> bytes:
    return to_jpeg(drawing.mask_picture(chip.rgb, chip.mask))


@lru_cache(16)
def pattern_jpeg(chip: Chip, settings: Settings) -> bytes:
    return to_jpeg(drawing.pattern_picture(chip, settings))


@lru_cache(4)
def heatmap_jpeg(evidence: Evidence) -> bytes:
    return to_jpeg(evidence.heatmaps()[0])


def results_zip(catalog: Catalog, results: Iterable[Identification | BadFile]) -> bytes:
    stream = io.BytesIO()
    summaries: list[dict[str, object]] = []
    with zipfile.ZipFile(stream, "w") as archive:
        for number, result in enumerate(results, 1):
            if isinstance(result, BadFile):
                summaries.append({"file": result.file, "error": result.cause, "animals": []})
                continue
            summaries.append(result.summary())
            folder = re.sub(r"[^\w-]+", "_", f"{number}-{PurePath(result.photo.name).stem}")
            for name, jpeg in _pictures(catalog, result):
                archive.writestr(f"{folder}/{name}.jpg", jpeg)
        archive.writestr("results.json", json.dumps(summaries, indent=2, ensure_ascii=False))
    return stream.getvalue()


def batch_zip(batch: Batch, crops: bool, progress: Progress) -> bytes:
    def results() -> Iterator[Identification | BadFile]:
        for at in range(len(batch.photos)):
            progress("Identifying", at, len(batch.photos))
            try:
                yield batch.identifying(at, crops).result()
            except BadFile as error:
                yield error
        yield from batch.failures

    return results_zip(batch.catalog, results())


def _pictures(catalog: Catalog, result: Identification) -> Iterator[tuple[str, bytes]]:
    yield "photo", frame_jpeg(result.photo, tuple(found.chip for found in result.animals))
    for number, found in enumerate(result.animals, 1):
        yield f"animal-{number}-mask", mask_jpeg(found.chip)
        yield f"animal-{number}-pattern", pattern_jpeg(found.chip, catalog.fitted_settings)
        if found.candidates:
            evidence = evidence_for(catalog, found, found.candidates[0])
            yield f"animal-{number}-heatmap", to_jpeg(evidence.heatmap())
            yield f"animal-{number}-matched-patches", to_jpeg(evidence.lines())
