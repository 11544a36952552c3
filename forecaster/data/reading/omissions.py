"""Warnings about columns that were left out, but may be the ones that the user wants."""

from collections.abc import Iterator

import numpy as np

from forecaster.data import vocabulary
from forecaster.data.grid import Grid
from forecaster.data.reading.coded import heading_of
from forecaster.data.reading.dates import DateColumn, read_dates
from forecaster.data.reading.layout import Layout
from forecaster.data.spelling import Kind
from forecaster.errors import ForecasterError


def rival_dates(grid: Grid, layout: Layout, dated: dict[int, DateColumn]) -> Iterator[str]:
    for column in layout.spare_dates:
        used = min(dated, key=lambda each: abs(each - column))
        dates, order, _ = dated[used]
        try:
            others = read_dates(grid, layout.rows, column, None, order).dates
        except ForecasterError:
            differ = grid.plain[layout.rows, column] != grid.plain[layout.rows, used]
        else:
            known = ~np.isnat(dates) & ~np.isnat(others)
            if (others == dates.astype("datetime64[M]"))[known].all():
                continue  # the month of each date
            differ = known & (others != dates)
        if differ.any():
            yield (
                f"The dates were taken from {_called(grid, layout, used)}. Those in "
                f"{_called(grid, layout, column)} differ, first in row "
                f"{layout.rows[differ.argmax()] + 1}. Choose the date column to use them."
            )


def worded_columns(grid: Grid, layout: Layout) -> Iterator[str]:
    """Columns that hold some numbers, but more text."""
    used = {*layout.values, *layout.date_columns, *layout.date_parts, *layout.keys}
    kinds = grid.kind[layout.rows]
    numbers, texts = ((kinds == kind).sum(axis=0) for kind in (Kind.NUMBER, Kind.TEXT))
    for column in np.flatnonzero((numbers > 0) & (texts > numbers)).tolist():
        heading = heading_of(grid, layout.rows[0], column)
        is_remark = vocabulary.NOTE.make_up(heading) or vocabulary.ATTRIBUTE.make_up(heading)
        if column not in used and not is_remark:
            yield (
                f"The numbers in {_called(grid, layout, column)} were left out: {numbers[column]}, "
                f"among {texts[column]} cells of text. Name it in the value columns to read them."
            )


def _called(grid: Grid, layout: Layout, column: int) -> str:
    heading = heading_of(grid, layout.rows[0], column)[:40]
    if heading:
        return f'"{heading}"'
    return f"{'line' if layout.across else 'column'} {column + 1}"
