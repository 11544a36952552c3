"""Compiled search for the symmetry that brings one network nearest to another.

Weights are centred, so that a symmetry only moves them and changes their signs.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from forecaster.arrays import Floats, Indices
from forecaster.nn.assignment import Board, assign, bottleneck
from forecaster.nn.compiler import compiled, leaf

_SWEEPS = 10  # of alternating assignments; they settle in two or three


class Group(NamedTuple):
    vectors: Indices  # [layer, unit, part]: `unit_vectors`, padded
    sizes: Indices  # inputs, each hidden layer, output
    unit_starts: Indices
    logistic: bool
    free: int  # the layer that an assignment matches
    positions: Indices  # [element, weight]: each element that acts on the other layers,
    signs: Floats  # as moved = signs * weights[positions]; none where they are too many


class Room(NamedTuple):
    moved: Floats  # [weight]
    units: Floats  # [0: of x, 1: of y, unit, part]
    terms: Floats  # [term, sign, unit of x, unit of y]
    choice: Indices  # [0: unit of x, 1: whether flipped, unit of y]


@leaf
def _norm(group: Group, x: Floats, y: Floats) -> float:
    """Of x - y. Euclidean for tanh. For logistic units, the paper's norm: the largest weight, or
    the largest |c| + ½Σ|v| of a unit that a hidden layer feeds."""
    total = 0.0
    if not group.logistic:
        for k in range(len(x)):
            total += (x[k] - y[k]) * (x[k] - y[k])
        return math.sqrt(total)
    for k in range(len(x)):
        total = max(total, abs(x[k] - y[k]))
    unit = group.sizes[1]
    for layer in range(2, len(group.sizes)):
        for _ in range(group.sizes[layer]):
            bias = group.unit_starts[unit]
            reach = abs(x[bias] - y[bias])
            for k in range(bias + 1, bias + 1 + group.sizes[layer - 1]):
                reach += abs(x[k] - y[k]) / 2
            total = max(total, reach)
            unit += 1
    return total


@leaf
def _choose_euclidean(count: int, parts: int, room: Room, board: Board) -> None:
    """With the better sign, a pair of units u, v costs |u|² + |v|² - 2|u·v|."""
    units, dots = room.units, room.terms
    for i in range(count):
        for j in range(count):
            dot = 0.0
            for part in range(parts):
                dot += units[0, i, part] * units[1, j, part]
            dots[0, 0, i, j], board.cost[i, j] = dot, -abs(dot)
    assign(board, count)
    for j in range(count):
        room.choice[0, j], room.choice[1, j] = board.row_of[j], dots[0, 0, board.row_of[j], j] < 0


@leaf
def _choose_logistic(
    count: int, parts: int, deep: bool, offset: float, room: Room, board: Board
) -> None:
    """For the last hidden layer: minimise max(largest own term of a pair, offset + ½Σ|Δv|).

    Given a threshold on the own terms, the sum is an assignment. It falls as the threshold rises,
    so each trial rules out the thresholds on one side of it.
    """
    units, terms, out = room.units, room.terms, parts - 1
    barred = 1.0  # dearer than any assignment that keeps to the threshold
    for i in range(count):
        for j in range(count):
            kept = flipped = kept_in = flipped_in = 0.0
            for part in range(parts):
                u, v = units[0, i, part], units[1, j, part]
                kept, flipped = max(kept, abs(u - v)), max(flipped, abs(u + v))
                if deep and part < out:
                    share = 0.5 if part else 1.0
                    kept_in += share * abs(u - v)
                    flipped_in += share * abs(u + v)
            u, v = units[0, i, out], units[1, j, out]
            terms[0, 0, i, j], terms[0, 1, i, j] = max(kept, kept_in), max(flipped, flipped_in)
            terms[1, 0, i, j], terms[1, 1, i, j] = abs(u - v) / 2, abs(u + v) / 2
            board.cost[i, j] = min(terms[0, 0, i, j], terms[0, 1, i, j])
            barred += abs(u) + abs(v)

    threshold = bottleneck(board, count)  # below it, some unit has no partner
    best, ruled_out = math.inf, threshold
    while threshold < best:
        for i in range(count):
            for j in range(count):
                kept = terms[1, 0, i, j] if terms[0, 0, i, j] <= threshold else barred
                flipped = terms[1, 1, i, j] if terms[0, 1, i, j] <= threshold else barred
                board.cost[i, j], terms[2, 0, i, j] = min(kept, flipped), flipped < kept
        assign(board, count)
        own, total = 0.0, offset
        for j in range(count):
            i = board.row_of[j]
            flip = int(terms[2, 0, i, j])
            own, total = max(own, terms[0, flip, i, j]), total + terms[1, flip, i, j]
        if max(own, total) < best:
            best = max(own, total)
            for j in range(count):
                room.choice[0, j] = board.row_of[j]
                room.choice[1, j] = terms[2, 0, board.row_of[j], j]
        if total > threshold:
            ruled_out = threshold
        middle, threshold = (ruled_out + best) / 2, math.inf
        for flip in range(2):
            for i in range(count):
                for j in range(count):
                    own = terms[0, flip, i, j]
                    if ruled_out < own < best and abs(own - middle) < abs(threshold - middle):
                        threshold = own


@leaf
def _match(
    group: Group, layer: int, outgoing: bool, last: bool, x: Floats, room: Room, board: Board
) -> None:
    """Move one layer of `room.moved` as near to x as it goes.

    Without `outgoing`, only incoming weights count. The `last` match uses the group's own norm.
    """
    y, units, vectors = room.moved, room.units, group.vectors
    count, incoming = group.sizes[layer + 1], 1 + group.sizes[layer]
    parts = incoming + group.sizes[layer + 2]
    for unit in range(count):
        for part in range(parts):
            position = vectors[layer, unit, part]
            units[0, unit, part], units[1, unit, part] = x[position], y[position]
    if last and group.logistic:
        bias = group.unit_starts[len(group.unit_starts) - 2]
        _choose_logistic(count, parts, layer > 0, abs(x[bias] - y[bias]), room, board)
    else:
        _choose_euclidean(count, parts if outgoing else incoming, room, board)
    for j in range(count):
        i, sign = room.choice[0, j], 1.0 - 2 * room.choice[1, j]
        for part in range(parts):
            y[vectors[layer, i, part]] = sign * units[1, j, part]


@compiled
def nearest(
    group: Group,
    x: Floats,
    others: Floats,
    room: Room,
    board: Board,
    stop: NDArray[np.bool_],
    out: Floats,
    aligned: Floats,
) -> None:
    """The distance from x to each of the others; an upper bound where the group has no elements.

    If `aligned` has room, it gets each of them as it lies nearest.
    """
    moved, depth, enumerated = room.moved, len(group.sizes) - 2, len(group.positions) > 0
    for other in range(len(others)):
        if stop[0]:
            return
        best = math.inf
        if not enumerated:
            for k in range(len(x)):
                moved[k] = others[other, k]
        for trial in range(len(group.positions) if enumerated else _SWEEPS):
            if enumerated:
                for k in range(len(x)):
                    moved[k] = group.signs[trial, k] * others[other, group.positions[trial, k]]
            # An enumerated element needs only the free layer; a sweep takes each layer first.
            for step in range(depth if enumerated else 0, depth + 1):
                last = step == depth
                _match(group, group.free if last else step, last or trial > 0, last, x, room, board)
            distance = _norm(group, x, moved)
            if distance >= best and not enumerated:
                break
            if distance < best:
                best = distance
                for k in range(aligned.shape[1]):
                    aligned[other, k] = moved[k]
        out[other] = best
