"""From the bytes of one source to its series."""

from dataclasses import dataclass, replace
from datetime import date
from typing import cast

import numpy as np

from forecaster.data import limits, longform, vocabulary
from forecaster.data.choices import Choices, Question
from forecaster.data.cleaning import Values, clean
from forecaster.data.dates import DateColumn, Dates, in_order, read_dates
from forecaster.data.grid import Grid, Positions, printable
from forecaster.data.headers import (
    Header,
    captions,
    distinct_names,
    header_rows,
    order_hint,
    read_headers,
)
from forecaster.data.layout import Layout, find_layout
from forecaster.data.numbers import Numbers, read_numbers
from forecaster.data.series import Series, Table, Unit
from forecaster.data.spelling import Kind
from forecaster.data.text import read_text, split_text
from forecaster.data.units import proposed_unit, stated_unit
from forecaster.data.workbook import COMPOUND, ZIP, read_workbook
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
    origins: dict[str, tuple[Positions, int]]  # for each series, the rows and column of its values

    def cell_of(self, name: str, position: int) -> tuple[int, int]:
        """The row and column in `grid` of a series' value."""
        rows, column = self.origins[name]
        return (
            (column, int(rows[position])) if self.layout.across else (int(rows[position]), column)
        )


def grids_of(content: bytes, choices: Choices) -> list[Grid]:
    """The raw cells, which can be shown even where no series can be read from them."""
    limits.check_bytes(len(content))
    if not content.strip(b" \t\r\n\xef\xbb\xbf\xff\xfe"):
        raise ForecasterError("The file is empty.")
    for magic, called in OTHER_FORMATS.items():
        if content.startswith(magic):
            raise ForecasterError(f"The file is {called}, not text or a workbook.")
    if content.startswith((ZIP, COMPOUND)):
        grids = read_workbook(content, choices.sheet)
    else:
        grids = [read_text(content, choices)]
    return [_unpacked(grid, choices) for grid in grids]


def _unpacked(grid: Grid, choices: Choices) -> Grid:
    """A spreadsheet that did not know the separator leaves each line in a single cell."""
    if grid.kind.shape[1] > 1 or (grid.kind == Kind.NUMBER).any() or choices.separator == "none":
        return grid
    split = split_text("\n".join(grid.text[:, 0]) + "\n", choices.separator)
    return replace(split, sheet=grid.sheet, encoding=grid.encoding)


def read(content: bytes, choices: Choices, title: str = "Series") -> Reading:
    """`title` names a lone series that has no header."""
    source, grid, layout = _best_sheet(grids_of(content, choices), choices)
    layout = replace(layout, header_rows=header_rows(grid, layout, choices.header_rows))
    try:
        dated = _date_columns(grid, layout, choices)
        first_dates = next((column.dates for column in dated.values()), None)
        keys = longform.key_columns(grid, layout, first_dates, choices.split_by)
        values = {column: by for column, by in layout.values.items() if column not in keys}
        layout = replace(layout, keys=tuple(keys), values=values)
        numbers = read_numbers(grid, layout.rows, layout.values, choices.decimal)
    except Question as question:
        question.args = (_turned(str(question), layout),)
        raise
    series, origins = _series(grid, layout, dated, numbers, choices, title)
    warnings = [*layout.notes]
    for column, found in dated.items():
        warnings += _date_warnings(grid, layout, column, found, numbers)
    if source.cut:
        warnings.append("The last line seems to be cut short. Check that the file is complete.")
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
    table = Table(series, tuple(_turned(warning, layout) for warning in dict.fromkeys(warnings)))
    return Reading(source, layout, table, guessed, origins)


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


def _series(
    grid: Grid,
    layout: Layout,
    dated: dict[int, DateColumn],
    numbers: dict[int, Numbers],
    choices: Choices,
    title: str,
) -> tuple[tuple[Series, ...], dict[str, tuple[Positions, int]]]:
    headers, groups = read_headers(grid, layout), longform.groups(grid, layout)
    limits.check_series(len(groups) * len(headers))
    caption_unit = stated_unit(captions(grid, layout))
    described = longform.text_columns(grid, layout)
    series, origins = [], []
    for group in groups:
        rows = layout.rows[group]
        key = " ".join(filter(None, (grid.label(rows[0], column) for column in layout.keys)))
        constant = [c for c in described if len(set(grid.plain[rows, c])) == 1]
        about = tuple(grid.label(rows[0], column) for column in (*layout.keys, *constant))
        for column, by in layout.values.items():
            header = _header(headers, column, key, about, title)
            values = numbers[column].values[group]
            marked = _marked_missing(grid, rows, column, values, choices.missing)
            dates: Dates | None = None if by is None else dated[by].dates[group]
            cleaned = clean(header.name, np.where(marked, np.nan, values), dates, choices)
            if not len(cleaned.values):
                continue
            warnings = _unread(grid, layout, rows[np.isnan(values) & ~marked], column)
            in_cells = numbers[column].units
            if len(in_cells) > 1 or 0 < sum(in_cells.values()) < np.isfinite(values).sum():
                warnings += ("Not all values carry the same unit sign. They were kept as written.",)
            unit = choices.unit or max(in_cells, key=in_cells.__getitem__, default=None)
            unit = unit or stated_unit(headers[column].labels) or stated_unit(about)
            proposal = proposed_unit(" ".join((header.name, *header.labels)), cleaned.values)
            if (
                unit is None
                and caption_unit != "none"
                and (proposal != "none" or len(headers) == 1)
            ):
                unit = caption_unit
            if (
                not choices.unit
                and not in_cells
                and unit == "percent"
                and _shown_as_percent(grid, proposal)
            ):
                unit = None
            series.append(
                Series(
                    header.name,
                    cleaned.values,
                    cleaned.dates,
                    cast(Unit, unit or proposal),
                    warnings + cleaned.warnings,
                    header.labels,
                    unit_stated=unit is not None,
                )
            )
            origins.append((rows[cleaned.taken], column))
    if not series:
        raise ForecasterError("The table holds no numbers beside its dates.")
    names = distinct_names([each.name for each in series])
    named = tuple(replace(each, name=name) for each, name in zip(series, names, strict=True))
    return named, dict(zip(names, origins, strict=True))


def _header(
    headers: dict[int, Header], column: int, key: str, about: tuple[str, ...], title: str
) -> Header:
    name, labels = headers[column]
    if len(headers) == 1:
        return Header(key or name or title, (*about, *labels))
    name = name or f"Column {column + 1}"
    # Beside the value of a long table, further columns must not answer to the key alone.
    is_main = vocabulary.GENERIC.make_up(name)
    has_main = (
        any(vocabulary.GENERIC.make_up(other.name) for other in headers.values()) if key else False
    )
    return Header(f"{key} {name}".strip(), (*about, *labels) if is_main or not has_main else labels)


def _shown_as_percent(grid: Grid, proposal: Unit) -> bool:
    """A workbook stores 3.25% as 0.0325, whatever its heading says."""
    return grid.stored is not None and proposal == "fraction"


def _marked_missing(
    grid: Grid, rows: Positions, column: int, values: Values, mark: str | None
) -> np.typing.NDArray[np.bool_]:
    if mark is None:
        return np.zeros(len(rows), bool)
    marked = np.asarray(grid.plain[rows, column] == mark.strip())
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
