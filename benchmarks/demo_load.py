"""The demo under ten visitors at once, and a warm upload against the Python API.

python benchmarks/demo_load.py

It reads memory from /proc, so it needs Linux. It exits 1 if a goal is missed.
"""

import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from gradio_client import Client, handle_file

from reid_core.catalog.api import Catalog
from reid_core.geometry import resize
from reid_core.media.encode import to_jpeg
from reid_core.practice.herd import draw_photo
from reid_core.progress import silent
from resight.demo.examples import choose_examples

VISITORS, PHOTOS, TIMED = 10, 5, 7
PHOTO_SIZE = (4000, 2800)  # a phone's
MOST_MB, LEVEL = 4000, 1.1


@dataclass(frozen=True)
class Server:
    url: str
    pid: int
    temporary: Path

    def memory_mb(self, kind: str = "VmRSS") -> int:
        return int(re.findall(rf"{kind}:\s*(\d+)", Path(f"/proc/{self.pid}/status").read_text())[0]) * 1024 // 10**6

    def disk_kb(self) -> int:
        return sum(path.stat().st_size for path in self.temporary.rglob("*") if path.is_file()) // 1000

    def wait_until_empty(self) -> None:
        deadline = time.monotonic() + 60
        while any(self.temporary.glob("resight-demo-*/visits/*")) and time.monotonic() < deadline:
            time.sleep(0.5)

    def client(self) -> Client:
        return Client(self.url, verbose=False, analytics_enabled=False, download_files=False)


@dataclass
class Outcome:
    errors: list[str] = field(default_factory=list)
    places: set[int] = field(default_factory=set)
    names: set[str] = field(default_factory=set)  # of visitors' individuals and files, in all that was shown
    recognised: int = 0


@contextmanager
def demo_server(folder: Path) -> Iterator[Server]:
    (temporary := folder / "temporary").mkdir()
    settings = {"TMPDIR": str(temporary), "RESIGHT_HOME": str(folder), "RESIGHT_DEMO_AWAY_SECONDS": "3"}
    command = [sys.executable, "-m", "resight", "demo"]
    with subprocess.Popen(command, env=os.environ | settings, stderr=subprocess.PIPE, text=True) as process:
        try:
            url = next(found[0] for line in process.stderr or () if (found := re.search(r"http://\S+", line)))
            yield Server(url, process.pid, temporary)
        finally:
            process.terminate()
            print(process.communicate()[1], end="", file=sys.stderr)


def write_photo(path: Path, individual: int, shot: int) -> Path:
    path.write_bytes(to_jpeg(resize(draw_photo(individual, shot)[0], PHOTO_SIZE)))
    return path


def visit(client: Client, number: int, photos: list[Path]) -> Outcome:
    """Names the first photo and identifies the others."""
    outcome, name = Outcome(), f"visitor-{number}-animal"

    def ask(*arguments: Any, api_name: str) -> Any:
        job = client.submit(*arguments, api_name=api_name)
        while not job.done():
            if (rank := job.status().rank) is not None:
                outcome.places.add(rank + 1)
            time.sleep(0.2)
        outcome.names |= set(re.findall(r"visitor-\d+", str(job.result())))
        return job.result()

    try:
        ask([handle_file(photos[0])], name, False, api_name="/add")
        for photo in photos[1:]:
            found = ask(handle_file(photo), False, api_name="/identify")[1]
            outcome.recognised += found["animals"][0]["candidates"][0]["individual"] == name
        ask(api_name="/gallery")
    except Exception as error:
        outcome.errors.append(repr(error))
    return outcome


def time_against_api(server: Server, catalog: Catalog, folder: Path) -> dict[str, bool]:
    """In turns, so that both meet the same load. The API's time includes the heatmap, which the demo also shows."""
    client, demo_times, api_times = server.client(), [], []
    client.predict([handle_file(write_photo(folder / "warm.jpg", 99, 0))], "warm", False, api_name="/add")
    for shot in range(TIMED + 1):
        photo = write_photo(folder / "timed.jpg", 1, 10 + shot)
        started = time.perf_counter()
        client.predict(handle_file(photo), False, api_name="/identify")
        between = time.perf_counter()
        found = catalog.identify(photo).animals[0]
        catalog.evidence(found, found.candidates[0]).heatmap()
        demo_times.append(between - started)
        api_times.append(time.perf_counter() - between)
    client.predict(api_name="/leave")
    client.close()
    demo, api = statistics.median(demo_times[1:]), statistics.median(api_times[1:])
    allowed = 1.2 * api + 0.5
    return {f"warm upload {demo:.2f} s; Python API {api:.2f} s; allowed {allowed:.2f} s": demo <= allowed}


def crowd(server: Server, folder: Path) -> dict[str, bool]:
    photos = [
        [write_photo(folder / f"visitor-{number}-{shot}.jpg", 100 + number, shot) for shot in range(PHOTOS)]
        for number in range(VISITORS)
    ]
    server.wait_until_empty()
    memory, disk, started = server.memory_mb(), server.disk_kb(), time.monotonic()
    clients = [server.client() for _ in range(VISITORS)]
    with ThreadPoolExecutor(VISITORS) as pool:
        outcomes = list(pool.map(visit, clients, range(VISITORS), photos))
        seconds, busy_disk = time.monotonic() - started, server.disk_kb()
        list(pool.map(Client.close, clients))  # without a goodbye
    server.wait_until_empty()
    errors = [error for outcome in outcomes for error in outcome.errors]
    strangers = sum(len(outcome.names - {f"visitor-{number}"}) for number, outcome in enumerate(outcomes))
    recognised, asked = sum(outcome.recognised for outcome in outcomes), VISITORS * (PHOTOS - 1)
    last_place = max(max(outcome.places, default=0) for outcome in outcomes)
    peak, memory_after, disk_after = server.memory_mb("VmHWM"), server.memory_mb(), server.disk_kb()
    return {
        f"{VISITORS} visitors × {PHOTOS} photos in {seconds:.0f} s; errors: {errors or 'none'}": not errors,
        f"places in the queue shown, up to {last_place}": all(outcome.places for outcome in outcomes),
        f"others' names or files seen: {strangers}; own animal first in {recognised} of {asked}": not strangers,
        f"peak memory {peak} MB": peak <= MOST_MB,
        f"memory {memory} MB before, {memory_after} MB after": memory_after <= LEVEL * memory,
        f"disk {disk} kB before, {busy_disk} kB during, {disk_after} kB after": disk_after <= disk,
    }


def main() -> int:
    with tempfile.TemporaryDirectory() as name, demo_server(folder := Path(name)) as server:
        catalog = choose_examples(folder / "no sample").build_catalog(folder / "api", silent)
        goals = time_against_api(server, catalog, folder) | crowd(server, folder)
    for line, met in goals.items():
        print(f"{'ok    ' if met else 'MISSED'} {line}")
    return 0 if all(goals.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
