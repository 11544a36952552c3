"""From the members' weights to their distances, and on to the tree."""

import time

import numpy as np
from scipy.cluster import hierarchy

from forecaster.analysis.settings import Settings
from forecaster.analysis.tree import Tree
from forecaster.analysis.workers import Workers
from forecaster.model.distance import Distances
from forecaster.model.network import Floats, Network


def grow_tree(network: Network, weights: Floats, settings: Settings, workers: Workers) -> Tree:
    began = time.perf_counter()
    distances = Distances(network, weights)
    last = len(weights) - 1

    def both_ends(member: int) -> dict[int, Floats]:
        """A long row and a short one, so that tasks are equal and progress is even."""
        return {row: distances.after(row, workers.stop_flag) for row in (member, last - member)}

    pairs = workers.map("Measuring distances", both_ends, range(last // 2 + 1))
    found = {member: row for pair in pairs for member, row in pair.items()}
    condensed = np.concatenate([found[member] for member in range(last)])
    seconds = time.perf_counter() - began
    return Tree(
        np.asarray(hierarchy.linkage(condensed, settings.linkage)), distances.exact, seconds
    )
