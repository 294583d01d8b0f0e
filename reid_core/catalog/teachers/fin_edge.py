"""Teaches the edge map from the traces that people corrected."""

import hashlib
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from reid_core.arrays import Floats
from reid_core.catalog import queries
from reid_core.catalog.queries import Animal
from reid_core.catalog.store import Store
from reid_core.catalog.teachers.base import Teacher
from reid_core.errors import ResightError
from reid_core.geometry import size_of
from reid_core.learning.training.watching import Run, Trained
from reid_core.parallel import in_parallel
from reid_core.patterns.fin.curves import resampled
from reid_core.patterns.fin.edge_map import LENGTH, EdgeMap, Judge, distance_to
from reid_core.patterns.fin.tracing import EDGE_MODEL, Tracer, judge_in
from reid_core.profiles import FIN
from reid_core.recipes import Recipe
from reid_core.segmentation.chip import Chip

if TYPE_CHECKING:
    from reid_core.patterns.fin.edge_network import EdgeNetwork

FEWEST_TRACES, MOST_TRACES, MOST_HELD = 4, 120, 16
NEAR = 2  # pixels of the map: 0.5% of the edge's length


@dataclass(frozen=True, eq=False)
class Corrected:
    """A person's trace, on the map that the tracer makes between two ends."""

    edges: EdgeMap
    ends: Floats
    distance: Floats  # of each pixel of the map from the trace

    @classmethod
    def of(cls, chip: Chip) -> list["Corrected"]:
        """With the ends on the mask, as in an automatic trace; then with the person's own, as in the editor."""
        assert chip.region.trace is not None
        tracer = Tracer(chip)
        line = tracer.in_picture(chip.region.trace.points)
        maps = [(tracer.map_through(ends), ends) for ends in (tracer.on_mask(line[[0, -1]]), line[[0, -1]])]
        return [cls(edges, ends, distance_to(edges.to_map(line), size_of(edges.band))) for edges, ends in maps]

    def followed(self, judge: Judge) -> float:
        """The share of the best path that is near the person's."""
        path = self.edges.to_map(resampled(self.edges.best_path(self.ends, judge), LENGTH))
        x, y = np.clip(path.round(), 0, np.subtract(size_of(self.distance), 1)).astype(int).T
        return float((self.distance[y, x] <= NEAR).mean())

    def cues(self, nearest: float, farthest: float) -> Floats:
        distance = self.distance[self.edges.band]
        return self.edges.cues[(distance >= nearest) & (distance <= farthest)]


class FinEdge(Teacher):
    name = EDGE_MODEL
    title = "Fin tracer"
    summary = "Learns from the traces that you corrected where a fin’s edge lies in your photos. Takes seconds."
    presets = {"default": Recipe(steps=400, learning_rate=0.02)}  # noqa: RUF012
    measure = "Share of the edge followed"
    rival = "the tracer in use"
    profiles = (FIN,)

    @classmethod
    def build(cls, recipe: Recipe) -> "EdgeNetwork":
        from reid_core.patterns.fin.edge_network import EdgeNetwork

        return EdgeNetwork(recipe)

    @classmethod
    def require_ready(cls, store: Store) -> None:
        if (count := len(_corrected(store))) < FEWEST_TRACES:
            raise ResightError(
                f"The tracer needs corrected traces in at least {FEWEST_TRACES} photos, and there are {count}. "
                "Use “Fix the trace” on the Identify or Annotate screen."
            )

    @classmethod
    def teach(cls, store: Store, recipe: Recipe, run: Run) -> Trained:
        import torch

        from reid_core.learning.training.loop import run_steps
        from reid_core.patterns.fin.edge_network import EdgeLesson

        settings = store.record.settings
        seen = settings.seen([cls.name])  # those that the tracer in use has not seen are held out first
        animals = sorted(_corrected(store), key=lambda each: (each.digest in seen, each.digest))[:MOST_TRACES]
        held = int(np.clip(sum(each.digest not in seen for each in animals), 1, min(MOST_HELD, len(animals) // 3)))
        traces = list(in_parallel(lambda each: Corrected.of(store.chip(each)), animals, "Reading photos", run.progress))

        def score(judge: Judge) -> float:
            return 100 * float(np.mean([automatic.followed(judge) for automatic, _ in traces[:held]]))

        torch.manual_seed(run.seed)
        network, former = cls.build(recipe), score(judge_in(settings))
        taught = [each for pair in traces[held:] for each in pair]
        lesson = EdgeLesson(network, [each.cues(0, 0.5) for each in taught], [each.cues(NEAR, 16) for each in taught])
        facts = recipe, run.seed, [each.key for each in animals[held:]]
        run_steps(lesson, recipe, lambda: score(network.judge), run, hashlib.sha256(repr(facts).encode()).hexdigest())
        (_, first), *_, (_, last) = run.curves.validation
        learned = frozenset(each.digest for each in animals[held:])
        return Trained(network.eval(), learned, f"held out {held} of {len(animals)} traces", last, first, former)


def _corrected(store: Store) -> list[Animal]:
    """One from each photo."""
    animals = queries.animals(store.record, "mask_id IN (SELECT id FROM masks WHERE trace IS NOT NULL)")
    return list({animal.digest: animal for animal in animals}.values())
