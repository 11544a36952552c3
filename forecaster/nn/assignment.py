"""The linear assignment problem, for compiled callers that solve millions of small ones."""

import math
from typing import NamedTuple

import numpy as np

from forecaster.arrays import Floats, Indices
from forecaster.nn.compiler import leaf


class Board(NamedTuple):
    """Room for problems up to some size."""

    cost: Floats  # [row, column]
    row_of: Indices  # the answer: the row that each column gets
    row_price: Floats
    column_price: Floats
    path_cost: Floats
    came_from: Indices
    settled: Indices


def new_board(size: int) -> Board:
    whole, real = np.empty((3, size), np.int64), np.empty((3, size))
    return Board(np.empty((size, size)), whole[0], real[0], real[1], real[2], whole[1], whole[2])


@leaf
def assign(board: Board, size: int) -> None:
    """Pair the first `size` rows and columns at the least total cost, which must be finite.

    Each row enters along a shortest augmenting path, found by Dijkstra's method on costs that the
    prices keep non-negative (Jonker and Volgenant 1987).
    """
    cost, row_of, row_price, column_price, path_cost, came_from, settled = board
    for column in range(size):
        row_of[column], column_price[column] = -1, 0.0
    for entering in range(size):
        for column in range(size):
            path_cost[column], settled[column] = math.inf, 0
        row, last, length = entering, -1, 0.0
        row_price[entering] = 0.0
        while row >= 0:
            nearest, least = 0, math.inf
            for column in range(size):
                if settled[column]:
                    continue
                through = length + cost[row, column] - row_price[row] - column_price[column]
                if through < path_cost[column]:
                    path_cost[column], came_from[column] = through, last
                if path_cost[column] < least:
                    nearest, least = column, path_cost[column]
            settled[nearest] = 1
            row, last, length = row_of[nearest], nearest, least
        row_price[entering] = length
        for column in range(size):
            if settled[column] and column != last:
                row_price[row_of[column]] += length - path_cost[column]
                column_price[column] -= length - path_cost[column]
        _augment(board, entering, last)


@leaf
def bottleneck(board: Board, size: int) -> float:
    """Pair rows and columns so that the dearest pair costs least, and return that cost.

    Each row enters along the path whose dearest step is cheapest.
    """
    cost, row_of, _, _, path_cost, came_from, settled = board
    least = 0.0
    for column in range(size):
        row_of[column] = -1
    for entering in range(size):
        for column in range(size):
            path_cost[column], settled[column] = math.inf, 0
        row, last = entering, -1
        while row >= 0:
            nearest, cheapest = 0, math.inf
            for column in range(size):
                if settled[column]:
                    continue
                if cost[row, column] < path_cost[column]:
                    path_cost[column], came_from[column] = cost[row, column], last
                if path_cost[column] < cheapest:
                    nearest, cheapest = column, path_cost[column]
            settled[nearest] = 1
            row, last, least = row_of[nearest], nearest, max(least, cheapest)
        _augment(board, entering, last)
    return least


@leaf
def _augment(board: Board, entering: int, last: int) -> None:
    """Move each row on the path to the free column `last` one step along."""
    while last >= 0:
        before = board.came_from[last]
        board.row_of[last] = board.row_of[before] if before >= 0 else entering
        last = before
