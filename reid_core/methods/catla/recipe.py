"""How CATLA is built and trained."""

from dataclasses import dataclass

from reid_core.recipes import Recipe, require

GRID = 14  # tokens along each side of the picture
BACKBONES = ("facebook/dinov2-base", "facebook/dinov2-small", "google/vit-base-patch16-224")  # 12 layers each


@dataclass(frozen=True, kw_only=True)
class CatlaRecipe(Recipe):
    backbone: str = BACKBONES[0]
    blocks: int = 1  # each takes over two of the last layers; the layers before them are frozen
    cross_attention: bool = True  # without it, those layers keep their self-attention
    train_mlps: bool = False  # the pretrained ones, which hold most of a block's weights
    window: int = 7  # tokens along each side of a patch
    rows: int = 7
    global_share: float = 0.8  # the lambda of the locally aware head
    batch: int = 16
    views: int = 750  # that pass through the frozen layers, over all animals; each animal has at least one
    whiten: bool = True  # discounts how one individual's photos differ

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self.backbone in BACKBONES, f"backbone is one of {', '.join(BACKBONES)}")
        require(1 <= self.blocks <= 6, "blocks is 1 to 6")
        require(self.window in (2, 7), "window is 2 or 7")
        require(self.rows in (7, 14, 28), "rows is 7, 14 or 28")
        require(0 <= self.global_share <= 100, "global_share is 0 to 100")
        require(2 <= self.batch <= 256 and 1 <= self.views <= 10_000, "batch is 2 to 256, and views is 1 to 10000")


PRESETS = {
    "default": CatlaRecipe(steps=180, learning_rate=1.5e-4),
    "paper": CatlaRecipe(
        steps=4300,
        learning_rate=3e-4,
        decay_steps=15,
        backbone=BACKBONES[2],
        blocks=6,
        train_mlps=True,
        views=3000,
        whiten=False,
    ),
}
