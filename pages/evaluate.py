"""The Evaluate screen."""

from resight.workbench.screens.evaluate import show

show()
