"""A network and its error as compiled code takes them."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from forecaster.model.network import Network

Singles = NDArray[np.float32]

SIGMOID, STRETCHED, STAIRCASE, SINUSOID = range(4)
_TRANSFERS = {"stretched": STRETCHED, "staircase": STAIRCASE, "sinusoid": SINUSOID}


class Graph(NamedTuple):
    """Every shape has this one type, and so one build."""

    inputs: int
    outputs: int
    unit_starts: NDArray[np.uint32]  # unsigned, so that indexing tests no sign
    sources: NDArray[np.uint32]
    gain: float
    offset: float
    knee: float  # Huber's error is a residual's square up to here, and grows linearly beyond


class Loss(NamedTuple):
    """What is charged for a miss."""

    knee: float = math.inf
    exponent: float = 2.0
    is_entropy: bool = False


class Variant(NamedTuple):
    """How a network or its error departs from a forecasting one's."""

    transfer: int
    form: float
    classifies: bool
    exponent: float
    is_entropy: bool


class Scratch(NamedTuple):
    weights: Singles
    nodes: Singles  # [node, row]
    deltas: Singles  # [node, row]: the error's derivative by the node's net input
    slopes: Singles  # [node, row]: of a variant's transfer function
    sums: Singles  # [weight, FOLDED]: the gradient so far; the last slot has the error


def graph_of(network: Network, loss: Loss) -> tuple[Graph, Variant | None]:
    """Without a variant, numba leaves its code out, and the first forecast compiles sooner."""
    starts, sources = network.unit_starts.astype(np.uint32), network.sources.astype(np.uint32)
    graph = Graph(
        network.inputs, network.outputs, starts, sources, network.gain, network.offset, loss.knee
    )
    variant = Variant(
        _TRANSFERS.get(network.activation, SIGMOID),
        float(network.form),
        network.classes > 0,
        float(loss.exponent),
        loss.is_entropy,
    )
    return graph, None if variant == (SIGMOID, 0, False, 2, False) else variant
