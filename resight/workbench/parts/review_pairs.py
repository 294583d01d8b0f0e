"""The pair on show in Review, its keys, and the pairs that are loaded ahead."""

from collections.abc import Sequence
from concurrent.futures import wait

from annotations.review.sitting import Answer, Question, Sitting
from reid_core.catalog import queries
from reid_core.catalog.queries import Animal
from reid_core.errors import ResightError
from reid_core.wording import counted
from resight.widgets.pair_viewer import Key, Pair, Picture, Press, new_presses, show_pair_viewer, wants_heatmaps
from resight.workbench.state.review_pictures import Pictures
from resight.workbench.state.reviewing import Desk, Reviewing

ANSWERS = {
    "s": (Answer.SAME, "Same"),
    "d": (Answer.DIFFERENT, "Different"),
    "u": (Answer.UNSURE, "Unsure"),
    "n": (Answer.NEW, "New individual"),
    "c": (Answer.CANT_TELL, "Can’t tell"),
    "x": (Answer.UNIDENTIFIABLE, "Unidentifiable"),
    "l": (Answer.LATER, "Later"),
    "o": (Answer.TAKE_OUT, "Take photo out"),
}
UNDO, AS_SUGGESTED = "z", "g"
LABELS: dict[str, tuple[str, int | str, str]] = {
    "1": ("quality", 1, "Poor"),
    "2": ("quality", 2, "Fair"),
    "3": ("quality", 3, "Good"),
    "7": ("distinctiveness", 1, "Faint"),
    "8": ("distinctiveness", 2, "Fair"),
    "9": ("distinctiveness", 3, "Clear"),
    ",": ("side", "left", "Left"),
    ".": ("side", "right", "Right"),
}
KEYS = [
    *(Key(key, label, primary=answer == Answer.SAME) for key, (answer, label) in ANSWERS.items()),
    Key(UNDO, "Undo", undoes=True),
    *(Key(key, label, group=name.capitalize(), stays=True) for key, (name, _, label) in LABELS.items()),
    Key(AS_SUGGESTED, "As suggested", group="Quality", stays=True),
]
MOST_OWN, MOST_OTHERS = 60, 8  # pictures in a strip
AHEAD_SECONDS = 0.05  # pictures that take longer come with the next refresh
HEATMAPS_AHEAD = 3


def take_presses(desk: Desk, key: str) -> None:
    """A refusal stays in view even if later presses went well."""
    done, refusals = "", []
    for press in new_presses(key):
        try:
            done = f"{_take(desk.sitting, press)}."
        except ResightError as error:
            refusals.append(str(error))
        if press.landed and press.key != UNDO:
            desk.sitting.turn_to(press.landed)
        desk.notice = " ".join(dict.fromkeys(refusals)) or done


def show_pairs(reviewing: Reviewing, desk: Desk, key: str, when_empty: str) -> None:
    questions, previous, record = desk.sitting.questions(), desk.sitting.previous, reviewing.queue.record
    listed = [*questions, previous] if questions and previous and previous not in questions else questions
    ids = {other for each in listed if each.suggestion for _, other in each.suggestion.matches}
    others, pictures = {each.id: each for each in queries.animals_among(record, ids)}, reviewing.pictures
    sides = [_main_animals(each, others) for each in listed]
    making = [[pictures.picture(animal, urgent=True) for animal in (*own, *other)] for own, other in sides]
    wait(making[0] if making else [])
    wait([future for each in making for future in each], AHEAD_SECONDS)
    pairs: list[Pair] = []
    heat = wants_heatmaps(key)
    for question, (own, other), futures in zip(listed, sides, making, strict=True):
        if not all(future.done() for future in futures) or (question.suggestion and not other):
            continue
        leads = {key: question.leads[answer] for key, (answer, _) in ANSWERS.items() if answer in question.leads}
        if not pairs:
            own = [*own, *(each for each in question.encounter.animals if each not in own)][:MOST_OWN]
            if other:
                further = "individual_id = ? AND id != ?", other[0].individual_id, other[0].id
                more = queries.animals(record, *further, order=f"date DESC, id DESC LIMIT {MOST_OTHERS}")
                other = list(dict.fromkeys([*other, *more]))[:MOST_OTHERS]
            leads |= {UNDO: previous.id} if previous else {}
        heated = heat and len(pairs) < HEATMAPS_AHEAD and other and other[0].individual
        maps = pictures.heatmaps(own[0], other[0]) if heated else None
        left, right = _left(question, own, pictures), _right(question, other, pictures)
        heatmaps = maps.result() if maps and maps.done() else None
        pairs.append(Pair(question.id, left, right, _titles(question), heatmaps, leads, _without(question)))
    show_pair_viewer(key, pairs, KEYS, desk.notice if pairs else f"{desk.notice} {when_empty}")


def _take(sitting: Sitting, press: Press) -> str:
    if press.key == UNDO:
        return sitting.undo()
    if press.key in ANSWERS:
        return sitting.answer(press.pair or "", ANSWERS[press.key][0], press.left, press.right)
    if press.key == AS_SUGGESTED:
        return sitting.grade_as_suggested(press.pair or "")
    name, value, _ = LABELS[press.key]
    return sitting.label(press.pair or "", press.left, name, value)


def _main_animals(question: Question, others: dict[int, Animal]) -> tuple[list[Animal], list[Animal]]:
    """Of each side, the best match first."""
    encounter, matches = question.encounter, question.suggestion.matches if question.suggestion else ()
    own = {animal.id: animal for animal in encounter.animals}
    left = dict.fromkeys([*(own[each] for each, _ in matches[:1]), *encounter.picks])
    return list(left), list(dict.fromkeys(others[each] for _, each in matches if each in others))


def _left(question: Question, animals: Sequence[Animal], pictures: Pictures) -> list[Picture]:
    partners, shown = dict(question.suggestion.matches if question.suggestion else ()), []
    for animal in animals:
        if (made := pictures.picture(animal, urgent=False)).done():
            look = question.encounter.looks[animal.id]
            side = f"{animal.side} side" if animal.side else look.side and f"{look.side} side (suggested)"
            faults = f" ({', '.join(look.quality.faults)})" if look.quality.faults else ""
            quality = f"suggested quality {look.quality.grade}{faults}"
            lit = [key for key, (name, value, _) in LABELS.items() if getattr(animal, name) == value]
            caption = _joined(side, quality, _when(animal), animal.file)
            shown.append(Picture(animal.id, made.result(), caption, partners.get(animal.id), lit))
    return shown


def _right(question: Question, animals: Sequence[Animal], pictures: Pictures) -> list[Picture]:
    partners = {other: own for own, other in reversed(question.suggestion.matches)} if question.suggestion else {}
    return [
        Picture(
            animal.id,
            made.result(),
            _joined(animal.side and f"{animal.side} side", _when(animal), animal.file),
            partners.get(animal.id),
        )
        for animal in animals
        if (made := pictures.picture(animal, urgent=False)).done()
    ]


def _titles(question: Question) -> tuple[str, str]:
    encounter, suggestion = question.encounter, question.suggestion
    own = _joined("Who is this?", counted(len(encounter.animals), "photo"))
    if suggestion is None:
        return own, "No candidate is left. Is it a new individual?"
    chance = None if suggestion.probability is None else f"{min(suggestion.probability, 0.99):.0%}"
    return own, _joined(suggestion.individual, f"candidate {suggestion.rank}", chance)


def _without(question: Question) -> list[str]:
    lacking = [] if question.suggestion else [Answer.SAME, Answer.DIFFERENT, Answer.UNSURE]
    lacking += [] if question.encounter.animals[1:] else [Answer.TAKE_OUT]
    return [key for key, (answer, _) in ANSWERS.items() if answer in lacking]


def _when(animal: Animal) -> str:
    return (animal.date or "")[:19].replace("T", " ")


def _joined(*parts: str | None) -> str:
    return " · ".join(filter(None, parts))
