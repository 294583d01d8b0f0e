"""The pictures that `identify --save` writes."""

import re
from pathlib import Path

from reid_core import BadFile, Catalog
from reid_core.arrays import Rgb
from reid_core.catalog.identification import FoundAnimal, Identification
from reid_core.files import write_whole
from reid_core.geometry import Box
from reid_core.matching.drawing import pattern_picture
from reid_core.media.encode import to_png
from resight.cli.terminal import say


def save_pictures(
    catalog: Catalog, identification: Identification, number: int, folder: Path, track: int | None = None
) -> dict[str, str | None]:
    """The paths of animal `number`'s pictures. The photo's hash in their names keeps two IMG_0001.JPG apart."""
    photo, animal = identification.photo, identification.animals[number]
    stem = re.sub(r"[^\w-]+", "_", Path(photo.name).stem)[:48]
    pictures = {
        "mask": animal.chip.region.within(Box(0, 0, photo.width, photo.height)),
        "pattern": pattern_picture(animal.chip, catalog.fitted_settings),
        "heatmap": _heatmap(catalog, animal),
    }
    paths: dict[str, str | None] = dict.fromkeys(pictures)
    for kind, picture in pictures.items():
        if picture is not None:
            path = folder.absolute() / f"{stem}-{photo.digest[:12]}-{track or number + 1}-{kind}.png"
            write_whole(path, to_png(picture))
            paths[kind] = str(path)
    return paths


def _heatmap(catalog: Catalog, animal: FoundAnimal) -> Rgb | None:
    """Beside its best candidate."""
    try:
        return catalog.evidence(animal, animal.candidates[0]).heatmap() if animal.candidates else None
    except BadFile as error:
        say(f"No heatmap, as the catalog's copy of {error.file} cannot be read. Run `resight check`.")
        return None
