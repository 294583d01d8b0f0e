"""Say which known individuals are in photos and clips. Changes no record."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from reid_core.errors import BadFile
from reid_core.progress import Progress
from resight.cli import clips, options
from resight.cli.status import Status, report_failures
from resight.cli.terminal import emit, emit_json, say

if TYPE_CHECKING:
    from reid_core import Catalog
    from reid_core.catalog.identification import Identification
    from reid_core.sources import Entry


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "photos", nargs="+", type=options.user_path, metavar="PHOTO_OR_FOLDER", help="folders are read at any depth"
    )
    options.add_catalog(parser)
    options.add_crops(parser)
    options.add_method(parser)
    parser.add_argument("--top", type=options.whole_number(), metavar="N", help="candidates per animal (default: 10)")
    parser.add_argument("--encounter", action="store_true", help="the photos show one animal: match them as one")
    options.add_json(parser)
    parser.add_argument(
        "--save", type=options.user_path, metavar="DIR", help="write each animal's mask, pattern and heatmap here"
    )
    clips.add_arguments(parser)


def run(arguments: Namespace, progress: Progress) -> Status:
    from reid_core.catalog.api import TOP, Catalog
    from reid_core.methods import FUSION

    catalog, method, top = Catalog(arguments.catalog), arguments.method or FUSION, arguments.top or TOP
    in_clips = clips.Clips(catalog, arguments, method, top, progress)
    inputs = [each for path in arguments.photos for each in _inputs_at(path)]
    entries = [each for each in inputs if not isinstance(each, Path)]
    results = catalog.identify_all(entries, arguments.crops, method, top, progress)
    if arguments.encounter:
        results = iter(catalog.as_one_encounter(list(results), top))
        if len(entries) < len(inputs):
            say("--encounter joins photos only. Each track of a clip is scored alone.")
    if arguments.save:
        arguments.save.mkdir(parents=True, exist_ok=True)
    if not catalog.counts().named:
        say("The catalog holds no named animal yet, so there are no candidates.")
    status = Status.DONE
    for each in inputs:
        if isinstance(each, Path):
            file, summary = str(each), in_clips.summary(each)
        else:
            file, summary = each.file, _summary(next(results), catalog, arguments.save)
        if isinstance(summary, BadFile):
            status = report_failures([summary])
            summary = summary.summary() | {"file": file}
        elif not summary["animals"]:
            hint = "" if arguments.crops else " If it shows one animal, already cut out, add --crops."
            say(f"No animal was found in {file}.{hint}")
        if arguments.json:
            emit_json(summary)
        else:
            emit("\n".join(_as_text(summary)))
    in_clips.finish()
    return status


def _inputs_at(path: Path) -> list["Entry | Path"]:
    """Photos are entries, and clips are paths."""
    from reid_core.media.photo import read_photo
    from reid_core.media.video_formats import is_clip
    from reid_core.sources import Entry, photos_under
    from reid_core.sources.entry import failing

    files = photos_under(path, clips=True) if path.is_dir() else [path]
    inputs = [file if is_clip(file) else Entry(str(file), partial(read_photo, file, str(file))) for file in files]
    return inputs or [Entry(str(path), failing(str(path), "the folder holds no photo or clip"))]


def _summary(
    identification: "Identification | BadFile", catalog: "Catalog", save_in: Path | None
) -> dict[str, Any] | BadFile:
    from resight.cli.pictures import save_pictures

    if isinstance(identification, BadFile):
        return identification
    summary: dict[str, Any] = identification.summary()
    if save_in:
        for number, animal in enumerate(summary["animals"]):
            animal |= save_pictures(catalog, identification, number, save_in)
    return summary


def _as_text(summary: dict[str, Any]) -> Iterator[str]:
    yield summary["file"]
    if not summary["animals"]:
        yield f"  Failed: {summary['error']}" if summary["error"] else "  No animal found"
    for number, animal in enumerate(summary["animals"], 1):
        x, y, width, height = animal["box"]
        who = (
            f"Track {animal['track']}, from {animal['start']:.1f} to {animal['end']:.1f} s"
            if "track" in animal
            else f"Animal {number}"
        )
        yield f"  {who}: {width} × {height} pixels at ({x}, {y})"
        if animal["p_new"] is not None:
            yield f"    Chance of being new: {animal['p_new']:.0%}"
        widest = max((len(candidate["individual"]) for candidate in animal["candidates"]), default=0)
        for rank, candidate in enumerate(animal["candidates"], 1):
            chance = "" if candidate["probability"] is None else f"  {min(candidate['probability'], 0.99):.0%} likely"
            yield f"    {rank:>2}. {candidate['individual']:<{widest}}  score {candidate['score']:.3f}{chance}"
        yield from (f"    Hint: {hint['individual']}  score {hint['score']:.3f}" for hint in animal.get("hints", ()))
        yield from (f"    {kind}: {animal[kind]}" for kind in ("mask", "pattern", "heatmap") if animal.get(kind))
    if "annotated" in summary:
        yield f"  annotated: {summary['annotated']}"
