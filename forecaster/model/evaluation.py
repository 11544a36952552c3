"""A fitted network's outputs, and how they move with each weight."""

import numpy as np

from forecaster.model.compiler import compiled
from forecaster.model.graph import Graph, Loss, Singles, Variant, graph_of
from forecaster.model.kernel import ERROR, new_scratch, sweep, tiled
from forecaster.model.lanes import LANES, load, store
from forecaster.model.network import Floats, Indices, Network


@compiled
def _evaluate(
    graph: Graph,
    variant: Variant | None,
    weights: Floats,
    table: Singles,
    once: Indices,
    wanted: int,
    values: Singles,
    parts: Singles,
) -> None:
    """Fill `values` for each member, or `parts` with each tile's nodes and deltas for one."""
    tiles, scratch = tiled(table, once), new_scratch(graph)
    length = len(tiles) // max(len(parts), 1)
    for turn in range(max(len(weights), len(parts))):
        member, first = (0, turn * length) if len(parts) else (turn, 0)
        some = tiles[first : first + length]
        sweep(graph, variant, weights[member], some, wanted, scratch, values[member])
        for node in range(parts.shape[2]):
            store(parts[turn, 0], node, load(scratch.nodes, node))
            store(parts[turn, 1], node, load(scratch.deltas, node))


def _run(
    network: Network, weights: Floats, inputs: Floats, wanted: int, values: Singles, parts: Singles
) -> None:
    table = np.zeros((len(inputs), network.inputs + network.outputs), np.float32)
    table[:, : network.inputs] = inputs
    centred, once = np.ascontiguousarray(network.centred(weights)), np.ones(len(inputs), np.int64)
    _evaluate(*graph_of(network, Loss()), centred, table, once, wanted, values, parts)


def _tiles(inputs: Floats) -> int:
    return -(-len(inputs) // LANES)


def all_outputs(network: Network, weights: Floats, inputs: Floats) -> Floats:
    """[member, row, output], for weights [member, weight] and inputs [row, input]."""
    values = np.empty((len(weights), _tiles(inputs) * network.outputs * LANES), np.float32)
    _run(network, weights, inputs, ERROR, values, np.empty((0, 0, 0, 0), np.float32))
    by_row = values.reshape(len(weights), -1, network.outputs, LANES).swapaxes(2, 3)
    return by_row.reshape(len(weights), -1, network.outputs)[:, : len(inputs)].astype(np.float64)


def outputs(network: Network, weights: Floats, inputs: Floats) -> Floats:
    """[member, row], of networks with one output."""
    return all_outputs(network, weights, inputs)[..., 0]


def jacobian(network: Network, weights: Floats, inputs: Floats, output: int = 0) -> Floats:
    """[row, weight]: an output's derivative by each centred weight."""
    parts = np.empty((_tiles(inputs), 2, 1 + sum(network.sizes), LANES), np.float32)
    _run(network, weights[None], inputs, output, np.empty((1, 0), np.float32), parts)
    fed = 1 + network.inputs + network.targets
    slopes = (parts[:, 0, network.sources] * parts[:, 1, fed]).transpose(0, 2, 1)
    return slopes.reshape(-1, network.size)[: len(inputs)].astype(np.float64)
