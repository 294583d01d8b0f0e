"""How the whole-pattern network is built and trained."""

from dataclasses import dataclass

from reid_core.recipes import Recipe, require

DIMENSIONS = 512


@dataclass(frozen=True, kw_only=True)
class SoftmaxRecipe(Recipe):
    pretrained: bool = True  # three stages of ResNet-18, the first frozen; otherwise ResNet-20 from scratch
    side: int = 128  # pixels
    trunk_only: bool = True  # otherwise the mask's whole box, with head and legs
    margin: int = 4  # by which A-softmax multiplies the angle to the right individual
    easing: float = 10.0  # its lambda: how many parts of the plain cosine go with one part of that
    batch: int = 32
    shake: float = 0.2  # how far training views are moved, zoomed and slanted

    def __post_init__(self) -> None:
        super().__post_init__()
        require(64 <= self.side <= 512 and 2 <= self.batch <= 256, "side is 64 to 512, and batch is 2 to 256")
        require(1 <= self.margin <= 4 and self.easing >= 0, "margin is 1 to 4, and easing is 0 or more")
        require(0 <= self.shake <= 0.5, "shake is 0 to 0.5")


PRESETS = {
    "default": SoftmaxRecipe(steps=240, learning_rate=2e-3),
    "paper": SoftmaxRecipe(steps=3000, learning_rate=1e-3, pretrained=False, side=224, trunk_only=False, easing=5.0),
}
