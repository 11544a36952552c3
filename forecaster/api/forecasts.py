"""Forecasts, backtests and searches."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from os import PathLike
from datetime import date
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from forecaster.analysis.backtest import Backtest
from forecaster.analysis.declaration import declared
from forecaster.analysis.desk import strip as strips
from forecaster.analysis.desk.pricing import Pricing, pricing_for, ticket_contract
from forecaster.analysis.desk.ticket import CONTRACT_FIELDS, QUOTE, Rule, Ticket
from forecaster.analysis.desk.valuation import value
from forecaster.analysis.fan import fan as ribs_of
from forecaster.analysis.forecast import Forecast
from forecaster.analysis.plans import Grid, Plan
from forecaster.analysis.ranking import Search
from forecaster.analysis.run import run
from forecaster.analysis.search import search as compare
from forecaster.analysis.settings import DECLARED, Settings
from forecaster.analysis.surface.explore import explore
from forecaster.analysis.surface.pairings import check_effect
from forecaster.analysis.surface.results import Exploration
from forecaster.analysis.surface.task import task_for
from forecaster.analysis.surface.trial import DATASETS, Trial
from forecaster.analysis.walk import walk
from forecaster.analysis.workers import Workers
from forecaster.data.cases import read_sheet
from forecaster.data.load import from_pandas
from forecaster.data.recipe import Source
from forecaster.data.series import Series, Table
from forecaster.errors import ForecasterError
from forecaster.project.file import open_project, save_project
from forecaster.report import track
from forecaster.report.export import write_report
from forecaster.report.record import record as forecast_record
from forecaster.report.surface.words import record as surface_record

from forecaster.report.ticket import settlement_record, strip_table, valuation_record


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
    return Forecast(done, done.automatic).keep(keep)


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


