"""One run: series -> rows -> members -> distances -> tree -> automatic selection."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from threadpoolctl import ThreadpoolController

from forecaster.analysis.blocks import blocks_for
from forecaster.analysis.bootstrap import Bootstrap, Members, members_of, run_bootstrap
from forecaster.analysis.density import Kernel, ModelDensity, OutcomeDensity, error_kernel
from forecaster.analysis.likelihood import ErrorBar, error_bar
from forecaster.analysis.linking import grow_tree
from forecaster.analysis.origin import Origin, locate
from forecaster.analysis.rows import lagged_rows, network_of
from forecaster.analysis.selection import Finding, Selection, select
from forecaster.analysis.settings import Settings
from forecaster.analysis.training import Training
from forecaster.analysis.tree import Tree
from forecaster.analysis.validation import choose_decay, out_of_sample_errors
from forecaster.analysis.workers import Workers
from forecaster.data.findings import findings_of
from forecaster.data.series import Series
from forecaster.model import warmup
from forecaster.model.fitting import Problem
from forecaster.model.network import Floats

IDLE_WEIGHT = 0.02  # a hidden unit with less than this on its way out adds nothing to be seen


@dataclass(frozen=True, eq=False)
class Fits:
    """All that takes fitting. Settings that only concern the clusters leave it as it is."""

    origin: Origin
    training: Training
    problem: Problem
    bootstrap: Bootstrap
    errors: Floats  # out of sample
    likelihood: ErrorBar


@dataclass(frozen=True, eq=False)
class Run:
    series: Series
    settings: Settings  # as given
    fits: Fits
    members: Members
    tree: Tree
    automatic: Selection
    finding: Finding
    kernel: Kernel
    model: ModelDensity  # of all members
    outcome: OutcomeDensity
    slips: tuple[str, ...]  # likely mistakes among the fitted values
    seconds: float

    @property
    def origin(self) -> Origin:
        return self.fits.origin

    @property
    def last_value(self) -> float:
        return float(self.series.values[self.origin.position])

    @property
    def actual(self) -> float | None:
        """What then happened, where the series goes on that far. No forecast depends on it."""
        later = self.origin.position + self.origin.horizon
        return float(self.series.values[later]) if later < len(self.series.values) else None

    @property
    def is_linear(self) -> bool:
        """Whether weight decay has removed the hidden units, from nearly all members."""
        outgoing = self.members.weights[:, self.fits.training.network.layers[-1].weights[:, 0]]
        return bool(np.mean(np.abs(outgoing).max(axis=1) < IDLE_WEIGHT) >= 0.9)

    @property
    def settings_used(self) -> Settings:
        """With everything filled in that the preset or the data decided. These repeat the run."""
        training = self.fits.training
        return replace(
            self.settings.with_preset_values(),
            as_of=self.origin.as_of,
            horizon=self.origin.horizon,
            network=(training.network.inputs, *training.network.hidden, 1),
            lags=training.rows.lags,
            weight_decay=self.fits.problem.decay,
            block_length=training.blocks.length,
        )


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController()


def training_for(series: Series, settings: Settings) -> tuple[Origin, Training]:
    origin, full = locate(series, settings), settings.with_preset_values()
    rows = lagged_rows(series, origin, full)
    return origin, Training(rows, network_of(full), blocks_for(rows, full), full)


def _fit(origin: Origin, training: Training, workers: Workers) -> Fits:
    decay = training.settings.weight_decay
    problem = training.problem(
        decay if isinstance(decay, float) else choose_decay(training, workers)
    )
    bootstrap = run_bootstrap(training, problem, workers)
    errors = out_of_sample_errors(training, problem, workers)
    likelihood = error_bar(training.rows, problem, bootstrap.best, workers)
    return Fits(origin, training, problem, bootstrap, errors, likelihood)


def _slips(series: Series, origin: Origin, window: int) -> tuple[str, ...]:
    fitted = slice(max(0, origin.position + 1 - window), origin.position + 1)
    start = 0 if series.dates is None else fitted.start  # undated values are named by position
    dates = None if series.dates is None else series.dates[fitted]
    found = findings_of(replace(series, values=series.values[start : fitted.stop], dates=dates))
    grave = (each for each in found if each.sort in ("slip", "unit change"))
    return tuple(each.message for each in grave if start + each.first >= fitted.start)


def run(
    series: Series, settings: Settings, workers: Workers | None = None, earlier: Run | None = None
) -> Run:
    """The fits of an `earlier` run are reused where the series and settings allow."""
    workers = workers or Workers()
    # BLAS's own threads would compete with ours, and make sums depend on their number.
    with _libraries().limit(limits=1):
        origin, training = training_for(series, settings)  # bad input fails before any compiling
        workers.progress("Loading the compiled code", 0, 1)
        warmup.load()
        began = time.perf_counter()
        if earlier and earlier.series is series and earlier.settings.fits_alike(settings):
            fits = earlier.fits
        else:
            fits = _fit(origin, training, workers)
        members = members_of(training, fits.bootstrap, settings.stuck == "replace", workers)
        tree = grow_tree(training.network, members.weights, settings, workers)
        automatic, finding = select(tree, members.stuck)
    kernel = error_kernel(fits.errors, origin.horizon, members.outputs)
    model, outcome = ModelDensity(members.outputs), OutcomeDensity(members.outputs, kernel)
    slips = _slips(series, origin, settings.window)
    seconds = time.perf_counter() - began
    return Run(
        series,
        settings,
        fits,
        members,
        tree,
        automatic,
        finding,
        kernel,
        model,
        outcome,
        slips,
        seconds,
    )


def optima(run: Run, members: Sequence[int], workers: Workers | None = None) -> list[ErrorBar]:
    """The error bar at the full-data optimum that each of these members descends to."""
    team, training, problem = workers or Workers(), run.fits.training, run.fits.problem
    once = np.ones(training.blocks.rows, np.int64)

    def optimum(member: int) -> ErrorBar:
        start = run.members.weights[member]
        fit = problem.fit(start, once, training.settings.iterations, team.stop_flag)
        return error_bar(training.rows, problem, fit.weights, team)

    with _libraries().limit(limits=1):
        return team.map("Finding each cluster's optimum", optimum, members)
