"""A head start for a fit from random weights, taken from one tile of its rows.

The output unit's weights are solved for, and the optimiser's first inverse Hessian is that of Gauss
and Newton. This costs about three iterations, and saves about a dozen.
"""

import math

import numpy as np

from forecaster.arrays import Floats, Indices
from forecaster.nn.compiler import compiled, leaf
from forecaster.nn.graph import Graph, Scratch, Singles
from forecaster.nn.kernel import aligned, new_scratch, sweep
from forecaster.nn.lanes import (
    LANES,
    Lanes,
    load,
    multiply,
    multiply_add,
    spread,
    store,
    subtract,
    summed,
)

_ROOT = math.sqrt(2 / LANES)  # the mean squared error's Hessian is 2/n times the slopes' products


@leaf
def _sample(table: Singles, counts: Indices, tile: Singles) -> None:
    """Fill a tile with rows at even steps through a resample."""
    total, row, passed = 0, -1, 0
    for count in counts:
        total += count
    for lane in range(LANES):
        while passed <= (2 * lane + 1) * total // (2 * LANES):
            row += 1
            passed += counts[row]
        for column in range(table.shape[1]):
            tile[column * LANES + lane] = table[row, column]


@leaf
def _slopes(graph: Graph, tile: Singles, scratch: Scratch, unit: int, weight: int) -> Lanes:
    """Return each row's derivative of the output by one of a unit's weights."""
    bias, reading, source = graph.units[unit, 0], graph.units[unit, 1], graph.units[unit, 2]
    delta = multiply(load(scratch.deltas, unit), _ROOT)
    if weight >= reading:
        return multiply(delta, load(tile, weight - reading))
    if weight > bias:
        return multiply(delta, load(scratch.values, source + weight - bias - 1))
    return delta


@leaf
def _orthonormalise(
    slopes: Lanes, weight: int, damping: Floats, images: Singles, moves: Singles, shares: Singles
) -> None:
    """Find the move that is conjugate to those of all later weights, by Gram and Schmidt.

    `images` [weight, row] has what each of the `moves` [weight, weight] does to the output.
    """
    size, blocks, image = len(damping), moves.shape[1] // LANES, slopes
    for later in range(weight + 1, size):
        shares[later] = -summed(multiply(slopes, load(images, later)))
        image = multiply_add(shares[later], load(images, later), image)
    for block in range(blocks):
        move = spread(0)
        for later in range(weight + 1, size):
            move = multiply_add(shares[later], load(moves, later * blocks + block), move)
        store(moves, weight * blocks + block, move)
    moves[weight, weight] = 1
    square = np.float64(summed(multiply(image, image)))
    for k in range(weight, size):
        square += damping[k] * moves[weight, k] ** 2
    scale = 1 / math.sqrt(square)
    store(images, weight, multiply(image, scale))
    for slot in range(weight * blocks, (weight + 1) * blocks):
        store(moves, slot, multiply(load(moves, slot), scale))


@compiled
def give_head_start(
    graph: Graph,
    table: Singles,
    counts: Indices,
    damping: Floats,
    weights: Floats,
    factors: Singles,
) -> None:
    """Set each fit's output weights and factor. `damping` is added to the Hessian's diagonal."""
    size, output = len(damping), len(graph.units) - 2
    width, scratch = factors.shape[1] // size, new_scratch(graph)
    tile, images = aligned((graph.inputs + 2) * LANES), aligned(size * LANES)
    moves, shares = aligned(size * width).reshape(size, width), aligned(size)
    for fit in range(len(weights)):
        _sample(table, counts[fit], tile)
        for unit in range(output, -1, -1):
            if unit >= output - 1:  # the hidden units' slopes depend on the solved weights
                sweep(graph, None, weights[fit], tile, 0, scratch, tile[:0])
            first, end = np.int64(graph.units[unit, 0]), np.int64(graph.units[unit + 1, 0])
            for weight in range(end - 1, first - 1, -1):
                slopes = _slopes(graph, tile, scratch, unit, weight)
                _orthonormalise(slopes, weight, damping, images, moves, shares)
                if unit == output:
                    missed = subtract(load(tile, graph.inputs), load(scratch.values, output))
                    length = _ROOT * summed(multiply(missed, load(images, weight)))
                    for k in range(weight, size):
                        weights[fit, k] += length * moves[weight, k]
        for k in range(size):
            for move in range(k + 1):
                factors[fit, k * width + move] = moves[move, k]
