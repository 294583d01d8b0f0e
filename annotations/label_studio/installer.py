"""Installs the Label Studio server in an environment of its own, as its pinned libraries clash with Resight's."""

import os
import subprocess
import sys
from pathlib import Path

from filelock import FileLock

from annotations.label_studio.credentials import private_folder
from reid_core.errors import ResightError
from reid_core.progress import Progress, silent

REQUIREMENT = "label-studio==1.23.2"
PACKAGES = 150  # about as many as it brings
STAGE = "Installing Label Studio"


class Installation:
    def __init__(self, home: Path) -> None:
        elsewhere = os.environ.get("RESIGHT_LABEL_STUDIO_VENV")
        self.folder = Path(elsewhere).expanduser().absolute() if elsewhere else private_folder(home) / "venv"
        self.python = self.folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
        self._receipt = self.folder / "resight-installed.txt"

    @property
    def complete(self) -> bool:
        return self.python.exists() and self._receipt.is_file() and self._receipt.read_text() == REQUIREMENT

    def install(self, progress: Progress = silent) -> None:
        """Does nothing if it is there, and goes on where an interrupted install stopped."""
        if self.complete:
            return
        progress(STAGE, 0, PACKAGES)
        self.folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{self.folder}.lock"):
            if not self.complete:
                self._run([sys.executable, "-I", "-m", "venv", str(self.folder)], progress)
                pip = ["-m", "pip", "install", "--no-compile", "--no-input", "--disable-pip-version-check"]
                self._run([str(self.python), "-I", "-u", *pip, REQUIREMENT], progress)
                self._receipt.write_text(REQUIREMENT)

    def _run(self, command: list[str], progress: Progress) -> None:
        log, collected = Path(f"{self.folder}.log"), 0
        with (
            log.open("wb") as kept,
            subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
            ) as run,
        ):
            for line in run.stdout or ():
                kept.write(line)
                collected += line.startswith(b"Collecting")
                progress(STAGE, min(collected, PACKAGES - 1), PACKAGES)
        if run.returncode:
            raise ResightError(
                "Label Studio could not be installed. Check the internet connection and that 1 GB of disk is free, "
                f"then try again. The details are in {log}."
            )
