"""Anyone's past forecasts, read from a file, as a rival."""

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from datetime import date
from typing import NamedTuple

import numpy as np
import scipy

from forecaster.arrays import Floats, Indices
from forecaster.data.cell_shapes import Cell, date_shape
from forecaster.data.choices import Choices, Question
from forecaster.data.grid import Grid
from forecaster.data.missing_values import marked_missing
from forecaster.data.reading.dates import read_dates
from forecaster.data.reading.numbers import read_numbers
from forecaster.data.reading.numeric_dates import decode_dates
from forecaster.data.reading.reader import grids_of
from forecaster.data.recipe import Source
from forecaster.data.series import IN_PERCENT, Dates, Series, folded
from forecaster.data.sources import fetch, stem_of, title_of
from forecaster.data.units import stated_unit
from forecaster.errors import ForecasterError
from forecaster.features.history import History
from forecaster.features.origin import locate, slack_days
from forecaster.models.distributions import LEVELS
from forecaster.models.interface import Issued, Model, NotApplicableError
from forecaster.settings.horizon import Horizon, HorizonValidator

QUANTILE = re.compile(r"[qp]_?(0?\.[0-9]+|[0-9]{1,2}(?:\.[0-9]+)?)")  # q05, p95, q0.05
COLUMNS = 'It needs the column "origin", and "forecast" or quantiles such as q05, q50 and q95.'
MEAN = -1.0  # stands among the quantiles' levels for the column "forecast"
OTHER_NAMES = {"origin_date": "origin", "as_of": "origin", "mean": "forecast", "median": "q50"}
SHORTEST_MONTH = 28  # days
HORIZON_UNITS = {"week": "W", "month": "M", "year": "Y"}  # that a header may give bare numbers


class _Row(NamedTuple):
    dated: str  # its origin, which may lie a little after the observation that it counts for
    target: Horizon | None
    forecast: Issued


@dataclass(frozen=True, kw_only=True)
class ForecastFile(Model):
    """Gives the forecast that a file has for an origin."""

    rows: dict[int, list[_Row]] = field(compare=False, repr=False)  # by position, earliest first
    count: int  # of the file's forecasts, with those that are dated outside the series

    @property
    def has_targets(self) -> bool:
        """Return whether it says how far ahead its forecasts look."""
        return any(each.target for rows in self.rows.values() for each in rows)

    def fit(self, history: History) -> Issued | None:
        rows = self.rows.get(history.origin.position, [])
        if due := [each.forecast for each in rows if _is_for(each.target, history)]:
            return due[0]
        if rows:
            unit = " observations" * isinstance(rows[0].target, int)
            raise NotApplicableError(
                f"Its forecast of {rows[0].dated} is for {rows[0].target}{unit}, and this horizon "
                f"ends on {history.origin.target_date}."
            )
        return None


def _is_for(target: Horizon | None, history: History) -> bool:
    """Return whether a target date or a horizon, if the file gives one, is the history's."""
    origin = history.origin
    due, as_of = origin.target_date, origin.as_of
    if not target:
        return True
    if not (isinstance(target, date) and isinstance(due, date) and isinstance(as_of, date)):
        try:
            theirs = locate(history.series, replace(history.settings, horizon=target))
        except ForecasterError:
            return False
        ends = theirs.target_date
        return _is_for(ends, history) if isinstance(ends, date) else ends == due
    ahead = (due - as_of).days
    if ahead >= SHORTEST_MONTH * origin.horizon and target.replace(day=1) == due.replace(day=1):
        return True
    return abs((target - due).days) <= min(int(slack_days(ahead)), ahead // 2)


def read_forecasts(source: Source, series: Series) -> ForecastFile:
    """Read past forecasts of a series. The rival takes the file's name, without its ending."""
    try:
        return _read(source, series)
    except ForecasterError as error:
        advice = " Write dates as 2024-01-31, and numbers as 3.25." * isinstance(error, Question)
        raise ForecasterError(f"{title_of(source)}: {error}{advice}", "rivals") from None


def _read(source: Source, series: Series) -> ForecastFile:
    grid, top, names = _table(grids_of(fetch(source), Choices()))
    levels = {at: level for at, name in enumerate(names) if (level := _level_of(name))}
    if not levels or len(set(levels.values())) < len(levels):
        raise ForecasterError(f"{COLUMNS} Each may stand once.")
    origins, rows = names.index("origin"), np.arange(top + 1, len(grid.kind))
    rows = rows[np.isin(grid.kind[rows, origins], (Cell.DATE, Cell.NUMBER, Cell.TEXT))]
    values = _values(grid, top, rows, list(levels), series)
    is_filled = np.isfinite(values).any(axis=1)
    rows, values = rows[is_filled], values[is_filled]
    if not len(rows):
        raise ForecasterError("It has no forecast.")
    is_used = np.isfinite(values).any(axis=0)
    used, values = np.array(list(levels.values()))[is_used].tolist(), values[:, is_used]
    is_point, shares = set(used) <= {MEAN, 0.5}, set(used) - {MEAN}
    if not (is_point or min(shares) < 0.5 < max(shares)):  # as with quarters, Q1 to Q4
        raise ForecasterError("A range needs a quantile below q50 and one above, as q05 and q95.")
    dated, positions = _positions(grid, rows, origins, series)
    for part in (values[:, np.equal(used, MEAN)], values[:, np.not_equal(used, MEAN)]):
        if (has := (positions >= 0) & np.isfinite(part).any(axis=1)).any():
            _check_unit(np.nanmedian(part[has], axis=1), series.values[positions[has]])
    targets = _targets(grid, top, rows, names, series)
    found: dict[tuple[int, str, Horizon | None], _Row] = {}
    for at in np.argsort(dated, kind="stable").tolist():
        given = dict(zip(used, values[at].tolist(), strict=True))
        row = _Row(str(dated[at]), targets[at], _forecast(given, is_point, rows[at]))
        first = found.setdefault((int(positions[at]), row.dated, row.target), row)
        if not np.array_equal(first.forecast.quantiles, row.forecast.quantiles):
            raise ForecasterError(
                f"It has different forecasts from {row.dated}. Keep one model's, and one horizon's "
                'unless a column "horizon" or "target_date" tells them apart.'
            )
    by_position = defaultdict(list)
    for (position, _, _), row in found.items():
        by_position[position].append(row)
    by_position.pop(-1, None)
    name, file = stem_of(source), title_of(source)
    return ForecastFile(
        name, name, is_point=is_point, file=file, rows=dict(by_position), count=len(found)
    )


def _table(grids: list[Grid]) -> tuple[Grid, int, list[str]]:
    """Return the sheet and the row that have the header "origin", and that row's names."""
    for grid in grids:
        for top, cells in enumerate(grid.plain[:100].tolist()):
            names = [_name_of(cell) for cell in cells]
            names = [
                each if OTHER_NAMES.get(each) in names else OTHER_NAMES.get(each, each)
                for each in names
            ]
            if "origin" in names:
                return grid, top, names
    raise ForecasterError(COLUMNS)


def _name_of(cell: str) -> str:
    """Return a header without its unit. One such as 5% or 0.05 names a quantile."""
    text = re.sub(r"^(?=[0-9.]+ ?%$|0\.[0-9]+$)", "q", folded(cell))
    return re.sub("[ -]", "_", re.sub(r"[(\[].*|%", "", text).strip(" ,"))


def _level_of(name: str) -> float | None:
    if match := QUANTILE.fullmatch(name):
        return number if (number := float(match[1])) < 1 else number / 100
    return MEAN if name == "forecast" else None


def _values(grid: Grid, top: int, rows: Indices, columns: list[int], series: Series) -> Floats:
    """Return the forecasts as [row, column] in the series' units, with NaN for a blank."""
    found = []
    for column, numbers in read_numbers(grid, rows, columns, None).items():
        if numbers.question:
            raise Question(*numbers.question)
        is_text = grid.kind[rows, column] > Cell.NUMBER
        if len(wrong := rows[is_text & (grid.plain[rows, column] != grid.plain[top, column])]):
            raise ForecasterError(
                f"{grid.quote(wrong[0], column)} in row {wrong[0] + 1} is no number."
            )
        values = np.where(marked_missing(numbers.values, None), np.nan, numbers.values)
        is_scaled = grid.shows_percent and not (np.abs(values) >= 1).any()  # 0.0325 shows as 3.25%
        stated = next(iter(numbers.units), None) or stated_unit([grid.label(top, column)])
        unit = "fraction" if is_scaled else stated
        if unit in IN_PERCENT and series.unit in IN_PERCENT:
            values = values * (IN_PERCENT[unit] / IN_PERCENT[series.unit])
        found.append(values)
    return np.column_stack(found)


def _targets(
    grid: Grid, top: int, rows: Indices, names: list[str], series: Series
) -> list[Horizon | None]:
    """Return what each forecast is for, if the file says so."""
    for at, name in enumerate(names if series.dates is not None else ()):
        # A column called just "target" may as well hold a policy rate.
        if name == "target_date" or (name == "target" and Cell.DATE in grid.kind[rows, at]):
            return list(_dates(grid, rows, at).tolist())
    column = next((at for at, name in enumerate(names) if name.startswith("horizon")), None)
    if column is None:
        return [None] * len(rows)
    header, found = folded(str(grid.plain[top, column])), list[Horizon | None]()
    unit = next((letter for word, letter in HORIZON_UNITS.items() if word in header), "")
    for row in rows.tolist():
        is_bare = grid.kind[row, column] == Cell.NUMBER
        text = f"{grid.number[row, column]:g}{unit}" if is_bare else str(grid.plain[row, column])
        try:
            found.append(HorizonValidator().read(text))
        except ValueError as error:
            message = f"The horizon {grid.quote(row, column)} in row {row + 1} {error}."
            raise ForecasterError(message) from None
    return found


def _dates(grid: Grid, rows: Indices, column: int) -> Dates:
    """Return a column's dates. A month or a quarter stands for its last day."""
    grid = decode_dates(grid, np.isin(np.arange(len(grid.kind)), rows), column).grid
    has_dates = (grid.kind[rows, column] == Cell.DATE).any()
    dates = read_dates(grid, rows, column, None).dates if has_dates else np.full(1, None, "M8[D]")
    if len(wrong := np.flatnonzero(np.isnat(dates))):
        row = rows[wrong[0]]
        raise ForecasterError(f"{grid.quote(row, column)} in row {row + 1} is no date.")
    for shape, at in grid.by_shape(rows, column, Cell.DATE):
        if (form := date_shape(shape)) and set(form.fields) <= {"y", "m"}:
            dates[at] = (dates[at].astype("M8[M]") + form.months).astype("M8[D]") - 1
    return dates


def _positions(
    grid: Grid, rows: Indices, column: int, series: Series
) -> tuple[Dates | Indices, Indices]:
    """Return each origin, and the position of the last observation by then, or -1 for none."""
    if series.dates is None:
        numbers = grid.number[rows, column]
        if (grid.kind[rows, column] != Cell.NUMBER).any() or (numbers % 1).any():
            raise ForecasterError("The series has no dates. Give origins as observations' numbers.")
        counted = numbers.clip(0, len(series.values) + 1).astype(np.int64)
        dated, positions = numbers, np.where(counted > len(series.values), -1, counted - 1)
    else:
        dated = _dates(grid, rows, column)
        positions = np.searchsorted(series.dates, dated, "right") - 1
        usual = np.median(np.diff(series.dates).astype(int))
        if usual >= SHORTEST_MONTH:  # one from the 26th would know a month more than the last value
            following = series.dates[np.minimum(positions + 1, len(series.dates) - 1)]
            is_near = (following > dated) & ((following - dated).astype(int) < usual / 2)
            positions += is_near & (following.astype("M8[M]") == dated.astype("M8[M]"))
        # A forecast from within a gap in the series knew far more than the last value before it.
        positions[(dated - series.dates[positions]).astype(int) > max(6, usual)] = -1
    if (positions < 0).all():
        span = f"{series.name_of(0)} to {series.name_of(len(series.values) - 1)}"
        raise ForecasterError(f"None of its origins lies within the series, from {span}.")
    return dated, positions


def _check_unit(forecasts: Floats, last: Floats) -> None:
    """Refuse forecasts that would be near the series at a hundred times or a hundredth.

    So are futures' prices.
    """
    size = np.median(np.abs(last))
    if np.median(np.abs(100 - forecasts - last)) < np.median(np.abs(forecasts - last)) / 10:
        raise ForecasterError("Its forecasts look like futures' prices. Give 100 less each.")
    if any(np.median(np.abs(f * forecasts - last)) < 0.3 * size for f in (1e-4, 0.01, 100, 1e4)):
        raise ForecasterError(
            f"Its forecasts are about {np.median(forecasts):.3g} where the series is about "
            f"{np.median(last):.3g}. Give them in the series' unit, or with a % sign."
        )


def _forecast(given: dict[float, float], is_point: bool, row: int) -> Issued:
    """Join the quantiles by lines on the normal scale, and carry the outer lines on."""
    known = {level: value for level, value in sorted(given.items()) if np.isfinite(value)}
    mean = known.pop(MEAN, None)
    if is_point:
        centre = known[0.5] if mean is None else mean
        return Issued(centre, np.full(len(LEVELS), centre))
    if len(known) < 2:
        raise ForecasterError(f"Row {row + 1} needs at least two quantiles, to make a range.")
    if (np.diff(list(known.values())) < 0).any():
        raise ForecasterError(f"In row {row + 1}, a higher quantile has a lower value.")
    if mean is not None and 0.5 not in known:  # it is the best sign of where the middle lies
        with_middle = dict(sorted((known | {0.5: mean}).items()))
        known = with_middle if (np.diff(list(with_middle.values())) >= 0).all() else known
    scores, values = scipy.special.ndtri(list(known)), np.array(list(known.values()))
    wanted, slopes = scipy.special.ndtri(LEVELS), np.diff(values) / np.diff(scores)
    beyond = wanted - wanted.clip(scores[0], scores[-1])
    quantiles = np.interp(wanted, scores, values) + beyond * np.where(beyond < 0, *slopes[[0, -1]])
    return Issued(float(quantiles.mean()) if mean is None else mean, quantiles)
