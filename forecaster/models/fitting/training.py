"""What all fits of one run share: the rows, the network, the resampling and the seed."""

from __future__ import annotations

import math
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.random import Generator

from forecaster import nn
from forecaster.arrays import Floats
from forecaster.features.design_matrix import DesignMatrix
from forecaster.models.fitting.resampling import Blocks
from forecaster.nn.graph import Loss
from forecaster.nn.network import Network
from forecaster.settings.forecast import Settings
from forecaster.workers import Workers

# Huber's 1.345 standard deviations, from the mean absolute residual. A median would be zero for a
# rate that seldom moves.
KNEE = 1.345 * math.sqrt(math.pi / 2)


class Stream(IntEnum):
    """Each use of chance has its own numbers, so that no count or order affects another."""

    MEMBER = 0
    FULL_DATA = 1
    SHRINKAGE = 2
    FOLD = 3


@dataclass(frozen=True, eq=False)
class Training:
    design: DesignMatrix
    network: Network
    blocks: Blocks
    settings: Settings  # with the preset's values

    def problem(self, decay: float) -> nn.Problem:
        knee = math.inf
        if self.settings.error == "robust":
            knee = max(KNEE * float(np.abs(self.design.linear_residuals).mean()), 1e-3)
        # Each resample finds its own mean of a baseline's errors, which is uncertain too.
        drift = 0 if self.settings.uses_baseline else self.settings.full_target.bias_penalty
        return nn.Problem(
            self.network, self.design.inputs, self.design.target, decay, Loss(knee), drift
        )

    def best_linear(self, decay: float, workers: Workers) -> Floats:
        """Return the weights of the fit to all rows, of a network without hidden units."""
        problem, iterations = self.problem(decay), self.settings.most_iterations
        start = problem.random_weights(self.rng(Stream.FULL_DATA))
        return problem.fit(start, self.blocks.every_row(), iterations, workers.stop_flag).weights

    def rng(self, stream: Stream, *indices: int) -> Generator:
        seed = np.random.SeedSequence(self.settings.seed, spawn_key=(int(stream), *indices))
        return np.random.default_rng(seed)
