"""The Teach screen."""

from resight.workbench.screens.teach import show

show()
