"""Names for the columns of values, from the cells above them."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from forecaster.data import vocabulary
from forecaster.data.grid import Grid
from forecaster.data.reading.coded import heading_of
from forecaster.data.reading.layout import TOP, Layout
from forecaster.data.series import folded
from forecaster.data.spelling import Kind
from forecaster.data.units import is_unit

DEEPEST = 30  # header rows
SHORT = 60  # characters in a title that can serve as a name


class Header(NamedTuple):
    name: str  # empty where nothing stands above the column
    labels: tuple[str, ...]


def header_rows(grid: Grid, layout: Layout, count: int | None) -> tuple[int, ...]:
    """The rows above the data that speak of its columns, nearest first."""
    top = int(layout.rows[0])
    above = [row for row in range(top - 1, max(top - TOP, 0) - 1, -1) if grid.kind[row].any()]
    if count is not None:
        return tuple(above[:count])
    columns = list(layout.values) + layout.date_columns[1:]
    if len(layout.values) > 1:  # a name that spans columns may stand above an empty one
        inner = range(min(layout.date_columns, default=columns[0]) + 1, max(layout.values))
        columns += [c for c in inner if grid.kind[layout.rows, c].max() <= Kind.MISSING]
    rows: list[int] = []
    for row in above:
        if not grid.kind[row, columns].any():
            # A caption parts the header from other tables, whose columns mean other things.
            if rows and len(columns) > 1 and grid.kind[row].max() > Kind.MISSING:
                break
        elif not (rows and len(columns) > 1 and _is_sentence(grid, row)):
            rows.append(row)
    return tuple(rows[:DEEPEST])


def _is_sentence(grid: Grid, row: int) -> bool:
    """Whether a row is a title or a comment that happens to contain the separator."""
    first = grid.label(row, 0)
    return first.startswith("#") or len(first.split()) > 3


def read_headers(grid: Grid, layout: Layout) -> dict[int, Header]:
    rows, columns = layout.header_rows, list(layout.values)
    own = {row: _cells(grid, layout, row) for row in rows}
    spread = own | {row: _spread(grid, layout, row, own[row]) for row in rows[1:]}
    ranked = _ranked(grid, layout, {r: own[r] if any(own[r]) else spread[r] for r in rows})
    # The best row that names every column apart; failing that, the fewest rows that do.
    alone = [row for row in ranked[:3] if all(own[row]) and _distinct([own[row]]) == len(columns)]
    chosen = alone[:1] or ranked[:1]
    if chosen and all(map(_is_code, own[chosen[0]])):
        chosen = [row for row in rows if _holds_titles(grid, layout, row, own[row])][:1] or chosen
    for row in ranked[1:]:
        before = [spread[r] for r in chosen]
        if _distinct([*before, spread[row]]) > _distinct(before):
            chosen.append(row)
    legend = _legend(grid, rows[0]) if rows else {}
    headers = {}
    for at, column in enumerate(columns):
        name = " ".join(dict.fromkeys(filter(None, (spread[row][at] for row in sorted(chosen)))))
        labels = [own[row][at] for row in rows] + legend.get(name, [])
        headers[column] = Header(name, tuple(dict.fromkeys(filter(None, labels))))
    return headers


def _is_code(cell: str) -> bool:
    return " " not in cell and (cell.isupper() or bool(re.search(r"[\d._]", cell)))


def _holds_titles(grid: Grid, layout: Layout, row: int, cells: list[str]) -> bool:
    """Whether a row gives each column a short title of its own."""
    stub = grid.label(row, min(layout.date_columns, default=0))
    is_short = all(0 < len(cell) <= SHORT for cell in cells)
    return is_short and len(set(cells)) == len(cells) and vocabulary.READABLE.make_up(stub)


def name_in_row(grid: Grid, layout: Layout, columns: Sequence[int]) -> str:
    """The short title, or else the code, that `columns` repeat beside each value of a series."""
    row = layout.rows[0]
    for words in (vocabulary.READABLE, vocabulary.CODE):
        for column in columns:
            cell = grid.label(row, column)
            if len(cell) <= SHORT and words.make_up(heading_of(grid, row, column)):
                return cell
    return ""


def distinct_names(names: Sequence[str]) -> list[str]:
    """The names, with a number added to each that repeats an earlier one."""
    taken, counts, result = set(map(folded, names)), Counter[str](), []
    for name in names:
        key, unique = folded(name), name
        counts[key] += 1
        while counts[key] > 1 and folded(unique := f"{name} ({counts[key]})") in taken:
            counts[key] += 1
        taken.add(folded(unique))
        result.append(unique)
    return result


def _cells(grid: Grid, layout: Layout, row: int) -> list[str]:
    """A header row's cell for each column of values."""
    columns, dates = list(layout.values), layout.date_columns
    # R leaves out the heading of the dates, so its header stands one cell to the left.
    shifted = dates == [0] and row == layout.header_rows[0] and grid.kind[row, 0] == Kind.TEXT
    shifted = shifted and np.count_nonzero(grid.kind[row]) == columns[-1] == len(columns)
    shifted = shifted and not grid.kind[: row + 1, columns[-1]].any()
    if shifted and not vocabulary.DATE.within(grid.label(row, 0)):
        return [grid.label(row, column - 1) for column in columns]
    cells = []
    for column, dated_by in layout.values.items():
        if grid.kind[row, column] == Kind.BLANK and len(dates) > 1 and dated_by == column - 1:
            column = dated_by  # a name above a pair of columns
        is_setting = grid.kind[row, column] == Kind.DATE and row != layout.header_rows[0]
        is_rule = re.fullmatch("[-=_:]*", grid.plain[row, column])
        label = grid.label(row, column)
        cells.append("" if is_setting or is_rule else label.removeprefix("# "))
    return cells


def _spread(grid: Grid, layout: Layout, row: int, cells: list[str]) -> list[str]:
    """A name in an upper row covers the blank cells on its right, even from an unused column."""
    names = dict(zip(layout.values, cells, strict=True))
    used = {*names, *layout.date_columns, *layout.date_parts, *layout.keys}
    for column in np.flatnonzero(grid.kind[row, : max(names)] == Kind.TEXT).tolist():
        if column not in used and grid.kind[layout.rows, column].max() <= Kind.NUMBER:
            names[column] = grid.label(row, column)
    covering = ""
    for column in sorted(names):
        names[column] = covering = names[column] or covering
    return [names[column] for column in layout.values]


def _distinct(rows: list[list[str]]) -> int:
    return len({cells for cells in zip(*rows, strict=True) if any(cells)})


def _ranked(grid: Grid, layout: Layout, own: dict[int, list[str]]) -> list[int]:
    """The header rows, likeliest to hold names first."""
    stub_column = min(layout.date_columns, default=0)
    ranks: dict[int, float] = {}
    for row, cells in own.items():
        stub = "" if stub_column in layout.values else grid.label(row, stub_column)
        filled = [cell for cell in cells if cell]
        is_title = vocabulary.TITLE.within(stub)
        is_setting = vocabulary.ABOUT.within(stub) or (stub.endswith(":") and not is_title)
        if not filled:
            continue
        is_setting = is_setting and not vocabulary.DATE.within(stub)
        if is_setting or vocabulary.OTHER_DATE.within(stub) or all(map(is_unit, filled)):
            ranks[row] = 4
        elif all(map(vocabulary.GENERIC.make_up, filled)):
            ranks[row] = 2
        elif min(ranks.values(), default=4) == 4:
            ranks[row] = 0
        else:
            ranks[row] = 1 if is_title else 3 if stub else 1.5
    return sorted(ranks, key=ranks.__getitem__)


def _legend(grid: Grid, header: int) -> dict[str, list[str]]:
    """What the rows above the header say about the code in their first cell."""
    width = min(grid.kind.shape[1], 4)
    return {
        grid.label(row, 0): [grid.label(row, column) for column in range(1, width)]
        for row in range(max(header - TOP, 0), header)
        if grid.kind[row, 0] == Kind.TEXT
    }


def captions(grid: Grid, layout: Layout) -> list[str]:
    """The lines above the data that speak of the whole table."""
    top = int(layout.rows[0])
    lines = []
    for row in range(max(top - TOP, 0), top):
        filled = np.flatnonzero(grid.kind[row])
        line = " ".join(grid.label(row, column) for column in filled[:3])
        is_title = len(filled) == 1 and row not in layout.header_rows[:1]
        if is_title or (len(filled) == 2 and vocabulary.UNIT.within(line)):
            lines.append(line)
    return lines


def order_hint(grid: Grid, layout: Layout, column: int) -> str | None:
    """The order that a heading such as "Date (dd/mm/yyyy)" gives."""
    heading = " ".join(grid.plain[: layout.rows[0], column][-DEEPEST:]).lower()
    if re.search(r"\b(dd?|tt|jj)[-/.]mm?[-/.]", heading):
        return "dmy"
    return "mdy" if re.search(r"\bmm?[-/.]dd?[-/.]", heading) else None
