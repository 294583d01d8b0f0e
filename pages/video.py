"""The Video screen."""

from resight.workbench.screens.video import show

show()
