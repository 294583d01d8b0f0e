from dataclasses import replace

import numpy as np
import pytest

from reid_core import Conflict, ResightError
from reid_core.geometry import Box, Origin, Region
from reid_core.media.encode import to_jpeg
from reid_core.media.photo import open_photo
from reid_core.practice.herd import NAMES, draw_frame, draw_photo
from reid_core.sources import Entry

A, B, C, D = NAMES[:4]


def ranked(catalog, individual):
    photo = open_photo(to_jpeg(draw_photo(individual, 6)[0]), "query.jpg")
    return [each.individual for each in catalog.identify(photo, crops=True).animals[0].candidates]


def names(catalog):
    return [animal.individual for animal in catalog.animals()]


def undo(catalog, back=0):
    return catalog.correct().undo(catalog.history()[back].id)


def test_a_mask_edit_changes_the_next_search_and_leaves_the_labels(herd_catalog):
    rgb, masks = draw_frame([5, 6], 0)
    photo = open_photo(to_jpeg(rgb), "two.jpg")
    herd_catalog.import_photos([Entry("two.jpg", lambda: photo, "Wanted", side="left")], crops=True)
    animal = herd_catalog.animals("wanted")[0]
    for individual, mask in zip((5, 6), masks, strict=True):
        region = Region.from_mask(mask, Box(0, 0, photo.width, photo.height), Origin.PERSON)
        animal = herd_catalog.correct().set_mask(animal, region)
        assert ranked(herd_catalog, individual)[0] == "Wanted"
        assert np.array_equal(herd_catalog.store.region(animal).mask, region.mask)
    assert (animal.individual, animal.side, animal.mask_checked) == ("Wanted", "left", True)
    assert herd_catalog.check() == []


def test_a_label_edit_leaves_the_mask(herd_catalog):
    before = herd_catalog.animals()[0]
    labels = {"side": "right", "species": "zebra", "sex": "female", "date": "2024-03-31", "place": "Dam", "notes": "=1"}
    after = herd_catalog.correct().set_labels(before, **labels)
    assert after == replace(before, version=after.version, **labels)
    undo(herd_catalog)
    assert replace(herd_catalog.animal(before.id), version=before.version) == before


def test_a_stale_edit_is_a_conflict(herd_catalog):
    seen = herd_catalog.animals()[0]
    herd_catalog.correct("first").set_labels(seen, side="left")
    with pytest.raises(Conflict, match="first changed"):
        herd_catalog.correct("second").set_labels(seen, side="right")
    assert herd_catalog.animal(seen.id).side == "left"


def test_old_names_stay_findable(herd_catalog):
    herd_catalog.correct().rename(A, "1E5")
    herd_catalog.correct().merge("1e5", B)
    assert ranked(herd_catalog, 0)[0] == B
    (found,) = herd_catalog.individuals(A.lower())
    assert (found.name, sorted(found.former_names), found.photos) == (B, sorted([A, "1E5"]), 4)
    with pytest.raises(ResightError, match="taken"):
        herd_catalog.correct().rename(C, B)


def test_undoing_a_merge_keeps_what_was_decided_since(herd_catalog):
    herd_catalog.correct().merge(A, B)
    herd_catalog.correct().move(herd_catalog.animals()[:1], C)
    assert undo(herd_catalog, 1).kept == 1
    assert names(herd_catalog) == [C, A, B, B, C, C, D, D]
    with pytest.raises(Conflict, match="undone already"):
        undo(herd_catalog, 2)


def test_an_undone_move_follows_a_later_merge(herd_catalog):
    herd_catalog.correct().move(herd_catalog.animals()[:1], B)
    herd_catalog.correct().merge(A, C)
    undo(herd_catalog, 1)
    assert names(herd_catalog)[:2] == [C, C]


def test_a_whole_import_is_undone_and_redone_with_its_corrections(herd_catalog):
    herd_catalog.correct().split(herd_catalog.animals()[:1], "Twin")
    before = names(herd_catalog)
    undo(herd_catalog, 1)
    assert (herd_catalog.counts().photos, ranked(herd_catalog, 1), herd_catalog.check()) == (0, [], [])
    undo(herd_catalog)
    assert (names(herd_catalog), ranked(herd_catalog, 1)[0], herd_catalog.check()) == (before, B, [])
    assert [event.undone for event in herd_catalog.history()] == [False, True, False, False]


def test_what_is_deleted_is_never_returned(herd_catalog):
    assert len(ranked(herd_catalog, 0)) == 4
    herd_catalog.correct().delete_individual(A)
    first, second = herd_catalog.animals(B)
    herd_catalog.correct().delete_animal(first)
    herd_catalog.correct().delete_photo(second.photo_id)
    assert sorted(ranked(herd_catalog, 0)) == sorted([C, D])
    assert (herd_catalog.counts().photos, herd_catalog.counts().animals) == (7, 6)


def test_a_stale_name_does_not_reach_the_individual_that_it_was_merged_into(herd_catalog):
    herd_catalog.correct().merge(A, B)
    with pytest.raises(Conflict, match=f"is now {B}"):
        herd_catalog.correct().delete_individual(A)
    assert names(herd_catalog)[:4] == [B] * 4


def test_importing_again_overrules_no_decision(herd_catalog, herd_folder):
    first, second = herd_catalog.animals()[:2]
    herd_catalog.correct().set_labels(first, individual=None)
    herd_catalog.correct().delete_animal(second)
    before = herd_catalog.animals()
    assert herd_catalog.import_photos(herd_folder, crops=True).already_there == 8
    assert herd_catalog.animals() == before


def test_a_reused_name_is_another_individual(herd_catalog):
    fix = herd_catalog.correct()
    fix.set_sex(A, "male")
    fix.delete_individual(A)
    fix.split(herd_catalog.animals(B)[:1], A)
    assert herd_catalog.animals(A)[0].sex is None
    with pytest.raises(Conflict, match="given to another individual"):
        undo(herd_catalog, 1)
    undo(herd_catalog)
    undo(herd_catalog, 2)
    assert [(each.individual, each.sex) for each in herd_catalog.animals()[:3]] == [(A, "male"), (A, "male"), (B, None)]


def test_a_speck_of_a_mask_does_no_harm(herd_catalog):
    speck = Region(Box(300, 200, 1, 1), np.ones((1, 1), bool), Origin.PERSON)
    herd_catalog.correct().set_mask(herd_catalog.animals()[0], speck)
    assert (ranked(herd_catalog, 2)[0], herd_catalog.check()) == (C, [])
