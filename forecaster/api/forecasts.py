"""Forecasts, backtests and searches."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from forecaster.analysis.backtest import Backtest
from forecaster.analysis.forecast import Forecast
from forecaster.analysis.plans import Grid, Plan
from forecaster.analysis.ranking import Search
from forecaster.analysis.run import run
from forecaster.analysis.search import search as compare
from forecaster.analysis.walk import walk
from forecaster.analysis.workers import Workers
from forecaster.api.arguments import prepared, take


def forecast(
    series: "pd.Series[float]",
    *,
    keep: str | Iterable[int] = "auto",
    threads: int | None = None,
    **settings: Any,
) -> Forecast:
    """Bootstrap, cluster and select networks for a series.

    `settings` are the options of `forecaster forecast`, such as `horizon="3M"` or `lag_step=5`.
    `inputs` takes other series, as a DataFrame or a dict, and so does `market`, for the gap.
    Raises ForecasterError, with what to change, for input that cannot be forecast.
    """
    own, checked, table = prepared(series, settings)
    done = run(own, checked, Workers(threads), table=table)
    return Forecast.automatic(done).keep(keep)


def backtest(
    series: "pd.Series[float]", *, threads: int | None = None, **settings: Any
) -> Backtest:
    """Takes `first`, `last`, `every` and `growing` besides the settings of `forecast`."""
    plan = take(Plan, settings)
    own, checked, table = prepared(series, settings)
    return walk(own, checked, plan, Workers(threads), table)


def search(series: "pd.Series[float]", *, threads: int | None = None, **settings: Any) -> Search:
    """Takes `try_lags`, `try_steps`, `try_units`, `try_presets` and `origins` besides those."""
    grid = take(Grid, settings)
    own, checked, table = prepared(series, settings)
    return compare(own, checked, grid, Workers(threads), table)
