"""Inputs besides the series' own past: other series, and the count of coming events."""

from dataclasses import dataclass
from datetime import date

import numpy as np

from forecaster.analysis.origin import Origin
from forecaster.data.calendar import calendar_of
from forecaster.data.series import IN_PERCENT, Series, Table, series_named
from forecaster.errors import ForecasterError
from forecaster.model.network import Floats, Indices


@dataclass(frozen=True, eq=False)
class Companion:
    """Another series, as it was known at each of the forecast series' observations."""

    name: str
    lags: tuple[int, ...]
    values: Floats  # up to the origin, from when it begins


def companion(
    series: Series, origin: Origin, table: Table | None, name: str, lags: tuple[int, ...]
) -> Companion:
    other = series_named(table, series, name, "inputs")
    if other.name == series.name:
        raise ForecasterError(f"{other.name} is the series itself. Choose another input.", "inputs")
    if series.dates is None or other.dates is None:
        whole = next((s for s in (table.series if table else ()) if s.name == series.name), series)
        if other.dates is not whole.dates or len(other.values) != len(whole.values):
            message = f"Without dates, {other.name} needs a value beside each of the series'."
            raise ForecasterError(message, "inputs")
        return Companion(other.name, lags, other.values[: origin.position + 1])

    dates = series.dates[: origin.position + 1]
    known = other.dates[other.dates <= dates[-1]]
    spacing = int(np.median(np.diff(known[-20:]).astype(int))) if len(known) > 1 else 0
    if not spacing or (dates[-1] - known[-1]).astype(int) > max(14, 3 * spacing):
        message = (
            f"{other.name} has no recent values at {dates[-1]}. Remove it, or use another date."
        )
        raise ForecasterError(message, "inputs")
    # A week's or month's figure that is dated at its start is known only at its end.
    theirs, ours = calendar_of(known), calendar_of(dates)
    if theirs.months > ours.months and theirs.day_of_month < 28:
        known = (known.astype("datetime64[M]") + theirs.months).astype("datetime64[D]")
    elif theirs.days >= 7 and theirs.days != ours.days and known[-1].item().weekday() not in (4, 5):
        known = known + (theirs.days - 1)
    latest = np.searchsorted(known, dates, side="right") - 1
    factor = 1.0
    if series.unit_stated and other.unit_stated and {series.unit, other.unit} <= IN_PERCENT.keys():
        factor = IN_PERCENT[other.unit] / IN_PERCENT[series.unit]
    return Companion(other.name, lags, factor * other.values[latest[latest >= 0]])


def listed_observations(series: Series, origin: Origin, events: tuple[date, ...]) -> int:
    """How many of the observations up to the origin the list of events covers."""
    if not events:
        return 0
    if series.dates is None:
        raise ForecasterError("The series has no dates. Remove the events.", "events")
    days = np.array(events, "datetime64[D]")
    begins = days[0] - (days[1] - days[0] if len(days) > 1 else 0)
    return max(0, origin.position + 1 - int(np.searchsorted(series.dates, begins)))


def events_ahead(
    series: Series, origin: Origin, times: Indices, ends: Indices, events: tuple[date, ...]
) -> Floats:
    """For each of these positions, the events after it and up to its end. The last is today."""
    assert series.dates is not None
    days = np.array(events, "datetime64[D]")
    due = np.append(series.dates[ends], np.datetime64(str(origin.target_date)))
    passed = np.searchsorted(days, [series.dates[times], due], side="right")
    return (passed[1] - passed[0]).astype(np.float64)
