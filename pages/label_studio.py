"""The Label Studio screen."""

from resight.workbench.screens.label_studio import show

show()
