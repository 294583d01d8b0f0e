"""The Catalog screen."""

from resight.workbench.screens.catalog import show

show()
