"""The settings of a patch network."""

from dataclasses import dataclass

from reid_core.recipes import Recipe, require

PATCH_SIDE = 160  # pixels, once the body is `body_side` across


@dataclass(frozen=True, kw_only=True)
class SpotRecipe(Recipe):
    overlap: float  # of neighbouring patches
    dimensions: int  # of a patch's embedding
    components: int  # that PCA keeps; 0 is no PCA
    whitening: float = 0.5  # 0 leaves the components' spreads as they are, 1 makes them equal
    body_side: int = 480  # the root of the body's area, in pixels
    input_side: int = 48  # to which a patch is shrunk for the network
    rim: float = 0.3  # the outer share of the body's depth, where no patch is centred
    pretrained: bool = True
    stages: int = 2  # of ResNet-18's four
    copies: int = 1  # rotated copies whose features are summed
    spread: float = 0.0  # degrees to either side over which the copies lie
    stretch: float = 1.0  # above 1, adds a wider and a narrower copy, for animals seen at a slant
    trained_copies: int = 1  # how many of the copies one training step uses
    pairs: int = 5  # of photos in one training step
    mined_photos: int = 120  # the most that are searched for corresponding spots

    def __post_init__(self) -> None:
        super().__post_init__()
        require(0 <= self.overlap <= 0.9 and 0 <= self.whitening <= 1, "overlap is 0 to 0.9, and whitening is 0 to 1")
        require(0 <= self.rim <= 0.9 and 1 <= self.stretch <= 2, "rim is 0 to 0.9, and stretch is 1 to 2")
        require(8 <= self.dimensions <= 1024, "dimensions is 8 to 1024")
        require(0 <= self.components <= self.dimensions, "components is 0 to dimensions")
        require(240 <= self.body_side <= 960, "body_side is 240 to 960")
        require(24 <= self.input_side <= PATCH_SIDE, f"input_side is 24 to {PATCH_SIDE}")
        require(1 <= self.stages <= 4 and 0 <= self.spread <= 180, "stages is 1 to 4, and spread is 0 to 180")
        require(1 <= self.trained_copies <= self.copies <= 12, "copies is 1 to 12, and trained_copies is 1 to copies")
        require(
            2 <= self.pairs <= 64 and 0 <= self.mined_photos <= 1000, "pairs is 2 to 64, and mined_photos 0 to 1000"
        )

    @property
    def stride(self) -> float:
        """Between patches, in the network's pixels."""
        return self.input_side * (1 - self.overlap)
