"""`python -m resight` is the `resight` command."""

import sys

from resight.cli import launch

if __name__ == "__main__":
    sys.exit(launch())
