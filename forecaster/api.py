"""The Python interface."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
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
from forecaster.analysis.walk import walk
from forecaster.analysis.workers import Workers
from forecaster.data.load import from_pandas
from forecaster.data.series import Series, Table
from forecaster.errors import ForecasterError
from forecaster.report import track
from forecaster.report.record import record as forecast_record
from forecaster.report.ticket import settlement_record, strip_table, valuation_record

__all__ = ["Forecast", "backtest", "forecast", "fra", "record", "search", "strip", "ticket"]

Holder = TypeVar("Holder")


def _take(holder: type[Holder], given: dict[str, Any]) -> Holder:
    return holder(**{name: given.pop(name) for name in declared(holder) if name in given})


def _named(given: dict[str, Any], setting: str) -> list[tuple[Any, Any]]:
    others = given.pop(setting, None)
    others = None if isinstance(others, list) and not others else others  # as a record has it
    if isinstance(others, pd.Series):
        others = {others.name or setting: others}
    if not isinstance(others, Mapping | pd.DataFrame | None):
        message = f"Give the {setting} as a DataFrame, or as a dict of Series."
        raise ForecasterError(message, setting)
    return [] if others is None else list(others.items())


def _prepared(series: "pd.Series[float]", given: dict[str, Any]) -> tuple[Series, Settings, Table]:
    pairs, market = _named(given, "inputs"), _named(given, "market")
    settings, own = _take(Settings, given), from_pandas(series)
    if given:
        raise ForecasterError(
            f"{next(iter(given))} is no setting. They are: {', '.join(DECLARED)}."
        )
    settings = settings.changed("inputs", [name for name, _ in pairs])
    named = zip(settings.inputs, pairs, strict=True)
    companions = [replace(from_pandas(each), name=name) for (name, _), (_, each) in named]
    quotes = [replace(from_pandas(each), name=str(name).strip()) for name, each in market]
    settings = settings.changed("market", [each.name for each in quotes])
    distinct: dict[str, Series] = {}
    for each in (own, *companions, *quotes):
        first = distinct.setdefault(each.name, each)
        if not np.array_equal(first.values, each.values):
            raise ForecasterError(f"Two different series are called {each.name}. Rename one.")
    return own, settings, Table(tuple(distinct.values()))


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


def fra(
    *, strike: float | None = None, fixing: float | None = None, **terms: Any
) -> dict[str, Any]:
    """What `forecaster fra --json` prints. `terms` are its options, such as `index="EURIBOR"`."""
    if unknown := [name for name in terms if name not in CONTRACT_FIELDS]:
        raise ForecasterError(f"{unknown[0]} is none of: {', '.join(CONTRACT_FIELDS)}.")
    typed = Ticket(**terms)
    try:
        strike, fixing = (None if each is None else QUOTE.read(each) for each in (strike, fixing))
    except ValueError as problem:
        raise ForecasterError(f"The strike and the fixing {problem}.") from None
    return settlement_record(ticket_contract(typed, date.today()), typed, strike, fixing)


def _desk(
    series: "pd.Series[float]", given: dict[str, Any]
) -> tuple[Table, Series, Settings, Ticket]:
    """A market's series is for the ticket's term, unless a horizon says otherwise."""
    typed = _take(Ticket, given)
    own, settings, table = _prepared(series, {"horizon": typed.term, "index": typed.index} | given)
    return table, own, settings, typed


def _forecast_for(pricing: Pricing, table: Table, threads: int | None) -> Forecast:
    if not pricing.settings:
        raise ForecasterError(f"The contract has fixed on {pricing.contract.fixing_date}.", "term")
    done = run(pricing.series, pricing.settings, Workers(threads), table=table)
    return Forecast(done, done.automatic)


def ticket(
    series: "pd.Series[float]", *, threads: int | None = None, **given: Any
) -> dict[str, Any]:
    """A contract against the forecast for its own dates, with rates in percent.

    Takes the ticket's fields, such as `term="3x6"` and `offer=3.2`, and the settings of `forecast`.
    """
    table, own, settings, typed = _desk(series, given)
    pricing = pricing_for(table, own, settings, typed)
    return valuation_record(pricing, value(_forecast_for(pricing, table, threads), pricing, typed))


def strip(series: "pd.Series[float]", *, threads: int | None = None, **given: Any) -> pd.DataFrame:
    """The model against the market for each term of `strip`. It takes what `ticket` takes."""
    table, own, settings, typed = _desk(series, given)
    price = strips.pricer(table, own, settings)
    rungs = list(strips.strip(typed, price, lambda each: _forecast_for(each, table, threads)))
    header, *rows = strip_table(rungs, as_text=False)
    found = pd.DataFrame(rows, columns=pd.Index(header)).set_index("Term")
    return found.assign(Problem=[rung.problem for rung in rungs])


def record(
    result: Forecast | Backtest | Search,
    members: bool = False,
    fan: bool = False,
    edge: float | None = None,
    bid_offer: float | None = None,
) -> dict[str, Any]:
    """What the command's `--json` prints. The other arguments are as its options."""
    if not isinstance(result, Forecast | Backtest | Search):
        raise ForecasterError("Give the result of forecast, backtest or search.")
    if isinstance(result, Forecast):
        return forecast_record(result, members, ribs_of(result.run) if fan else None)
    if isinstance(result, Search):
        return track.search_record(result)
    return track.backtest_record(result, _take(Rule, {"edge": edge, "bid_offer": bid_offer}))
