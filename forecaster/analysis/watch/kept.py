"""Keeping a forecast's networks and selection, and giving them later inputs."""

import math
from dataclasses import replace
from datetime import date
from typing import NamedTuple

import numpy as np

from forecaster.analysis.density import ModelDensity, OutcomeDensity, Standstill, error_kernel
from forecaster.analysis.forecast import Forecast
from forecaster.analysis.origin import Origin, locate
from forecaster.analysis.rows import Rows, lagged_rows
from forecaster.analysis.settings import Settings
from forecaster.analysis.watch.watchlist import Networks, Pace
from forecaster.data.series import Series, Table
from forecaster.errors import ForecasterError

HORIZON_SLACK = 0.2  # holidays and months' lengths move a tenor's observations by less
REFIT = "Set the row to refit, or renew its networks."


class Outlook(NamedTuple):
    """Of the kept members."""

    origin: Origin
    model: ModelDensity
    outcome: OutcomeDensity
    outside: int  # inputs that lie outside the training range


def _pace(rows: Rows, origin: Origin, by_steps: bool) -> Pace:
    if by_steps and rows.steps:
        return Pace(origin.horizon, float(rows.steps.size[-1]), float(rows.steps.pace[-1]))
    return Pace(origin.horizon, rows.share * float(rows.volatility[-1]), 1.0)


def networks_of(forecast: Forecast) -> Networks:
    run = forecast.run
    training, rows, errors = run.fits.training, run.fits.training.rows, run.fits.errors
    assert isinstance(run.origin.as_of, date)
    return Networks(
        fitted=run.origin.as_of,
        target=str(training.settings.target),
        network=training.network,
        weights=run.members.weights,
        selection=forecast.selection,
        lags=rows.lags,
        columns=tuple((source, name) for source, name in rows.columns),
        usual_spreads=rows.usual_spreads,
        input_mean=rows.input_mean,
        input_scale=rows.input_scale,
        input_range=np.array([rows.inputs.min(axis=0), rows.inputs.max(axis=0)]),
        target_mean=rows.target_mean,
        target_scale=rows.target_scale,
        errors=errors.values,
        standstill=errors.standstill.chance,
        pace=_pace(rows, run.origin, errors.standstill.chance > 0),
    )


def outlook(kept: Networks, series: Series, settings: Settings, table: Table | None) -> Outlook:
    """On the data that they were fitted to, this is the original forecast to the last digit."""
    from forecaster.model.evaluation import outputs

    origin = locate(series, settings)
    counted = any(source == "Events" for source, _ in kept.columns)
    pinned = replace(settings, lags=kept.lags, count_events=counted)
    rows = lagged_rows(series, origin, pinned, table, kept.usual_spreads)
    _check(kept, rows, origin, settings)
    shift = (rows.input_mean - kept.input_mean) / kept.input_scale
    today = rows.today * (rows.input_scale / kept.input_scale) + shift
    as_fitted = replace(rows, target_mean=kept.target_mean, target_scale=kept.target_scale)
    found = as_fitted.unscaled(outputs(kept.network, kept.weights, today[None])[:, 0])
    factor, still = _rescaling(kept, _pace(rows, origin, kept.standstill > 0))
    kernel = error_kernel(factor * kept.errors, origin.horizon, found, Standstill(rows.last, still))
    chosen, (low, high) = found[kept.selection.kept], kept.input_range
    outside = int(((today < low) | (today > high)).sum())
    return Outlook(origin, ModelDensity(chosen), OutcomeDensity(chosen, kernel), outside)


def _rescaling(kept: Networks, now: Pace) -> tuple[float, float]:
    """The factor on the errors, and the chance of no move."""
    from forecaster.analysis.validation import MOST_RESCALING, PACE_POWER

    then, longer = kept.pace, now.horizon / kept.pace.horizon
    factor = min(now.size / then.size, MOST_RESCALING[kept.target])
    if not kept.standstill:
        return factor * math.sqrt(longer), 0.0
    return factor, kept.standstill ** (longer * (now.frequency / then.frequency) ** PACE_POWER)


def _check(kept: Networks, rows: Rows, origin: Origin, settings: Settings) -> None:
    then, target = kept.pace.horizon, settings.with_preset_values().target
    if str(origin.as_of) < str(kept.fitted):
        problem = f"were fitted up to {kept.fitted}, and the data now ends earlier"
    elif abs(origin.horizon - then) > max(2, HORIZON_SLACK * then):
        problem = f"look {then:,} observations ahead, and the date is now {origin.horizon:,} away"
    elif target != kept.target:
        problem = f"predict the {kept.target}, and today's data calls for the {target}"
    elif rows.columns != kept.columns or (kept.standstill and not rows.steps):
        problem = "were fitted to other kinds of input than the data now gives"
    else:
        return
    raise ForecasterError(f"The kept networks {problem}. {REFIT}")
