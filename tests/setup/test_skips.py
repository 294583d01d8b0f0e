import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

IN_A_TEST = "def test_it(shared_photos): pass"
IN_A_MODULE = "import pytest; pytest.importorskip('no_such_library')"


@pytest.mark.parametrize(
    ("source", "ci", "fails"), [(IN_A_TEST, "", False), (IN_A_TEST, "true", True), (IN_A_MODULE, "true", True)]
)
def test_a_skip_fails_in_ci_only(tmp_path, source, ci, fails):
    tests = tmp_path / "checkout/tests"
    tests.mkdir(parents=True)
    shutil.copy(Path(__file__).parents[1] / "conftest.py", tests)
    (tests / "test_it.py").write_text(source)
    command = [sys.executable, "-m", "pytest", "--basetemp", str(tmp_path / "temp")]
    ran = subprocess.run(command, cwd=tests, env=os.environ | {"CI": ci}, capture_output=True, text=True)
    assert bool(ran.returncode) == ("A skip is a failure" in ran.stdout) == fails
