"""A table of cases to classify: a row of inputs and a class for each."""

import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from forecaster.data.grid import Grid, Positions
from forecaster.data.numbers import read_numbers
from forecaster.data.reader import grids_of
from forecaster.data.recipe import Source
from forecaster.data.sources import fetch, title_of
from forecaster.data.spelling import Kind
from forecaster.errors import ForecasterError

MOST_CLASSES = 30  # also of a text column that serves as an input
MOST_ROWS, MOST_INPUTS = 100_000, 500
CLASS_NAMES = re.compile(r"class(es)?|label|target|species|category|outcome|diagnosis|y", re.I)
IDENTIFIERS = re.compile(r"(.*[ _.])?id|(.*[a-z])(?-i:I[dD])|index|row|no\.?|#|unnamed: 0", re.I)


@dataclass(frozen=True, eq=False)
class Cases:
    name: str
    inputs: NDArray[np.float64]  # [row, input]
    labels: NDArray[np.int64]  # positions in `classes`
    classes: tuple[str, ...]
    notes: tuple[str, ...] = ()  # what reading left out or filled in


@dataclass(frozen=True, eq=False)
class Sheet:
    """A table's cells, before it is known which column has the class."""

    name: str
    grid: Grid
    titles: dict[int, str]  # by column
    rows: Positions
    decimal: str | None

    def column_named(self, wanted: str | None) -> int:
        """By a title, a part of one or a number. None takes one called so, or else the last."""
        titles = self.titles
        if wanted is None:
            named = [column for column, title in titles.items() if CLASS_NAMES.fullmatch(title)]
            return (named or list(titles))[-1]
        text = wanted.strip().casefold()
        for found in (
            [column for column, title in titles.items() if title.casefold() == text],
            [column for column in titles if str(column + 1) == text],
            [column for column, title in titles.items() if text in title.casefold()],
        ):
            if len(found) == 1:
                return found[0]
        listed = ", ".join(list(titles.values())[:12]) + ", …" * (len(titles) > 12)
        raise ForecasterError(f'"{wanted}" names no one column. They are: {listed}.', "classes")

    def cases(self, column: int | None = None) -> Cases:
        column = self.column_named(None) if column is None else column
        grid, others = self.grid, dict(self.titles)
        kinds, title = grid.kind[self.rows, column], others.pop(column)
        rows = self.rows[(kinds > Kind.MISSING) | _is_word(grid, self.rows, column)]
        classes, labels = _levels(grid, rows, column)
        if not 2 <= len(classes) <= MOST_CLASSES or len(classes) == len(rows):
            raise ForecasterError(
                f'"{title}" has {len(classes):,} different values in {len(rows):,} rows. Choose a '
                f"column with 2 to {MOST_CLASSES} classes.",
                "classes",
            )
        inputs, notes = _inputs(grid, rows, others, self.decimal)
        if classless := len(self.rows) - len(rows):
            notes.append(f"Rows left out for having no class: {classless:,}.")
        return Cases(self.name, inputs, labels, classes, (f'The class is "{title}".', *notes))


def read_sheet(source: Source) -> Sheet:
    grid = max(grids_of(fetch(source), source.choices), key=lambda each: each.kind.size)
    return Sheet(title_of(source), grid, *_layout(grid), source.choices.decimal)


def _is_word(grid: Grid, rows: Positions, column: int) -> NDArray[np.bool_]:
    """Among rates, "none" marks a gap. Among classes, it is one of them."""
    return np.array([text.lower() in ("none", "nil") for text in grid.plain[rows, column]], bool)


def _layout(grid: Grid) -> tuple[dict[int, str], Positions]:
    """The title of each column, and the rows of cases. Rows of one cell are titles or footnotes."""
    is_filled = grid.kind != Kind.BLANK
    rows = np.flatnonzero(is_filled.sum(axis=1) > 1)
    if not 4 <= len(rows) <= MOST_ROWS:
        raise ForecasterError(
            f"A table of cases needs from four to {MOST_ROWS:,} rows, each with inputs and a class."
        )
    first = _first_case(grid, rows)
    header, rows = int(rows[first - 1]), rows[first:]
    columns = np.flatnonzero(is_filled[rows].any(axis=0)).tolist()
    has_header = first and is_filled[header, columns].sum() >= len(columns) - 1
    titles = [grid.label(header, column) if has_header else "" for column in columns]
    return {c: title or f"column {c + 1}" for c, title in zip(columns, titles, strict=True)}, rows


def _first_case(grid: Grid, rows: Positions) -> int:
    """Its position among the rows: the first with numbers where most rows have them."""
    numeric = [c for c in range(grid.kind.shape[1]) if _is_numeric(grid, rows, c)]
    if not numeric:  # a title is not among its column's values
        return int(not (grid.plain[rows[1:]] == grid.plain[rows[0]]).any())
    kinds = grid.kind[rows][:, numeric]
    first = int(((kinds == Kind.NUMBER).sum(axis=1) > (kinds == Kind.TEXT).sum(axis=1)).argmax())
    written = grid.number[rows[first], grid.kind[rows[first]] != Kind.BLANK]
    return first + (len(written) > 2 and np.array_equal(written, np.arange(len(written))))


def _is_numeric(grid: Grid, rows: Positions, column: int) -> bool:
    kinds = grid.kind[rows, column]
    return bool((kinds == Kind.NUMBER).sum() > (kinds > Kind.NUMBER).sum())


def _levels(grid: Grid, rows: Positions, column: int) -> tuple[tuple[str, ...], NDArray[np.int64]]:
    """A column's values, whatever their letter case or a number's spelling, and each row's."""
    cells = zip(grid.plain[rows, column], grid.number[rows, column].tolist(), strict=True)
    keys = [text.casefold() if number != number else f"{number:.15g}" for text, number in cells]
    places = {key: place for place, key in enumerate(sorted(set(keys)))}
    return tuple(places), np.array([places[key] for key in keys], np.int64)


def _inputs(
    grid: Grid, rows: Positions, titles: dict[int, str], decimal: str | None
) -> tuple[NDArray[np.float64], list[str]]:
    """A gap takes its column's median, and text gives an input for each value but the first."""
    numeric = [column for column in titles if _is_numeric(grid, rows, column)]
    numbers = read_numbers(grid, rows, numeric, decimal)
    inputs: list[NDArray[np.float64]] = []
    unused, gaps = [], 0
    for column, title in titles.items():
        if column in numbers:
            values = numbers[column].values
            counts_rows = len(values) > 8 and (np.diff(values) == 1).all()
            if not counts_rows and not IDENTIFIERS.fullmatch(title):
                is_known = np.isfinite(values)
                gaps += int((~is_known).sum())
                inputs.append(np.where(is_known, values, np.median(values[is_known])))
                continue
        else:
            levels, places = _levels(grid, rows, column)
            if len(levels) <= min(MOST_CLASSES, len(rows) / 2):
                inputs += [1.0 * (places == place) for place in range(1, len(levels))]
                continue
        unused.append(f'"{title}"')
    if not 1 <= len(inputs) <= MOST_INPUTS:
        message = f"The table has {len(inputs):,} inputs. It needs 1 to {MOST_INPUTS}."
        raise ForecasterError(message)
    notes = [f"Left out, as naming rows: {', '.join(unused[:6])}."] * bool(unused)
    notes += [f"Gaps that take their column's median: {gaps:,}."] * bool(gaps)
    return np.column_stack(inputs), notes
