"""The one forward and backward pass, for any layers, over tiles of rows.

A tile is small enough that its nodes stay in the first-level cache from one pass to the other.
Weights are centred (`Network.centred`).
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from forecaster.model.compiler import inner
from forecaster.model.lanes import (
    FOLDED,
    LANES,
    add_products,
    at_least,
    at_most,
    divide,
    load,
    multiply,
    multiply_add,
    spread,
    store,
    subtract,
)
from forecaster.model.network import Floats, Indices, Network

Singles = NDArray[np.float32]

# A minimax fit of tanh x by x P(x²) / Q(x²) on [-7, 7]. In float32 its error is below 1.2e-6.
_EDGE = 7.0
_P0, _P1, _P2, _P3 = 0.999995687, 0.123021835, 0.00227698952, 3.9300158e-06
_Q1, _Q2, _Q3 = 0.45634032, 0.0210721825, 0.000142350913


class Graph(NamedTuple):
    """A network as compiled code takes it. Every shape has this one type, and so one build."""

    inputs: int
    unit_starts: NDArray[np.uint32]  # unsigned, so that indexing tests no sign
    sources: NDArray[np.uint32]
    gain: float


class Scratch(NamedTuple):
    weights: Singles
    nodes: Singles  # [node, row]
    deltas: Singles  # [node, row]: the error's derivative by the node's net input
    sums: Singles  # [weight, FOLDED]: the gradient so far; the last slot has the error


def graph_of(network: Network) -> Graph:
    starts, sources = network.unit_starts.astype(np.uint32), network.sources.astype(np.uint32)
    return Graph(network.inputs, starts, sources, network.gain)


@inner
def new_scratch(graph: Graph) -> Scratch:
    size, nodes = len(graph.sources), graph.inputs + len(graph.unit_starts)
    return Scratch(
        np.empty(size, np.float32),
        np.empty(nodes * LANES, np.float32),
        np.empty(nodes * LANES, np.float32),
        np.empty((size + 1) * FOLDED, np.float32),
    )


@inner
def tiled(table: Singles, counts: Indices) -> Singles:
    """The rows that occur, as [tile, column, row]. A last column has each row's share of all."""
    rows, total = 0, 0
    for count in counts:
        rows += count > 0
        total += count
    width = table.shape[1] + 1
    tiles = np.empty((rows + LANES - 1) // LANES * width * LANES, np.float32)
    for slot in range(len(tiles) // LANES - width, len(tiles) // LANES):
        store(tiles, slot, 0)
    placed = 0
    for row in range(len(counts)):
        if counts[row]:
            first = placed // LANES * width * LANES + placed % LANES
            for column in range(width - 1):
                tiles[first + column * LANES] = table[row, column]
            tiles[first + (width - 1) * LANES] = counts[row] / total
            placed += 1
    return tiles


@inner
def sweep(
    graph: Graph, weights: Floats, tiles: Singles, knee: float, scratch: Scratch, outputs: Singles
) -> None:
    """Fill `outputs` if it has room. Otherwise leave the error and its gradient in the scratch.

    The error is Huber's: a residual's square up to the knee, and growing linearly beyond it.
    """
    inputs, starts, sources, gain = graph
    single, nodes, deltas, sums = scratch
    size, units, width = len(weights), len(starts) - 1, inputs + 2
    for k in range(size):
        single[k] = weights[k]
    for k in range(len(sums)):
        sums[k] = 0
    store(nodes, 0, 1)
    # g tanh(g x), with the gain folded into the coefficients
    g2 = gain * gain
    p0, p1, p2, p3 = _P0 * g2, _P1 * g2 * g2, _P2 * g2 * g2 * g2, _P3 * g2 * g2 * g2 * g2
    q1, q2, q3, edge = _Q1 * g2, _Q2 * g2 * g2, _Q3 * g2 * g2 * g2, _EDGE / gain

    for tile in range(len(tiles) // (width * LANES)):
        for column in range(inputs):
            store(nodes, 1 + column, load(tiles, tile * width + column))
        for unit in range(units):
            net = spread(single[starts[unit]])
            for k in range(starts[unit] + np.uint32(1), starts[unit + 1]):
                net = multiply_add(single[k], load(nodes, sources[k]), net)
            if unit < units - 1:
                x = at_least(at_most(net, edge), -edge)
                z = multiply(x, x)
                p = multiply_add(multiply_add(multiply_add(p3, z, p2), z, p1), z, p0)
                q = multiply_add(multiply_add(multiply_add(q3, z, q2), z, q1), z, 1)
                net = divide(multiply(x, p), q)
                store(deltas, 1 + inputs + unit, 0)
            store(nodes, 1 + inputs + unit, net)

        output = load(nodes, inputs + units)
        if len(outputs):
            store(outputs, tile, output)
            continue
        residual = subtract(output, load(tiles, tile * width + inputs))
        clipped = at_least(at_most(residual, knee), -knee)
        pull = multiply(clipped, load(tiles, tile * width + inputs + 1))
        add_products(sums, size, pull, subtract(multiply(residual, 2), clipped))
        store(deltas, inputs + units, multiply(pull, 2))

        for unit in range(units - 1, -1, -1):
            delta = load(deltas, 1 + inputs + unit)
            if unit < units - 1:
                value = load(nodes, 1 + inputs + unit)
                delta = multiply(delta, subtract(g2, multiply(value, value)))
                store(deltas, 1 + inputs + unit, delta)
            for k in range(starts[unit], starts[unit + 1]):
                source = sources[k]
                add_products(sums, k, delta, load(nodes, source))
                if source > inputs:
                    store(deltas, source, multiply_add(single[k], delta, load(deltas, source)))
