from dataclasses import replace

import pytest

from annotations.review import judgements
from annotations.review.pool import Pool
from annotations.review.review_queue import ReviewQueue
from annotations.review.sitting import Answer, Sitting
from reid_core import Catalog, Settings
from reid_core.catalog import edits
from reid_core.errors import Conflict
from reid_core.media.encode import to_jpeg
from reid_core.practice.herd import draw_photo
from reid_core.sources import entries_from_uploads


def animal(catalog, file):
    return next(each for each in catalog.animals() if each.file == file)


def ask(sitting, file):
    """Leaves the others for later until this one is on show."""
    for _ in range(12):
        question = sitting.questions()[0]
        if file in [each.file for each in question.encounter.animals]:
            return question
        sitting.answer(question.id, Answer.LATER)
    raise AssertionError(f"{file} is never asked")


def say(sitting, file, answer, **shown):
    return sitting.answer(ask(sitting, file).id, answer, **shown)


@pytest.fixture
def sitting(review_queue, monkeypatch):
    monkeypatch.setattr(Pool, "search", lambda *_: pytest.fail("A kept search was made again."))
    return Sitting(review_queue, "Ana")


def test_one_answer_names_the_whole_encounter_and_one_undo_takes_it_back(season, sitting):
    first, question = season.individuals()[0].name, ask(sitting, "burst-1.jpg")
    assert (question.suggestion.individual, len(question.encounter.animals)) == (first, 2)
    sitting.answer(question.id, Answer.SAME)
    assert [animal(season, f"burst-{at}.jpg").individual for at in (1, 2)] == [first, first]
    assert season.history()[0].author == "Ana"
    assert season.history()[1].summary.startswith("Imported")
    sitting.undo()
    sitting.queue.prepare()
    assert sitting.questions()[0].id == question.id
    assert season.counts().named == 8


def test_an_unknown_seen_three_times_becomes_one_new_individual(season, sitting):
    say(sitting, "stranger-1.jpg", Answer.NEW)
    name = animal(season, "stranger-1.jpg").individual
    for file in ("stranger-2.jpg", "stranger-3.jpg"):
        assert ask(sitting, file).suggestion.individual == name
        say(sitting, file, Answer.SAME)
    assert (season.counts().individuals, len(season.animals(name))) == (5, 3)


def test_the_pair_after_each_answer_is_known_before_it_is_given(sitting):
    for answer in (Answer.DIFFERENT, Answer.UNSURE, Answer.SAME, Answer.NEW, Answer.CANT_TELL):
        question, *ahead = sitting.questions()
        assert question.leads[answer] in [each.id for each in ahead]
        sitting.answer(question.id, answer)
        assert sitting.questions()[0].id == question.leads[answer]


def test_a_rejection_follows_merges_and_renames_and_lasts(season, sitting):
    question = ask(sitting, "known.jpg")
    rejected, second = (each.individual for each in sitting.queue.candidates(question.encounter)[:2])
    sitting.answer(question.id, Answer.DIFFERENT)
    season.correct().merge(rejected, second)
    season.correct().rename(second, "Renamed")
    reopened = ReviewQueue(Catalog(season.folder))
    reopened.prepare()
    left = [each.individual for each in reopened.candidates(question.encounter)]
    assert sorted(left) == sorted({each.name for each in season.individuals()} - {"Renamed"})
    say(sitting, "known.jpg", Answer.SAME)
    pair = sorted(each.individual_id for each in (animal(season, "known.jpg"), season.animals("Renamed")[0]))
    assert judgements.individuals_told_apart(season.record) == {tuple(pair): "different"}


def test_an_answer_follows_a_merge_made_since_the_pair_was_shown(season, sitting):
    question, last = ask(sitting, "known.jpg"), season.individuals()[-1].name
    season.correct().merge(question.suggestion.individual, last)
    sitting.answer(question.id, Answer.SAME)
    assert animal(season, "known.jpg").individual == last


def test_two_reviewers_get_other_encounters_and_overwrite_nothing(season, sitting):
    other = Sitting(sitting.queue, "Ben")
    own, theirs = ({each.encounter.code for each in one.questions()} for one in (sitting, other))
    assert (len(own), len(theirs), own & theirs) == (4, 1, set())
    question = sitting.questions()[0]
    season.record.rows("UPDATE review_claims SET until = 0")  # Ana has gone for tea
    other.answer(ask(other, question.encounter.animals[0].file).id, Answer.UNIDENTIFIABLE)
    with pytest.raises(Conflict, match="Ben changed this animal"):
        sitting.answer(question.id, Answer.SAME)
    assert season.counts().named == 8


def test_new_is_refused_when_someone_has_just_named_the_same_animal(season, sitting):
    question = ask(sitting, "stranger-2.jpg")
    season.correct("Ben").set_labels(animal(season, "stranger-1.jpg"), new=True, individual="Stray")
    with pytest.raises(Conflict, match="Stray has turned up"):
        sitting.answer(question.id, Answer.NEW)
    assert sitting.questions()[0].suggestion.individual == "Stray"


def test_a_photo_that_is_taken_out_is_not_named_with_the_rest(season, sitting):
    say(sitting, "burst-1.jpg", Answer.TAKE_OUT, own=animal(season, "burst-2.jpg").id)
    question = sitting.questions()[0]
    assert [each.file for each in question.encounter.animals] == ["burst-1.jpg"]
    sitting.answer(question.id, Answer.SAME)
    assert animal(season, "burst-2.jpg").individual is None
    sitting.undo(), sitting.undo()
    assert len(sitting.questions()[0].encounter.animals) == 2


def test_quality_is_of_a_photo_and_distinctiveness_of_the_encounter(season, sitting):
    question, first = ask(sitting, "burst-1.jpg"), animal(season, "burst-1.jpg")
    sitting.label(question.id, first.id, "quality", 1)
    sitting.label(question.id, first.id, "distinctiveness", 3)
    sitting.answer(question.id, Answer.SAME)
    graded = [animal(season, f"burst-{at}.jpg") for at in (1, 2)]
    assert [(each.quality, each.distinctiveness) for each in graded] == [(1, 3), (None, 3)]


def test_an_old_unknown_comes_back_only_when_a_likely_candidate_has_turned_up(season, sitting):
    say(sitting, "stranger-1.jpg", Answer.CANT_TELL)
    say(sitting, "known.jpg", Answer.CANT_TELL)
    assert sitting.queue.retries() == []
    say(sitting, "stranger-2.jpg", Answer.NEW)
    sitting.retry(retries := sitting.queue.retries())
    assert [each.encounter.animals[0].file for each in retries] == ["stranger-1.jpg"]
    say(sitting, "stranger-1.jpg", Answer.SAME)
    assert animal(season, "stranger-1.jpg").individual == animal(season, "stranger-2.jpg").individual
    assert sitting.questions() == []


def test_an_animal_named_elsewhere_is_searched_before_anything_is_called_new(season, review_queue):
    sitting = Sitting(review_queue, "Ana")
    for file in ("burst-1.jpg", "known.jpg", "stranger-2.jpg", "stranger-3.jpg"):
        say(sitting, file, Answer.UNIDENTIFIABLE)
    question = ask(sitting, "stranger-1.jpg")
    [entry] = entries_from_uploads([("late.jpg", to_jpeg(draw_photo(7, 3)[0]))])
    season.import_photos([replace(entry, individual="Late")], crops=True)
    with pytest.raises(Conflict, match="still being compared"):
        sitting.answer(question.id, Answer.NEW)
    review_queue.prepare()
    assert review_queue.candidates(question.encounter)[0].individual == "Late"


def test_a_catalog_without_any_name_can_be_started_by_review(season, tmp_path):
    catalog = Catalog(tmp_path / "first season", Settings())
    for file in ("known.jpg", "stranger-1.jpg", "stranger-2.jpg"):
        catalog.store.originals.keep(photo := season.store.photo(each := animal(season, file)))
        with catalog.record.action("Added", "tester") as action:
            edits.add_animal(action, edits.add_photo(action, photo), season.store.region(each))
    (queue := ReviewQueue(catalog)).prepare()
    sitting = Sitting(queue, "Ana")
    assert ask(sitting, "known.jpg").suggestion is None
    say(sitting, "known.jpg", Answer.NEW)
    say(sitting, "stranger-1.jpg", Answer.NEW)
    assert [each.individual for each in queue.candidates(ask(sitting, "stranger-2.jpg").encounter)] == [
        "ID-002",
        "ID-001",
    ]


def test_an_unticked_match_is_on_no_ones_sheet_and_loses_its_flag_with_its_name(season, calibrate):
    calibrate()
    (queue := ReviewQueue(season)).prepare()
    sitting = Sitting(queue, "Ana")
    sitting.accept([], sheet := sitting.sheet())
    assert (len(sheet), list(queue.confident())) == (2, [])
    say(sitting, "known.jpg", Answer.SAME)
    assert animal(season, "known.jpg").flag is None
