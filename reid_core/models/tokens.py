"""What the embedding model sees in a picture."""

from dataclasses import dataclass

from reid_core.arrays import Floats, Rgb


@dataclass(frozen=True, eq=False)
class Tokens:
    summary: Floats  # the class token, or the mean token of a model that has none
    grids: tuple[Floats, ...]  # rows x columns x channels, from half, three quarters and all of the depth


def read_tokens(model: str, rgb: Rgb) -> Tokens:
    from reid_core.models.embedder import load_embedder  # torch loads on first use

    return load_embedder(model).tokens(rgb)
