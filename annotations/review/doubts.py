"""A hunt's suspicion as a person sees it, and the answers to it."""

from dataclasses import dataclass

from annotations.review.judgements import judge
from annotations.review.suspicions import Kind, Suspicion
from reid_core.catalog import edits, queries
from reid_core.catalog.api import Catalog, author_or_login
from reid_core.catalog.queries import Animal
from reid_core.catalog.record import Record
from reid_core.errors import ResightError

ANSWERS = MERGE, MERGE_BACK, MOVE, UNNAME, UNNAME_OTHER, RIGHT = (
    "merge",
    "merge-back",
    "move",
    "unname",
    "unname-other",
    "right",
)


@dataclass(frozen=True)
class Doubt:
    id: str
    kind: Kind
    animals: list[Animal]  # those in doubt, all of one individual
    others: list[Animal]  # to compare them with, the closest match first

    @property
    def rival(self) -> str | None:
        """The other individual that they look like."""
        return self.others[0].individual if self.others[0].individual_id != self.animals[0].individual_id else None

    @property
    def in_words(self) -> str:
        first, more = self.animals[0], len(self.animals) - 1
        if self.kind == Kind.TWO_NAMES:
            return f"{first.individual} and {self.rival} may be one animal."
        if self.kind == Kind.TWICE_IN_FRAME:
            return f"{first.individual} is named twice in {first.file}."
        what = f"{first.file} and {more} more of its encounter are" if more else f"{first.file} is"
        why = f"more like {self.rival}" if self.rival else "unlike its other photos"
        return f"{what} named {first.individual}, but {why}."

    @property
    def answers(self) -> dict[str, str]:
        """Those of ANSWERS that apply, each in words."""
        name, rival = self.animals[0].individual, self.rival
        if self.kind == Kind.TWO_NAMES:
            merges = {MERGE: f"Merge {name} into {rival}", MERGE_BACK: f"Merge {rival} into {name}"}
            return merges | {RIGHT: "They are two animals"}
        if self.kind == Kind.TWICE_IN_FRAME:
            return {UNNAME: "Unname the first", UNNAME_OTHER: "Unname the second", RIGHT: "Both are right"}
        moves = {MOVE: f"Move to {rival}", MERGE: f"Merge {name} into {rival}"} if rival else {}
        return moves | {UNNAME: "Unname", RIGHT: "The name is right"}


def doubt(record: Record, suspicion: Suspicion) -> Doubt:
    """With the names that its animals have now."""
    animals, others = (
        [queries.animal(record, each) for each in ids] for ids in (suspicion.animal_ids, suspicion.other_ids)
    )
    return Doubt(suspicion.id, suspicion.kind, animals, others)


def settle(catalog: Catalog, doubt: Doubt, answer: str, author: str | None = None) -> None:
    """One action in the history. An unnamed animal goes back to Review."""
    if answer not in doubt.answers:
        raise ResightError(f"{answer!r} is no answer to {doubt.id}. Choose one of: {', '.join(doubt.answers)}.")
    name, rival, fix = doubt.animals[0].individual or "", doubt.rival or "", catalog.correct(author)
    unnamed = {UNNAME: doubt.animals, UNNAME_OTHER: doubt.others}.get(answer, [])
    summary = f"Took the name {name} from {unnamed[0].file}" if unnamed else f"Dismissed the doubt: {doubt.in_words}"
    # An action that changes nothing leaves no line in the history.
    with catalog.record.action(summary, author_or_login(author)) as action:
        for animal in (*doubt.animals, doubt.others[0]):
            edits.require_unchanged(action, animal)
        if answer in (MERGE, MERGE_BACK):
            fix.merge(*((name, rival) if answer == MERGE else (rival, name)))
        elif answer == MOVE:
            fix.move(doubt.animals, rival)
        elif unnamed:
            for animal in unnamed:
                edits.set_labels(action, animal.id, {"individual": None})
        elif doubt.kind == Kind.TWO_NAMES:
            judge(action, doubt.animals[0].id, doubt.others[0].id)
        else:
            for animal in doubt.animals:
                action.insert(
                    "vouched_names", animal_id=animal.id, individual_id=animal.individual_id, kind=doubt.kind.value
                )
