"""The settings of a taught finder."""

from dataclasses import dataclass

from reid_core.recipes import Recipe, require

FEWEST_ACROSS, MOST_ACROSS = 16, 128


@dataclass(frozen=True, kw_only=True)
class FinderRecipe(Recipe):
    steps: int = 40
    learning_rate: float = 1.0
    weight_decay: float = 0.01
    across: int = 0  # tokens along a frame's longer side; 0 suits it to the size of what is marked
    # Teaching fills these in.
    model: str = ""
    channels: int = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        holds = self.across == 0 or FEWEST_ACROSS <= self.across <= MOST_ACROSS
        require(holds, f"across is 0, or {FEWEST_ACROSS} to {MOST_ACROSS}")
