import subprocess
import sys
from contextlib import suppress
from dataclasses import fields

import numpy as np
import psutil
import pytest

from reid_core.catalog.store import feature_shelves
from reid_core.media.encode import to_jpeg
from reid_core.practice.herd import draw_frame
from tests.cluster.servers import MINIO, RAY_ON_LOOPBACK, free_port, kill_tree, ray_cluster, s3_server
from tests.hardening.killing import BRIEF, TRAINED
from tests.hardening.test_kills import card
from tests.label_studio.real_studio import wait_until


def at_work(node):
    for process in node.children(recursive=True):
        with suppress(psutil.Error):
            if "_on_a_node" in " ".join(process.cmdline()):
                return process
    return None


def test_a_cluster_makes_the_same_catalog_though_a_worker_and_a_node_die(
    trainable_catalog, copy_of, resight, tmp_path, monkeypatch
):
    if not MINIO:
        pytest.skip("MinIO is not installed.")
    trainable_catalog.train(TRAINED, changes=BRIEF)  # a model that only the catalog's folder holds
    here, there, source = trainable_catalog, copy_of(trainable_catalog, "there"), card(tmp_path / "card", 20)
    (source / "Z20" / "frame.jpg").write_bytes(to_jpeg(draw_frame([20, 21], 3)[0]))
    (source / "Z20" / "cut.jpg").write_bytes((source / "Z20" / "0.jpg").read_bytes()[:2000])
    (source / "Z20" / "empty.jpg").touch()
    local = resight("import", source, "--catalog", here.folder)
    with ray_cluster() as (address, node), s3_server(tmp_path / "s3") as (_, variables):
        for name, value in (variables | RAY_ON_LOOPBACK).items():
            monkeypatch.setenv(name, value)
        options = ["--catalog", there.folder, "--ray", address, "--gallery", "s3://galleries"]
        run = subprocess.Popen(
            [sys.executable, "-m", "resight", "import", source, *options], stderr=subprocess.PIPE, text=True
        )
        worker = wait_until(lambda: at_work(node) or run.poll() is not None, 600)
        assert run.poll() is None, run.stderr.read()
        worker.kill()
        wait_until(lambda: at_work(node) not in (None, worker) or run.poll() is not None, 600)
        assert run.poll() is None
        kill_tree(node)
        said = run.communicate(timeout=600)[1]
        assert (run.returncode, local.status) == (1, 1), said
        assert said[said.index("Failed:") :] == local.err[local.err.index("Failed:") :]
        assert (there.animals(), there.check()) == (here.animals(), [])  # keys and all, so the masks too
        keys = [each.key for each in here.animals()]
        for shelf in feature_shelves(here.settings).values():
            ours, theirs = (each.store.gallery.read(shelf, keys) for each in (here, there))
            for key, field in ((key, field.name) for key in keys for field in fields(shelf.kind)):
                np.testing.assert_allclose(getattr(theirs[key], field), getattr(ours[key], field), atol=0.01)


@pytest.mark.parametrize("address", ["local", "", "127.0.0.1:{port}"])
def test_an_address_without_a_cluster_starts_none(resight, herd_folder, tmp_path, address):
    ran = resight("import", herd_folder, "--catalog", tmp_path / "new", "--ray", address.format(port=free_port()))
    assert (ran.status, "No Ray cluster answers" in ran.err, (tmp_path / "new").exists()) == (2, True, False)
