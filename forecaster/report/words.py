"""What a forecast has to say in plain words: the verdict on its clusters, and its warnings."""

from __future__ import annotations

from datetime import date
from typing import TYPE_CHECKING

import numpy as np

from forecaster.analysis.forecast import Forecast
from forecaster.analysis.origin import moment_of
from forecaster.report.figures import Figures, counted, on

if TYPE_CHECKING:
    from forecaster.analysis.run import Run

FEW_OUTCOMES = 8


def verdict(forecast: Forecast, figures: Figures) -> str:
    run, total = forecast.run, forecast.run.tree.members
    stuck, kept = run.members.stuck, forecast.selection.kept
    if forecast.selection.chosen_by != "automatic":
        return (
            f"You keep {forecast.kept_count:,} of {total:,} networks, {(stuck & kept).sum():,} of "
            f"them stuck. {_effect(forecast, figures)}"
        ).strip()
    if replaced := int(run.members.replaced.sum()):
        return f"Restarts from the best fit replace {counted(replaced, 'stuck fit')}. All are kept."
    if run.is_linear and kept.all():
        return (
            "Weight decay has removed the hidden units: the forecast is linear and has one basin. "
            "All networks are kept."
        )
    found = f"{stuck.sum():,} of {total:,} fits {'is' if stuck.sum() == 1 else 'are'} stuck"
    dropped = counted(sum(not cluster.kept for cluster in forecast.clusters), "cluster")
    return {
        "sound": "No fit is stuck, so all networks are kept.",
        "separated": f"{found}. Dropping {dropped} of mostly stuck fits leaves "
        f"{forecast.kept_count:,} networks, {(stuck & kept).sum():,} of them stuck. "
        f"{_effect(forecast, figures)}",
        "mostly stuck": f"{found}, and so are most of the {forecast.kept_count:,} left after "
        f"dropping the worst {dropped}. {_effect(forecast, figures)}",
        "scattered": f"{found}, but the clusters do not set them apart. The structure is weak, so "
        "all networks are kept.",
        "too few": f"{found}, and the rest are too few for a range. All networks are kept.",
    }[run.finding]


def _effect(forecast: Forecast, figures: Figures) -> str:
    if not forecast.has_density or forecast.selection.kept.all():
        return ""
    before, after = (density.standard_deviation for density in forecast.model)
    verb = (
        "falls" if after < 0.95 * before else "rises" if after > 1.05 * before else "barely moves,"
    )
    return (
        f"The standard error {verb} from {figures.difference(before)} to "
        f"{figures.difference(after)}."
    )


def age(run: Run, today: date) -> str:
    """Where the data ends, and how long ago if the forecast starts there and a value is overdue."""
    series = run.series
    last = moment_of(series, len(series.values) - 1)
    ends = f"data ends {on(last)}"
    if not isinstance(last, date) or last != run.origin.as_of or series.dates is None:
        return ends
    days, spacing = (today - last).days, int(np.diff(series.dates[-10:]).max().astype(int))
    if days <= max(7, 2.5 * spacing):
        return ends
    size, noun = (365, "year") if days >= 730 else (30, "month") if days >= 61 else (1, "day")
    return f"the data is {counted(days // size, noun)} old"


def warnings(run: Run) -> list[str]:
    training, found = run.fits.training, []
    count, weights = len(training.rows.target), training.network.size
    if run.slips:
        more = f" There are {len(run.slips):,} such findings." if run.slips[1:] else ""
        found.append(f"Check the data: {run.slips[-1]}{more}")
    if outside := training.rows.lags_out_of_range:
        found.append(
            f"{len(outside)} of the {counted(len(training.rows.lags), 'input')} at the as-of date "
            f"{'lies' if len(outside) == 1 else 'lie'} outside the training range, so the networks "
            "are extrapolating."
        )
    if (independent := count // run.origin.horizon) < FEW_OUTCOMES:
        found.append(
            f"The history holds only about {independent} independent outcomes at this horizon, so "
            "the range is rough. A longer history or a shorter horizon would firm it up."
        )
    if weights > count / 2 and not run.is_linear:
        found.append(
            f"The network has {weights:,} weights for {count:,} rows, and may be fitting noise. "
            "Try fewer lags or hidden units."
        )
    if not run.tree.exact:
        found.append("With these hidden layers, the distances are upper bounds, not exact.")
    return found
