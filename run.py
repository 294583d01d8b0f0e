"""Sets Resight up in .venv and starts it. Needs nothing but Python 3.11 or newer.

python run.py [--catalog DIR] [--port N] [--no-browser]    opens the app
python run.py test [pytest arguments]                      runs the tests
python run.py install                                      only installs, with the test and lint tools
"""

import hashlib
import os
import signal
import subprocess
import sys
from pathlib import Path

if sys.version_info < (3, 11):  # noqa: UP036 - an older Python must get this far
    sys.exit(
        f"Resight needs Python 3.11 or newer, and this is Python {sys.version.split()[0]}.\n"
        "Install a newer one from https://www.python.org/downloads/ and run this again with it."
    )

CHECKOUT = Path(__file__).resolve().parent
VENV = CHECKOUT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
RECEIPT = VENV / "resight-installed.txt"  # a fingerprint, then the extras; absent while an install is under way


def main(arguments: list[str]) -> None:
    if arguments[:1] in (["-h"], ["--help"]):
        print(__doc__)
    elif arguments == ["install"]:
        install({"test", "lint"})
    elif arguments[:1] == ["test"]:
        install({"test"})
        os.chdir(CHECKOUT)
        hand_over(["-m", "pytest", *arguments[1:]])
    else:
        install(set())
        hand_over(["-m", "resight", "serve", *arguments])


def install(extras: set[str]) -> None:
    receipt = RECEIPT.read_text().split() if RECEIPT.is_file() and PYTHON.exists() else []
    if receipt[:1] == [fingerprint()] and extras <= set(receipt[1:]):
        return
    wanted = sorted(extras.union(receipt[1:]))
    RECEIPT.unlink(missing_ok=True)
    if not has_pip():
        make_venv()
    print("Installing Resight. The first time, this downloads several gigabytes.", file=sys.stderr)
    target = f".[{','.join(wanted)}]" if wanted else "."
    command = [str(PYTHON), "-m", "pip", "install", "--disable-pip-version-check", "--editable", target]
    if subprocess.call(command, cwd=CHECKOUT):
        sys.exit("The install did not finish. Check the internet connection and the free disk space, then try again.")
    RECEIPT.write_text(" ".join([fingerprint(), *wanted]))


def fingerprint() -> str:
    """Covers the checkout's place too, since an editable install points at it."""
    contents = [(CHECKOUT / name).read_bytes() for name in ("requirements.txt", "pyproject.toml")]
    return hashlib.sha256(b"\0".join([os.fsencode(CHECKOUT), *contents])).hexdigest()


def has_pip() -> bool:
    return PYTHON.exists() and not subprocess.run([str(PYTHON), "-m", "pip", "-V"], capture_output=True).returncode


def make_venv() -> None:
    print(f"Making {VENV}", file=sys.stderr)
    afresh = [] if PYTHON.exists() else ["--clear"]  # its Python may have been uninstalled
    if subprocess.call([sys.executable, "-m", "venv", *afresh, str(VENV)]):
        sys.exit(f"{VENV} could not be made. On Debian or Ubuntu, install the package python3-venv first.")


def hand_over(arguments: list[str]) -> None:
    """Runs the environment's Python in this one's place, so that it alone answers Ctrl-C."""
    command = [str(PYTHON), *arguments]
    if os.name != "nt":
        os.execv(PYTHON, command)
    signal.signal(signal.SIGINT, lambda *_: None)  # Windows cannot replace a process
    sys.exit(subprocess.call(command))


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit("Stopped. Run this again to go on.")
    except OSError as error:
        sys.exit(f"Resight could not be set up: {error}")
