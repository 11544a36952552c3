"""Long tables that give a date only on the first row of each group."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from forecaster.data import vocabulary
from forecaster.data.grid import Grid, Positions
from forecaster.data.reading.coded import heading_of
from forecaster.data.spelling import Kind

WIDEST = 20  # columns that are examined


def with_carried_dates(grid: Grid, usable: NDArray[np.bool_], column: int) -> Grid:
    """Repeats each date down its group, if another column names the rows within the groups."""
    dated = usable & (grid.kind[:, column] == Kind.DATE)
    blank = usable & (grid.kind[:, column] == Kind.BLANK) & grid.kind.any(axis=1)
    leader = np.maximum.accumulate(np.where(blank, 0, np.arange(len(blank))))
    rows = np.flatnonzero(dated[leader])
    if 3 * blank[rows].sum() < max(len(rows), 1):
        return grid
    keys = [key for key in range(min(grid.kind.shape[1], WIDEST)) if _names_rows(grid, rows, key)]
    for tried in (*([key] for key in keys), keys) if keys else ():
        named = rows[grid.kind[rows][:, tried].all(axis=1)]
        names = list(map(tuple, grid.plain[named][:, tried].tolist()))
        counts = Counter(names)
        is_distinct = len(set(zip(leader[named].tolist(), names, strict=True))) == len(names)
        if is_distinct and 0 < len(counts) <= 0.7 * len(names):
            # A name that occurs once, such as "Average" at the foot, is of no group.
            filled = named[blank[named] & np.array([counts[name] > 1 for name in names])]
            if len(filled):
                return grid.with_cells(filled, column, grid.plain[leader[filled], column].tolist())
    return grid


def _names_rows(grid: Grid, rows: Positions, column: int) -> bool:
    kinds = grid.kind[rows, column]
    is_key = vocabulary.KEY.within(heading_of(grid, rows[0], column))
    return bool((kinds > Kind.BLANK if is_key else kinds == Kind.TEXT).mean() >= 0.8)
