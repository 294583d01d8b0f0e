"""Reruns every figure in docs/benchmarks.md, one benchmark at a time. It takes about half an hour on two cores.

python benchmarks/run_all.py [--hotspotter PYTHON]
"""

import subprocess
import sys
from pathlib import Path

OTHERS = ("large_frame", "growth", "frames", "clicks", "click_latency", "corrections", "idle_sync", "demo_load")

if __name__ == "__main__":
    failed = []
    for name, options in (("identification", sys.argv[1:]), *((name, []) for name in OTHERS)):
        print(f"# {name}", flush=True)
        if subprocess.call([sys.executable, Path(__file__).with_name(f"{name}.py"), *options]):
            failed.append(name)
    sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)
