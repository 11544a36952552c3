"""The one forward and backward pass, for any layers, transfer function and error.

It works on tiles of rows, small enough that their nodes stay in the first-level cache from one
pass to the other. Weights are centred (`Network.centred`).
"""

import numpy as np

from forecaster.arrays import Floats, Indices
from forecaster.nn.compiler import inner, leaf
from forecaster.nn.graph import SIGMOID, Graph, Scratch, Singles, Variant
from forecaster.nn.lanes import (
    FOLDED,
    LANES,
    Lanes,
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
    total_at,
)
from forecaster.nn.variants import cross_entropy, power_error, transfer

# What a sweep is for. From 0 upwards, it is the slopes of that output.
ERROR, GRADIENT = -2, -1
_ONE = np.uint32(1)
_LINE = 64  # bytes

# A minimax fit of tanh x by x P(x²) / Q(x²) on [-7, 7]. In float32 its error is below 1.2e-6.
_EDGE = 7.0
_P0, _P1, _P2, _P3 = 0.999995687, 0.123021835, 0.00227698952, 3.9300158e-06
_Q1, _Q2, _Q3 = 0.45634032, 0.0210721825, 0.000142350913


@inner
def aligned(size: int) -> Singles:
    """Return zeros that begin on a cache line. A load that spans two lines costs double."""
    whole = np.empty(size + _LINE // 4, np.float32)
    for k in range(len(whole)):
        whole[k] = 0
    first = -np.int64(whole.ctypes.data) % _LINE // 4
    return whole[first : first + size]


@inner
def new_scratch(graph: Graph) -> Scratch:
    units = len(graph.units) - 1
    size, nodes = int(graph.units[units, 0]), units * LANES
    sums = aligned((size + 1) * FOLDED)
    return Scratch(aligned(size), aligned(nodes), aligned(nodes), aligned(nodes), sums)


@inner
def tiled(table: Singles, counts: Indices) -> Singles:
    """The rows that occur, as [tile, column, row]. A last column has each row's share of all."""
    # No branch asks whether a row occurs, as the processor would guess a third of them wrongly.
    occurring, rows, total = np.empty(len(counts) + 1, np.uint32), 0, 0
    for row in range(len(counts)):
        occurring[rows] = row
        rows += counts[row] > 0
        total += counts[row]
    width = table.shape[1] + 1
    tiles = aligned((rows + LANES - 1) // LANES * width * LANES)
    for first in range(0, rows, LANES):
        some, tile = occurring[first : min(first + LANES, rows)], tiles[first * width :]
        for column in range(width - 1):
            for lane in range(len(some)):
                tile[np.uint32(column * LANES + lane)] = table[some[lane], column]
        for lane in range(len(some)):
            tile[(width - 1) * LANES + lane] = counts[some[lane]] / total
    return tiles


@leaf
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
    single, values, _, _, sums = scratch
    for k in range(len(weights)):
        single[k] = weights[k]
    for k in range(len(sums)):
        sums[k] = 0
    count, width = graph.outputs, graph.inputs + graph.outputs + 1
    for tile in range(len(tiles) // (width * LANES)):
        _forward(graph, variant, tiles, tile * width, scratch)
        for output in range(count):
            _charge(graph, variant, tiles, tile * width + graph.inputs, output, wanted, scratch)
            if len(outputs):
                unit = len(graph.units) - 1 - count + output
                store(outputs, tile * count + output, load(values, unit))
        if wanted != ERROR:
            _backward(graph, variant, tiles, tile * width, scratch)


@leaf
def _forward(
    graph: Graph, variant: Variant | None, tiles: Singles, first: int, scratch: Scratch
) -> None:
    """Each hidden unit's value, and each output's net input, for the tile at slot `first`."""
    units, gain = graph.units, graph.gain
    single, values, deltas, slopes, _ = scratch
    for unit in range(len(units) - 1):
        bias, reading, source = units[unit, 0], units[unit, 1], units[unit, 2]
        net = spread(single[bias])
        for k in range(bias + _ONE, reading):
            net = multiply_add(single[k], load(values, source + k - bias - _ONE), net)
        for k in range(reading, units[unit + 1, 0]):
            net = multiply_add(single[k], load(tiles, first + k - reading), net)
        if unit < len(units) - 1 - graph.outputs:
            if variant is None:
                net = _sigmoid(net, gain)
            elif variant.transfer == SIGMOID:
                net = add(_sigmoid(net, gain), graph.offset)
            else:
                value, _, slope = transfer(variant, gain, net)
                net = add(value, graph.offset - 0.5)
                store(slopes, unit, slope)
            store(deltas, unit, 0)
        store(values, unit, net)


@leaf
def _sigmoid(net: Lanes, gain: float) -> Lanes:
    """g tanh(g x), with the gain folded into the coefficients."""
    g2, edge = gain * gain, _EDGE / gain
    g4, g6 = g2 * g2, g2 * g2 * g2
    x = at_least(at_most(net, edge), -edge)
    z = multiply(x, x)
    p = multiply_add(
        multiply_add(multiply_add(_P3 * g4 * g4, z, _P2 * g6), z, _P1 * g4), z, _P0 * g2
    )
    q = multiply_add(multiply_add(multiply_add(_Q3 * g6, z, _Q2 * g4), z, _Q1 * g2), z, 1)
    return divide(multiply(x, p), q)


@leaf
def _backward(
    graph: Graph, variant: Variant | None, tiles: Singles, first: int, scratch: Scratch
) -> None:
    units, g2 = graph.units, graph.gain * graph.gain
    single, values, deltas, slopes, sums = scratch
    for unit in range(len(units) - 2, -1, -1):
        bias, reading, source = units[unit, 0], units[unit, 1], units[unit, 2]
        delta = load(deltas, unit)
        if unit < len(units) - 1 - graph.outputs:
            value = load(values, unit)
            if variant is None:
                slope = subtract(g2, multiply(value, value))
            elif variant.transfer == SIGMOID:
                value = subtract(value, graph.offset)
                slope = subtract(g2, multiply(value, value))
            else:
                slope = load(slopes, unit)
            delta = multiply(delta, slope)
            store(deltas, unit, delta)
        add_products(sums, bias, delta, spread(1))
        for k in range(bias + _ONE, reading):
            before = source + k - bias - _ONE
            add_products(sums, k, delta, load(values, before))
            store(deltas, before, multiply_add(single[k], delta, load(deltas, before)))
        for k in range(reading, units[unit + 1, 0]):
            add_products(sums, k, delta, load(tiles, first + k - reading))


@leaf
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
    unit = len(graph.units) - 1 - graph.outputs + output
    net, target = load(scratch.values, unit), load(tiles, targets + output)
    share = load(tiles, targets + graph.outputs)
    residual, slope = subtract(net, target), spread(1)
    if variant is not None and variant.classifies:
        value, lack, slope = transfer(variant, graph.gain, net)
        residual = subtract(multiply(value, subtract(1, target)), multiply(lack, target))
        store(scratch.values, unit, value)
        share = multiply(share, 1 / graph.outputs)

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
    add_products(scratch.sums, len(scratch.weights), share, error)
    delta = multiply(pull, share) if wanted < 0 else multiply(slope, wanted == output)
    store(scratch.deltas, unit, delta)


@leaf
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
        gradient[k] = total_at(sums, k) + 2 * penalty[k] * weights[k]
    for k in range(size):
        value += penalty[k] * weights[k] * weights[k]
    for lane in range(FOLDED):
        value += sums[size * FOLDED + lane]
    return value
