"""One run: series -> rows -> members -> distances -> tree -> automatic selection."""

from __future__ import annotations

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from forecaster import nn
from forecaster.arrays import Floats
from forecaster.data.findings import Finding, findings_of
from forecaster.data.outliers import doubts_of
from forecaster.data.series import Series, Table
from forecaster.features.curve import implied_forwards
from forecaster.features.design_matrix import design_matrix, network_of, sized_for
from forecaster.features.history import History, doubts_of_others, history_of
from forecaster.features.origin import Moment, Origin, Outcome, outcome_of
from forecaster.features.todays_market import Priced
from forecaster.instruments.contract import in_percent
from forecaster.instruments.quotes import Quotes
from forecaster.models.baseline.fit import BaselineFit, fit_baseline
from forecaster.models.baseline.outcome import Baseline, earned_weight
from forecaster.models.distributions import (
    Kernel,
    KernelOutcome,
    ModelDensity,
    OutcomeDensity,
    error_kernel,
)
from forecaster.models.ensemble.bootstrap import Bootstrap, Members, members_of, run_bootstrap
from forecaster.models.ensemble.clustering import Tree, grow_tree
from forecaster.models.ensemble.likelihood import ErrorBar, error_bar
from forecaster.models.ensemble.selection import Selection, Structure, select
from forecaster.models.ensemble.weight_decay import decay_for
from forecaster.models.fitting.cross_validation import (
    median_forecasts,
)
from forecaster.models.fitting.errors import Errors, out_of_sample_errors
from forecaster.models.fitting.resampling import blocks_for
from forecaster.models.fitting.training import Training
from forecaster.models.policy.outcome import MeetingOutcome
from forecaster.models.priced import (
    NOTHING_EARNED,
    Earned,
    earned_against_market,
    quoted_density,
    start_from_quotes,
)
from forecaster.nn import warmup
from forecaster.settings.forecast import Settings
from forecaster.workers import ONE_BLAS_THREAD, Workers

# Networks that earn more have found a law of the series' own, which the pooled model only blurs.
MOST_BESIDE_POOLED = 0.8
IDLE_WEIGHT = 0.02  # a hidden unit with less than this on its way out adds nothing to be seen


@dataclass(frozen=True, eq=False)
class Fits:
    """All that takes fitting. Settings that only concern the clusters leave it as it is."""

    origin: Origin
    training: Training
    decay: float
    bootstrap: Bootstrap
    errors: Errors
    likelihood: ErrorBar
    baseline: Baseline | None = None
    earned_weight: float = 1.0  # of the networks in the outcome
    implied_forward: float | None = None  # by the curve, in the series' units
    against_market: Earned = NOTHING_EARNED

    @cached_property
    def problem(self) -> nn.Problem:
        return self.training.problem(self.decay)


@dataclass(frozen=True, eq=False)
class Run:
    series: Series
    table: Table | None
    settings: Settings  # as given
    fits: Fits
    members: Members
    tree: Tree
    automatic: Selection
    structure: Structure
    kernel: Kernel | None  # of the errors, where there is no baseline
    seconds: float
    priced: Priced | MeetingOutcome | None = None  # by the settings' quotes, if it starts from them

    @property
    def meetings(self) -> MeetingOutcome | None:
        """Return the odds at the meetings, if the outcome starts from them."""
        found = self.priced or (self.fits.baseline and self.fits.baseline.meetings)
        return found if isinstance(found, MeetingOutcome) else None

    @cached_property
    def model(self) -> ModelDensity:
        """Return the density of all members' outputs."""
        return ModelDensity(self.members.outputs)

    @cached_property
    def outcome(self) -> OutcomeDensity:
        """Return the outcome's density with all members, at the weight that they have earned."""
        return self.outcome_given(self.members.outputs, self.earned_weight)

    @property
    def earned_weight(self) -> float:
        """Return the networks' own say. Beside a price, they have earned none."""
        return 0.0 if self.priced else self.fits.earned_weight

    @cached_property
    def baseline_outcome(self) -> OutcomeDensity | None:
        """Return the outcome's density without the networks, if there is a baseline."""
        return self.outcome_given(self.members.outputs, 0) if self.fits.baseline else None

    def outcome_given(self, outputs: Floats, weight: float) -> OutcomeDensity:
        """Return the outcome's density with some members' outputs, at any weight."""
        if (baseline := self.fits.baseline) and self.priced:
            percent = in_percent(self.series)
            view = percent * weight * (float(outputs.mean()) - baseline.centre)
            return quoted_density(self.priced, view, percent)
        if baseline:
            return baseline.outcome(outputs, weight, self.fits.errors, self.origin.horizon)
        assert self.kernel
        return KernelOutcome(outputs, self.kernel)

    @property
    def origin(self) -> Origin:
        return self.fits.origin

    @property
    def last_value(self) -> float:
        return float(self.series.values[self.origin.position])

    @property
    def forward(self) -> float | None:
        """What the market expects, if the target is the gap."""
        return self.fits.training.design.forward

    @property
    def actual(self) -> Outcome | None:
        return outcome_of(self.series, self.origin)

    @property
    def fitted(self) -> slice:
        """The positions in the window."""
        end = self.origin.position + 1
        return slice(end - self.fits.training.design.observations, end)

    @cached_property
    def findings(self) -> list[Finding]:
        """Among the fitted values, and by those alone."""
        # Undated values are named by their position, so that series is not cut at the front.
        start = 0 if self.series.dates is None else self.fitted.start
        found = findings_of(self.series.part(slice(start, self.fitted.stop)))
        shifted = (replace(f, first=f.first + start, last=f.last + start) for f in found)
        return [each for each in shifted if each.first >= self.fitted.start]

    @cached_property
    def doubts(self) -> list[str]:
        """Return what is in doubt about the series, and about the others that the run uses."""
        own = doubts_of(self.series.up_to(self.origin.position))
        others = doubts_of_others(self.series, self.origin, self.settings, self.table)
        return own + [f"{name}: {each}" for name, each in others if each not in own]

    @cached_property
    def influences(self) -> dict[tuple[str, str], Floats]:
        """[member]: its forecast, less that with an input ("": all of a source) at its centre."""
        design, network = self.fits.training.design, self.fits.training.network
        keys = [*dict.fromkeys((source, "") for source, _ in design.columns), *design.columns]
        muted = [[(s, n) == key or (s, "") == key for s, n in design.columns] for key in keys]
        without = nn.outputs(network, self.members.weights, np.where(muted, 0, design.today))
        return dict(zip(keys, self.members.outputs - design.unscaled(without).T, strict=True))

    @property
    def is_linear(self) -> bool:
        """Whether weight decay has removed the hidden units, from nearly all members."""
        outgoing = self.members.weights[:, self.fits.training.network.layers[-1].weights[:, 0]]
        return bool(np.mean(np.abs(outgoing).max(axis=1) < IDLE_WEIGHT) >= 0.9)

    @property
    def known_by(self) -> Moment:
        """Return the as-of date that repeats the run, which its quotes may be later than."""
        quotes = self.settings.quotes if self.priced else None
        return (quotes and quotes.day) or self.origin.as_of

    def with_quotes(self, quotes: Quotes | None) -> Run:
        """Return the run as it is with other quotes. Nothing is fitted again."""
        settings = replace(self.settings, quotes=quotes)
        priced = start_from_quotes(history_of(self.series, settings, self.table))
        found = replace(self, settings=settings, priced=priced)
        kept = vars(self).keys() & {"model", "findings", "doubts", "influences"}
        vars(found).update({name: vars(self)[name] for name in kept})
        return found

    @property
    def settings_used(self) -> Settings:
        """With everything filled in that the preset or the data decided. These repeat the run."""
        training, contract = self.fits.training, self.origin.contract
        return replace(
            self.settings.with_preset_values(),
            as_of=self.known_by,
            horizon=contract.term if contract else self.origin.horizon,
            index=contract.convention.name if contract else self.settings.index,
            network=(len(training.design.lags), *training.network.hidden, 1),
            lags=training.design.lags,
            window=self.settings.window_for(self.origin.horizon),
            weight_decay=self.fits.decay,
            iterations=training.settings.most_iterations,
            block_length=training.blocks.length,
        )


def plain_training(history: History) -> Training:
    """Return the rows, network and resampling for a history, before any baseline is taken off."""
    settings, aim = sized_for(history)
    settings = settings.without_quotes()
    design = design_matrix(history, settings, aim)
    return Training(
        design, network_of(settings, len(design.columns)), blocks_for(design, settings), settings
    )


def _baselines(history: History) -> dict[object, BaselineFit]:
    """Return where a history keeps the baselines that have been fitted to it."""
    return {}


def prepared(
    history: History, training: Training, is_pooled: bool | None = None
) -> tuple[Training, float, BaselineFit | None]:
    """Take any baseline off the targets. Return what the networks then fit, and their decay."""
    under = None
    if training.settings.uses_baseline:
        history.workers.progress("Fitting the baseline", 0, 1)
        # A search fits several hidden layers to one history, and the baseline is the same for all.
        key = replace(training.settings, network=(len(training.design.lags), 1, 1)), is_pooled
        if key not in (known := history.shared(_baselines)):
            known[key] = fit_baseline(training, history, is_pooled)
        under = known[key]
        # The errors' mean is left to the baseline, so that only its uncertainty enters the view.
        centred = replace(under.design, target=under.design.target - under.design.target.mean())
        training = replace(training, design=centred)
    return (
        training,
        decay_for(training, under, history.workers),
        under,
    )


def _fit(history: History, plain: Training, is_pooled: bool | None = None) -> Fits:
    workers, origin = history.workers, history.origin
    training, decay, under = prepared(history, plain, is_pooled)
    problem, weight = training.problem(decay), 1.0
    held_out = median_forecasts(training, problem, workers)
    if under:
        missed = under.design.target[held_out.rows]
        weight = earned_weight(missed, held_out.forecasts, training.design.horizon)
        if under.baseline.vintage and weight > MOST_BESIDE_POOLED:
            return _fit(history, plain, is_pooled=False)
    bootstrap = run_bootstrap(training, problem, workers)
    likelihood = error_bar(training.design, problem, bootstrap.best, workers)
    forwards = history.shared(implied_forwards)
    forward = None if forwards is None else float(forwards[-1])
    if not under:
        errors = out_of_sample_errors(training, held_out, bootstrap.best)
        fits = Fits(origin, training, problem.decay, bootstrap, errors, likelihood)
        if training.design.forward is None:
            return replace(fits, implied_forward=forward)
        earned = earned_against_market(training.design, held_out)
        return replace(fits, implied_forward=forward, against_market=earned)
    rescaled = under.rescaling(held_out.rows, missed - weight * held_out.forecasts)
    errors = Errors(
        rescaled.applied_to(missed), rescaled.point_mass, rescaled.applied_to(held_out.forecasts)
    )
    return Fits(
        origin,
        training,
        problem.decay,
        bootstrap,
        errors,
        likelihood,
        under.baseline,
        weight,
        forward,
    )


def run(
    series: Series,
    settings: Settings,
    workers: Workers | None = None,
    earlier: Run | None = None,
    table: Table | None = None,
    history: History | None = None,
) -> Run:
    """`table` has the other inputs. An `earlier` run's fits are reused where the settings allow.

    A caller that has the `history` for these settings gives it, with all that it shares.
    """
    workers = workers or Workers()
    with ONE_BLAS_THREAD:
        history = history or history_of(series, settings, table, workers)
        origin, training = history.origin, plain_training(history)  # fails before any compiling
        priced = start_from_quotes(history)
        workers.progress("Loading the compiled code", 0, 1)
        warmup.load()
        began = time.perf_counter()
        is_same = earlier and earlier.series is series and earlier.origin == origin
        if earlier and is_same and earlier.settings.fits_alike(settings):
            fits = earlier.fits
        else:
            fits = _fit(history, training)
        training = fits.training
        members = members_of(training, fits.bootstrap, settings.stuck == "replace", workers)
        tree = grow_tree(training.network, members.weights, settings, workers)
        selected = select(tree, members.stuck, members.outputs if fits.baseline else None)
    errors, kernel = fits.errors, None
    if not fits.baseline:
        kernel = error_kernel(errors.values, origin.horizon, members.outputs, errors.point_mass)
    seconds = time.perf_counter() - began
    return Run(series, table, settings, fits, members, tree, *selected, kernel, seconds, priced)


def optima(run: Run, members: Sequence[int], workers: Workers | None = None) -> list[ErrorBar]:
    """The error bar at the full-data optimum that each of these members descends to."""
    team, training, problem = workers or Workers(), run.fits.training, run.fits.problem
    once = training.blocks.every_row()

    def optimum(member: int) -> ErrorBar:
        start = run.members.weights[member]
        fit = problem.fit(
            start, once, training.settings.most_iterations, team.stop_flag, is_trained=True
        )
        return error_bar(training.design, problem, fit.weights, team)

    with ONE_BLAS_THREAD:
        return team.map("Finding each cluster's optimum", optimum, members)
