"""Suggests a name for a new individual."""

import re
from collections import Counter
from collections.abc import Sequence

from reid_core.catalog.api import Catalog
from reid_core.names import name_key


def suggested_name(catalog: Catalog) -> str:
    return free_name([name for each in catalog.individuals() for name in (each.name, *each.former_names)])


def free_name(taken: Sequence[str]) -> str:
    """The next in the catalog's commonest series: Z13 after Z12, 008 after 007."""
    numbered = [found.groups() for name in taken if (found := re.fullmatch(r"(.*?)([0-9]+)", name))] or [("ID-", "000")]
    series = Counter(name_key(prefix + "0") for prefix, _ in numbered).most_common(1)[0][0]
    prefix, digits = max((each for each in numbered if name_key(each[0] + "0") == series), key=lambda e: int(e[1]))
    return f"{prefix}{int(digits) + 1:0{len(digits)}}"
