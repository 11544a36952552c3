"""A fitted network's outputs, and how they move with each weight."""

import numpy as np

from forecaster.model.compiler import compiled
from forecaster.model.kernel import Graph, Singles, graph_of, new_scratch, sweep, tiled
from forecaster.model.lanes import LANES, load, store
from forecaster.model.network import Floats, Indices, Network


@compiled
def _outputs(graph: Graph, weights: Floats, table: Singles, once: Indices, out: Singles) -> None:
    tiles, scratch = tiled(table, once), new_scratch(graph)
    for member in range(len(weights)):
        sweep(graph, weights[member], tiles, 0.0, scratch, out[member])


@compiled
def _slopes(graph: Graph, weights: Floats, table: Singles, once: Indices, out: Singles) -> None:
    tiles, scratch = tiled(table, once), new_scratch(graph)
    width = graph.inputs + 2
    for tile in range(len(out)):
        one = tiles[tile * width * LANES : (tile + 1) * width * LANES]
        # Far above the target, with the knee at ½, the error rises one for one with the output.
        store(one, width - 2, -1e30)
        store(one, width - 1, 1)
        sweep(graph, weights, one, 0.5, scratch, one[:0])
        for node in range(out.shape[2]):
            store(out[tile, 0], node, load(scratch.nodes, node))
            store(out[tile, 1], node, load(scratch.deltas, node))


def _as_table(inputs: Floats) -> tuple[Singles, Indices, int]:
    table = np.zeros((len(inputs), inputs.shape[1] + 1), np.float32)
    table[:, :-1] = inputs
    return table, np.ones(len(inputs), np.int64), -(-len(inputs) // LANES)


def outputs(network: Network, weights: Floats, inputs: Floats) -> Floats:
    """[member, row], for weights [member, weight] and inputs [row, input]."""
    table, once, tiles = _as_table(inputs)
    out = np.empty((len(weights), tiles * LANES), np.float32)
    _outputs(graph_of(network), np.ascontiguousarray(network.centred(weights)), table, once, out)
    return out[:, : len(inputs)].astype(np.float64)


def jacobian(network: Network, weights: Floats, inputs: Floats) -> Floats:
    """[row, weight]: the output's derivative by each centred weight."""
    table, once, tiles = _as_table(inputs)
    units = sum(network.hidden) + 1
    out = np.empty((tiles, 2, 1 + network.inputs + units, LANES), np.float32)
    _slopes(graph_of(network), network.centred(weights), table, once, out)
    fed = 1 + network.inputs + network.targets
    slopes = (out[:, 0, network.sources] * out[:, 1, fed]).transpose(0, 2, 1)
    return slopes.reshape(-1, network.size)[: len(inputs)].astype(np.float64)
