"""The triplet loss on body spots."""

import numpy as np
import torch
from pytorch_metric_learning.distances import LpDistance
from pytorch_metric_learning.losses import TripletMarginLoss
from pytorch_metric_learning.miners import BatchHardMiner
from pytorch_metric_learning.reducers import MeanReducer

from reid_core.methods.body_spots.lesson import SpotLesson


class TripletLesson(SpotLesson):
    def forward(self, random: np.random.Generator) -> torch.Tensor:
        """The anchor and the positive are one spot's two views. The negative is the other spot that is most alike."""
        first, second = self.views(random)
        spots = torch.arange(len(first), device=first.device)
        loss = TripletMarginLoss(self.network.recipe.margin, distance=LpDistance(power=2), reducer=MeanReducer())
        with torch.autocast("cpu", enabled=False):
            others = spots.clone()  # given the same tensor twice, the miner takes the two views for one
            return loss(first, spots, BatchHardMiner()(first, spots, second, others), second, others)
