"""What a person needs to choose among a fin's candidates: their outlines beside its own, and how they cluster."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np

from reid_core.arrays import Rgb
from reid_core.catalog.identification import Candidate, FoundAnimal
from reid_core.catalog.store import Store, feature_shelves
from reid_core.catalog.thumbnails import thumbnail
from reid_core.matching.outlines import pair_picture
from reid_core.methods.fin_curve.method import FinCurve
from reid_core.methods.fin_curve.pairing import paired
from reid_core.methods.fin_network.method import FinEmbedding
from reid_core.patterns.fin.edge import edge_of

FIN_CANDIDATES = 50


@dataclass(frozen=True)
class Tree:
    leaves: list[int]  # from top to bottom: 0 is the fin that was asked about, and the others are ranks
    branches: list[tuple[float, float, float, float]]  # from a distance and a place among the leaves, to another


def beside_candidate(store: Store, found: FoundAnimal, candidate: Candidate) -> Rgb:
    """Each is mirrored if need be, so that both trail to the right."""
    assert found.gallery is not None  # there is a candidate
    settings, animal = found.gallery.settings, candidate.animal
    stored = store.features(feature_shelves(settings)[FinCurve.name], [animal.key]).get(animal.key)
    own, other = edge_of(found.chip, settings), stored or FinCurve(settings).describe(store.chip(animal))
    photo = cv2.imdecode(np.frombuffer(thumbnail(store, animal), np.uint8), cv2.IMREAD_COLOR_RGB)
    pictures = [
        np.ascontiguousarray(rgb[:, ::facing])
        for rgb, facing in ((found.chip.rgb, own.facing), (photo, int(other.facing[0])))
    ]
    return pair_picture(pictures[0], pictures[1], paired(own.shape, other.shape))


def cluster(found: FoundAnimal, candidates: Sequence[Candidate]) -> Tree:
    """By average linkage. Distances are the network's if it alone made the ranking, and else those of the curves."""
    from scipy.cluster.hierarchy import dendrogram, linkage
    from scipy.spatial.distance import squareform

    assert found.gallery is not None and found.ranking is not None  # there are candidates
    by_network = list(found.ranking.methods) == [FinEmbedding.name]
    method: Any = found.gallery.matcher.methods[FinEmbedding.name if by_network else FinCurve.name]
    vectors = np.stack([method.describe(found.chip).vector, *(method.vector(each.row) for each in candidates)])
    links = linkage(squareform(method.distances(vectors), checks=False), "average", optimal_ordering=True)
    drawn = dendrogram(links, no_plot=True)
    branches = [
        (float(distances[at]), (places[at] - 5) / 10, float(distances[at + 1]), (places[at + 1] - 5) / 10)
        for distances, places in zip(drawn["dcoord"], drawn["icoord"], strict=True)
        for at in range(3)
    ]
    return Tree(drawn["leaves"], branches)
