"""Individuals' names are text: `007` and `7` are two, `Z12` and `z12 ` are one."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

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


def free_name(taken: Sequence[str]) -> str:
    """The next in the catalog's commonest series: Z13 after Z12, 008 after 007."""
    numbered = [found.groups() for name in taken if (found := re.fullmatch(r"(.*?)([0-9]+)", name))] or [("ID-", "000")]
    series = Counter(name_key(prefix + "0") for prefix, _ in numbered).most_common(1)[0][0]
    prefix, digits = max((each for each in numbered if name_key(each[0] + "0") == series), key=lambda e: int(e[1]))
    return f"{prefix}{int(digits) + 1:0{len(digits)}}"
