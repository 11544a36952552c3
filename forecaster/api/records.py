"""Results as the commands print them."""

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


def record(
    result: Forecast | Backtest | Search | Exploration,
    members: bool = False,
    fan: bool = False,
    edge: float | None = None,
    bid_offer: float | None = None,
) -> dict[str, Any]:
    """What the command's `--json` prints. The other arguments are as its options."""
    if isinstance(result, Exploration):
        return surface_record(result, None, with_grid=False)
    if not isinstance(result, Forecast | Backtest | Search):
        raise ForecasterError("Give the result of forecast, backtest, search or surface.")
    if isinstance(result, Forecast):
        return forecast_record(result, members, ribs_of(result.run) if fan else None)
    if isinstance(result, Search):
        return track.search_record(result)
    return track.backtest_record(result, take(Rule, {"edge": edge, "bid_offer": bid_offer}))
