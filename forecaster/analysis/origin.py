"""Where a forecast starts from and when it falls due."""

from dataclasses import dataclass, replace
from datetime import date
from typing import NamedTuple

import numpy as np

from forecaster.analysis.settings import Settings
from forecaster.data.calendar import calendar_of
from forecaster.data.series import Series
from forecaster.errors import ForecasterError

Moment = date | int  # in an undated series, an observation's number, from 1


@dataclass(frozen=True)
class Origin:
    position: int  # of the last observation that may be used
    as_of: Moment
    horizon: int  # in observations
    target_date: Moment
    is_by_date: bool = False  # whether the user asked for the date, not for the observations


class Outcome(NamedTuple):
    position: int
    moment: Moment
    value: float


def moment_of(series: Series, position: int) -> Moment:
    if series.dates is None:
        return position + 1
    return date.fromisoformat(str(series.dates[position]))


def locate(series: Series, settings: Settings) -> Origin:
    """The target date follows from the calendar up to the as-of date, never from later dates."""
    position = last_position(series, settings.as_of)
    as_of, horizon = moment_of(series, position), settings.horizon
    if isinstance(as_of, int) or series.dates is None:
        horizon = horizon or 1
        if not isinstance(horizon, int):
            message = "The series has no dates. Give the horizon as a number of observations."
            raise ForecasterError(message, "horizon")
        return Origin(position, as_of, horizon, position + 1 + horizon)

    calendar = calendar_of(series.dates[: position + 1])
    if horizon is None:
        horizon = 1 if calendar.months > 3 or calendar.days > 92 else "3M"
    if isinstance(horizon, str):
        horizon = calendar.after_tenor(as_of, horizon)
    steps = horizon if isinstance(horizon, int) else calendar.steps(as_of, horizon)
    if steps < 1:
        raise ForecasterError(
            f"No observation falls after {as_of} and by {horizon}. "
            f"Give a horizon of {calendar.advance(as_of, 1)} or later.",
            "horizon",
        )
    return Origin(
        position, as_of, steps, calendar.advance(as_of, steps), not isinstance(horizon, int)
    )


def for_any_origin(series: Series, settings: Settings) -> Settings:
    """Without the as-of date. A horizon that is a date becomes its number of observations."""
    is_date = isinstance(settings.horizon, date)
    horizon = locate(series, settings).horizon if is_date else settings.horizon
    return replace(settings, as_of=None, horizon=horizon)


def outcome_of(series: Series, origin: Origin) -> Outcome | None:
    """What then happened, if the series has a value then. No forecast depends on it."""
    position = origin.position + origin.horizon
    if series.dates is not None and isinstance(origin.target_date, date):
        due = np.datetime64(origin.target_date)
        if origin.is_by_date:
            position = int(np.searchsorted(series.dates, due))
        # A holiday that the calendar did not foresee moves the day a little; a gap moves it far.
        slack = max(6, (due - series.dates[origin.position]).astype(int) // 8)
        if position < len(series.dates) and abs((series.dates[position] - due).astype(int)) > slack:
            return None
    if position >= len(series.values):
        return None
    return Outcome(position, moment_of(series, position), float(series.values[position]))


def last_position(series: Series, as_of: Moment | None, setting: str = "as_of") -> int:
    count = len(series.values)
    if not count:
        raise ForecasterError(f"{series.name} has no values. Choose another series.", "column")
    if as_of is None:
        return count - 1
    if series.dates is None:
        if not isinstance(as_of, int) or as_of < 1:
            message = f"The series has no dates. Give a number from 1 to {count}."
            raise ForecasterError(message, setting)
        return min(as_of, count) - 1
    first = moment_of(series, 0)
    if isinstance(as_of, int):
        raise ForecasterError(f"Give a date written as {first}.", setting)
    if not (known := int(np.searchsorted(series.dates, np.datetime64(as_of), side="right"))):
        raise ForecasterError(f"The series begins on {first}. Give a later date.", setting)
    return known - 1
