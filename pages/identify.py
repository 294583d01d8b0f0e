"""The Identify screen."""

from resight.workbench.screens.identify import show

show()
