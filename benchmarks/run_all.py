"""Reruns the scripts behind docs/benchmarks.md, one at a time. It takes three to six hours on two cores.

python benchmarks/run_all.py [--hotspotter PYTHON]
"""

import os
import subprocess
import sys
from pathlib import Path

OTHERS = (
    *("large_frame", "growth", "frames", "clicks", "click_latency", "corrections", "idle_sync", "demo_load"),
    *("training", "fins", "teaching", "video speed voting one-step", "review", "hunt 6 7 8 9 10 11"),
    *("review_latency", "screens"),
    *("exports", "import_memory", "interfaces", "features", "reviewers", "cluster"),
)

if __name__ == "__main__":
    failed, folder = [], Path(__file__).resolve().parent
    environment = os.environ | {"PYTHONPATH": str(folder.parent)}
    for name, *options in (("identification", *sys.argv[1:]), *map(str.split, OTHERS)):
        print(f"# {name}", flush=True)
        if subprocess.call([sys.executable, folder / f"{name}.py", *options], env=environment):
            failed.append(name)
    sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)
