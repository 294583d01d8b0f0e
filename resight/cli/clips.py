"""What `identify` does with clips."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from reid_core.errors import BadFile, ResightError
from reid_core.progress import Progress
from reid_core.video.tracking import MOST_LENGTH, MOST_STRIDE, VOTES, Tracking
from resight.cli import options
from resight.cli.terminal import say

if TYPE_CHECKING:
    from reid_core import Catalog
    from reid_core.catalog.tracks import ClipIdentification


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("clips", "Each track is one animal.").add_argument
    add("--vote", choices=VOTES, default=Tracking.vote, help="how a track's frames agree (default: %(default)s)")
    add(
        "--length",
        type=options.whole_number(MOST_LENGTH),
        metavar="N",
        help="frames of each track that vote (default: up to 5, as time allows)",
    )
    add(
        "--stride",
        type=options.whole_number(MOST_STRIDE),
        metavar="N",
        help="look for animals in one frame of every N (default: three in two seconds)",
    )
    add(
        "--overlap",
        type=float,
        default=Tracking.overlap,
        metavar="IOU",
        help="the overlap above which a box continues a track (default: %(default)s)",
    )
    add("--one-step", action="store_true", help="find and name animals with the catalog's yolo-names model")
    add("--csv", type=options.user_path, metavar="FILE", help="write one row for each track here")
    add("--annotated", type=options.user_path, metavar="DIR", help="write each clip here, with its names drawn on it")


class Clips:
    """Made before any file is read, so that a mistake in the options shows at once."""

    def __init__(self, catalog: "Catalog", arguments: Namespace, method: str, top: int, progress: Progress) -> None:
        from annotations.formats import require_writable
        from reid_core.catalog.clip_detectors import detector_for
        from reid_core.media.video_formats import is_clip
        from reid_core.sources.member import is_image

        self._catalog, self._arguments, self._progress = catalog, arguments, progress
        self._method, self._top = method, top
        self._tracking = Tracking(
            arguments.vote, arguments.length, arguments.stride, arguments.overlap, arguments.one_step
        )
        self._rows: list[list[str]] = []
        if arguments.one_step:
            detector_for(catalog.record, arguments.crops, one_step=True)
        if arguments.csv:
            require_writable(catalog, arguments.csv)
            if is_clip(arguments.csv) or is_image(arguments.csv):  # as in `--csv *.mp4`
                raise ResightError(f"--csv would write over {arguments.csv}. Give it a name such as tracks.csv.")
        if arguments.annotated:
            require_writable(catalog, arguments.annotated / "annotated.mp4")
            arguments.annotated.mkdir(parents=True, exist_ok=True)

    def summary(self, path: Path) -> dict[str, Any] | BadFile:
        from annotations.formats.track_sheet import track_rows

        catalog, crops = self._catalog, self._arguments.crops
        try:
            result = catalog.identify_clip(path, crops, self._method, self._top, self._tracking, self._progress)
            summary = self._with_files(result)
        except BadFile as error:
            return error
        if result.note:
            say(f"{path}: {result.note}")
        self._rows += track_rows(catalog, result)
        return summary

    def finish(self) -> None:
        from annotations.formats.track_sheet import track_sheet
        from reid_core.files import write_whole

        if self._arguments.csv:
            write_whole(self._arguments.csv.resolve(), track_sheet(self._rows))

    def _with_files(self, result: "ClipIdentification") -> dict[str, Any]:
        from resight.cli.pictures import save_pictures

        summary: dict[str, Any] = result.summary()
        if folder := self._arguments.save:
            for track, animal in zip(result.tracks, summary["animals"], strict=True):
                best = self._catalog.review_track(result, track).frames[0]
                animal |= save_pictures(self._catalog, best, 0, folder, track.number)
        if folder := self._arguments.annotated:
            path = folder.absolute() / f"{result.stem}-annotated.mp4"
            self._catalog.annotate_clip(result, path, self._progress)
            summary["annotated"] = str(path)
        return summary
