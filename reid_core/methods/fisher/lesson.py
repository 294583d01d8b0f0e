"""ArcFace on body spots."""

import numpy as np
import torch
from pytorch_metric_learning.losses import ArcFaceLoss

from reid_core.methods.body_spots.lesson import SpotLesson


class ArcFaceLesson(SpotLesson):
    def forward(self, random: np.random.Generator) -> torch.Tensor:
        """A spot comes up too seldom to learn a centre for its class, so its other view serves as the centre."""
        (first, second), recipe = self.views(random), self.network.recipe
        loss = ArcFaceLoss(len(first), recipe.dimensions, margin=recipe.margin, scale=recipe.scale)
        spots = torch.arange(len(first), device=first.device)
        with torch.autocast("cpu", enabled=False):
            one_way, other_way = (
                torch.func.functional_call(loss, {"W": centres.T}, (embeddings, spots))
                for embeddings, centres in ((first, second), (second, first))
            )
        return (one_way + other_way) / 2
