"""The settings for a clip. Nothing here loads a vision library."""

from dataclasses import dataclass

from reid_core.errors import ResightError

VOTES = ("average", "maximum")
USUAL_LENGTH, MOST_LENGTH, MOST_STRIDE = 5, 30, 300


@dataclass(frozen=True)
class Tracking:
    """The defaults keep up with a clip as it plays."""

    vote: str = "average"
    length: int | None = None  # frames of a track that vote; None is up to five, and fewer in a crowded clip
    stride: int | None = None  # the detector looks at one frame in this many; None is three in two seconds
    overlap: float = 0.3  # the IoU above which a box continues a track
    one_step: bool = False  # the YOLO with a class for each individual finds and names the animals

    def __post_init__(self) -> None:
        rules = {
            f"vote is {' or '.join(VOTES)}": self.vote in VOTES,
            f"length is 1 to {MOST_LENGTH} frames": self.length in (None, *range(1, MOST_LENGTH + 1)),
            f"stride is 1 to {MOST_STRIDE} frames": self.stride in (None, *range(1, MOST_STRIDE + 1)),
            "overlap is 0 or more, and less than 1": 0 <= self.overlap < 1,
        }
        if broken := [rule for rule, holds in rules.items() if not holds]:
            raise ResightError(f"These settings cannot be used: {broken[0]}.")
