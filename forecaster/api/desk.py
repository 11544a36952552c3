"""Contracts, tickets and the strip."""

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
    typed = take(Ticket, given)
    own, settings, table = prepared(series, {"horizon": typed.term, "index": typed.index} | given)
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


