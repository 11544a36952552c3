"""The Python interface."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from os import PathLike
from typing import Any, TypeVar

import pandas as pd

from forecaster.analysis.backtest import Backtest
from forecaster.analysis.declaration import declared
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

__all__ = [
    "Forecast",
    "backtest",
    "forecast",
    "open_project",
    "record",
    "save_project",
    "search",
    "surface",
    "write_report",
]

Holder = TypeVar("Holder")


def _take(holder: type[Holder], given: dict[str, Any]) -> Holder:
    return holder(**{name: given.pop(name) for name in declared(holder) if name in given})


def _prepared(series: "pd.Series[float]", given: dict[str, Any]) -> tuple[Series, Settings, Table]:
    others = given.pop("inputs", None)
    others = None if isinstance(others, list) and not others else others  # as a record has it
    if not isinstance(others, Mapping | pd.DataFrame | None):
        raise ForecasterError("Give the inputs as a DataFrame, or as a dict of Series.", "inputs")
    pairs = [] if others is None else list(others.items())
    settings, own = _take(Settings, given), from_pandas(series)
    if given:
        raise ForecasterError(
            f"{next(iter(given))} is no setting. They are: {', '.join(DECLARED)}."
        )
    settings = settings.changed("inputs", [name for name, _ in pairs])
    named = zip(settings.inputs, pairs, strict=True)
    companions = [replace(from_pandas(each), name=name) for (name, _), (_, each) in named]
    return own, settings, Table((own, *companions))


def forecast(
    series: "pd.Series[float]",
    *,
    keep: str | Iterable[int] = "auto",
    threads: int | None = None,
    **settings: Any,
) -> Forecast:
    """Bootstrap, cluster and select networks for a series.

    `settings` are the options of `forecaster forecast`, such as `horizon="3M"` or `lag_step=5`.
    `inputs` takes other series, as a DataFrame or a dict.
    Raises ForecasterError, with what to change, for input that cannot be forecast.
    """
    own, checked, table = _prepared(series, settings)
    done = run(own, checked, Workers(threads), table=table)
    return Forecast(done, done.automatic).keep(keep)


def backtest(
    series: "pd.Series[float]", *, threads: int | None = None, **settings: Any
) -> Backtest:
    """Takes `first`, `last`, `every` and `growing` besides the settings of `forecast`."""
    plan = _take(Plan, settings)
    own, checked, table = _prepared(series, settings)
    return walk(own, checked, plan, Workers(threads), table)


def search(series: "pd.Series[float]", *, threads: int | None = None, **settings: Any) -> Search:
    """Takes `try_lags`, `try_steps`, `try_units`, `try_presets` and `origins` besides those."""
    grid = _take(Grid, settings)
    own, checked, table = _prepared(series, settings)
    return compare(own, checked, grid, Workers(threads), table)


def surface(
    data: Forecast | str | PathLike[str] = "iris",
    *,
    classes: str | None = None,
    threads: int | None = None,
    **settings: Any,
) -> Exploration:
    """Train one network and project its error surface.

    `data` is a forecast, a data set's name, or the path of a table with a column of `classes`.
    `settings` are the options of `forecaster surface`, such as `trainer="lm"`.
    """
    data = settings.pop("dataset", data)
    trial = _take(Trial, settings)
    if settings:
        raise ForecasterError(f"{next(iter(settings))} is no setting of a surface.")
    if isinstance(data, Forecast):
        task = task_for(replace(trial, dataset="forecast"), data.run)
    elif data in DATASETS:
        task = task_for(replace(trial, dataset=str(data)), None)
    else:
        sheet = read_sheet(Source(str(data)))
        task = task_for(replace(trial, dataset="table"), sheet.cases(sheet.column_named(classes)))
    check_effect(trial, task.trial)
    return explore(task, Workers(threads))


def record(
    result: Forecast | Backtest | Search | Exploration, members: bool = False, fan: bool = False
) -> dict[str, Any]:
    """What the command's `--json` prints. `members` and `fan` are as its options."""
    if isinstance(result, Exploration):
        return surface_record(result, None, with_grid=False)
    if not isinstance(result, Forecast | Backtest | Search):
        raise ForecasterError("Give the result of forecast, backtest, search or surface.")
    if isinstance(result, Forecast):
        return forecast_record(result, members, ribs_of(result.run) if fan else None)
    return (
        track.search_record(result) if isinstance(result, Search) else track.backtest_record(result)
    )
