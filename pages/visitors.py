"""The Visitors screen."""

from resight.workbench.screens.visitors import show

show()
