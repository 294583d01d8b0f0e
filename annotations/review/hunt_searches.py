"""Brings a hunt's searches up to date, doing again only those that a change has made doubtful."""

import hashlib
from collections import defaultdict
from collections.abc import Mapping
from functools import partial

from annotations.review.hunt_notes import HuntNotes, Search
from annotations.review.lookalikes import Likeness, Lookalikes
from reid_core.catalog.queries import Animal
from reid_core.catalog.searcher import Snapshot
from reid_core.catalog.store import feature_shelves
from reid_core.methods import Description
from reid_core.parallel import in_parallel
from reid_core.progress import Progress

BATCH = 32  # searches between two saves


def current_searches(gallery: Snapshot, notes: HuntNotes, revision: int, progress: Progress) -> dict[int, Search]:
    """By animal id. An animal whose features and original are both lost has none."""
    named, lookalikes = {each.id: each for each in gallery.animals if each}, Lookalikes(gallery)
    members: defaultdict[int | None, set[int]] = defaultdict(set)
    for animal in named.values():
        members[animal.individual_id].add(animal.id)
    shelves = feature_shelves(gallery.settings)
    means = [
        gallery.settings.profile,
        gallery.matcher.fit.pattern,
        *(shelves[name].name for name in lookalikes.methods),
    ]

    def basis(animal: Animal) -> str:
        return hashlib.sha256(repr((animal.key, animal.encounter, means)).encode()).hexdigest()[:16]

    earlier = notes.searches()
    searches = {
        each: search
        for each, search in earlier.items()
        if each in named
        and search.basis == basis(named[each])
        and _holds(search, members[named[each].individual_id], named)
    }
    due = [animal for animal in named.values() if animal.id not in searches]
    for start in range(0, len(due), BATCH):
        progress("Hunting", start, len(due))
        descriptions = gallery.store.descriptions(due[start : start + BATCH], gallery.settings)
        batch = [animal for animal in due[start : start + BATCH] if animal.key in descriptions]
        fresh = {}
        for animal, likeness in zip(batch, in_parallel(partial(_search, lookalikes, descriptions), batch), strict=True):
            first = earlier[animal.id].first_revision if animal.id in earlier else revision
            fresh[animal.id] = Search(basis(animal), sorted(members[animal.individual_id]), likeness, revision, first)
            progress("Hunting", start + len(fresh), len(due))
        notes.keep(fresh)
        searches |= fresh
    return searches


def _search(lookalikes: Lookalikes, descriptions: Mapping[str, Description], animal: Animal) -> Likeness:
    return lookalikes.of(animal, descriptions[animal.key])


def _holds(search: Search, mates: set[int], named: Mapping[int, Animal]) -> bool:
    """A newcomer under another name spoils no search: its own search finds the link."""
    strangers, own = search.likeness
    if not mates.issuperset(search.mates) or any(each.animal_id in mates for each in strangers[:1]):
        return False
    if any(each.animal_id not in named for each in strangers[:1]):
        return False
    was_at_home = own is not None and all(own.score > each.score for each in strangers)
    return was_at_home or len(mates) == len(search.mates)
