import copy

import numpy as np
import pytest
import torch

from reid_core.errors import ResightError
from reid_core.methods.catla import attention
from reid_core.methods.catla.method import Catla
from reid_core.methods.catla.network import locally_aware
from reid_core.models import runtime
from tests.methods import whole_animals as herd

SMALL = ["backbone=facebook/dinov2-small", "batch=4", "views=4"]
PATCHES = [[0, 1, 4, 5], [2, 3, 6, 7], [8, 9, 12, 13], [10, 11, 14, 15]]  # of 2 x 2, in a grid of 4 x 4


@pytest.fixture(scope="module")
def taught():
    lesson = herd.new_lesson(Catla, SMALL, [herd.animal(each) for each in range(4)])
    return lesson, herd.teach(lesson, 4)


@pytest.fixture(scope="module")
def pretrained_layer():
    return runtime.load_network("AutoModel", "facebook/dinov2-small").cpu().encoder.layer[-1]


def random_tokens(*shape):
    return torch.randn(shape, generator=torch.Generator().manual_seed(0))


def reached_by(layer, tokens, token, channel):
    """Which tokens and channels change with one value."""
    nudged = tokens.clone()
    nudged[0, token, channel] += 3
    return (layer(nudged) != layer(tokens))[0]


def test_partition_cuts_squares_and_is_undone():
    assert attention.partition(torch.arange(16).view(1, 16, 1), 2)[0, :, :, 0].tolist() == PATCHES
    tokens = random_tokens(2, 196, 3)
    for window in (2, 7):
        assert torch.equal(attention.unpartition(attention.partition(tokens, window)), tokens)


@pytest.mark.parametrize("patch", PATCHES)
def test_inner_patch_attention_reaches_its_own_patch_and_the_class_token(pretrained_layer, patch):
    reached = reached_by(attention.InnerPatchLayer(pretrained_layer, 4, 2), random_tokens(1, 17, 384), patch[1] + 1, 0)
    assert reached.any(1).nonzero().flatten().tolist() == [0, *(token + 1 for token in patch)]


def test_cross_patch_attention_reaches_every_patch_of_one_channel():
    torch.manual_seed(0)
    reached = reached_by(attention.CrossPatchAttention(2), random_tokens(1, 17, 3), 6, 1)
    assert reached.tolist() == [[False] * 3] + [[False, True, False]] * 16


def test_cross_patch_attention_weighs_whole_patches_by_their_scaled_dot_product():
    layer = attention.CrossPatchAttention(2)
    identities = {"qkv.weight": torch.eye(4).repeat(3, 1), "out.weight": torch.eye(4)}
    layer.load_state_dict(identities | {"qkv.bias": torch.zeros(12), "out.bias": torch.zeros(4)})
    tokens = torch.zeros(1, 17, 1)
    tokens[0, 1] = 2  # its patch meets itself with 2 x 2 / sqrt(4), and all other products are 0
    expected = np.zeros(16)
    expected[[0, 2, 8, 10]] = 2 * np.e**2 / (np.e**2 + 3), 0.5, 0.5, 0.5
    assert layer(tokens)[0, 1:, 0].tolist() == pytest.approx(expected)


def test_a_new_cross_patch_layer_changes_nothing():
    tokens = random_tokens(1, 17, 8)
    assert torch.equal(attention.CrossPatchLayer(8, 2)(tokens), tokens)


def test_the_attention_map_is_the_layers_own(pretrained_layer):
    tokens = random_tokens(1, 17, 384)
    eager = copy.deepcopy(pretrained_layer.attention)
    eager.config._attn_implementation = "eager"  # the only one that gives its weights
    on_grid = eager(pretrained_layer.norm1(tokens))[1][:, :, 0, 1:]
    expected = (on_grid / on_grid.sum(-1, keepdim=True)).mean(1)
    assert torch.allclose(attention.class_attention(pretrained_layer, tokens), expected, atol=1e-5)


@pytest.mark.parametrize(("rows", "first", "step"), [(7, 13.5, 28), (14, 6.5, 14), (28, 3, 7)])
def test_the_local_head_blends_each_rows_mean_with_the_class_token(rows, first, step):
    tokens = torch.tensor([1000.0, *range(196)]).view(1, 197, 1)
    expected = [(first + row * step + 800) / 1.8 for row in range(rows)]
    assert locally_aware(tokens, rows, 0.8).flatten().tolist() == pytest.approx(expected)


def test_the_block_is_inner_cross_inner_and_all_of_it_learns(taught):
    lesson, losses = taught
    layers = lesson.network.layers
    assert list(map(type, layers)) == [attention.InnerPatchLayer, attention.CrossPatchLayer, attention.InnerPatchLayer]
    assert all(each.grad.any() for each in layers[1].parameters())
    assert not any(each.requires_grad for each in lesson.network.trunk.parameters())
    assert losses[-1] < losses[0] / 2


def test_a_lesson_repeats_and_its_weights_reload(taught):
    lesson, losses = taught
    again = herd.new_lesson(Catla, SMALL, lesson.course.chips)
    assert herd.loss_at(again, 0).item() == losses[0]
    networks = lesson.network, herd.reloaded(Catla, lesson.network), again.network
    trained, restored, before = (herd.method_with(Catla, each).describe(herd.animal(0)).vector for each in networks)
    assert np.array_equal(trained, restored)
    assert not np.allclose(trained, before, atol=1e-3)


def test_a_match_glows_and_a_stranger_does_not(taught):
    gallery = [*map(herd.animal, range(3)), herd.chip_of(255 - herd.animal(3).rgb, ~herd.animal(3).mask)]
    method, scores = herd.search(herd.method_with(Catla, taught[0].network), gallery, gallery[2])
    assert scores.signals[2] == pytest.approx([1, 1], abs=1e-4)
    worst = int(scores.signals.sum(1).argmin())
    same, other = (method.explain(gallery[2], gallery[row], scores, row) for row in (2, worst))
    assert same.query_heat.max() == pytest.approx(1)
    assert other.query_heat.max() < 0.3
    assert same.alike(5.5 / 14, 7.5 / 14)[7, 5] == pytest.approx(1)


def test_odd_masks_train_and_match_without_the_block():
    chips = [*herd.odd_animals(), herd.animal(1)]
    lesson = herd.new_lesson(Catla, [*SMALL, "cross_attention=false", "rows=28"], chips)
    assert len(lesson.network.layers) == 2
    assert herd.loss_at(lesson, 0).isfinite()
    method, scores = herd.search(herd.method_with(Catla, lesson.network), chips, chips[1])
    assert scores.signals.sum(1).argmax() == 1
    assert np.isfinite(method.explain(chips[1], chips[2], scores, 2).candidate_heat).all()


@pytest.mark.parametrize("change", ["rows=5", "window=3", "blocks=7", "backbone=resnet", "batch=1"])
def test_settings_that_cannot_work_are_refused(change):
    with pytest.raises(ResightError, match=change.partition("=")[0]):
        Catla.recipe("default", [change])
