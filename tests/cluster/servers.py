"""A real Ray cluster and a real S3 server, on loopback."""

import os
import secrets
import shutil
import sys
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
import psutil

from resight.server.ports import listen
from tests.label_studio.real_studio import wait_until

MINIO = shutil.which("minio") or shutil.which(Path.home() / ".cache/resight-tests/minio/bin/minio")
RAY_ON_LOOPBACK = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    "RAY_AUTH_MODE": "token",
    "RAY_AUTH_TOKEN": secrets.token_hex(32),
}

# `ray start` would put a second node on this computer's network address.
TWO_NODES = """
import signal
from ray.cluster_utils import Cluster
cluster, each = Cluster(), {"num_cpus": 1, "object_store_memory": 10**9, "node_ip_address": "127.0.0.1"}
cluster.add_node(**each, include_dashboard=False)
node = cluster.add_node(**each)
print("Ready:", cluster.address, node.all_processes["raylet"][0].process.pid, flush=True)
signal.pause()
"""


def free_port():
    with listen(0) as listener:
        return listener.getsockname()[1]


def kill_tree(process):
    with suppress(psutil.NoSuchProcess):
        for each in (*process.children(recursive=True), process):
            with suppress(psutil.NoSuchProcess):
                each.kill()


@contextmanager
def running(command, environment, log):
    with log.open("wb") as stream:
        process = psutil.Popen(command, env=environment, stdout=stream, stderr=stream)
    try:
        yield process
    finally:
        kill_tree(process)
        process.wait()


@contextmanager
def ray_cluster():
    """The head's address, and the process of the second node. Each node has one core."""
    from huggingface_hub.constants import HF_HOME

    with TemporaryDirectory(prefix="ray-") as scratch:  # its sockets need a short path
        # Without this file in its home, a head asks the clouds' metadata services, even with statistics off.
        Path(scratch, "ray_bootstrap_config.yaml").write_text("{}")
        environment = (
            os.environ
            | RAY_ON_LOOPBACK
            | {"HOME": scratch, "RAY_TMPDIR": scratch, "HF_HOME": HF_HOME, "OMP_NUM_THREADS": "1"}
        )
        with running([sys.executable, "-c", TWO_NODES], environment, log := Path(scratch, "log")) as process:
            wait_until(lambda: process.poll() is not None or "Ready:" in log.read_text())
            assert process.poll() is None, log.read_text()
            address, node = log.read_text().partition("Ready:")[2].split()[:2]
            assert address.startswith("127.0.0.1:")
            yield address, psutil.Process(int(node))


@contextmanager
def s3_server(folder):
    """Its process and the variables that lead to it. It has the bucket `galleries`."""
    (folder / "data" / "galleries").mkdir(parents=True)
    address, password = f"127.0.0.1:{free_port()}", secrets.token_hex(12)
    environment = {"MINIO_ROOT_USER": "resight", "MINIO_ROOT_PASSWORD": password, "HOME": str(folder)}
    environment |= {"MINIO_UPDATE": "off", "MINIO_BROWSER": "off"}

    def answers():
        with suppress(httpx.HTTPError):
            return httpx.get(f"http://{address}/minio/health/cluster", trust_env=False).is_success

    with running(
        [MINIO, "server", "--quiet", "--address", address, folder / "data"], environment, folder / "log"
    ) as process:
        wait_until(answers)
        variables = {"AWS_ACCESS_KEY_ID": "resight", "AWS_SECRET_ACCESS_KEY": password}
        yield process, variables | {"AWS_ENDPOINT_URL": f"http://{address}"}
