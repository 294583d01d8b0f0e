"""The History screen."""

from resight.workbench.screens.history import show

show()
