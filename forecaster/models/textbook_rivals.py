"""The textbook rivals: ARIMA, exponential smoothing, a VAR, and dynamic Nelson-Siegel.

Each is fitted to the networks' window, with rates in percent, and has normal errors.
docs/method.md gives their specifications.
"""

import math
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import scipy
from numpy.typing import ArrayLike

from forecaster import lazy
from forecaster.arrays import Floats
from forecaster.data.series import IN_PERCENT
from forecaster.features.curve import Curve, curve_of
from forecaster.features.exogenous import exogenous_series
from forecaster.features.history import History
from forecaster.models.interface import Model, NotApplicableError

FEWEST_ROWS = 20
MOST_VAR_LAGS = 5
DECAY = 0.0609  # a month, with which Diebold and Li (2006) put the hump at two and a half years
FEWEST_TENORS, LEAST_REACH = 4, 24  # and the longest one's months, to tell three factors apart

Moments = Callable[[History], tuple[float, float]]  # gives a forecast's mean and its variance


class Normal(NamedTuple):
    mean: float
    standard_deviation: float

    def quantile(self, levels: ArrayLike) -> Floats:
        shares = np.asarray(levels, np.float64)
        return self.mean + self.standard_deviation * scipy.special.ndtri(shares)


@contextmanager
def _numerical_failures() -> Iterator[None]:
    """Take a failure as a reason not to apply. A fit that only warns stands as it is."""
    try:
        with warnings.catch_warnings(record=True):
            warnings.simplefilter("ignore")
            yield
    except (ValueError, ArithmeticError) as error:  # LinAlgError is a ValueError
        raise NotApplicableError(f"Its fit failed: {str(error).rstrip('.')}.") from None


class _NormalFit(NamedTuple):
    moments: Moments

    def predict(self, history: History) -> Normal:
        with _numerical_failures():
            mean, variance = self.moments(history)
            deviation = math.sqrt(variance)
        if not math.isfinite(mean + deviation):
            raise NotApplicableError("Its forecast is not finite.")
        return Normal(mean / _percent(history), deviation / _percent(history))


@dataclass(frozen=True)
class Textbook(Model):
    """A model with normal errors. `estimate` fits it, and returns what forecasts with that fit."""

    estimate: Callable[[History], Moments] = NotImplemented
    holds_gil = True

    def fit(self, history: History) -> _NormalFit:
        if history.origin.is_compounded:
            raise NotApplicableError("It forecasts one day's value, not a compounded rate.")
        _check_rows(len(values := _window(history)))
        if not np.ptp(values):
            raise NotApplicableError("The series stood still in the window.")
        with _numerical_failures():
            return _NormalFit(self.estimate(history))


def _percent(history: History) -> float:
    return IN_PERCENT.get(history.series.unit, 1.0)


def _window(history: History) -> Floats:
    return _percent(history) * history.series.values[-history.window :]


def _check_rows(count: int, needed: int = FEWEST_ROWS) -> None:
    if count < needed:
        raise NotApplicableError(f"It needs {needed:,} observations, and has {max(count, 0):,}.")


def _curve(history: History) -> Curve | None:
    """Return the window's curve, if the series is a tenor of one."""
    series = history.series
    if series.dates is None or series.unit not in IN_PERCENT:
        return None
    return curve if (curve := curve_of(history, history.window)).is_named else None


def _arima(history: History) -> Moments:
    fitted = lazy.arima.ARIMA(_window(history), order=(1, 1, 1)).fit(cov_type="none")

    def moments(later: History) -> tuple[float, float]:
        applied = fitted if later is history else fitted.apply(_window(later))
        found = applied.get_forecast(later.origin.horizon)
        return float(found.predicted_mean[-1]), float(found.var_pred_mean[-1])

    return moments


def _ets(history: History) -> Moments:
    def model(of: History) -> Any:
        return lazy.ets.ETSModel(lazy.pandas.Series(_window(of)), trend="add", damped_trend=True)

    fitted = model(history).fit(disp=False)

    def moments(later: History) -> tuple[float, float]:
        applied = fitted if later is history else model(later).smooth(fitted.params)
        found = applied.get_prediction(applied.nobs, applied.nobs + later.origin.horizon - 1)
        return tuple(np.array([found.predicted_mean, found.var_pred_mean])[:, -1].tolist())

    return moments


def _var_columns(history: History) -> dict[str, Floats]:
    """Return the series and then its inputs or, without any, up to three other tenors."""
    columns, curve = {history.series.name: _window(history)}, _curve(history)
    for each in history.settings.inputs:
        other = exogenous_series(history.series, history.origin, history.table, *each)
        columns[other.name] = _percent(history) * other.values
    if curve and len(columns) == 1:
        others = (months for months in sorted(curve.rates) if months != curve.own)
        whole = [months for months in others if np.isfinite(curve.rates[months]).all()]
        for months in [whole[at] for at in (0, len(whole) // 2, -1) if whole]:
            columns[f"{months:g} months"] = curve.rates[months]
    count = min(map(len, columns.values()))
    return {name: values[len(values) - count :] for name, values in columns.items()}


def _var(history: History) -> Moments:
    columns = {name: each for name, each in _var_columns(history).items() if np.ptp(each)}
    if len(columns) < 2 or history.series.name not in columns:
        raise NotApplicableError("It needs an input that moves, or another tenor without gaps.")
    rows = np.column_stack(list(columns.values()))
    _check_rows(len(rows), max(FEWEST_ROWS, 4 * len(columns)))
    model, most = lazy.var.VAR(rows), min(MOST_VAR_LAGS, len(rows) // (4 * len(columns)))
    fitted = model.fit(max(1, model.select_order(most).bic))

    def moments(later: History) -> tuple[float, float]:
        now, steps = columns if later is history else _var_columns(later), later.origin.horizon
        if not columns.keys() <= now.keys():
            raise NotApplicableError("The data no longer has all the series that it was fitted to.")
        latest = np.column_stack([now[name][-fitted.k_ar :] for name in columns])
        return float(fitted.forecast(latest, steps)[-1, 0]), float(fitted.mse(steps)[-1, 0, 0])

    return moments


def _loadings(months: Floats) -> Floats:
    """Return [tenor, factor]: how far level, slope and curvature each move a tenor."""
    slope = -np.expm1(-DECAY * months) / (DECAY * months)
    return np.column_stack([np.ones(len(months)), slope, slope - np.exp(-DECAY * months)])


def _factors(history: History) -> tuple[Floats, Floats]:
    """Return the factors as [day, factor], and the series' own loadings.

    Each day's come from the tenors that it has, by least squares. They are NaN with too few.
    """
    curve = _curve(history) or Curve(0, {0: _window(history)})
    months, rates = np.array(list(curve.rates)), np.array(list(curve.rates.values()))
    factors = np.full((rates.shape[1], 3), np.nan)
    patterns, kinds = np.unique(np.isfinite(rates), axis=1, return_inverse=True)
    for kind, has in enumerate(patterns.T):
        if has.sum() >= FEWEST_TENORS and months[has].max() >= LEAST_REACH:
            on = kinds.ravel() == kind
            factors[on] = np.linalg.lstsq(_loadings(months[has]), rates[has][:, on])[0].T
    if np.isnan(factors[-1, 0]):
        message = f"It needs {FEWEST_TENORS} tenors of a curve, one of them of 2 years or more."
        raise NotApplicableError(message)
    return factors, _loadings(np.array([curve.own]))[0]


def _nelson_siegel(history: History) -> Moments:
    (factors, own), steps = _factors(history), history.origin.horizon
    known = np.isfinite(factors[:-steps, 0] + factors[steps:, 0])
    _check_rows(int(known.sum()) + min(steps, len(factors)), FEWEST_ROWS + steps)
    before, after = factors[:-steps][known], factors[steps:][known]
    lines = [np.polyfit(before[:, at], after[:, at], 1) for at in range(3)]
    slopes, intercepts = np.transpose(lines)
    errors = _window(history)[steps:][known] - (intercepts + slopes * before) @ own

    def moments(later: History) -> tuple[float, float]:
        today = (factors if later is history else _factors(later)[0])[-1]
        return float((intercepts + slopes * today) @ own), float(np.mean(errors**2))

    return moments


TEXTBOOK_RIVALS = {
    each.name: each
    for each in (
        Textbook("arima", "ARIMA", estimate=_arima),
        Textbook("ets", "ETS", estimate=_ets),
        Textbook("var", "VAR", estimate=_var),
        Textbook("nelson-siegel", "Nelson-Siegel", estimate=_nelson_siegel),
    )
}
