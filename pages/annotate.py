"""The Annotate screen."""

from resight.workbench.screens.annotate import show

show()
