import shutil

import pytest
from playwright.sync_api import expect

from annotations.review.disagreements import disagreement, open_disagreements
from annotations.review.second_review import Question, agreement, answer, next_question, questions
from reid_core import Catalog
from reid_core.errors import Conflict, ResightError
from tests.results.plain_record import add, empty_catalog, open_screen
from tests.workbench.test_browser import open_page, press, see, server


@pytest.fixture
def catalog(tmp_path):
    catalog = empty_catalog(tmp_path)
    for name, encounter in ("A1", "A1", "A2", "B1", "B2", "C1"):
        add(catalog, name, encounter=encounter)
    return catalog


def opine(catalog, animal, candidates, match, reviewer="Ben", sure=True):
    question = Question(catalog.animal(animal), [catalog.animal(each) for each in candidates])
    answer(catalog.record, question, reviewer, match and catalog.animal(match), sure)


def test_agreement_is_counted_for_each_person(catalog):
    opine(catalog, 1, [3, 4], 3)
    opine(catalog, 6, [3, 4], None, "ben")  # rightly none: it was seen once
    opine(catalog, 3, [1, 4], 4)
    opine(catalog, 4, [1, 5], None, "Cy")
    opine(catalog, 5, [1, 4], None, "Cy", sure=False)

    overall, reviewers, deciders = agreement(catalog.record)

    assert (overall, overall.rate) == ((2, 2, 1), 0.5)
    assert (reviewers, deciders) == ({"Ben": (2, 1, 0), "Cy": (0, 1, 1)}, {"Ana": (2, 2, 1)})
    assert open_disagreements(catalog.record) == [3, 4]
    assert [each.individual for each in catalog.animals()] == list("AAABBC")


def test_no_one_reviews_their_own_decision_and_no_encounter_is_reviewed_twice(catalog):
    catalog.correct("Cy").move([catalog.animal(6)], "B")
    for reviewer, animal in (("ANA", 1), ("Cy", 6), ("Ana", 6)):
        with pytest.raises(ResightError, match="must be another person"):
            opine(catalog, animal, [3], 3, reviewer)
    opine(catalog, 1, [3], 3)
    with pytest.raises(Conflict):
        opine(catalog, 2, [3], 3, "Cy")


@pytest.mark.parametrize(
    ("label", "names"), [("It is A", "AAABBC"), ("It is B", "BBABBC"), ("Merge A into B", "BBBBBC")]
)
def test_a_disagreement_is_settled_for_the_whole_encounter(catalog, monkeypatch, label, names):
    opine(catalog, 2, [3, 4], 4)
    screen = open_screen("trust", catalog, monkeypatch, **{"trust-section": "Agreement"})

    next(each for each in screen.button if each.label == label).click().run()

    assert "".join(each.individual for each in catalog.animals()) == names
    assert (open_disagreements(catalog.record), agreement(catalog.record)[0].rate) == ([], 0)
    catalog.correct().undo(catalog.history()[0].id)
    assert disagreement(catalog, *open_disagreements(catalog.record)).match.individual == "B"


@pytest.mark.parametrize(
    ("match", "listed", "given", "names"),
    [
        (4, "[keep, move, merge]", "move", list("BBABBC")),
        (None, "Ana said A. Ben said none of those shown.  [keep, new]", "new", ["ID-001", "ID-001", *"ABBC"]),
    ],
)
def test_a_disagreement_is_listed_and_settled_by_command(catalog, resight, match, listed, given, names):
    opine(catalog, 2, [3, 4], match)
    where = "--catalog", catalog.folder
    (line,) = resight("second-review", "list", *where).out.splitlines()
    assert line.startswith("1  ") and line.endswith(listed)
    refused = resight("second-review", "settle", 1, "new" if match else "move", *where)
    assert (refused.status, "Choose: keep" in refused.err) == (2, True)

    assert resight("second-review", "settle", 1, given, *where, "--author", "Cy").status == 0

    assert ([each.individual for each in catalog.animals()], catalog.history()[0].author) == (names, "Cy")
    assert "no open disagreement 1" in resight("second-review", "settle", 1, "keep", *where).err


def test_a_merge_does_not_make_its_author_the_decider(catalog):
    catalog.correct("Cy").merge("C", "B")
    opine(catalog, 6, [4], 4)
    assert list(agreement(catalog.record)[2]) == ["Ana"]


def test_opinions_are_asked_for_and_taken_by_command(herd_catalog, resight, tmp_path):
    folder, expected = tmp_path / "for Ben", list(questions(herd_catalog, "Ben"))[:6]
    ask = "second-review", "ask", folder, "--catalog", herd_catalog.folder, "--reviewer", "Ben", "--count", 6
    assert (resight(*ask).status, resight(*ask).status) == (0, 2)
    assert sorted(each.name for each in folder.iterdir())[-3:] == ["006.jpg", "answers.csv", "questions.json"]
    right = "abcd"[[each.individual for each in expected[0].candidates].index(expected[0].animal.individual)]
    said = [right, "None", "unsure", "", "Z", "A"]
    rows = ["Picture;Answer", *(f"00{number}.jpg;{each}" for number, each in enumerate(said, 1))]
    (folder / "answers.csv").write_text("\r\n".join(rows).replace("006", "007"), "utf-16")

    taken = resight("second-review", "take", folder, "--catalog", herd_catalog.folder)

    assert (taken.status, agreement(herd_catalog.record)[1]) == (1, {"Ben": (1, 1, 1)})
    assert 'line 6: "Z" is not an answer' in taken.err and 'line 7: "007.jpg" is not one' in taken.err


def test_each_encounter_is_asked_once_with_its_individual_somewhere_among_the_candidates(herd_catalog):
    assert next_question(herd_catalog, "Tester") is None
    places = []
    while question := next_question(herd_catalog, "Ben"):
        names = [each.individual for each in question.candidates]
        assert len(set(names)) == 4
        assert question.animal not in question.candidates
        places.append(names.index(question.animal.individual))
        answer(herd_catalog.record, question, "Ben", question.candidates[places[-1]])

    assert agreement(herd_catalog.record)[0] == (8, 0, 0)
    assert len(set(places)) > 1


def test_a_blind_opinion_in_the_browser(page, herd_catalog, tmp_path):
    catalog = Catalog(shutil.copytree(herd_catalog.folder, tmp_path / "home" / "Herd"))
    with server(tmp_path / "home") as url:
        page.goto(url)
        open_page(page, "trust")
        press(page, "Start the hunt")
        see(page, "Hunt again")
        page.get_by_role("tab", name="Second review").click()
        see(page, "a fair sample")
        press(page, "Start")
        see(page, "Who is this?")
        expect(page.get_by_text("Practice")).to_have_count(0)
        page.keyboard.press("n")
        see(page, "Saved.")
        page.get_by_role("tab", name="Agreement").click()
        see(page, "1 disagreement to settle")
        press(page, "Look closely")
        expect(page.get_by_role("dialog").get_by_text("Practice").first).to_be_visible()
    assert agreement(catalog.record)[0] == (0, 1, 0)
