"""The way from a photo to its heatmap, at a glance."""

from reid_core.matching.evidence import Evidence
from reid_core.profiles import Settings
from reid_core.segmentation.chip import Chip
from resight.workbench.parts.tiles import tiles
from resight.workbench.state.results import heatmap_jpeg, mask_jpeg, pattern_jpeg


def show_stages(frame: bytes, chip: Chip, settings: Settings, evidence: Evidence | None) -> None:
    stages = [
        ("**Photo**", frame),
        ("**Mask** · what counts as the animal", mask_jpeg(chip)),
        (f"**Pattern** · {settings.pattern_shown}", pattern_jpeg(chip, settings)),
        (
            "**Heatmap** · " + ("where they agree" if evidence else "needs a candidate"),
            evidence and heatmap_jpeg(evidence),
        ),
    ]
    for tile, (caption, jpeg) in tiles(stages, "stages"):
        if jpeg:
            tile.image(jpeg, width="stretch")
        tile.caption(caption)
