"""Single frames against voted tracks, on clips composed from chimp-faces' queries. `video.py` runs it.

Only gallery faces are enrolled or learned from. For the folds, each individual's gallery faces are dealt into five
parts; each fold enrols or trains on four parts, and is scored on all the clips.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from composed_clips import FACES, FRAME, FRAMES_A_FACE, Composition, Row, compositions
from sets import rows
from sklearn.metrics import average_precision_score

from reid_core import Catalog, Settings, Tracking
from reid_core.catalog import upkeep
from reid_core.catalog.clip_detectors import finding, naming
from reid_core.learning.fitting import fit_matcher
from reid_core.learning.metrics import interval
from reid_core.learning.splits import FOLDS, Example, individuals_of
from reid_core.learning.training.watching import Run
from reid_core.media.video import Clip, Reading, read_clip
from reid_core.methods import Description, describe
from reid_core.methods.base import View
from reid_core.models.trained import TrainedModel
from reid_core.parallel import in_parallel
from reid_core.progress import silent
from reid_core.segmentation.chip import Frame
from reid_core.segmentation.finder import FINDER
from reid_core.segmentation.marked import SAME_BOX, MarkedPhoto
from reid_core.segmentation.token_finder.recipe import FinderRecipe
from reid_core.segmentation.token_finder.teaching import teach_finder
from reid_core.segmentation.yolo.recipe import NAMES_RECIPE
from reid_core.segmentation.yolo.training import train_yolo
from reid_core.video.choosing import tracklet
from reid_core.video.following import Detect, follow
from reid_core.video.stills import chip_of, photos_of
from reid_core.video.tracking import USUAL_LENGTH, VOTES
from reid_core.video.trails import Sighting, Trail
from reid_core.video.voting import voted

LABELS = rows(FACES / "labels.csv")
GALLERY, QUERIES = ([row for row in LABELS if row["role"] == role] for role in ("gallery", "query"))
SCHEMES = ("single", *VOTES)
TAUGHT_FRAMES = 10
Scores = Mapping[int, float]  # by individual


@dataclass(frozen=True, eq=False)
class Followed:
    composition: Composition
    clip: Clip
    trails: list[Trail]


class Study:
    def __init__(self, catalog: Catalog, scratch: Path) -> None:
        self._catalog = catalog
        self._ids = {each.name: each.id for each in catalog.individuals()}
        self._clips = [(each, read_clip(each.write(scratch / f"{each.seed}.mp4"))) for each in compositions(QUERIES)]

    def detect_then_match(self) -> dict[str, Any]:
        settings = self._with_finder()
        followed = self._followed(finding(settings))
        described = dict(
            pair for pairs in in_parallel(lambda each: _described(each, settings), followed) for pair in pairs
        )
        examples = upkeep.examples_of(self._catalog.store, self._catalog.animals(), self._catalog.settings, silent)
        by_file = {Path(animal.file).name: example for animal, example in examples.items()}

        def scored(gallery: Sequence[Row]) -> dict[Sighting, Scores]:
            return _searched([by_file[Path(row["file"]).name] for row in gallery], described, self._catalog.settings)

        whole = scored(GALLERY)
        return {
            "encounters": sum(len(each.composition.lanes) for each in followed),
            "faces": len(QUERIES),
            "tracks": sum(len(each.trails) for each in followed),
            "detections": len(described),
            "whole_gallery": {scheme: self._figures(followed, whole, scheme) for scheme in SCHEMES},
            "mAP_by_length": {
                length: {vote: self._figures(followed, whole, vote, length)["mAP"] for vote in VOTES}
                for length in (3, 5, 10)
            },
            "folds": self._over_folds([(followed, scored(_without_fold(fold))) for fold in range(FOLDS)]),
        }

    def one_step(self, folds: int, steps: int) -> dict[str, Any]:
        individuals, runs = list(self._ids.values()), []
        recipe = replace(NAMES_RECIPE, individuals=",".join(map(str, individuals)), steps=steps)
        for fold in range(folds):
            network = train_yolo(self._marked(_without_fold(fold), named=True), recipe, Run(seed=fold))
            followed = self._followed(naming(network, individuals, Settings().threshold))
            seen = (each for clip in followed for trail in clip.trails for each in trail.sightings)
            runs.append((followed, {each: each.detection.names or {} for each in seen}))
        return {"steps": steps, "folds": self._over_folds(runs)}

    def _with_finder(self) -> Settings:
        settings = self._catalog.settings
        photos = self._marked(GALLERY[: 2 * TAUGHT_FRAMES], named=False)
        finder, _ = teach_finder(photos, FinderRecipe(), settings.model, settings.threshold, Run())
        return settings.with_model(FINDER, TrainedModel(FINDER, "in-memory", lambda: finder))

    def _marked(self, gallery: Sequence[Row], named: bool) -> list[MarkedPhoto]:
        """Frames composed like the clips', of two gallery faces each."""
        photos = []
        for at in range(0, len(gallery), 2):
            frame = Composition([[row] for row in gallery[at : at + 2]], at // 2)
            boxes, faces = zip(*frame.truth(0), strict=True)
            classes = [list(self._ids).index(row["individual"]) for row in faces] if named else ()
            photos.append(MarkedPhoto(frame.picture(0), FRAME, boxes, classes))
        return photos

    def _followed(self, detect: Detect) -> list[Followed]:
        return [
            Followed(composition, clip, follow(Reading(clip), detect, Tracking(stride=FRAMES_A_FACE), silent))
            for composition, clip in self._clips
        ]

    def _over_folds(self, runs: Sequence[tuple[list[Followed], dict[Sighting, Scores]]]) -> dict[str, Any]:
        figures = {scheme: [self._figures(*run, scheme) for run in runs] for scheme in SCHEMES}
        return {"count": len(runs)} | {
            scheme: {name: _mean_and_deviation([fold[name] for fold in folds]) for name in ("mAP", "accuracy")}
            for scheme, folds in figures.items()
        }

    def _figures(
        self, followed: Sequence[Followed], scores: dict[Sighting, Scores], scheme: str, length: int = USUAL_LENGTH
    ) -> dict[str, Any]:
        """Each box takes its own name, or its track's. It is right at IoU 0.5 with a face of that name."""
        answers = []
        for clip in followed:
            for trail in clip.trails:
                vote = voted([scores[each] for each in tracklet(trail, length)], scheme)
                for each in trail.sightings:
                    own = scores[each] if scheme == "single" else vote
                    answers.append((max(own.values()), max(own, key=own.__getitem__), self._face_at(clip, each)))
        right: set[str] = set()
        by_individual = defaultdict(list)
        for confidence, individual, face in sorted(answers, key=lambda answer: -answer[0]):
            hit = face is not None and self._ids[face["individual"]] == individual and face["file"] not in right
            right |= {face["file"]} if face and hit else set()
            by_individual[individual].append((hit, confidence))
        hits, owners = [row["file"] in right for row in QUERIES], [self._ids[row["individual"]] for row in QUERIES]
        precisions = [_average_precision(by_individual[each], owners.count(each)) for each in set(owners)]
        return {
            "accuracy": round(100 * float(np.mean(hits)), 1),
            "interval": interval(hits, owners),
            "found": round(100 * len({face["file"] for *_, face in answers if face}) / len(QUERIES), 1),
            "mAP": round(100 * float(np.mean(precisions)), 1),
        }

    def _face_at(self, clip: Followed, sighting: Sighting) -> Row | None:
        assert sighting.frame % FRAMES_A_FACE == 0
        return next(
            (row for box, row in clip.composition.truth(sighting.frame) if box.iou(sighting.box) >= SAME_BOX), None
        )


def _described(clip: Followed, settings: Settings) -> list[tuple[Sighting, Description]]:
    seen = [each for trail in clip.trails for each in trail.sightings]
    return [
        (each, describe(chip_of(Frame(photo), each.detection, settings), settings))
        for frame, photo in photos_of(clip.clip, {each.frame for each in seen}, "composed")
        for each in seen
        if each.frame == frame
    ]


def _searched(
    gallery: Sequence[Example], described: dict[Sighting, Description], settings: Settings
) -> dict[Sighting, Scores]:
    fitted = fit_matcher(gallery, settings)
    view = View(individuals_of(gallery), np.ones(len(gallery), bool), fitted.stored)
    scores = in_parallel(lambda each: fitted.matcher.search(each, view).by_individual(), list(described.values()))
    return dict(zip(described, scores, strict=True))


def _without_fold(fold: int) -> list[Row]:
    dealt = sorted(GALLERY, key=lambda row: row["individual"])
    held = dealt[fold::FOLDS]
    return [row for row in GALLERY if row not in held]


def _average_precision(answers: Sequence[tuple[bool, float]], faces: int) -> float:
    """A face that was never given its name counts as a miss."""
    hits = [hit for hit, _ in answers]
    return average_precision_score(hits, [each for _, each in answers]) * sum(hits) / faces if any(hits) else 0.0


def _mean_and_deviation(values: Sequence[float]) -> str:
    return f"{np.mean(values):.1f} ± {np.std(values):.1f}"
