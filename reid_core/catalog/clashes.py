"""Names that two catalogs both use. Only a person can say whether they mean one animal."""

from collections.abc import Mapping
from dataclasses import dataclass

from reid_core.catalog import queries
from reid_core.catalog.queries import Individual
from reid_core.catalog.record import Record
from reid_core.errors import ResightError
from reid_core.names import name_key, tidy_name

SAME = None  # as an answer to a clash; any other answer is the new name of the other catalog's individual
Answers = Mapping[str, str | None]


@dataclass(frozen=True)
class Clash:
    theirs: Individual
    ours: Individual  # shares a name with it, present or former
    shared_photos: int  # in which both catalogs name it so

    def __str__(self) -> str:
        now = "" if name_key(self.ours.name) == name_key(self.theirs.name) else f", called {self.ours.name}"
        photos = f"{self.ours.photos} photo(s) here{now}; {self.theirs.photos} there; {self.shared_photos} in both"
        return f"{self.theirs.name}: {photos}"

    def another_name(self, catalog_name: str) -> str:
        return f"{self.theirs.name} ({catalog_name})"


class UnansweredClashes(ResightError):
    def __init__(self, clashes: list[Clash]) -> None:
        super().__init__(f"{len(clashes)} name(s) are used by both catalogs, and need an answer. Nothing was changed.")
        self.clashes = clashes


def clashes(ours: Record, theirs: Record) -> list[Clash]:
    known = {name_key(name): each for each in queries.individuals(ours) for name in (each.name, *each.former_names)}
    found = []
    for each in queries.individuals(theirs):
        if our := next(filter(None, (known.get(name_key(name)) for name in (each.name, *each.former_names))), None):
            found.append(Clash(each, our, _shared_photos(ours, our.id, theirs, each.id)))
    return found


def names_here(ours: Record, theirs: Record, answers: Answers) -> dict[int, str]:
    """What each of their individuals, by id, will be called. Refuses answers that are missing or would mix two up."""
    found = {name_key(clash.theirs.name): clash for clash in clashes(ours, theirs)}
    given = {name_key(name): answer for name, answer in answers.items()}
    if needless := [name for name in answers if name_key(name) not in found]:
        raise ResightError(f"{needless[0]} is not a name that both catalogs use. Nothing was changed.")
    if unanswered := [clash for key, clash in found.items() if key not in given]:
        raise UnansweredClashes(unanswered)
    names = {each.id: each.name for each in queries.individuals(theirs)}
    taken = set(map(name_key, names.values()))
    for key, answer in given.items():
        if answer is SAME:
            names[found[key].theirs.id] = found[key].ours.name
        else:
            their_id, holder = found[key].theirs.id, queries.known_individual(ours, answer)
            # A holder that shares its photos is this very individual, from an earlier join.
            if name_key(answer) in taken or (holder and not _shared_photos(ours, holder, theirs, their_id)):
                raise ResightError(f"The name {tidy_name(answer)} is taken. Choose another for {names[their_id]}.")
            taken.add(name_key(answer))
            names[their_id] = tidy_name(answer)
    return names


def _shared_photos(ours: Record, our_id: int, theirs: Record, their_id: int) -> int:
    sql = "SELECT digest FROM live_animals WHERE individual_id = ?"
    return len({row[0] for row in ours.rows(sql, our_id)} & {row[0] for row in theirs.rows(sql, their_id)})
