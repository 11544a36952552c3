"""The one forward and backward pass, for any layers, transfer function and error.

It works on tiles of rows, small enough that their nodes stay in the first-level cache from one
pass to the other. Weights are centred (`Network.centred`).
"""

import numpy as np

from forecaster.model.compiler import inner
from forecaster.model.graph import SIGMOID, Graph, Scratch, Singles, Variant
from forecaster.model.lanes import (
    FOLDED,
    LANES,
    add,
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
from forecaster.model.network import Floats, Indices
from forecaster.model.variants import cross_entropy, power_error, transfer

# What a sweep is for. From 0 upwards, it is the slopes of that output.
ERROR, GRADIENT = -2, -1

# A minimax fit of tanh x by x P(x²) / Q(x²) on [-7, 7]. In float32 its error is below 1.2e-6.
_EDGE = 7.0
_P0, _P1, _P2, _P3 = 0.999995687, 0.123021835, 0.00227698952, 3.9300158e-06
_Q1, _Q2, _Q3 = 0.45634032, 0.0210721825, 0.000142350913


@inner
def new_scratch(graph: Graph) -> Scratch:
    size, nodes = len(graph.sources), graph.inputs + len(graph.unit_starts)
    return Scratch(
        np.empty(size, np.float32),
        np.empty(nodes * LANES, np.float32),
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
    graph: Graph,
    variant: Variant | None,
    weights: Floats,
    tiles: Singles,
    wanted: int,
    scratch: Scratch,
    outputs: Singles,
) -> None:
    """Leave the mean error over rows and outputs in the scratch, and its gradient if `wanted`.

    `outputs` is filled as [tile, output, row] if it has room.
    """
    inputs, count, starts, sources, gain, offset, _ = graph
    single, nodes, deltas, slopes, sums = scratch
    size, units, width = len(weights), len(starts) - 1, inputs + count + 1
    hidden = units - count
    for k in range(size):
        single[k] = weights[k]
    for k in range(len(sums)):
        sums[k] = 0
    store(nodes, 0, 1)
    is_sigmoid = True if variant is None else variant.transfer == SIGMOID
    # g tanh(g x), with the gain folded into the coefficients
    g2 = gain * gain
    p0, p1, p2, p3 = _P0 * g2, _P1 * g2 * g2, _P2 * g2 * g2 * g2, _P3 * g2 * g2 * g2 * g2
    q1, q2, q3, edge = _Q1 * g2, _Q2 * g2 * g2, _Q3 * g2 * g2 * g2, _EDGE / gain

    for tile in range(len(tiles) // (width * LANES)):
        for column in range(inputs):
            store(nodes, 1 + column, load(tiles, tile * width + column))
        for unit in range(units):
            node, net = 1 + inputs + unit, spread(single[starts[unit]])
            for k in range(starts[unit] + np.uint32(1), starts[unit + 1]):
                net = multiply_add(single[k], load(nodes, sources[k]), net)
            if unit < hidden:
                if is_sigmoid:
                    x = at_least(at_most(net, edge), -edge)
                    z = multiply(x, x)
                    p = multiply_add(multiply_add(multiply_add(p3, z, p2), z, p1), z, p0)
                    q = multiply_add(multiply_add(multiply_add(q3, z, q2), z, q1), z, 1)
                    net = divide(multiply(x, p), q)
                elif variant is not None:
                    value, _, slope = transfer(variant, gain, net)
                    net = subtract(value, 0.5)
                    store(slopes, node, slope)
                net = net if variant is None else add(net, offset)
                store(deltas, node, 0)
            store(nodes, node, net)

        for output in range(count):
            _charge(graph, variant, tiles, tile * width + inputs, output, wanted, scratch)
            if len(outputs):
                store(outputs, tile * count + output, load(nodes, 1 + inputs + hidden + output))
        if wanted == ERROR:
            continue

        for unit in range(units - 1, -1, -1):
            node = 1 + inputs + unit
            delta = load(deltas, node)
            if unit < hidden:
                value = load(nodes, node)
                value = value if variant is None else subtract(value, offset)
                slope = subtract(g2, multiply(value, value)) if is_sigmoid else load(slopes, node)
                delta = multiply(delta, slope)
                store(deltas, node, delta)
            for k in range(starts[unit], starts[unit + 1]):
                source = sources[k]
                add_products(sums, k, delta, load(nodes, source))
                if source > inputs:
                    store(deltas, source, multiply_add(single[k], delta, load(deltas, source)))


@inner
def _charge(
    graph: Graph,
    variant: Variant | None,
    tiles: Singles,
    targets: int,
    output: int,
    wanted: int,
    scratch: Scratch,
) -> None:
    """Turn an output unit's net input into its value, add its error, and set its delta."""
    node = graph.inputs + len(graph.unit_starts) - graph.outputs + output
    net, target = load(scratch.nodes, node), load(tiles, targets + output)
    share = multiply(load(tiles, targets + graph.outputs), 1 / graph.outputs)
    residual, slope = subtract(net, target), spread(1)
    if variant is not None and variant.classifies:
        value, lack, slope = transfer(variant, graph.gain, net)
        residual = subtract(multiply(value, subtract(1, target)), multiply(lack, target))
        store(scratch.nodes, node, value)

    clipped = at_least(at_most(residual, graph.knee), -graph.knee)
    error = multiply(clipped, subtract(multiply(residual, 2), clipped))
    pull = multiply(multiply(clipped, 2), slope)
    if variant is not None:
        if variant.is_entropy:
            error = cross_entropy(multiply(net, 2 * graph.gain), target)
            pull = multiply(residual, 2 * graph.gain)
        elif variant.exponent != 2:
            error, pull = power_error(residual, variant.exponent)
            pull = multiply(pull, slope)
    add_products(scratch.sums, len(graph.sources), share, error)
    delta = multiply(pull, share) if wanted < 0 else multiply(slope, wanted == output)
    store(scratch.deltas, node, delta)


@inner
def objective(
    graph: Graph,
    variant: Variant | None,
    weights: Floats,
    tiles: Singles,
    penalty: Floats,
    scratch: Scratch,
    gradient: Floats,
) -> float:
    """The mean error plus `penalty` times each squared weight. Fills `gradient` if it has room."""
    sweep(graph, variant, weights, tiles, GRADIENT if len(gradient) else ERROR, scratch, tiles[:0])
    sums, size, value = scratch.sums, len(weights), 0.0
    for k in range(len(gradient)):
        total = np.float32(0)
        for lane in range(FOLDED):
            total += sums[k * FOLDED + lane]
        gradient[k] = total + 2 * penalty[k] * weights[k]
    for k in range(size):
        value += penalty[k] * weights[k] * weights[k]
    for lane in range(FOLDED):
        value += sums[size * FOLDED + lane]
    return value
