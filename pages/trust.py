"""The Trust screen."""

from resight.workbench.screens.trust import show

show()
