"""A residual network whose features are pooled over the whole picture."""

from collections.abc import Sequence

import timm
import torch
from timm.models.resnet import BasicBlock, ResNet
from torch import Tensor, nn

from reid_core.arrays import Floats, Rgb
from reid_core.methods.pattern_softmax.recipe import DIMENSIONS, SoftmaxRecipe
from reid_core.models import runtime
from reid_core.models.hub import RESNET_WEIGHTS, model_folder
from reid_core.models.networks import Network, predicting


class SoftmaxNetwork(Network):
    def __init__(self, recipe: SoftmaxRecipe) -> None:
        super().__init__(recipe)
        self.resnet = _resnet18() if recipe.pretrained else ResNet(BasicBlock, (2, 2, 3, 2), num_classes=0)
        self.levels = () if recipe.pretrained else ((0.5,) * 3, (1.0,) * 3)  # mean and deviation, if not ImageNet's
        # A-softmax takes the vector's length as its scale, and would shrink it to nothing if it could.
        self.centre = nn.BatchNorm1d(DIMENSIONS, affine=False)
        self.to(runtime.DEVICE, memory_format=torch.channels_last)  # type: ignore[call-overload]

    def forward(self, views: Sequence[Rgb]) -> Tensor:
        return self.centre(self._maps(views).mean((2, 3)))

    def grid(self, view: Rgb) -> Floats:
        """Rows x columns x dimensions, whose mean is the animal's vector."""
        with predicting():
            maps = self._maps([view])[0].permute(1, 2, 0)
            return runtime.to_array(self.centre(maps.flatten(0, 1)).view(maps.shape))

    def _maps(self, views: Sequence[Rgb]) -> Tensor:
        pixels = torch.cat([runtime.to_input(view, *self.levels) for view in views])
        return self.resnet.forward_features(pixels.contiguous(memory_format=torch.channels_last)).float()


def _resnet18() -> ResNet:
    resnet = timm.create_model(f"local-dir:{model_folder(RESNET_WEIGHTS)}", pretrained=True, num_classes=0)
    assert isinstance(resnet, ResNet)
    for name in ("conv1", "bn1", "layer1"):
        resnet.get_submodule(name).requires_grad_(False)
    # The last stage sees the whole body at once, and would learn a photo's pose rather than its pattern.
    resnet.layer4 = nn.Sequential(nn.Conv2d(256, DIMENSIONS, 1, bias=False), nn.BatchNorm2d(DIMENSIONS), nn.ReLU())
    return resnet
