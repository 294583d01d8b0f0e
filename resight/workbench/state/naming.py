"""Suggests a name for a new individual."""

from reid_core.catalog.api import Catalog
from reid_core.names import free_name


def suggested_name(catalog: Catalog) -> str:
    return free_name([name for each in catalog.individuals() for name in (each.name, *each.former_names)])
