import numpy as np
import pytest

from annotations.label_studio import ledger, outgoing, questions
from annotations.label_studio.sync import Report, sync
from reid_core.errors import Conflict, ResightError
from reid_core.geometry import Box, Origin, Region
from reid_core.practice.herd import NAMES
from tests.label_studio.stand_in import ANNOTATOR, COLLEAGUE

AMBER, BASIL, CLEO, DUNE = NAMES[:4]
FRAME, SMALL = Box(0, 0, 2000, 1125), Box(0, 0, 80, 60)
in_memory_only = pytest.mark.parametrize("studio", ["stand-in"], indirect=True)  # asks nothing new of the server


def full_mask(catalog, animal, view=FRAME):
    return catalog.store.region(catalog.animal(animal.id)).within(view)


def block(top, bottom, left, right):
    mask = np.zeros((60, 80), bool)
    mask[top:bottom, left:right] = True
    return mask


def assert_in_step(studio):
    """Every view of every task shows the record, and a further sync changes neither side."""
    catalog = studio.catalog
    before = catalog.record.revision, studio.listed()
    assert studio.sync() == Report()
    assert (catalog.record.revision, studio.listed()) == before
    assert len(before[1]) == catalog.counts().photos
    for photo_id in {animal.photo_id for animal in catalog.animals()}:
        recorded = [(a.individual or "", a.side or "") for a in catalog.animals() if a.photo_id == photo_id]
        for view in studio.shown(photo_id):
            assert sorted((each.individual or "", each.side or "") for each in view.values()) == sorted(recorded)


def only_question(catalog):
    (question,) = questions.open_questions(catalog.record)
    return question


def test_an_untouched_annotation_changes_nothing(studio, catalog):
    before = catalog.animals()
    studio.annotate(before[0])
    assert studio.sync() == Report()
    assert catalog.animals() == before
    assert_in_step(studio)


def test_a_label_edit_keeps_the_mask_and_is_credited(studio, catalog):
    amber = catalog.animals()[0]
    studio.annotate(amber, individual=" practice  CLEO", side="right")
    assert studio.sync().received == 1
    now = catalog.animal(amber.id)
    assert (now.individual, now.side, now.mask_id) == (CLEO, "right", amber.mask_id)
    assert [event.author for event in catalog.history()] == [ANNOTATOR, "tester", "tester"]
    assert_in_step(studio)


def test_a_mask_edit_keeps_the_labels_and_the_untouched_pixels(studio, catalog):
    amber, basil = catalog.animals()[:2]
    before, editor = full_mask(catalog, amber), studio.open(amber.photo_id)
    cut = (amber.box.y + amber.box.height * 3 // 4) // 5 * 5
    mask = editor.regions[amber.id].mask.copy()
    assert mask.shape == (900, 1600)
    mask[cut * 4 // 5 :] = False
    editor.change(amber.id, mask=mask).submit()
    studio.sync()
    after = full_mask(catalog, amber)
    assert np.array_equal(after[: cut - 3], before[: cut - 3])
    assert before[cut:].any() and not after[cut:].any()
    assert (catalog.animal(amber.id).individual, catalog.animal(amber.id).side) == (AMBER, "left")
    assert catalog.animal(basil.id) == basil
    assert_in_step(studio)


@in_memory_only
def test_new_deleted_and_redrawn_regions(studio, catalog):
    cleo, dune = catalog.animals()[2:]
    editor = studio.open(cleo.photo_id).change(cleo.id, delete=True).change(dune.id, delete=True)
    editor.add(block(45, 58, 30, 50), individual=AMBER).add(block(10, 38, 50, 75)).submit()
    assert studio.sync().received == 1
    redrawn, new = catalog.animals()[2:]
    assert (redrawn.id, redrawn.individual, redrawn.box) == (dune.id, DUNE, Box(50, 10, 25, 28))
    assert (new.individual, new.box) == (AMBER, Box(30, 45, 20, 13))
    editor.submit()  # the same tab again
    assert studio.sync().received == 0
    assert_in_step(studio)


@in_memory_only
def test_an_annotation_begun_from_nothing_deletes_nothing(studio, catalog):
    editor = studio.open(catalog.animals()[2].photo_id)
    editor.edition, editor.regions = None, {}
    editor.add(block(45, 58, 30, 50)).submit()
    studio.sync()
    assert catalog.counts().animals == 5
    assert_in_step(studio)


@in_memory_only
def test_two_animals_swap_names(studio, catalog):
    cleo, dune = catalog.animals()[2:]
    studio.open(cleo.photo_id).change(cleo.id, individual=DUNE).change(dune.id, individual=CLEO).submit()
    studio.sync()
    assert [animal.individual_id for animal in catalog.animals()[2:]] == [dune.individual_id, cleo.individual_id]


def test_changes_in_the_app_reach_an_annotated_task_without_an_echo(studio, catalog):
    cleo, dune = catalog.animals()[2:]
    correct = catalog.correct("tester")
    studio.annotate(cleo, side="right")
    studio.sync()
    for change in (
        lambda: correct.undo(catalog.history()[0].id),
        lambda: correct.rename(CLEO, "007"),
        lambda: correct.merge(DUNE, AMBER),
        lambda: correct.set_mask(catalog.animal(cleo.id), Region.from_mask(block(5, 9, 5, 9), SMALL, Origin.PERSON)),
        lambda: correct.add_animal(cleo.photo_id, Region.from_mask(block(50, 55, 5, 9), SMALL, Origin.PERSON)),
        lambda: correct.delete_animal(catalog.animal(dune.id)),
    ):
        change()
        assert studio.sync() == Report(sent=1)
        assert_in_step(studio)
    assert all(np.array_equal(view[cleo.id].mask, block(5, 9, 5, 9)) for view in studio.shown(cleo.photo_id))


@in_memory_only
def test_a_tab_opened_earlier_takes_back_nothing(studio, catalog):
    cleo, dune = catalog.animals()[2:]
    editor, correct = studio.open(cleo.photo_id), catalog.correct("tester")
    correct.set_labels(cleo, individual=AMBER)
    correct.rename(DUNE, "Dune II")
    correct.add_animal(cleo.photo_id, Region.from_mask(block(50, 55, 5, 9), SMALL, Origin.PERSON))
    studio.sync()
    editor.change(cleo.id, side="right").change(dune.id, individual=BASIL).submit()
    studio.sync()
    assert [(a.individual, a.side) for a in catalog.animals()[2:]] == [(AMBER, "right"), (BASIL, "left"), (None, None)]
    editor.change(cleo.id, side="left").submit()
    studio.sync()
    assert catalog.animal(cleo.id).side == "left"
    assert_in_step(studio)


def test_when_both_sides_changed_both_versions_are_kept(studio, catalog):
    cleo = catalog.animals()[2]
    studio.annotate(cleo, individual=AMBER, mask=block(10, 30, 5, 30))
    correct = catalog.correct("tester")
    moved = correct.set_labels(cleo, individual=BASIL)
    correct.set_mask(moved, Region.from_mask(block(20, 40, 5, 30), SMALL, Origin.PERSON))
    assert studio.sync().received == 0
    mask, name = questions.open_questions(catalog.record)
    assert (name.ours.individual, name.theirs.individual, name.annotator) == (BASIL, AMBER, ANNOTATOR)
    questions.take_theirs(catalog.record, mask, "tester")
    questions.keep_ours(catalog.record, name)
    with pytest.raises(Conflict):
        questions.keep_ours(catalog.record, name)
    assert np.array_equal(full_mask(catalog, cleo, SMALL), block(10, 30, 5, 30))
    assert catalog.animal(cleo.id).individual == BASIL
    studio.sync()
    assert_in_step(studio)


@in_memory_only
def test_a_deletion_against_an_edit_is_asked_about(studio, catalog):
    cleo, dune = catalog.animals()[2:]
    studio.open(cleo.photo_id).change(cleo.id, delete=True).change(dune.id, side="right").submit()
    catalog.correct().set_labels(cleo, side="right")
    catalog.correct().delete_animal(dune)
    studio.sync()
    assert [animal.id for animal in catalog.animals()[2:]] == [cleo.id]
    for question in questions.open_questions(catalog.record):
        questions.take_theirs(catalog.record, question, "tester")
    assert [(animal.id, animal.side) for animal in catalog.animals()[2:]] == [(dune.id, "right")]
    studio.sync()
    assert_in_step(studio)


@in_memory_only
def test_work_on_a_deleted_photo_is_kept(studio, catalog):
    photo_id = catalog.animals()[2].photo_id
    studio.open(photo_id).add(block(45, 58, 30, 50), individual=AMBER).submit()
    catalog.correct().delete_photo(photo_id)
    studio.sync()
    assert len(studio.listed()) == 1
    questions.take_theirs(catalog.record, only_question(catalog), "tester")
    assert [animal.individual for animal in catalog.animals()[2:]] == [CLEO, DUNE, AMBER]
    studio.sync()
    assert_in_step(studio)


@pytest.mark.parametrize("sync_between", [False, True])
def test_two_annotators_disagree(studio, catalog, sync_between):
    cleo = catalog.animals()[2]
    studio.annotate(cleo, individual=AMBER, side="right")
    if sync_between:
        studio.sync()
    studio.annotate(cleo, by=COLLEAGUE, individual=BASIL, side="right")
    studio.sync()
    question = only_question(catalog)
    assert (question.ours.individual, question.theirs.individual, question.annotator) == (AMBER, BASIL, COLLEAGUE)
    questions.take_theirs(catalog.record, question, "tester")
    assert catalog.animal(cleo.id).individual == BASIL
    studio.sync()
    assert_in_step(studio)


def test_a_mistyped_name_is_a_question(studio, catalog):
    cleo, dune = catalog.animals()[2:]
    studio.open(cleo.photo_id).change(cleo.id, individual="Practice Ambr").change(dune.id, individual="NA").submit()
    assert studio.sync() == Report()
    typo, newcomer = questions.open_questions(catalog.record)
    assert typo.unknown_name and questions.near_names(catalog.record, typo.theirs.individual)[0] == AMBER
    with pytest.raises(ResightError, match="no individual"):
        questions.take_theirs(catalog.record, typo, "tester")
    questions.take_theirs(catalog.record, typo, "tester", name=AMBER)
    questions.take_theirs(catalog.record, newcomer, "tester", new=True)
    assert [animal.individual for animal in catalog.animals()] == [AMBER, BASIL, AMBER, "NA"]
    studio.sync()
    assert_in_step(studio)


@in_memory_only
def test_an_annotator_mends_their_own_typo_with_a_former_name(studio, catalog):
    cleo = catalog.animals()[2]
    catalog.correct().rename(AMBER, "A1")
    editor = studio.annotate(cleo, individual="Practice Ambr")
    studio.sync()
    editor.change(cleo.id, individual=AMBER).submit()
    studio.sync()
    assert (questions.count(catalog.record), catalog.animal(cleo.id).individual) == (0, "A1")
    assert_in_step(studio)


def test_skips_and_deletions_on_the_server_delete_nothing(studio, catalog):
    amber, _, cleo, _ = catalog.animals()
    editor = studio.annotate(cleo, side="right")
    studio.sync()
    before = catalog.animals()
    studio.delete_annotation(editor.annotation_id)
    studio.skip(studio.task(amber.photo_id).id)
    assert studio.sync() == Report()
    studio.server.delete_task(studio.task(cleo.photo_id).id)
    studio.server.upload(ledger.link(catalog.record).project, "someone-elses.jpg", b"keeps the count the same")
    assert studio.sync() == Report(sent=1)
    studio.delete_project()
    assert studio.sync() == Report(sent=2)
    assert catalog.animals() == before
    assert_in_step(studio)


@in_memory_only
def test_connecting_again_repeats_nothing(studio, catalog):
    cleo = catalog.animals()[2]
    studio.annotate(cleo, side="right")
    studio.sync()
    catalog.correct().set_labels(catalog.animal(cleo.id), side="top")
    ledger.start_afresh(catalog.record, ledger.link(catalog.record).server)
    assert studio.sync().received == 0
    studio.annotate(cleo, individual=AMBER)
    studio.sync()
    assert (len(studio.listed()), catalog.animal(cleo.id).side) == (2, "top")


@in_memory_only
def test_a_lost_original_holds_up_no_other_photo(studio, catalog):
    amber = catalog.animals()[0]
    catalog.store.originals.path(amber.digest, amber.suffix).unlink()
    studio.delete_project()
    report = studio.sync()
    assert (report.sent, [failure.file for failure in report.failures]) == (1, [amber.file])
    assert len(outgoing.waiting(catalog.record)) == 1


@in_memory_only
def test_a_damaged_mask_deletes_nothing(studio, catalog):
    before = catalog.animals()
    studio.annotate(before[2], mask=np.ones((7, 9), bool))
    studio.sync()
    assert catalog.animals() == before


class Killed(BaseException):
    pass


class DiesAfter:
    """The server does the call, and the sync never hears of it."""

    def __init__(self, server, call):
        self._server, self._call = server, call

    def __getattr__(self, name):
        def call(*arguments):
            result = getattr(self._server, name)(*arguments)
            if name == self._call:
                raise Killed
            return result

        return call


def test_a_kill_after_any_write_leaves_no_duplicate_and_no_echo(studio, catalog):
    cleo = catalog.animals()[2]
    studio.delete_project()
    for call in ("create_project", "upload", "set_prediction", "set_data"):
        with pytest.raises(Killed):
            sync(catalog, DiesAfter(studio.server, call), top=0)
    studio.sync()
    studio.annotate(cleo)
    catalog.correct().set_labels(cleo, individual=AMBER)
    with pytest.raises(Killed):
        sync(catalog, DiesAfter(studio.server, "set_annotation"), top=0)
    assert studio.sync() == Report(sent=1)
    assert catalog.animal(cleo.id).individual == AMBER
    assert_in_step(studio)


@in_memory_only
def test_an_upload_that_lands_after_its_replacement_is_removed(studio, catalog):
    name = studio.listed()[0].image.rpartition("/")[2]
    studio.server.upload(ledger.link(catalog.record).project, name, b"late")
    studio.sync()
    assert_in_step(studio)


@in_memory_only
def test_a_region_drawn_twice_is_one_animal(studio, catalog):
    studio.open(catalog.animals()[2].photo_id).add(block(45, 58, 30, 50)).add(block(45, 58, 30, 50)).submit()
    studio.sync()
    assert catalog.counts().animals == 5
    assert_in_step(studio)
