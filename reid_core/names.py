"""Individuals' names are text: `007` and `7` are two, `Z12` and `z12 ` are one."""

import re
import unicodedata

from reid_core.errors import ResightError

LONGEST_NAME = 200


def tidy_name(name: str) -> str:
    tidy = " ".join(unicodedata.normalize("NFC", re.sub("[\x00\u200b\ufeff]", "", name)).split())
    if not tidy:
        raise ResightError("An individual needs a name.")
    if len(tidy) > LONGEST_NAME:
        raise ResightError(f"The name {tidy[:30]}… is longer than {LONGEST_NAME} characters.")
    return tidy


def name_key(name: str) -> str:
    return tidy_name(name).casefold()


def natural_order(name: str) -> list[tuple[str, int]]:
    """Sorts Z2 before Z10."""
    return [(text, int(digits or -1)) for text, digits in re.findall(r"(\D*)(\d*)", name.casefold())]
