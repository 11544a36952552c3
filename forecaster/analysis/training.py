"""What all fits of one run share: the rows, the network, the resampling and the seed."""

import math
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.random import Generator

from forecaster.analysis.blocks import Blocks
from forecaster.analysis.rows import Rows
from forecaster.analysis.settings import Settings
from forecaster.model.fitting import Problem
from forecaster.model.graph import Loss
from forecaster.model.network import Network

# Huber's 1.345 standard deviations, from the mean absolute residual. A median would be zero for a
# rate that seldom moves.
KNEE = 1.345 * math.sqrt(math.pi / 2)
# How much harder than other weights the output's bias is penalised. A rate's past drift says little
# about its future. A gap is shrunk towards its mean, which each resample must find for itself.
BIAS_PENALTY = {"change": 30, "level": 1, "gap": 0}


class Stream(IntEnum):
    """Each use of chance has its own numbers, so that no count or order affects another."""

    MEMBER = 0
    FULL_DATA = 1
    SHRINKAGE = 2
    FOLD = 3


@dataclass(frozen=True, eq=False)
class Training:
    rows: Rows
    network: Network
    blocks: Blocks
    settings: Settings  # with the preset's values

    def problem(self, decay: float) -> Problem:
        knee = math.inf
        if self.settings.error == "robust":
            knee = max(KNEE * float(np.abs(self.rows.linear_residuals).mean()), 1e-3)
        drift = BIAS_PENALTY[str(self.settings.target)]
        return Problem(self.network, self.rows.inputs, self.rows.target, decay, Loss(knee), drift)

    def rng(self, stream: Stream, *indices: int) -> Generator:
        seed = np.random.SeedSequence(self.settings.seed, spawn_key=(int(stream), *indices))
        return np.random.default_rng(seed)
