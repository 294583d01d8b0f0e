import json
import os
import subprocess
import sys
import threading
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path
from types import SimpleNamespace

import pytest
import torch

from reid_core import Catalog, Settings
from reid_core.catalog.name_hints import is_stale
from reid_core.catalog.teachers.marks import Marks
from reid_core.catalog.teachers.yolo import hold_out
from reid_core.errors import ResightError
from reid_core.learning.training.watching import Run
from reid_core.progress import silent
from reid_core.segmentation.chip import Frame
from reid_core.segmentation.finder import find_regions
from reid_core.segmentation.marked import tally
from reid_core.segmentation.yolo import starts
from reid_core.segmentation.yolo.definitions import on_resnet
from reid_core.segmentation.yolo.network import YoloNetwork
from reid_core.segmentation.yolo.recipe import YoloRecipe
from reid_core.segmentation.yolo.training import train_yolo
from tests.teaching.sea import add_frame, marked_catalog, photo_of, sea_frame

SMALL = ["side=192", "window=64", "learning_rate=0.004"]
COLOURS = {"Red": (220, 30, 30), "Yellow": (240, 230, 40), "Black": (15, 15, 15), "White": (250, 250, 250)}


def test_importing_ultralytics_leaves_no_trace(tmp_path):
    script = """
import os, socket, cv2, torch, torchvision
from PIL import Image
def state():
    return dict(os.environ), cv2.getNumThreads(), torch.get_num_threads(), Image.open, torch.save, cv2.imread
before, socket.getaddrinfo, socket.socket.connect = state(), None, None
import reid_core.segmentation.yolo.training
from ultralytics import utils
assert state() == before
assert not (utils.ONLINE or utils.AUTOINSTALL or utils.SETTINGS["sync"])
"""
    home = {"HOME": str(tmp_path), "XDG_CONFIG_HOME": str(tmp_path), "PYTHONPATH": str(Path(__file__).parents[2])}
    environment = {name: value for name, value in os.environ.items() if name != "OMP_NUM_THREADS"} | home
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr, list(tmp_path.iterdir())) == (0, "", "", [])


def test_a_segmenter_replaces_the_slower_models_only_when_it_does_as_well(tmp_path):
    catalog = marked_catalog(tmp_path, 15)
    report = catalog.train("yolo", preset="segmenter", changes=[*SMALL, "steps=80"])
    assert report.adopted and "masks in 3 held-out photos" in report.message
    assert [path.suffix for path in (tmp_path / "models").iterdir()] == [".safetensors"]
    frames = [sea_frame(100), sea_frame(101, fins=2), sea_frame(102, fins=0)]
    assert tally(frames, [find_regions(Frame(photo_of(each)), catalog.settings) for each in frames], 0.6) == (3, 3, 3)
    in_use = catalog.settings
    assert not catalog.train("yolo", changes=[*SMALL, "steps=1"]).adopted
    assert catalog.settings == in_use


def test_names_are_hinted_until_the_individuals_change(tmp_path):
    catalog = Catalog(tmp_path, Settings())
    for seed, (name, colour) in enumerate([*COLOURS.items()] * 3):
        frame = sea_frame(seed, colour=colour)
        add_frame(catalog, frame, frame.regions, name)
    catalog.train("yolo-names", changes=[*SMALL, "steps=70"])
    frame = sea_frame(100, colour=COLOURS["Red"])
    add_frame(catalog, frame, frame.regions)
    correct = catalog.correct()

    def summary():
        return catalog.identify(photo_of(frame), method="embedding").summary()["animals"][0]

    correct.rename("Red", "007")
    assert summary()["hints"][0]["individual"] == "007"
    for change in (
        lambda: correct.merge("White", "Yellow"),
        lambda: correct.split(catalog.animals("Black")[:1], "Other"),
        lambda: correct.set_labels(catalog.animals()[-1], new=True, individual="Newcomer"),
    ):
        change()
        assert is_stale(catalog.record)
        correct.undo(catalog.history(limit=1)[0].id)
        assert not is_stale(catalog.record)
    correct.merge("White", "Yellow")
    assert "hints" not in summary()


def test_a_run_that_is_cut_short_resumes_to_the_same_weights(tmp_path, monkeypatch):
    def stop_half_way(stage, done, total):
        if stage == "Training" and done >= 50:
            raise KeyboardInterrupt

    monkeypatch.setattr("reid_core.learning.training.loop.CHECKPOINT_SECONDS", 0)
    train = partial(train_yolo, [sea_frame(0)], YoloRecipe(steps=2, window=64, batch=2))
    with pytest.raises(KeyboardInterrupt):
        train(Run(checkpoint=tmp_path / "checkpoint", progress=stop_half_way))
    torch.testing.assert_close(train(Run(checkpoint=tmp_path / "checkpoint")).state_dict(), train(Run()).state_dict())


def test_whole_encounters_are_held_out_and_none_that_the_model_in_use_has_seen():
    marks = [Marks([SimpleNamespace(digest=f"{at:02}", encounter=f"day {at // 2}")], []) for at in range(20)]
    learned, held = hold_out(marks, frozenset({"00", "05"}))
    assert ([each.digest for each in held], len(learned)) == (["02", "03", "06", "07"], 16)


def test_published_weights_are_fetched_once_and_a_definition_or_a_file_starts_a_run(tmp_path, monkeypatch):
    recipe = YoloRecipe(steps=1, window=64, batch=2, start="yolo11n.yaml", learning_rate=1e-9)
    first = train_yolo([sea_frame(0)], recipe, Run())
    torch.save({"model": first.yolo}, tmp_path / "yolo11n.pt")
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setattr(starts, "PUBLISHED_AT", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setenv("TORCH_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    try:
        starts.start_of(replace(recipe, start="yolo11n.pt"), silent)
        with pytest.raises(ResightError, match=r"yolo11s\.pt could not be downloaded"):
            starts.start_of(replace(recipe, start="yolo11s.pt"), silent)
    finally:
        server.shutdown()
        server.server_close()
    for start in ("yolo11n.pt", str(tmp_path / "yolo11n.pt")):
        second = train_yolo([sea_frame(0)], replace(recipe, start=start, segment=True), Run(seed=1))
        assert torch.allclose(second.yolo.model[0].conv.weight, first.yolo.model[0].conv.weight, atol=1e-6)


@pytest.mark.parametrize("name", ["missing.pt", "text.pt", "text.yaml", "text.onnx", "other.pt", "yolo11n-cls.yaml"])
def test_a_start_that_is_no_detector_is_refused_by_name(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    for suffix in ("pt", "yaml", "onnx"):
        Path(f"text.{suffix}").write_text("Field notes")
    torch.save({"model": SimpleNamespace()}, "other.pt")
    with pytest.raises(ResightError, match=f"cannot start from {name}"):
        starts.start_of(YoloRecipe(start=name), silent)


@pytest.mark.parametrize("change", [{"activation": "print(1)"}, {"backbone": [[-1, 1, "load_checkpoint", []]]}])
def test_a_stored_definition_builds_nothing_but_layers(change):
    with pytest.raises(ResightError, match="that Resight does not build"):
        YoloNetwork(YoloRecipe(layers=json.dumps(on_resnet() | change)))
