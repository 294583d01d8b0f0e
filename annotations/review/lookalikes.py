"""Searches for an animal that the catalog holds, from its stored features, and without trusting its name."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from reid_core.catalog.queries import Animal
from reid_core.catalog.searcher import Snapshot
from reid_core.matching.matcher import MOST_OF_ONE, Ranking, default_weights
from reid_core.methods import Description
from reid_core.profiles import FIN, Settings

SHORTLIST = 20
STRANGERS = 8


class Match(NamedTuple):
    animal_id: int
    score: float


class Likeness(NamedTuple):
    strangers: list[Match]  # the best photos of the other individuals that are most like it, best first
    own: Match | None  # its own individual's best, from another encounter


class Lookalikes:
    """A photo scores by its lead over other individuals', so two names of one animal would cancel each other out.

    Hence two searches: one without the animal's own individual, and one without the best stranger.
    """

    def __init__(self, gallery: Snapshot) -> None:
        self._gallery, self._view = gallery, gallery.view()
        self._photos = np.array([each.photo_id if each else -1 for each in gallery.animals])
        self._encounters = np.array([each.encounter if each else None for each in gallery.animals], object)
        # What has learned the names would vouch for the wrong ones. Faces have too little else to go by.
        faces = gallery.settings.profile == "face"
        self._weights = default_weights(gallery.settings)
        self.methods = {
            name: method
            for name, method in gallery.matcher.methods.items()
            if self._weights[name].any() and (faces or not method.learns_from_names)
        }

    def of(self, animal: Animal, description: Description) -> Likeness:
        individuals, allowed = self._view.individuals, self._view.allowed & (self._photos != animal.photo_id)
        own = allowed & (individuals == animal.individual_id)
        others = allowed & ~own
        if animal.encounter:
            own &= self._encounters != animal.encounter
        strangers, rival = [], -1
        if others.any():
            ranking = self._search(description, others)
            rows = ranking.best_rows()[:STRANGERS]
            strangers, rival = self._matches(ranking, rows.tolist()), individuals[rows[0]]
        if not own.any():
            return Likeness(strangers, None)
        ranking = self._search(description, own | (others & (individuals != rival)), own)
        return Likeness(strangers, self._matches(ranking, _best_of(ranking, own)[:1].tolist())[0])

    def _search(
        self, description: Description, allowed: NDArray[np.bool_], favoured: NDArray[np.bool_] | None = None
    ) -> Ranking:
        """The best `favoured` rows get the closer look however far down they come."""
        view = replace(self._view, allowed=allowed)
        scores = {name: method.retrieve(description[name], view) for name, method in self.methods.items()}
        first = Ranking(self.methods, self._weights, view, scores, None)
        rows = first.shortlist()[:SHORTLIST]
        if favoured is not None:
            rows = np.union1d(rows, _best_of(first, favoured)[:MOST_OF_ONE])
        return replace(
            first, scores={name: each.rescore(scores[name], rows, view) for name, each in self.methods.items()}
        )

    def _matches(self, ranking: Ranking, rows: Sequence[int]) -> list[Match]:
        scores = ranking.fused()
        return [Match(each.id, round(float(scores[row]), 3)) for row in rows if (each := self._gallery.animals[row])]


def comparable(one: Animal, other: Animal, settings: Settings) -> bool:
    """A left flank never matches a right one."""
    return {one.side, other.side} != {"left", "right"} or settings.profile in (FIN, "face")


def _best_of(ranking: Ranking, among: NDArray[np.bool_]) -> NDArray[np.int64]:
    rows = ranking.rows()
    return rows[among[rows]]
