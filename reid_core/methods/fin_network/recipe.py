"""How the fin network is built and trained."""

from dataclasses import dataclass

from reid_core.recipes import Recipe, require


@dataclass(frozen=True, kw_only=True)
class FinRecipe(Recipe):
    channels: int = 48
    dimensions: int = 64
    individuals: int = 24  # in a batch
    views: int = 2  # of each
    invented: float = 0.6  # the share of a batch's individuals that are real fins with made-up notches
    margin: float = 0.5

    def __post_init__(self) -> None:
        super().__post_init__()
        require(
            8 <= self.channels <= 512 and 2 <= self.dimensions <= 1024, "channels is 8 to 512, dimensions 2 to 1024"
        )
        require(2 <= self.individuals <= 128 and 2 <= self.views <= 8, "individuals is 2 to 128, and views is 2 to 8")
        require(0 <= self.invented <= 1 and 0 <= self.margin <= 10, "invented is 0 to 1, and margin is 0 to 10")


PRESETS = {
    "default": FinRecipe(steps=1200, learning_rate=3e-3),
    "paper": FinRecipe(steps=20_000, learning_rate=1e-3, channels=128, dimensions=128, views=4, invented=0.0),
}
