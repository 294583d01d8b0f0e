"""How fast a 720p clip is processed and in how much memory, and what voting gains on composed clips.

python benchmarks/video.py [speed] [voting] [one-step] [--folds 5] [--steps 400] [--keep DIR]
"""

import json
import resource
import tempfile
import time
from argparse import ArgumentParser
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import av
import cv2
from sets import PHOTOS

from reid_core import Catalog, Settings
from reid_core.media.video import Reading, read_clip
from reid_core.media.video_writing import write_clip

PARTS = ("speed", "voting", "one-step")
LONG = 6  # times the short clip
TARGETS = {"share_of_playing_time": "1 or less, on two cores", "peak_mb": "the same for both clips"}


def enlarged(path: Path, frames: int) -> Path:
    """chimp.mp4, with up to eight animals in view, at 720p."""
    moments = (each for each in Reading(read_clip(PHOTOS / "videos" / "chimp.mp4")) if each.number < frames)
    with path.open("wb") as file:
        write_clip(file, ((each.time, cv2.resize(each.rgb(), (1280, 720))) for each in moments))
    return path


def repeated(short: Path, path: Path) -> Path:
    with av.open(path, "w") as output:
        for turn in range(LONG):
            with av.open(short) as source:
                video = source.streams.video[0]
                stream = output.streams.video[0] if turn else output.add_stream_from_template(video)
                for packet in (each for each in source.demux(video) if each.size):
                    packet.pts, packet.dts = (each + turn * video.duration for each in (packet.pts, packet.dts))
                    packet.stream = stream
                    output.mux(packet)
    return path


def timed(folder: Path, warm_up: Path, clip: Path) -> dict[str, Any]:
    """With the models loaded."""
    catalog = Catalog(folder)
    catalog.identify_clip(warm_up)
    wall, cpu = time.perf_counter(), time.process_time()
    result = catalog.identify_clip(clip)
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    return {
        "plays": round(result.seconds, 1),
        "seconds": round(wall, 1),
        "cpu_seconds": round(cpu, 1),
        "share_of_playing_time": round(wall / result.seconds, 2),
        "peak_mb": round(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024),
        "tracks": len(result.tracks),
        "frames_matched": sum(len(track.stills) for track in result.tracks),
    }


def in_fresh_process(work: Any, *arguments: Any) -> Any:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def enrol(folder: Path) -> None:
    Catalog(folder, Settings("face")).import_photos(PHOTOS / "chimp-faces" / "labels.csv", crops=True)


def main(parts: list[str], folds: int, steps: int, scratch: Path) -> None:
    if not Catalog.exists(folder := scratch / "catalog"):
        in_fresh_process(enrol, folder)  # or its memory would count in the peaks
    if "speed" in parts:
        warm_up, short = enlarged(scratch / "warm-up.mp4", 2), enlarged(scratch / "short.mp4", 450)
        for name, clip in (("short", short), ("long", repeated(short, scratch / "long.mp4"))):
            print(json.dumps({name: in_fresh_process(timed, folder, warm_up, clip), "targets": TARGETS}), flush=True)
    if set(parts) - {"speed"}:
        from video_voting import Study

        study = Study(Catalog(folder), scratch)
        if "voting" in parts:
            print(
                json.dumps({"composed, detect then match": study.detect_then_match()}, ensure_ascii=False), flush=True
            )
        if "one-step" in parts:
            print(json.dumps({"composed, one step": study.one_step(folds, steps)}, ensure_ascii=False))


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; the first two if none is given")
    parser.add_argument("--folds", type=int, default=5, choices=range(1, 6), help="for the one-step YOLO")
    parser.add_argument("--steps", type=int, default=400, help="of the one-step YOLO's training, in each fold")
    parser.add_argument("--keep", type=Path, help="a folder in which the catalog is kept for the next run")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        main(arguments.parts or list(PARTS[:2]), arguments.folds, arguments.steps, arguments.keep or Path(temporary))
