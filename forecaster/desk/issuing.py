"""Issuing one watchlist row's forecast for today."""

import math
from dataclasses import replace
from datetime import date, datetime
from typing import NamedTuple, cast

import numpy as np

from forecaster.data.calendar import calendar_of
from forecaster.data.series import Series, Table
from forecaster.desk.archive import PERCENTS, Entry, Visit, second_of_day
from forecaster.desk.curves import IndexCurve, curve_for, quotes_for
from forecaster.desk.doubts import recent_findings
from forecaster.desk.prices import anchor_of, price_of, quotes_in_force
from forecaster.desk.pricing import Pricing, pricing_for
from forecaster.desk.watchlist import Topic, Watch
from forecaster.errors import ForecasterError
from forecaster.features.history import History, history_of
from forecaster.features.origin import moment_of
from forecaster.instruments.contract import in_percent
from forecaster.instruments.market import Price
from forecaster.models.distributions import ModelDensity
from forecaster.models.ensemble.fitted import (
    FittedEnsemble,
    Prediction,
    fitted_ensemble,
)
from forecaster.models.ensemble.forecast import Forecast
from forecaster.models.ensemble.run import run
from forecaster.settings.forecast import Settings
from forecaster.workers import Workers

OVERDUE = 3  # observations; one or two behind is usual for a published rate


class Aim(NamedTuple):
    """What a row forecasts today: its series, its settings, and any contract."""

    series: Series
    settings: Settings | None  # None once its date has passed
    pricing: Pricing | None = None


def row_settings(topic: Topic, series: Series, table: Table) -> Aim:
    """Return what a topic is to forecast from the series' last date."""
    if not topic.ticket:
        horizon, last = topic.settings.horizon, moment_of(series, len(series.values) - 1)
        is_over = isinstance(horizon, date) and isinstance(last, date) and horizon <= last
        return Aim(series, None if is_over else topic.settings)
    pricing = pricing_for(table, series, topic.settings, topic.ticket)
    if pricing.series is not series:
        raise ForecasterError(f"The contract fixes at {pricing.series.name}. Watch that instead.")
    return Aim(series, pricing.settings, pricing)


def issue(
    watch: Watch,
    aim: Aim,
    table: Table,
    curves: tuple[IndexCurve, ...],
    now: datetime,
    workers: Workers,
) -> tuple[Visit, FittedEnsemble | None]:
    """Forecast a row. Also return its networks, if it keeps them."""
    series, settings, pricing = aim
    if not settings:
        return Visit(now, is_over=True), watch.networks
    quotes = None if pricing else quotes_for(curves, series, settings, table)
    history = history_of(series, replace(settings, quotes=quotes), table, workers)
    networks = watch.networks or fitted_ensemble(
        Forecast.automatic(run(series, settings, workers, table=table))
    )
    found = viewed = networks.prediction(history)
    if networks.sound is not None or settings.network_weight is not None:
        found = _of_model(networks, history)._replace(leaning=viewed.leaning)
    is_view = not pricing and viewed.outcome.mean != found.outcome.mean
    entry = replace(_entry(history, found, now), fitted=cast(date, networks.fitted))
    anchor, has_say = None, not found.is_priced or bool(found.leaning and found.leaning.view)
    if pricing and found.leaning:
        curve = curve_for(curves, pricing.contract.convention.name).quotes
        market = price_of(pricing, quotes_in_force(replace(pricing, known_by=now.date()), curve))
        quote = watch.quote_on(now.date())
        price = Price(quote.middle, "typed") if quote else market
        anchor = anchor_of(pricing, price, found.leaning)
        entry = _of_contract(entry, pricing, market)
        if price:
            entry = entry.around(anchor, in_percent(series))
            has_say = bool(anchor.parts.networks or anchor.leaning.view)
    visit = Visit(
        now,
        entry,
        outside=found.outside if has_say else 0,
        stale_from=calendar_of(series.dates).advance(entry.as_of, OVERDUE),
        is_implied=bool(pricing and pricing.is_implied),
        doubts=recent_findings(series),
        anchor=anchor,
        view=viewed.outcome.median if is_view else None,
    )
    return visit, networks if watch.keeps else None


def _entry(history: History, found: Prediction, now: datetime) -> Entry:
    origin, (low, high) = history.origin, ModelDensity(found.outputs).interval()
    assert isinstance(origin.as_of, date)
    assert isinstance(origin.target_date, date)
    return Entry(
        as_of=origin.as_of,
        issued=now.date(),
        issued_second=second_of_day(now),
        fitted=origin.as_of,
        target_date=origin.target_date,
        horizon=float(origin.horizon),
        by_date=float(origin.is_by_date),
        last_value=float(history.series.values[-1]),
        mean=found.outcome.mean,
        quantiles=tuple(found.outcome.quantile(np.array(PERCENTS) / 100).tolist()),
        model_low=low,
        model_high=high,
        has_baseline=float(found.has_baseline),
        vintage=found.vintage,
        from_quotes=float(found.is_priced),
    )


def _of_model(networks: FittedEnsemble, history: History) -> Prediction:
    """Return the prediction without the user's selection or weight, which is the one archived."""
    if networks.sound is not None:
        networks = replace(networks, selection=networks.selection.keeping(networks.sound))
    settings = replace(history.settings, network_weight=None)
    return networks.prediction(replace(history, settings=settings))


def _of_contract(entry: Entry, pricing: Pricing, market: Price | None) -> Entry:
    contract, percent = pricing.contract, in_percent(pricing.series)
    forward = market.rate if market and market.source == "curve" else pricing.forward
    return replace(
        entry,
        start_date=contract.start_date,
        end_date=contract.end_date,
        basis=float(contract.compounding_basis) if contract.is_compounded else math.nan,
        forward=math.nan if forward is None else forward / percent,
    )
