"""Puts the screens inside the wheel's `resight` package, so that it installs no top-level `app` or `pages`."""

from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

SCREENS = ("app.py", "pages", ".streamlit")


class ScreensHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version != "editable":  # that runs the checkout's own files, and copies would go stale
            build_data["force_include"] |= {name: f"resight/workbench/{name}" for name in SCREENS}
