"""The settings of a YOLO."""

from dataclasses import dataclass

from reid_core.recipes import Recipe, require

RESNET = "resnet18"
STRIDE = 32  # of the coarsest grid
LARGEST_SIDE = 1920


@dataclass(frozen=True, kw_only=True)
class YoloRecipe(Recipe):
    steps: int = 1000
    learning_rate: float = 2e-3
    start: str = RESNET  # or published weights such as yolo11n.pt, a .pt file, or a definition such as yolo11n.yaml
    segment: bool = False  # gives masks as well as boxes
    side: int = 0  # a frame's longer side as the network sees it; 0 suits it to the size of what is marked
    window: int = 192  # the side of the parts of frames that it learns from
    batch: int = 8
    mirror: bool = True
    # Training fills these in.
    layers: str = ""  # the model's definition, as JSON
    individuals: str = ""  # what each class stands for, with commas between; empty for one class

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self.side == 0 or 64 <= self.side <= LARGEST_SIDE, f"side is 0, or 64 to {LARGEST_SIDE}")
        require(64 <= self.window <= 1280 and not self.window % STRIDE, "window is a multiple of 32 from 64 to 1280")
        require(2 <= self.batch <= 128, "batch is 2 to 128")

    @property
    def classes(self) -> list[str]:
        return self.individuals.split(",")


NAMES_RECIPE = YoloRecipe(steps=3000, side=416, window=160, batch=12, mirror=False)  # a mirrored animal is another
