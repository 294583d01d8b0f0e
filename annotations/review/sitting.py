"""One person going through the queue, a pair at a time."""

import threading
import uuid
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import chain, islice

from cachetools import LRUCache

from annotations.review import answers, claims
from annotations.review.encounters import Encounter
from annotations.review.judgements import Verdict, judge
from annotations.review.review_queue import Match, ReviewQueue
from annotations.review.suggestions import Suggestion
from reid_core.catalog import edits, history, queries
from reid_core.catalog.record import Action
from reid_core.errors import Conflict, ResightError

AHEAD = 3  # answers, in any order, for which the next pair is known
SHEET_SIZE = 24


class Answer(StrEnum):
    SAME = "same"
    DIFFERENT = "different"
    UNSURE = "unsure"  # of this pair
    NEW = "new"
    CANT_TELL = "can't tell"  # who the encounter is
    UNIDENTIFIABLE = "unidentifiable"
    LATER = "later"
    TAKE_OUT = "take out"


@dataclass(frozen=True)
class Question:
    encounter: Encounter
    suggestion: Suggestion | None  # None when no candidate is left
    leads: dict[Answer, str] = field(default_factory=dict, compare=False)  # the id of the question after each answer

    @property
    def id(self) -> str:
        return f"{self.encounter.code} {self.suggestion.photo if self.suggestion else ''}"


class Sitting:
    """An answer names its question, so it applies to what the person saw whatever has happened since."""

    def __init__(self, queue: ReviewQueue, author: str) -> None:
        self.queue, self.author, self._record = queue, author, queue.record
        self._retries: list[int] | None = None  # while it goes through old unknowns instead
        self._holder, self._lock = uuid.uuid4().hex, threading.RLock()
        self._hand: list[int] = []  # an animal of each encounter that it has been dealt
        self._later: dict[int, None] = {}
        self._on_show: Question | None = None
        self._asked: LRUCache[str, Question] = LRUCache(4096)  # a slow browser may answer one from many trees ago
        self._done: list[tuple[int | None, Question]] = []  # actions, to undo

    def questions(self, ahead: int = AHEAD) -> list[Question]:
        """The one to answer now, then those that the next few answers lead to."""
        with self._lock:
            found = self._tree(self._dealt(), ahead)
            self._asked.update({each.id: each for each in found})
            self._on_show = found[0] if found else None
            return found

    def retry(self, retries: Iterable[Match] | None) -> None:
        """Goes through these old unknowns instead of the new photos, or with None back to those."""
        with self._lock:
            self._retries = None if retries is None else [each.encounter.ids[0] for each in retries]
            self._done = []

    @property
    def previous(self) -> Question | None:
        """The one that an undo goes back to."""
        return self._done[-1][1] if self._done else None

    def answer(self, question_id: str, answer: Answer, own: int | None = None, other: int | None = None) -> str:
        """`own` and `other` are the animals on show, if not the best match. Says what was done."""
        with self._lock:
            question = self._question(question_id)
            encounter, suggestion = question.encounter, question.suggestion
            own = own or (suggestion.matches[0][0] if suggestion else encounter.animals[0].id)
            self._on_show = None
            with self._record.transaction():
                action = Action(self._record, "", self.author)
                self._record_answer(action, question, answer, own, other or (suggestion.photo if suggestion else None))
            self._done.append((action.id, question))
            if answer == Answer.LATER:
                self._later |= dict.fromkeys(encounter.ids)
            if answer in (Answer.LATER, Answer.TAKE_OUT, Answer.CANT_TELL):
                self._hand = [each for each in self._hand if each not in encounter.ids]
            if answer == Answer.CANT_TELL and self._retries:
                self._retries = [each for each in self._retries if each not in encounter.ids]
            if answer == Answer.TAKE_OUT:
                self._hand.insert(0, next(each for each in encounter.ids if each != own))
            return action.summary

    def label(self, question_id: str, own: int | None, name: str, value: int | str) -> str:
        """The quality or side of the photo on show, or the distinctiveness of the animal in all of them."""
        question = self._question(question_id)
        ids = question.encounter.ids if name == "distinctiveness" or own is None else [own]
        return self._label(question, name, dict.fromkeys(ids, value), f"Set {name} to {value}")

    def grade_as_suggested(self, question_id: str) -> str:
        """The quality of every photo that has no grade yet."""
        question = self._question(question_id)
        looks, animals = question.encounter.looks, queries.animals_among(self._record, question.encounter.ids)
        grades = {each.id: looks[each.id].quality.grade for each in animals if not each.quality}
        return self._label(question, "quality", grades, "Took the suggested quality")

    def undo(self) -> str:
        with self._lock:
            if not self._done:
                raise ResightError("Nothing is left to undo here. The History screen has the earlier changes.")
            action_id, question = self._done[-1]
            kept = history.undo(self._record, action_id, self.author).kept if action_id else 0
            self._done.pop()
            self._later = {each: None for each in self._later if each not in question.encounter.ids}
            self._asked[question.id] = question
            self.turn_to(question.id)
            return "Undone, except for what was decided again since" if kept else "Undone"

    def turn_to(self, question_id: str) -> None:
        """The person is looking at this one, so it stays on show for as long as it is open."""
        with self._lock:
            if question := self._asked.get(question_id):
                self._on_show = question
                self._hand.insert(0, question.encounter.ids[0])

    def sheet(self) -> list[Match]:
        """Confident matches to accept at once, which no one else is dealt meanwhile."""
        with self._lock:
            taken = claims.held_by_others(self._record, self._holder)
            free = (each for each in self.queue.confident() if taken.isdisjoint(each.encounter.ids))
            return self.hold(list(islice(free, SHEET_SIZE)))

    def hold(self, sheet: Sequence[Match]) -> list[Match]:
        """Claims them, or renews the claim. Gives back those that no one else was dealt first."""
        with self._record.transaction():
            taken = claims.held_by_others(self._record, self._holder)
            held = [each for each in sheet if taken.isdisjoint(each.encounter.ids)]
            claims.hold(self._record, self._holder, (one for each in held for one in each.encounter.ids))
            return held

    def accept(self, ticked: Sequence[Match], unticked: Sequence[Match]) -> dict[Encounter, str]:
        """The unticked are left for a closer look, pair by pair."""
        return answers.accept(self._record, ticked, self.author, unticked)

    def _question(self, question_id: str) -> Question:
        with self._lock:
            if question := self._asked.get(question_id):
                return question
        raise Conflict("That pair is no longer open. Nothing was changed.")

    def _label(self, question: Question, name: str, values: Mapping[int, int | str], summary: str) -> str:
        with self._record.action(f"{summary} in {answers.in_words(question.encounter)}", self.author) as action:
            answers.require_waiting(action, question.encounter)
            for animal_id, value in values.items():
                edits.set_labels(action, animal_id, {name: value})
        if action.id:
            self._done.append((action.id, question))
        return action.summary

    def _record_answer(self, action: Action, question: Question, answer: Answer, own: int, other: int | None) -> None:
        encounter, what = question.encounter, answers.in_words(question.encounter)
        if answer == Answer.LATER:
            action.summary = f"Left {what} for later"
            return
        files = {animal.id: animal.file for animal in answers.require_waiting(action, encounter)}
        if answer == Answer.TAKE_OUT:
            action.summary = f"Took {files[own]} out of its encounter"
            answers.take_out(action, encounter, own)
        elif answer == Answer.UNIDENTIFIABLE:
            action.summary = f"Found {what} unidentifiable"
            answers.mark_unidentifiable(action, encounter)
        elif answer == Answer.CANT_TELL:
            action.summary = f"Could not tell who is in {what}"
            answers.set_aside(action, encounter)
        elif answer == Answer.NEW:
            self._require_nothing_likelier(question)
            name = queries.next_name(self._record)
            action.summary = f"New individual {name} in {what}"
            answers.name(action, encounter, name, new=True)
        elif other is None:
            raise ResightError("No candidate is left to compare with.")
        elif answer == Answer.SAME:
            name = answers.owner_of(self._record, other)
            action.summary = f"Confirmed {name} in {what}"
            answers.name(action, encounter, name)
        else:
            verdict = "Ruled out" if answer == Answer.DIFFERENT else "Was unsure of"
            action.summary = f"{verdict} {answers.owner_of(self._record, other)} in {what}"
        if other and answer in (Answer.DIFFERENT, Answer.NEW):
            judge(action, own, other)
        elif other and answer in (Answer.UNSURE, Answer.CANT_TELL):
            judge(action, own, other, Verdict.UNSURE)

    def _require_nothing_likelier(self, question: Question) -> None:
        """A missed match invents an animal, so a new one waits for every comparison."""
        encounter, what = question.encounter, answers.in_words(question.encounter)
        if not self.queue.complete(encounter):
            raise Conflict(f"{what} is still being compared with the newest photos. Try again in a moment.")
        for first in self.queue.candidates(encounter)[:1]:
            if not question.suggestion or first.individual != answers.owner_of(self._record, question.suggestion.photo):
                raise Conflict(f"{first.individual} has turned up as a candidate for {what}. Compare it first.")

    def _dealt(self) -> list[Encounter]:
        self.queue.catch_up()
        dealt = self._free(chain(self._open(self._hand), self._offered()))
        if not dealt:  # only those left for later remain
            self._later, dealt = {}, self._free(self._open(self._later))
        with self._record.transaction():
            hand = self._free(filter(self._unchanged, dealt))  # another may have just taken one, or decided it
            claims.hold(self._record, self._holder, (one for each in hand for one in each.ids))
        self._hand = [each.ids[0] for each in hand]
        return hand

    def _offered(self) -> Iterator[Encounter]:
        """A generator, so that a full hand sorts no queue."""
        queue = self.queue
        offered = filter(queue.can_be_dealt, queue.waiting()) if self._retries is None else self._open(self._retries)
        yield from (each for each in offered if each.ids[0] not in self._later)

    def _unchanged(self, encounter: Encounter) -> bool:
        sql = "SELECT 1 FROM animals WHERE id = ? AND version = ?"
        return all(self._record.value(sql, each.id, each.version) for each in encounter.animals)

    def _open(self, animal_ids: Iterable[int]) -> Iterator[Encounter]:
        holding = filter(None, map(self.queue.encounters.holding, animal_ids))
        return (each for each in holding if each.set_aside == (self._retries is not None))

    def _free(self, encounters: Iterable[Encounter]) -> list[Encounter]:
        """A hand of the first that no one else holds."""
        taken, hand = claims.held_by_others(self._record, self._holder), []
        for encounter in encounters:
            if taken.isdisjoint(encounter.ids):
                taken.update(encounter.ids)
                hand.append(encounter)
            if len(hand) > AHEAD:
                break
        return hand

    def _tree(self, hand: Sequence[Encounter], ahead: int) -> list[Question]:
        """Breadth first. An encounter that is named on the way is a candidate for those after it."""
        found: dict[str, Question] = {}
        steps: list[tuple[Question, int, list[Suggestion], dict[int, tuple[int, str]], int]] = []
        opened: dict[object, list[Suggestion]] = {}

        def step(at: int, left: list[Suggestion] | None, supposing: dict[int, tuple[int, str]], depth: int) -> str:
            if left is None:
                if (key := (at, *supposing.items())) not in opened:
                    opened[key] = self.queue.candidates(hand[at], supposing)
                left = opened[key]
            question = Question(hand[at], left[0] if left else None)
            if found.setdefault(question.id, question) is question and depth < ahead:
                steps.append((question, at, left[1:], supposing, depth + 1))
            return question.id

        if hand:
            shown = self._on_show and self._on_show.id
            step(0, sorted(self.queue.candidates(hand[0]), key=lambda e: Question(hand[0], e).id != shown), {}, 0)
        for question, at, left, supposing, depth in steps:
            ids, suggestion = question.encounter.ids, question.suggestion
            if suggestion:
                question.leads.update(
                    dict.fromkeys((Answer.DIFFERENT, Answer.UNSURE), step(at, left, supposing, depth))
                )
            if at + 1 < len(hand):
                owners = {Answer.SAME: (suggestion.individual_id, suggestion.individual)} if suggestion else {}
                for answer, owner in (owners | {Answer.NEW: (-ids[0], "The new individual")}).items():
                    question.leads[answer] = step(at + 1, None, supposing | dict.fromkeys(ids, owner), depth)
                unnamed = (Answer.CANT_TELL, Answer.UNIDENTIFIABLE, Answer.LATER)
                question.leads.update(dict.fromkeys(unnamed, step(at + 1, None, supposing, depth)))
        return list(found.values())
