"""A real Ray cluster and a real S3 server, on loopback."""

import os
import secrets
import shutil
import sys
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
import psutil

from resight.server.ports import listen
from tests.label_studio.real_studio import wait_until

MINIO = shutil.which("minio") or shutil.which(Path.home() / ".cache/resight-tests/minio/bin/minio")
RAY_ON_LOOPBACK = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}


def free_port():
    with listen(0) as listener:
        return listener.getsockname()[1]


def kill_tree(process):
    with suppress(psutil.NoSuchProcess):
        for each in (*process.children(recursive=True), process):
            with suppress(psutil.NoSuchProcess):
                each.kill()
    process.wait()


@contextmanager
def running(command, environment, log):
    with log.open("wb") as stream:
        process = psutil.Popen(command, env=environment, stdout=stream, stderr=stream)
    try:
        yield process
    finally:
        kill_tree(process)


@contextmanager
def ray_cluster():
    """The head's address, and the process of the second node. Each node has one core."""
    from huggingface_hub.constants import HF_HOME

    with TemporaryDirectory(prefix="ray-") as scratch, ExitStack() as stack:  # its sockets need a short path
        # Without this file in its home, a head asks the clouds' metadata services, even with statistics off.
        Path(scratch, "ray_bootstrap_config.yaml").write_text("{}")
        environment = os.environ | RAY_ON_LOOPBACK | {"HOME": scratch, "HF_HOME": HF_HOME, "OMP_NUM_THREADS": "1"}
        start = [Path(sys.executable).with_name("ray"), "start", "--block", "--disable-usage-stats", "--num-cpus=1"]
        start += ["--node-ip-address=127.0.0.1", "--object-store-memory=1000000000"]
        address = f"127.0.0.1:{(port := free_port())}"
        head = ["--head", f"--port={port}", "--include-dashboard=false", f"--temp-dir={scratch}"]
        for name, options in (("head", head), ("node", [f"--address={address}"])):
            node = stack.enter_context(running([*start, *options], environment, log := Path(scratch, f"{name}.log")))
            wait_until(lambda node=node, log=log: node.poll() is not None or "runtime started" in log.read_text())
            assert node.poll() is None, log.read_text()
        yield address, node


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
