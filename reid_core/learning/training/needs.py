"""How much a catalog must hold before a network can be trained on it."""

from reid_core.errors import ResightError
from reid_core.wording import counted

FEWEST_INDIVIDUALS, FEWEST_ANIMALS = 4, 12


def require_enough(animals: int, individuals: int) -> None:
    if animals < FEWEST_ANIMALS or individuals < FEWEST_INDIVIDUALS:
        raise ResightError(
            f"Training needs at least {FEWEST_ANIMALS} named animals of at least {FEWEST_INDIVIDUALS} individuals. "
            f"There are {counted(animals, 'named animal')} of {counted(individuals, 'individual')}."
        )
