"""From the bytes of one source to its series."""

from dataclasses import dataclass, replace
from datetime import date

import numpy as np

from forecaster.data import limits
from forecaster.data.choices import Choices, Question
from forecaster.data.grid import Grid, printable
from forecaster.data.reading import longform, omissions
from forecaster.data.reading.dates import DateColumn, in_order, read_dates
from forecaster.data.reading.extract import Cells, extract
from forecaster.data.reading.formats import shows_percent
from forecaster.data.reading.headers import header_rows, order_hint
from forecaster.data.reading.layout import EMPTY, Layout, find_layout
from forecaster.data.reading.numbers import Numbers, read_numbers
from forecaster.data.reading.text import read_text, split_text
from forecaster.data.reading.workbook import COMPOUND, ZIP, read_workbook
from forecaster.data.series import Series, Table
from forecaster.data.spelling import Kind
from forecaster.errors import ForecasterError

OTHER_FORMATS = {
    b"%PDF": "a PDF document",
    b"\x1f\x8b": "a gzip archive",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"PAR1": "a Parquet file",
}


@dataclass(frozen=True, eq=False)
class Reading:
    """One source: its cells, what they were taken as, and the series that came of them."""

    grid: Grid
    layout: Layout
    table: Table
    guessed: Choices  # the guesses, to show beside their controls
    origins: dict[str, Cells]

    def value_in(self, row: int, column: int) -> tuple[Series, int] | None:
        """The series and position of the value that was read from a cell."""
        wanted = (column, row) if self.layout.across else (row, column)
        for series in self.table.series:
            if len(found := np.flatnonzero((self.origins[series.name] == wanted).all(axis=1))):
                return series, int(found[0])
        return None

    def cell_of(self, name: str, position: int) -> tuple[int, int]:
        """The row and column in `grid` of a series' value."""
        row, column = self.origins[name][position].tolist()
        return (column, row) if self.layout.across else (row, column)


def grids_of(content: bytes, choices: Choices) -> list[Grid]:
    """The raw cells, which can be shown even where no series can be read from them."""
    limits.check_bytes(len(content))
    if not content.strip(b" \t\r\n\xef\xbb\xbf\xff\xfe"):
        raise ForecasterError(EMPTY)
    for magic, called in OTHER_FORMATS.items():
        if content.startswith(magic):
            raise ForecasterError(f"The file is {called}, not text or a workbook.")
    if content.startswith((ZIP, COMPOUND)):
        grids = read_workbook(content, choices.sheet)
        if shows_percent(content):
            grids = [replace(grid, shows_percent=True) for grid in grids]
    else:
        grids = [read_text(content, choices)]
    return [_unpacked(grid, choices) for grid in grids]


def _unpacked(grid: Grid, choices: Choices) -> Grid:
    """A spreadsheet that did not know the separator leaves each line in a single cell."""
    if grid.kind.shape[1] > 1 or (grid.kind == Kind.NUMBER).any() or choices.separator == "none":
        return grid
    split = split_text("\n".join(grid.text[:, 0]) + "\n", choices.separator)
    return replace(split, sheet=grid.sheet, sheets=grid.sheets, encoding=grid.encoding)


def read(content: bytes, choices: Choices, title: str = "Series") -> Reading:
    """`title` names a lone series that has no header."""
    source, grid, layout = _best_sheet(grids_of(content, choices), choices)
    layout = replace(layout, header_rows=header_rows(grid, layout, choices.header_rows))
    try:
        dated = _date_columns(grid, layout, choices)
        first_dates = next((column.dates for column in dated.values()), None)
        keys = longform.key_columns(grid, layout, first_dates, choices.split_by)
        values = {column: by for column, by in layout.values.items() if column not in keys}
        if not values:
            raise ForecasterError("No column of values is left beside the names.", "split_by")
        layout = replace(layout, keys=tuple(keys), values=values)
        numbers = read_numbers(grid, layout.rows, layout.values, choices.decimal)
    except Question as question:
        question.args = (_turned(str(question), layout),)
        raise
    series, origins = extract(grid, layout, dated, numbers, choices, title)
    guessed = Choices(
        sheet=source.sheet,
        encoding=source.encoding,
        separator=source.separator,
        dates_run="across" if layout.across else "down",
        first_row=int(layout.rows[0]) + 1,
        header_rows=len(layout.header_rows),
        footer_rows=len(grid.kind) - int(layout.rows[-1]) - 1,
        date_column=_numbered(layout.date_columns),
        value_columns=_numbered(list(layout.values)),
        split_by=_numbered(keys),
        date_order=next((found.order for found in dated.values() if found.order), None),
        decimal=choices.decimal or _decimal(numbers),
    )
    table = Table(series, _warnings(grid, layout, dated, numbers, choices))
    return Reading(source, layout, table, guessed, origins)


def _warnings(
    grid: Grid,
    layout: Layout,
    dated: dict[int, DateColumn],
    numbers: dict[int, Numbers],
    choices: Choices,
) -> tuple[str, ...]:
    """About the source as a whole."""
    warnings = [*layout.notes, *omissions.rival_dates(grid, layout, dated)]
    if not choices.value_columns:
        warnings += list(omissions.worded_columns(grid, layout))[:5]
    for column, found in dated.items():
        warnings += _date_warnings(grid, layout, column, found, numbers)
    last = list(layout.values)[-1]
    if (
        grid.separator == "spaces"
        and len(layout.values) > 1
        and not grid.kind[layout.rows, last].all()
    ):
        row = layout.rows[grid.kind[layout.rows, last].argmin()]
        warnings.append(f"Cells are missing, first in row {row + 1}. Check where the rest stand.")
    if grid.cut:
        warnings.append("The last line seems to be cut short. Check that the file is complete.")
    return tuple(_turned(warning, layout) for warning in dict.fromkeys(warnings))


def _numbered(columns: list[int]) -> str:
    return ",".join(str(column + 1) for column in columns) or "none"


def _decimal(numbers: dict[int, Numbers]) -> str | None:
    marks = "".join(set().union(*(column.marks for column in numbers.values())))
    return {".": "point", ",": "comma"}.get(marks)


def _turned(message: str, layout: Layout) -> str:
    """A message about the transposed grid, in the file's own directions."""
    if not layout.across:
        return message
    return (
        message.replace("row ", "column ").replace("Rows ", "Columns ").replace("rows ", "columns ")
    )


def _best_sheet(grids: list[Grid], choices: Choices) -> tuple[Grid, Grid, Layout]:
    """The sheet with the most dated rows."""
    found, errors = [], []
    for source in sorted(grids, key=lambda grid: -np.count_nonzero(grid.kind == Kind.NUMBER)):
        try:
            found.append((source, *find_layout(source, choices)))
        except ForecasterError as error:
            errors.append(error)
    # A sheet of notes must not stand in for a data sheet that could not be read.
    dated = any(layout.date_columns for _, _, layout in found)
    if errors and not dated and (not found or errors[0].setting):
        raise errors[0]
    if not found:
        raise ForecasterError("The workbook has no visible sheet.", "sheet")
    found.sort(
        key=lambda each: (not each[2].date_columns, -len(each[2].rows), grids.index(each[0]))
    )
    source, grid, layout = found[0]
    if others := [printable(str(g.sheet)) for g, _, other in found[1:] if len(other.rows) > 1]:
        note = (
            f'Sheet "{printable(str(source.sheet))}" was read. Also with data: {", ".join(others)}.'
        )
        layout = replace(layout, notes=(note, *layout.notes))
    return source, grid, layout


def _date_columns(grid: Grid, layout: Layout, choices: Choices) -> dict[int, DateColumn]:
    """A column that leaves the order of day and month open follows one that settles it."""
    found: dict[int, DateColumn] = {}
    for last_try in (False, True):
        for column in sorted(set(layout.date_columns) - set(found)):
            settled = next((other.order for other in found.values() if other.order), None)
            hint = order_hint(grid, layout, column) or settled
            try:
                found[column] = read_dates(grid, layout.rows, column, choices.date_order, hint)
            except Question:
                if last_try:
                    raise
    for column, (dates, _, _) in found.items():
        if np.isnat(dates).all():
            row = layout.rows[0]
            raise ForecasterError(
                f"{grid.quote(row, column)} is not a possible date, nor are those that follow it.",
                "date_order" if choices.date_order else "date_column",
            )
    return found


def _date_warnings(
    grid: Grid, layout: Layout, column: int, found: DateColumn, numbers: dict[int, Numbers]
) -> list[str]:
    beside = [~np.isnan(numbers[c].values) for c, by in layout.values.items() if by == column]
    valued = np.any(beside, axis=0)
    warnings = [found.note] if found.note else []
    if len(lost := layout.rows[valued & np.isnat(found.dates)]):
        warnings.append(
            f"Rows without a valid date were left out: {len(lost)}, "
            f"the first being row {lost[0] + 1} ({grid.quote(lost[0], column)})."
        )
    dates = found.dates[valued & ~np.isnat(found.dates)]
    if not layout.keys and not in_order(dates):
        steps = np.sign(np.diff(dates).astype(np.int64))
        at = np.flatnonzero(steps == (-1 if steps.sum() >= 0 else 1))[0]
        warnings.append(f"The dates were sorted: {dates[at + 1]} follows {dates[at]} in the file.")
    if (dates > np.datetime64(date.today()) + 7).any():
        warnings.append(f"Some dates lie in the future, up to {dates.max()}.")
    return warnings
