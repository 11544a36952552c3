"""One core each, on the same origins: our backtest against statsforecast's AutoARIMA.

    python -m benchmarks.autoarima [--origins N] [FILE COLUMN HORIZON]...

The origins and outcomes are those of our default backtest, and the horizon is in observations. Ours
runs with the file's other tenors and without them, and its time includes the standing rivals.
AutoARIMA runs through `cross_validation` on our window, without the spikes that we leave out. It
chooses its orders and refits at every origin, once with its defaults and once with its faster
approximate search. Each side first forecasts one origin untimed, and is then timed in processor
time. The CRPS of both comes from the same 99 quantiles, and p is that of its difference from our
default's. Needs the `benchmarks` extra.
"""

import argparse
import os
import time
import warnings
from functools import partial

import numpy as np
import pandas as pd
from scipy.special import ndtri
from statsforecast import StatsForecast
from statsforecast.models import AutoARIMA
from threadpoolctl import threadpool_limits

from benchmarks.cases import SAMPLE
from forecaster.data.load import load
from forecaster.data.outliers import without_spikes
from forecaster.evaluation.backtest import run_backtest
from forecaster.evaluation.metrics import crps, held, p_value
from forecaster.evaluation.origins import origins_of
from forecaster.evaluation.settings import ORIGINS, BacktestSettings
from forecaster.models.distributions import LEVELS
from forecaster.settings.forecast import Settings
from forecaster.workers import Workers


def ours(series, table, settings, positions):
    plan, workers = BacktestSettings(), Workers(1)
    return run_backtest(series, settings, plan, workers, table, positions=positions)


def autoarima(series, settings, approximation, positions):
    """Return its forecasts and their outcomes at the horizon, by the origin's position."""
    horizon = settings.horizon
    values = without_spikes(series).values[: positions[-1] + horizon + 1]
    found = StatsForecast([AutoARIMA(approximation=approximation)], freq=1).cross_validation(
        h=horizon,
        df=pd.DataFrame({"unique_id": 0, "ds": np.arange(len(values)), "y": values}),
        n_windows=len(positions),
        step_size=positions[1] - positions[0] if positions[1:] else 1,
        input_size=settings.window_for(horizon),
        level=[90],
        refit=True,
    )
    return found[found.ds - found.cutoff == horizon].set_index("cutoff")


def quantiles_of(found):
    """Its errors are normal, so one range gives all quantiles. Asking for more would slow it."""
    deviations = (found["AutoARIMA-hi-90"] - found.AutoARIMA) / ndtri(0.95)
    return np.c_[found.AutoARIMA] + np.outer(deviations, ndtri(LEVELS))


def timed(backtest, positions):
    """Return a backtest's result and its seconds an origin, after a first origin to warm up."""
    backtest(positions[:1])
    began = time.process_time()
    return backtest(positions), (time.process_time() - began) / len(positions)


def compare(file, column, horizon, origins):
    table, settings = load(file), Settings(horizon=int(horizon))
    series = table.pick(column)
    positions = origins_of(series, settings, BacktestSettings(), table, origins)
    default, our_seconds = timed(partial(ours, series, table, settings), positions)
    scored, actual = [each.origin.position for each in default.scored], default.actual

    def report(name, quantiles, seconds):
        losses = crps(quantiles, actual)
        p = p_value(losses - default.losses(), default.overlap)
        print(
            f"  {name:23} {1000 * seconds:5.0f} ms an origin ({seconds / our_seconds:4.1f} x),",
            f"CRPS {losses.mean():.4f} ({losses.mean() / default.losses().mean():.2f} x,",
            f"p {p:.2f}), 90 % range held {100 * held(quantiles, actual, 0.9).mean():.0f} %",
            flush=True,
        )

    print(
        f"{column}, horizon {horizon}, window {settings.window_for(settings.horizon):,}:",
        f"{len(scored)} origins from {series.name_of(scored[0])} to {series.name_of(scored[-1])}",
    )
    report("our default", default.quantiles(), our_seconds)
    alone, seconds = timed(partial(ours, series, None, settings), positions)
    report("ours, on this series", alone.quantiles(), seconds)
    for name, approximation in (("AutoARIMA", False), ("AutoARIMA, approximate", True)):
        theirs, seconds = timed(partial(autoarima, series, settings, approximation), positions)
        np.testing.assert_allclose(theirs.y[scored], actual, atol=1e-5)
        report(name, quantiles_of(theirs.loc[scored]), seconds)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--origins", type=int, default=ORIGINS, help="about so many")
    parser.add_argument("cases", nargs="*", metavar="FILE COLUMN HORIZON")
    options = parser.parse_args()
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    warnings.filterwarnings("ignore", module="statsforecast")  # of candidates that do not converge
    given = options.cases or [SAMPLE, "7-year", "21"]
    with threadpool_limits(1):
        for first in range(0, len(given), 3):
            compare(*given[first : first + 3], options.origins)
