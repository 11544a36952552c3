"""Running a backtest: the whole forecast is made again at each origin."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

import numpy as np

from forecaster.analysis.backtest import MODELS, Backtest, Step
from forecaster.analysis.desk.pairs import pairs_of
from forecaster.analysis.forecast import Forecast
from forecaster.analysis.origin import (
    Origin,
    for_any_origin,
    last_position,
    locate,
    moment_of,
    outcome_of,
)
from forecaster.analysis.plans import ORIGINS, Plan
from forecaster.analysis.rivals import NoChange, linear_outcome
from forecaster.analysis.rows import StandstillError
from forecaster.analysis.run import run
from forecaster.analysis.scores import LEVELS
from forecaster.analysis.settings import MOST_OBSERVATIONS, Settings
from forecaster.analysis.workers import ONE_BLAS_THREAD, Workers
from forecaster.data.series import Series, Table
from forecaster.errors import ForecasterError
from forecaster.model import warmup
from forecaster.model.network import Floats

MOST_ORIGINS = 50_000


def up_to_as_of(series: Series, settings: Settings) -> tuple[Series, Settings]:
    """The series without later values, and settings whose horizon means the same at any origin."""
    position = locate(series, settings).position
    known = series.up_to(position) if position + 1 < len(series.values) else series
    return known, for_any_origin(series, settings)


def origins_of(series: Series, settings: Settings, plan: Plan, table: Table | None) -> range:
    """By default from when the window is full, or from halfway in a shorter history."""
    count, horizon = len(series.values), locate(series, settings).horizon
    begins, names = 0, [*(each.name for each in settings.inputs), *settings.market]
    if table and series.dates is not None:
        with suppress(ForecasterError):  # each origin reports an input that is not there
            others = (table.pick(name).dates for name in names)
            begins = max(
                [0, *(int(np.searchsorted(series.dates, d[0])) for d in others if d is not None)]
            )
    first, last = begins + min(settings.window, (count - begins) // 2) - 1, count - 1 - horizon
    if plan.first is not None:
        first = last_position(series, plan.first, "first")
        first += moment_of(series, first) != plan.first
    if plan.last is not None:
        last = last_position(series, plan.last, "last")
    if plan.first and plan.last and first > last:
        raise ForecasterError("No observation lies between From and To. Put From first.", "first")
    if not 0 <= first <= min(last, count - 1 - horizon):
        raise ForecasterError(
            "No origin in that stretch has an outcome yet. Start earlier, end later, or use a "
            "shorter horizon.",
            "first",
        )
    return range(first, last + 1, plan.every or math.ceil((last + 1 - first) / ORIGINS))


class Walker:
    """Forecasts one series at any origin."""

    def __init__(self, series: Series, table: Table | None, workers: Workers) -> None:
        self._series, self._table, self._workers = series, table, workers
        self._no_change = NoChange(series.values)
        warmup.load()

    def _rivals(
        self, origin: Origin, settings: Settings
    ) -> tuple[dict[str, Floats], dict[str, float]]:
        """The quantiles and means of those that need no fitting."""
        position, window = origin.position, settings.window
        if pairs := pairs_of(self._series, origin, settings, self._table, window):
            found = self._no_change.of_contract(position, pairs, LEVELS).items()
            return {name: each[1] for name, each in found}, {name: each[0] for name, each in found}
        unchanged = self._no_change.quantiles(position, origin.horizon, window, LEVELS)
        return {"no_change": unchanged}, {"no_change": float(self._series.values[position])}

    def step(self, settings: Settings, position: int, with_linear: bool = True) -> Step:
        series, alone = self._series, self._workers.alone()
        settings = replace(settings, as_of=moment_of(series, position))
        try:
            origin = locate(series, settings)
            outcome, (quantiles, means) = outcome_of(series, origin), self._rivals(origin, settings)
            for model in ("kept", "all", "linear") if with_linear else ("kept", "all"):
                quantiles[model], means[model] = quantiles["no_change"], means["no_change"]
            quantiles = {model: quantiles[model] for model in MODELS if model in quantiles}
            done = run(series, settings, alone, table=self._table)
        except StandstillError:
            return Step(origin, outcome, quantiles, means, stood_still=True)
        except ForecasterError as error:
            message = f"At the origin {settings.as_of}: {error}"
            raise ForecasterError(message, error.setting) from None
        densities = Forecast.automatic(done).outcome._asdict()
        if with_linear:
            densities["linear"] = linear_outcome(done.fits.training, alone)
        for model, density in densities.items():
            quantiles[model], means[model] = density.quantile(LEVELS), density.mean
        return Step(
            origin, outcome, quantiles, means, done.is_linear, not done.automatic.kept.all()
        )


def walk(
    series: Series,
    settings: Settings,
    plan: Plan,
    workers: Workers | None = None,
    table: Table | None = None,
    report: Callable[[Backtest], None] = lambda partial: None,
    positions: range | None = None,
) -> Backtest:
    """`report` gets the backtest so far, on any thread. Threads share out the origins."""
    workers = workers or Workers()
    series, settings = up_to_as_of(series, settings)
    positions = positions or origins_of(series, settings, plan, table)
    if len(positions) > MOST_ORIGINS:
        message = f"That makes over {MOST_ORIGINS:,} origins. Space them wider."
        raise ForecasterError(message, "every")
    settings = replace(settings, window=MOST_OBSERVATIONS) if plan.growing else settings
    walker, done = Walker(series, table, workers), list[Step]()
    errors: dict[int, ForecasterError] = {}

    def so_far() -> Backtest:
        steps = tuple(sorted(done, key=lambda step: step.origin.position))
        return Backtest(
            series,
            settings,
            plan,
            positions,
            steps,
            tuple(str(e) for _, e in sorted(errors.items())),
        )

    def step(position: int) -> None:
        try:
            done.append(walker.step(settings, position))
        except ForecasterError as error:
            errors[position] = error
        if done and len(done) % (len(positions) // 200 + 1) == 0:
            report(so_far())

    with ONE_BLAS_THREAD:
        workers.map("Backtesting", step, positions)
    backtest = so_far()
    if not backtest.scored and errors:
        raise errors[max(errors)]
    if not backtest.scored:
        raise ForecasterError("No origin has an outcome. Start earlier.", "first")
    return backtest
