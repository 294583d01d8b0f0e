"""Draws a name in any script for which this computer has a font."""

from functools import cache, lru_cache
from itertools import groupby
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from reid_core.arrays import Rgb

LONGEST_LABEL = 40


@lru_cache(64)
def label_picture(text: str, height: int, colour: tuple[int, int, int]) -> Rgb:
    """Black letters on a strip of colour."""
    text = text if len(text) <= LONGEST_LABEL else f"{text[: LONGEST_LABEL - 1]}…"
    runs = [("".join(run), ImageFont.truetype(path, 0.7 * height)) for path, run in groupby(text, _font_with)]
    x = margin = height / 4
    strip = Image.new("RGB", (round(sum(font.getlength(run) for run, font in runs) + 2 * margin), height), colour)
    for run, font in runs:
        ImageDraw.Draw(strip).text((x, 0.75 * height), run, "black", font, anchor="ls")
        x += font.getlength(run)
    return np.array(strip)


@cache
def _font_with(character: str) -> str:
    """DejaVu Sans, which has Latin, Greek, Cyrillic, Arabic and Hebrew, or else one of the computer's own."""
    import matplotlib

    usual = str(Path(matplotlib.get_data_path(), "fonts", "ttf", "DejaVuSans.ttf"))
    if _has(usual, character):
        return usual
    return next((path for path in _installed_fonts() if _has(path, character)), usual)


@cache
def _installed_fonts() -> list[str]:
    from matplotlib.font_manager import findSystemFonts

    return sorted(path for path in findSystemFonts() if "lastresort" not in path.lower())  # it has a box for all


def _has(path: str, character: str) -> bool:
    from matplotlib.ft2font import FT2Font

    try:
        font = FT2Font(path)
    except (OSError, RuntimeError):
        return False
    return bool(font.scalable and font.get_char_index(ord(character)))
