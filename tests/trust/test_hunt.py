import json

import pytest

from annotations.review.doubts import doubt, settle
from annotations.review.hunt import hunt, last_hunt
from annotations.review.hunt_notes import NOTES_FILE, HuntNotes, Search
from annotations.review.lookalikes import Likeness, Lookalikes, Match
from annotations.review.suspicions import Suspicions
from reid_core.errors import Conflict, ResightError
from reid_core.practice.herd import NAMES
from resight.cli import main
from tests.results.plain_record import add, empty_catalog, open_screen


def doubts_of(catalog):
    return [doubt(catalog.record, each) for each in last_hunt(catalog).suspicions]


def words(catalog):
    return [each.in_words for each in doubts_of(catalog)]


@pytest.fixture
def hunted(tmp_path):
    """Hunted with made-up scores. Each letter is one true animal, and a capital shows its right flank."""
    catalog, truth = empty_catalog(tmp_path), {}
    herd = {"A": "aaa", "A2": "aa", "B": "bbbc", "C": "ccc", "D": "ddD", "E": "eeex", "F": "ff"}
    for name, photos in herd.items():
        truth |= {add(catalog, name, side="left" if each.islower() else "right")[0]: each for each in photos}
    animals, searches = catalog.animals(), {}
    for animal in animals:
        best = {}
        for other in sorted(animals, key=lambda each: truth[each.id] == truth[animal.id]):
            if other is not animal:
                best[other.individual] = Match(other.id, 9 if truth[other.id] == truth[animal.id] else 1)
        own = best.pop(animal.individual)
        searches[animal.id] = Search("", [], Likeness(sorted(best.values(), key=lambda m: -m.score), own), 1, 1)
    ranked = Suspicions(animals, searches, catalog.settings).ranked()
    HuntNotes(catalog.folder).conclude(catalog.record.revision, ranked)
    return catalog


def test_each_mistake_gets_its_own_kind_of_doubt_and_another_flank_none(hunted):
    assert words(hunted)[:2] == ["A2 and A may be one animal.", "8.jpg is named B, but more like C."]
    assert "18.jpg is named E, but unlike its other photos." in words(hunted)
    assert not [each for each in words(hunted) if each.startswith("14.jpg")]


def test_of_two_explanations_of_one_mistake_only_one_is_more_likely_than_not(hunted):
    odds = dict(zip(words(hunted), (each.evidence for each in last_hunt(hunted).suspicions), strict=True))
    assert odds["8.jpg is named B, but more like C."] > 0 > odds["C and B may be one animal."]


@pytest.mark.parametrize(
    ("at", "answer", "photos"),
    [
        (0, "merge", {"A": 5, "A2": 0}),
        (0, "merge-back", {"A": 0, "A2": 5}),
        (0, "right", {"A": 3, "A2": 2}),
        (1, "move", {"B": 3, "C": 4}),
        (1, "unname", {"B": 3, "C": 3}),
        (1, "right", {"B": 4, "C": 3}),
    ],
)
def test_an_answer_is_one_action_that_settles_the_doubt_until_it_is_undone(hunted, at, answer, photos):
    asked, actions = doubts_of(hunted)[at], len(hunted.history())

    settle(hunted, asked, answer, "Ben")

    counts = {each.name: each.photos for each in hunted.individuals()}
    assert {name: counts.get(name, 0) for name in photos} == photos
    assert asked.id not in [each.id for each in doubts_of(hunted)]
    assert (len(hunted.history()), hunted.history()[0].author) == (actions + 1, "Ben")
    hunted.correct().undo(hunted.history()[0].id)
    assert doubts_of(hunted)[at].in_words == asked.in_words


def test_doubts_follow_names_and_refuse_an_answer_to_what_has_changed(hunted):
    stale = doubts_of(hunted)[1]
    hunted.correct().rename("A", "Ada")
    hunted.correct().merge("B", "F")

    assert words(hunted)[:2] == ["A2 and Ada may be one animal.", "8.jpg is named F, but more like C."]
    with pytest.raises(Conflict):
        settle(hunted, stale, "move")
    with pytest.raises(ResightError, match="Choose one of: merge, merge-back, right"):
        settle(hunted, doubts_of(hunted)[0], "move")


def test_a_name_twice_in_a_frame_shows_without_a_hunt_and_is_mended_with_a_click(hunted, monkeypatch):
    first, second, _ = add(hunted, "F", "F", "C")
    assert words(hunted)[0] == "F is named twice in 21.jpg."

    screen = open_screen("trust", hunted, monkeypatch)
    next(each for each in screen.button if each.label == "Unname the second").click().run()

    assert [hunted.animal(each).individual for each in (first, second)] == ["F", None]
    assert "Unname the second" not in [each.label for each in screen.button]


def test_damaged_notes_are_named(hunted):
    (hunted.folder / NOTES_FILE).write_text("not a database" * 20)
    with pytest.raises(ResightError, match=r"hunt\.sqlite cannot be used"):
        last_hunt(hunted)


def test_a_real_hunt_finds_a_split_and_searches_again_only_what_changed(herd_catalog, monkeypatch, capsys):
    searched, search = [], Lookalikes.of
    monkeypatch.setattr(Lookalikes, "of", lambda *given: searched.append(given[1].individual) or search(*given))
    hunt(herd_catalog)
    assert len(searched) == 8

    herd_catalog.correct().split(herd_catalog.animals(NAMES[1])[1:], "Twin")
    command = ["hunt", "--catalog", str(herd_catalog.folder)]
    assert main([*command, "--json", "--top", "1"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert sorted(searched[8:]) == [NAMES[1], "Twin"]
    assert (found["kind"], found["answers"]["merge"]) == ("two-names", f"Merge Twin into {NAMES[1]}")

    assert main([*command, "--settle", found["id"], "right"]) == 0
    assert main([*command, "--settle", found["id"], "merge"]) == 2
    hunt(herd_catalog)
    assert len(searched) == 10
    assert f"Twin and {NAMES[1]} may be one animal." not in words(herd_catalog)
