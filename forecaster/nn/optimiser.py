"""Quasi-Newton descent on the penalised error, wholly inside one compiled call.

Dense BFGS where the caller gives a factor of the inverse Hessian, and limited-memory BFGS otherwise
(Nocedal and Wright, Numerical Optimization, chapters 6 and 7).
"""

import math

import numpy as np
from numpy.typing import NDArray

from forecaster.arrays import Floats, Indices
from forecaster.nn.compiler import compiled, inner, leaf
from forecaster.nn.graph import Graph, Singles, Variant
from forecaster.nn.kernel import aligned, new_scratch, objective, tiled
from forecaster.nn.lanes import LANES, load, multiply_add, spread, store, summed

MEMORY = 24  # steps that the limited-memory form keeps
PATIENCE = 20  # iterations over which progress is judged
_TRIALS = 20  # steps that a line search may try
_RESOLUTION = 1e-7  # of a sum in float32
_DECREASE, _FLATTENING = 1e-4, 0.9  # Wolfe's conditions


@leaf
def _dot(a: Floats, b: Floats) -> float:
    """In four sums, so that no addition waits for the one before."""
    first = second = third = fourth = 0.0
    for k in range(len(a) // 4):
        first += a[4 * k] * b[4 * k]
        second += a[4 * k + 1] * b[4 * k + 1]
        third += a[4 * k + 2] * b[4 * k + 2]
        fourth += a[4 * k + 3] * b[4 * k + 3]
    for k in range(len(a) // 4 * 4, len(a)):
        first += a[k] * b[k]
    return (first + second) + (third + fourth)


@leaf
def _combine(out: Floats, a: Floats, factor: float, b: Floats) -> None:
    for k in range(len(out)):
        out[k] = a[k] + factor * b[k]


@leaf
def _copy(out: Singles, given: Singles) -> None:
    for block in range(len(out) // LANES):
        store(out, block, load(given, block))


@leaf
def _dense_direction(
    factor: Singles, s: Singles, step: float, gradient: Floats, direction: Floats, room: Singles
) -> None:
    """Update J, where J J' is the inverse Hessian, for the move s, and give the next direction.

    BFGS is then a change of rank one, which stays positive definite even in float32. `room` has
    three rows as wide as J's, and the first keeps J' g from one call to the next.
    """
    size, width = len(gradient), len(room) // 3
    blocks, old, new, turn = width // LANES, room[:width], room[width:], room[2 * width :]
    for block in range(blocks):
        total = spread(0)
        for row in range(size):
            total = multiply_add(gradient[row], load(factor, row * blocks + block), total)
        store(new, block, total)
    old_old = old_new = 0.0
    for k in range(size):
        old_old += np.float64(old[k]) * old[k]
        old_new += np.float64(old[k]) * new[k]
    sy = step * (old_old - old_new)
    of_new = -1 / sy if sy > 0 else 0.0
    of_old = 1 / sy - 1 / math.sqrt(old_old * sy) if sy > 0 else 0.0
    for k in range(width):
        turn[k] = of_old * old[k] + of_new * new[k]
        old[k] = new[k] - step * old_new * turn[k]
    for row in range(size):
        total = spread(0)
        for block in range(blocks):
            updated = multiply_add(s[row], load(turn, block), load(factor, row * blocks + block))
            store(factor, row * blocks + block, updated)
            total = multiply_add(updated, load(old, block), total)
        direction[row] = -summed(total)


@leaf
def _product(a: Singles, b: Singles) -> float:
    """Return the dot product of two rows that are padded to whole lanes."""
    total = spread(0)
    for block in range(len(a) // LANES):
        total = multiply_add(load(a, block), load(b, block), total)
    return float(summed(total))


@leaf
def _add_multiple(out: Singles, factor: float, row: Singles) -> None:
    for block in range(len(out) // LANES):
        store(out, block, multiply_add(factor, load(row, block), load(out, block)))


@leaf
def _limited_direction(
    pairs: Singles, terms: Floats, known: int, gradient: Floats, direction: Floats, room: Singles
) -> None:
    """The two-loop recursion over the last of the `known` steps.

    `pairs` is a ring of each step and its change of gradient. `terms` keeps their product.
    """
    for k in range(len(gradient)):
        room[k] = -gradient[k]
    oldest, scale = max(0, known - MEMORY), 1.0
    for age in range(known - 1, oldest - 1, -1):
        slot = age % MEMORY
        s, y = pairs[slot, 0], pairs[slot, 1]
        if age == known - 1:
            terms[slot, 0] = _product(s, y)
            scale = terms[slot, 0] / _product(y, y) if terms[slot, 0] > 0 else 1.0
        if terms[slot, 0] > 0:
            terms[slot, 1] = _product(s, room) / terms[slot, 0]
            _add_multiple(room, -terms[slot, 1], y)
    _add_multiple(room, scale - 1, room)
    for age in range(oldest, known):
        slot = age % MEMORY
        if terms[slot, 0] > 0:
            back = _product(pairs[slot, 1], room) / terms[slot, 0]
            _add_multiple(room, terms[slot, 1] - back, pairs[slot, 0])
    for k in range(len(gradient)):
        direction[k] = room[k]


@inner
def _minimise(
    graph: Graph,
    variant: Variant | None,
    table: Singles,
    counts: Indices,
    penalty: Floats,
    iterations: int,
    tolerance: float,
    stop: NDArray[np.bool_],
    weights: Floats,
    factor: Singles,
    log: Floats,
) -> float:
    """Improve `weights` and the inverse Hessian's `factor` in place.

    Gives the objective: the mean error over the table's rows (inputs, then targets), each taken
    `counts` times, plus the sum of `penalty` times each squared weight. Descent ends once PATIENCE
    iterations lower it by less than the share `tolerance`, or when another thread sets `stop`.
    A `log` with room gets a row for each iteration: the weights, then the evaluations spent.
    """
    size = len(weights)
    tiles, scratch = tiled(table, counts), new_scratch(graph)
    direction, trial = np.empty(size), np.empty(size)
    gradient, trial_gradient = np.empty(size), np.empty(size)
    width, kept = (size + LANES - 1) // LANES * LANES, 1 if len(factor) else MEMORY
    pairs, terms = aligned(kept * 2 * width).reshape(kept, 2, width), np.empty((kept, 2))
    recent, spent = np.empty(PATIENCE), 1
    room = aligned(3 * width)

    value = objective(graph, variant, weights, tiles, penalty, scratch, gradient)
    step = 0.0

    for iteration in range(iterations):
        if len(factor):
            _dense_direction(factor, pairs[0, 0], step, gradient, direction, room)
        else:
            _limited_direction(pairs, terms, iteration, gradient, direction, room[:width])
        slope = _dot(direction, gradient)
        if iteration >= PATIENCE and recent[iteration % PATIENCE] - value < tolerance * value:
            break
        recent[iteration % PATIENCE] = value

        # Until the curvature is learnt, a full step overshoots. Expect the last one's gain again.
        gained = recent[(iteration - 1) % PATIENCE] - value if iteration else math.inf
        wanted, short, long, reached = min(1.0, 2.02 * gained / -slope), 0.0, math.inf, math.inf
        for _ in range(_TRIALS):
            # What is left to gain may be too little to tell. The first step can be far too short.
            least = _RESOLUTION * value if iteration else 0.0
            if stop[0] or not -slope * min(long, 1.0) > least:
                return value
            step, spent = wanted, spent + 1
            _combine(trial, weights, step, direction)
            reached = objective(graph, variant, trial, tiles, penalty, scratch, trial_gradient)
            if not reached <= value + _DECREASE * step * slope:
                long = step
                vertex = -slope * step / (2 * (reached - value - slope * step))
                wanted = (short + long) / 2 if short else step * (vertex if vertex > 0.1 else 0.1)
            elif _dot(direction, trial_gradient) < _FLATTENING * slope and long == math.inf:
                short, wanted = step, 4 * step
            else:
                break
        if not reached < value:
            break

        s, y, value = pairs[iteration % kept, 0], pairs[iteration % kept, 1], reached
        for k in range(size):
            s[k], y[k] = trial[k] - weights[k], trial_gradient[k] - gradient[k]
            weights[k], gradient[k] = trial[k], trial_gradient[k]
        if len(log):
            _combine(log[iteration, :size], weights, 0.0, weights)
            log[iteration, size] = spent
    return value


@compiled
def minimise(
    graph: Graph,
    variant: Variant | None,
    table: Singles,
    counts: Indices,
    penalty: Floats,
    iterations: int,
    tolerance: float,
    stop: NDArray[np.bool_],
    weights: Floats,
    factors: Singles,
    log: Floats,
    objectives: Floats,
) -> None:
    """Several fits in one call, as threads lose more on passing the GIL than a quick fit takes."""
    factor = aligned(factors.shape[1])
    for fit in range(len(weights)):
        given = graph, variant, table, counts[fit], penalty, iterations, tolerance, stop
        _copy(factor, factors[fit])
        objectives[fit] = _minimise(*given, weights[fit], factor, log)
        _copy(factors[fit], factor)
