"""The Compare screen."""

from resight.workbench.screens.compare import show

show()
