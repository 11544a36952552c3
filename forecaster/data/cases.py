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
    """The title of each column, and the rows of cases. Short rows are titles or footnotes."""
    is_filled = grid.kind != Kind.BLANK
    counts = is_filled.sum(axis=1)
    usual = int(np.median(counts[counts > 0])) if counts.any() else 0
    full = np.flatnonzero(counts >= max(2, usual - 1))
    if len(full) < 4:
        raise ForecasterError("A table of cases needs four rows, each with an input and a class.")
    first, *rest = np.flatnonzero((counts > 1) & (np.arange(len(counts)) >= full[0]))
    if len(rest) > MOST_ROWS:
        raise ForecasterError(f"The table has over {MOST_ROWS:,} rows. Take a sample of them.")
    rows = np.array(rest)
    columns = np.flatnonzero(is_filled[rows].any(axis=0)).tolist()
    if _is_header(grid, first, rows, columns):
        return {c: grid.label(first, c) or f"column {c + 1}" for c in columns}, rows
    return {c: f"column {c + 1}" for c in columns}, np.append(first, rows)


def _is_header(grid: Grid, first: int, rows: Positions, columns: list[int]) -> bool:
    numeric = [c for c in columns if _is_numeric(grid, rows, c)]
    if len(numeric) > 2 and (grid.number[first, numeric] == np.arange(len(numeric))).all():
        return True
    if numeric:
        return bool((grid.kind[first, numeric] == Kind.TEXT).any())
    return not any(grid.plain[first, c] in grid.plain[rows, c] for c in columns)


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
