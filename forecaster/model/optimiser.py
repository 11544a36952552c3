"""Quasi-Newton descent on the penalised error, wholly inside one compiled call.

Dense BFGS where the caller gives an inverse Hessian, and limited-memory BFGS otherwise
(Nocedal and Wright, Numerical Optimization, chapters 6 and 7).
"""

import math

import numpy as np
from numpy.typing import NDArray

from forecaster.model.compiler import compiled, inner
from forecaster.model.graph import Graph, Singles, Variant
from forecaster.model.kernel import new_scratch, objective, tiled
from forecaster.model.network import Floats, Indices

MEMORY = 24  # steps that the limited-memory form keeps
PATIENCE = 20  # iterations over which progress is judged
_TRIALS = 20  # steps that a line search may try
_DECREASE, _FLATTENING = 1e-4, 0.9  # Wolfe's conditions


@inner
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


@inner
def _combine(out: Floats, a: Floats, factor: float, b: Floats) -> None:
    for k in range(len(out)):
        out[k] = a[k] + factor * b[k]


@inner
def _dense_direction(
    inverse: Floats, s: Floats, y: Floats, gradient: Floats, direction: Floats, hy: Floats
) -> None:
    """Update the inverse Hessian H by the step s and gradient change y, and turn -H g into
    the next direction. H y follows from the old direction, so H is multiplied only once."""
    size = len(s)
    for k in range(size):
        hy[k], direction[k] = direction[k], 0.0
    for i in range(size):
        slope = gradient[i]
        for k in range(size):
            direction[k] -= slope * inverse[i, k]
    _combine(hy, hy, -1.0, direction)
    sy = _dot(s, y)
    if sy <= 0:
        return
    _combine(hy, hy, -(1 + _dot(y, hy) / sy) / 2, s)
    for i in range(size):
        a, b = s[i] / sy, hy[i] / sy
        for k in range(size):
            inverse[i, k] -= a * hy[k] + b * s[k]
    _combine(direction, direction, _dot(hy, gradient) / sy, s)
    _combine(direction, direction, _dot(s, gradient) / sy, hy)


@inner
def _limited_direction(
    steps: Floats, changes: Floats, known: int, gradient: Floats, direction: Floats
) -> None:
    """The two-loop recursion over the last of the `known` steps, which lie in a ring."""
    alphas, curvatures, scale = np.empty(MEMORY), np.empty(MEMORY), 1.0
    _combine(direction, gradient, -2.0, gradient)
    oldest = max(0, known - MEMORY)
    for age in range(known - 1, oldest - 1, -1):
        s, y, slot = steps[age % MEMORY], changes[age % MEMORY], age % MEMORY
        curvatures[slot] = _dot(s, y)
        if curvatures[slot] > 0:
            alphas[slot] = _dot(s, direction) / curvatures[slot]
            _combine(direction, direction, -alphas[slot], y)
            if age == known - 1:
                scale = curvatures[slot] / _dot(y, y)
    _combine(direction, direction, scale - 1, direction)
    for age in range(oldest, known):
        s, y, slot = steps[age % MEMORY], changes[age % MEMORY], age % MEMORY
        if curvatures[slot] > 0:
            _combine(direction, direction, alphas[slot] - _dot(y, direction) / curvatures[slot], s)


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
    gradient: Floats,
    inverse: Floats,
    log: Floats,
) -> float:
    """Improve `weights`, their `gradient` and the `inverse` Hessian in place; give the objective.

    The objective is the mean error over the table's rows (inputs, then targets), each taken
    `counts` times, plus the sum of `penalty` times each squared weight. Descent ends once PATIENCE
    iterations lower it by less than the share `tolerance`, or when another thread sets `stop`.
    A `log` with room gets a row for each iteration: the weights, then the evaluations spent.
    """
    size = len(weights)
    tiles, scratch = tiled(table, counts), new_scratch(graph)
    direction, trial, trial_gradient = np.empty(size), np.empty(size), np.empty(size)
    steps, changes = np.empty((MEMORY, size)), np.empty((MEMORY, size))
    recent, spent = np.empty(PATIENCE), 1

    value = objective(graph, variant, weights, tiles, penalty, scratch, gradient)
    for k in range(size):
        direction[k] = -_dot(inverse[k], gradient) if len(inverse) else -gradient[k]

    for iteration in range(iterations):
        slope = _dot(direction, gradient)
        if iteration >= PATIENCE and recent[iteration % PATIENCE] - value < tolerance * value:
            break
        recent[iteration % PATIENCE] = value

        step, short, long, reached = 1.0, 0.0, math.inf, math.inf
        for _ in range(_TRIALS):
            if stop[0] or not slope < 0:
                return value
            _combine(trial, weights, step, direction)
            reached = objective(graph, variant, trial, tiles, penalty, scratch, trial_gradient)
            spent += 1
            if not reached <= value + _DECREASE * step * slope:
                long = step
                vertex = -slope * step / (2 * (reached - value - slope * step))
                step = (short + long) / 2 if short else step * (vertex if vertex > 0.1 else 0.1)
            elif _dot(direction, trial_gradient) < _FLATTENING * slope and long == math.inf:
                short, step = step, 4 * step
            else:
                break
        if not reached < value:  # what is left to gain is below float32's resolution
            break

        s, y, value = steps[iteration % MEMORY], changes[iteration % MEMORY], reached
        for k in range(size):
            s[k], y[k] = trial[k] - weights[k], trial_gradient[k] - gradient[k]
            weights[k], gradient[k] = trial[k], trial_gradient[k]
        if len(log):
            _combine(log[iteration, :size], weights, 0.0, weights)
            log[iteration, size] = spent
        if len(inverse):
            _dense_direction(inverse, s, y, gradient, direction, trial)
        else:
            _limited_direction(steps, changes, iteration + 1, gradient, direction)
    return value
