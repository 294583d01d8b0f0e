"""`cv2` must import on a server that has no libGL."""

import re
import subprocess
import sys
from importlib.metadata import packages_distributions


def test_only_the_headless_build_is_installed():
    assert {name.replace("_", "-") for name in packages_distributions()["cv2"]} == {"opencv-python-headless"}


def test_cv2_loads_no_libgl():
    if sys.platform == "linux":  # other systems come with their OpenGL
        script = "import cv2; print(open('/proc/self/maps').read())"
        loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
        assert "cv2" in loaded
        assert not re.search(r"libGL(X|dispatch)?\.so", loaded)
