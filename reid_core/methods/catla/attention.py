"""The cross-attention block. Tokens are batch x (the class token, then the grid row by row) x channels."""

import math

import torch
from timm.layers import Mlp
from torch import Tensor, nn


def partition(tokens: Tensor, window: int) -> Tensor:
    """A square grid without its class token -> batch x patches x places in a patch x channels."""
    across = math.isqrt(tokens.shape[1]) // window
    return tokens.unflatten(1, (across, window, across, window)).transpose(2, 3).flatten(3, 4).flatten(1, 2)


def unpartition(patches: Tensor) -> Tensor:
    across, window = math.isqrt(patches.shape[1]), math.isqrt(patches.shape[2])
    return patches.unflatten(2, (window, window)).unflatten(1, (across, across)).transpose(2, 3).flatten(1, 4)


def inner_patch_mask(grid: int, window: int) -> Tensor:
    """Added to attention scores: 0 within a patch and to and from the class token, else minus infinity."""
    patch = torch.arange(grid) // window
    patch = (patch[:, None] * grid + patch).flatten()
    return nn.functional.pad(torch.where(patch[:, None] == patch, 0, -math.inf), (1, 0, 1, 0))[None, None]


class CrossPatchAttention(nn.Module):
    """CPSA: within each channel, whole patches attend to each other. The class token lies in no patch."""

    def __init__(self, window: int) -> None:
        super().__init__()
        self.window = window
        self.qkv, self.out = nn.Linear(window**2, 3 * window**2), nn.Linear(window**2, window**2)

    def forward(self, tokens: Tensor) -> Tensor:
        by_channel = partition(tokens[:, 1:], self.window).permute(0, 3, 1, 2)
        query, key, value = self.qkv(by_channel.contiguous()).chunk(3, -1)
        mixed = self.out((query @ key.mT / self.window).softmax(-1) @ value)
        return nn.functional.pad(unpartition(mixed.permute(0, 2, 3, 1)), (0, 0, 1, 0))


class CrossPatchLayer(nn.Module):
    """Starts as the identity, so that the pretrained layers on either side still fit together."""

    def __init__(self, channels: int, window: int) -> None:
        super().__init__()
        attention, mlp = CrossPatchAttention(window), Mlp(channels)
        for parameter in (*attention.out.parameters(), *mlp.fc2.parameters()):
            nn.init.zeros_(parameter)
        self.attention = nn.Sequential(nn.LayerNorm(channels), attention)
        self.mlp = nn.Sequential(nn.LayerNorm(channels), mlp)

    def forward(self, tokens: Tensor) -> Tensor:
        tokens = tokens + self.attention(tokens)
        return tokens + self.mlp(tokens)


class InnerPatchLayer(nn.Module):
    """IPSA: a pretrained layer, with its norms, MLP and shortcuts, whose attention is kept within each patch."""

    mask: Tensor

    def __init__(self, layer: nn.Module, grid: int, window: int) -> None:
        super().__init__()
        self.layer = layer
        self.register_buffer("mask", inner_patch_mask(grid, window), persistent=False)

    def forward(self, tokens: Tensor) -> Tensor:
        return self.layer(tokens, self.mask)


def class_attention(layer: nn.Module, tokens: Tensor) -> Tensor:
    """How a pretrained layer's class token shares its attention over the grid, as a mean of the heads."""
    normed = next(each for each in layer.modules() if isinstance(each, nn.LayerNorm))(tokens)
    attention = next(each for name, each in layer.named_modules() if name.endswith("attention"))
    query, key = (
        attention.get_submodule(name)(part).unflatten(-1, (-1, attention.head_dim)).transpose(1, 2)
        for name, part in (("q_proj", normed[:, :1]), ("k_proj", normed[:, 1:]))
    )
    return (query @ key.mT / math.sqrt(query.shape[-1])).float().softmax(-1).mean((1, 2))
