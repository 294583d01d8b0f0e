"""The Results screen."""

from resight.workbench.screens.results import show

show()
