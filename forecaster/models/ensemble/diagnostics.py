"""Further readings of a forecast: what moves it, the odds of steps, and the series' memory."""

from typing import NamedTuple

import numpy as np

from forecaster.arrays import Floats
from forecaster.data.series import IN_PERCENT
from forecaster.features.todays_market import Priced
from forecaster.instruments.contract import in_percent
from forecaster.instruments.market import QUOTED
from forecaster.models.ensemble.forecast import Forecast
from forecaster.models.ensemble.run import Run
from forecaster.models.fitting.resampling import autocovariances

MOST_SLACK = 0.03  # percent, by which a rate between quotes may be off and still count as quoted
BUCKET = 0.25  # percent
LEAST_ODDS = 0.02


class Bucket(NamedTuple):
    steps: int  # of 25 bp from the last value
    level: float
    chance: float


def forward_of(run: Run) -> float | None:
    """Return the market's rate for the horizon: a gap's own, the quotes', or else the curve's."""
    if run.forward is not None:
        return run.forward
    return run.fits.implied_forward if (quoted := quoted_forward(run)) is None else quoted


def quoted_forward(run: Run) -> float | None:
    """Return the rate that the day's quotes pin down for the horizon, in the series' units."""
    price = run.priced.price if isinstance(run.priced, Priced) else None
    if not price or price.source not in QUOTED or price.slack > MOST_SLACK:
        return None
    return price.rate / in_percent(run.series)


def step_odds(forecast: Forecast) -> list[Bucket]:
    """For a rate that stands still on most days. The outer buckets hold all that lies beyond."""
    run = forecast.run
    is_stepped_rate = run.fits.training.design.steps and run.series.unit in IN_PERCENT
    if not is_stepped_rate or not forecast.has_density:
        return []
    size = BUCKET / IN_PERCENT[run.series.unit]
    moves = np.abs(np.diff(run.series.values[run.fitted]))
    if np.median(moves[moves > 0]) < 0.35 * size:
        return []
    outcome = forecast.outcome.kept
    reach = np.round((outcome.quantile([LEAST_ODDS, 1 - LEAST_ODDS]) - run.last_value) / size)
    steps = np.arange(np.clip(reach[0], -6, -1), np.clip(reach[1], 1, 6) + 1)
    above = [outcome.chance_above(run.last_value + (step + 0.5) * size) for step in steps[:-1]]
    chances = -np.diff([1, *above, 0])
    return [
        Bucket(int(n), run.last_value + n * size, p)
        for n, p in zip(steps.tolist(), chances.tolist(), strict=True)
    ]


def influences(forecast: Forecast) -> dict[tuple[str, str], float]:
    """Return how far each input moves the forecast, against a usual value of it.

    That is through the kept networks at their weight, and through a baseline's linear fit.
    Keys are a source and one of its inputs, or "" for all of them together.
    """
    run, kept, weight = forecast.run, forecast.selection.kept, forecast.network_weight
    found = {key: weight * float(each[kept].mean()) for key, each in run.influences.items()}
    if run.fits.baseline:
        for column, effect in zip(
            run.fits.training.design.columns, run.fits.baseline.effects, strict=True
        ):
            found[column] += float(effect)
            found[column.source, ""] += float(effect)
    return found


def correlations(values: Floats, lags: int) -> tuple[Floats, Floats]:
    """Autocorrelations and partial ones (Durbin-Levinson), at lags 1 to `lags`."""
    covariances = autocovariances(values - values.mean(), lags)
    plain = covariances / (covariances[0] or 1)
    partial, slopes = np.zeros(lags), np.zeros(0)
    for lag in range(1, lags + 1):
        unexplained = max(1 - slopes @ plain[1:lag], 1e-12)
        partial[lag - 1] = (plain[lag] - slopes @ plain[lag - 1 : 0 : -1]) / unexplained
        slopes = np.append(slopes - partial[lag - 1] * slopes[::-1], partial[lag - 1])
    return plain[1:], partial
