"""The Review screen."""

from resight.workbench.screens.review import show

show()
