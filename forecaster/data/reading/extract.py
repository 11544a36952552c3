"""The series of a table whose layout, dates and numbers are known."""

from dataclasses import replace
from typing import cast

import numpy as np
from numpy.typing import NDArray

from forecaster.data import limits, vocabulary
from forecaster.data.choices import Choices
from forecaster.data.cleaning import Values, clean
from forecaster.data.grid import Grid, Positions
from forecaster.data.reading import longform
from forecaster.data.reading.dates import DateColumn
from forecaster.data.reading.headers import (
    Header,
    captions,
    distinct_names,
    name_in_row,
    read_headers,
)
from forecaster.data.reading.layout import Layout
from forecaster.data.reading.numbers import Numbers
from forecaster.data.series import Series, Unit
from forecaster.data.spelling import MONTHS, Kind, word_of
from forecaster.data.units import (
    evident_unit,
    may_be_fraction,
    stated_unit,
    with_proposal,
    with_proposals,
    with_unit,
)
from forecaster.errors import ForecasterError

Cells = Positions  # the row and column of each value of a series


def extract(
    grid: Grid,
    layout: Layout,
    dated: dict[int, DateColumn],
    numbers: dict[int, Numbers],
    choices: Choices,
    title: str,
) -> tuple[tuple[Series, ...], dict[str, Cells]]:
    headers, groups = read_headers(grid, layout), longform.groups(grid, layout)
    limits.check_series(len(groups) * len(headers))
    caption_unit = stated_unit(captions(grid, layout))
    generic = [c for c, header in headers.items() if vocabulary.GENERIC.make_up(header.name)]
    # The text in a row describes its value; further columns must not answer to it.
    described = generic or list(headers if layout.keys or len(headers) == 1 else ())
    worded = longform.text_columns(grid, layout)
    found: list[tuple[Series, Cells]] = []
    for group in groups:
        rows = layout.rows[group]
        key = " ".join(filter(None, (grid.label(rows[0], column) for column in layout.keys)))
        constant = [column for column in worded if len(set(grid.plain[rows, column])) == 1]
        about = tuple(grid.label(rows[0], column) for column in (*layout.keys, *constant))
        for column, by in layout.values.items():
            name, labels = headers[column]
            if len(headers) == 1:
                is_vague = column in generic and not key
                name = (name_in_row(grid, layout, constant) if is_vague else key) or name or title
            else:
                name = f"{key} {name or f'Column {column + 1}'}".strip()
            header = Header(name, (*labels, *about) if column in described else labels)
            values = numbers[column].values[group]
            marked = _marked_missing(grid.plain[rows, column], values, choices.missing)
            dates = None if by is None else dated[by].dates[group]
            cleaned = clean(name, np.where(marked, np.nan, values), dates, choices)
            if not len(cleaned.values):
                continue
            warnings = _unread(grid, layout, rows[np.isnan(values) & ~marked], column)
            signs = numbers[column].units
            count = np.isfinite(numbers[column].values).sum()
            if len(signs) > 1 or 0 < sum(signs.values()) < count:
                warnings += ("Not all values carry the same unit sign. They were kept as written.",)
            told = choices.unit or next((sign for sign in signs if 2 * signs[sign] >= count), None)
            warnings += cleaned.warnings
            series = Series(name, cleaned.values, cleaned.dates, "none", warnings, header.labels)
            if unit := cast(Unit | None, told) or _stated(grid, series, caption_unit):
                series = with_unit(series, unit)
            taken = rows[cleaned.taken]
            found.append((series, np.column_stack([taken, np.full_like(taken, column)])))
    if not found:
        raise ForecasterError("The table holds no numbers beside its dates.")
    found = _months_as_one(found, title)
    names = distinct_names([series.name for series, _ in found])
    named = with_proposals([replace(s, name=n) for (s, _), n in zip(found, names, strict=True)])
    if grid.shows_percent:
        named = [
            s if s.unit_stated or not may_be_fraction(s.values) else with_proposal(s, "fraction")
            for s in named
        ]
    return tuple(named), {name: origin for name, (_, origin) in zip(names, found, strict=True)}


def _stated(grid: Grid, series: Series, caption: Unit | None) -> Unit | None:
    stated = stated_unit(series.labels)
    if stated is None and caption not in (None, "none") and evident_unit(series) != "none":
        stated = caption
    # A workbook stores a cell shown as 3.25% as 0.0325, whatever its heading says.
    if stated == "percent" and grid.stored is not None and may_be_fraction(series.values):
        return None
    return stated


def _months_as_one(found: list[tuple[Series, Cells]], title: str) -> list[tuple[Series, Cells]]:
    """A table with a row for each year and a column for each month is one monthly series."""
    months = {MONTHS.get(word_of(s.name).rstrip("."), 0): (s, origin) for s, origin in found}
    months.pop(0, None)
    starts = []
    for month, (series, _) in months.items():
        if series.dates is None or (series.dates.astype("datetime64[Y]") != series.dates).any():
            return found
        starts.append(series.dates.astype("datetime64[M]") + (month - 1))
    if len(months) < 12:
        return found
    parts = [series for series, _ in months.values()]
    dates = np.concatenate(starts).astype("datetime64[D]")
    order = np.argsort(dates)
    values = np.concatenate([part.values for part in parts])[order]
    warnings = tuple(warning for part in parts for warning in part.warnings)
    whole = replace(parts[0], name=title, values=values, dates=dates[order], warnings=warnings)
    origin = np.concatenate([origin for _, origin in months.values()])[order]
    return [(whole, origin), *(each for each in found if each[0] not in parts)]


def _marked_missing(
    cells: NDArray[np.object_], values: Values, mark: str | None
) -> NDArray[np.bool_]:
    if mark is None:
        return np.zeros(len(cells), bool)
    marked = np.asarray(cells == mark.strip())
    try:
        return np.asarray(marked | (values == float(mark.replace(",", "."))))
    except ValueError:
        return marked


def _unread(grid: Grid, layout: Layout, rows: Positions, column: int) -> tuple[str, ...]:
    rows = rows[grid.kind[rows, column] > Kind.MISSING]
    if not len(rows):
        return ()
    return (
        f"Cells that are not numbers were taken as missing: {len(rows)}, the first being "
        f"{grid.quote(rows[0], column)} in {'column' if layout.across else 'row'} {rows[0] + 1}.",
    )
