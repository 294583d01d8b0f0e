"""The Train screen."""

from resight.workbench.screens.train import show

show()
