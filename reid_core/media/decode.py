"""From an opened image of any colour mode to upright 8-bit RGB."""

import numpy as np
from PIL import Image

from reid_core.arrays import Rgb

MID_GREY = (128, 128, 128)
_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


def upright_size(image: Image.Image, orientation: int) -> tuple[int, int]:
    return (image.height, image.width) if orientation >= 5 else image.size


def decode(image: Image.Image, orientation: int, long_side: int | None) -> Rgb:
    scale = 1.0 if long_side is None else min(1.0, long_side / max(image.size))
    size = max(1, round(image.width * scale)), max(1, round(image.height * scale))
    # A reduced JPEG is padded to whole pixels; the box is the part of it that the original covers.
    reduced = image.draft(None, size) if image.format == "JPEG" else None
    image.load()
    image = _to_rgb(image)
    if scale < 1:
        image = image.resize(size, Image.Resampling.LANCZOS, box=reduced[1] if reduced else None, reducing_gap=3)
    if orientation in _TURNS:
        image = image.transpose(_TURNS[orientation])
    return np.array(image)


def _to_rgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I;16"):
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    elif image.mode in ("I", "F"):  # 32-bit samples have no customary white, so stretch them
        values = np.nan_to_num(np.asarray(image, dtype=np.float32), posinf=0, neginf=0)
        image = Image.fromarray(np.rint((values - values.min()) * (255 / (np.ptp(values) or 1))).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, MID_GREY), image.convert("RGBA"))
    return image if image.mode == "RGB" else image.convert("RGB")
