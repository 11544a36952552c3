"""A forecast's networks and selection, kept so that they can be applied to newer data."""

import math
from dataclasses import dataclass, replace
from datetime import date
from typing import NamedTuple

import numpy as np

from forecaster import nn
from forecaster.arrays import Floats, Mask
from forecaster.data.series import IN_PERCENT
from forecaster.errors import ForecasterError
from forecaster.features.design_matrix import DesignMatrix, design_matrix, sized_for
from forecaster.features.gaps import GapScale
from forecaster.features.history import History
from forecaster.features.origin import Moment, Origin
from forecaster.models.baseline.fit import MOST_INPUT, fit_baseline
from forecaster.models.baseline.inputs import squashed
from forecaster.models.distributions import KernelOutcome, OutcomeDensity, PointMass, error_kernel
from forecaster.models.ensemble.forecast import Forecast
from forecaster.models.ensemble.leaning import Say, leaning_of
from forecaster.models.ensemble.selection import Selection
from forecaster.models.fitting.errors import PACE_POWER, Errors
from forecaster.models.fitting.resampling import blocks_for
from forecaster.models.fitting.training import Training
from forecaster.models.priced import (
    NOTHING_EARNED,
    Earned,
    Leaning,
    quoted_density,
    start_from_quotes,
)
from forecaster.nn.network import Network
from forecaster.settings.target import Target

HORIZON_SLACK = 0.2  # holidays and months' lengths move a tenor's observations by less
REFIT = "Set the row to refit, or renew its networks."


class ErrorScale(NamedTuple):
    """What the size of an error, and the chance of no move, went with on one day."""

    horizon: int
    size: float
    frequency: float  # of moves, in a series of steps


class BesideBaseline(NamedTuple):
    """What networks need that were fitted to a baseline's errors. The baseline is fitted anew."""

    is_pooled: bool
    weight: float  # as earned
    explained: Floats  # their forecast of each of `errors`


class Prediction(NamedTuple):
    outputs: Floats  # of the kept members
    outcome: OutcomeDensity
    outside: int  # inputs that lie outside the training range
    vintage: date | None = None  # of the baseline's weights
    has_baseline: bool = False
    leaning: Leaning | None = None  # of a rate
    is_priced: bool = False  # whether the outcome starts from the settings' quotes


@dataclass(frozen=True, eq=False)
class FittedEnsemble:
    """As much of a run as it takes to forecast from other inputs."""

    fitted: Moment  # its as-of date
    target: Target
    network: Network
    weights: Floats  # [member, weight]
    selection: Selection
    lags: tuple[int, ...]
    columns: tuple[tuple[str, str], ...]
    usual_spreads: dict[str, float]
    input_mean: Floats
    input_scale: Floats
    input_range: Floats  # [low or high, column], scaled
    target_mean: float
    target_scale: float
    errors: Floats
    point_mass: float  # the chance of no move
    error_scale: ErrorScale
    beside: BesideBaseline | None = None
    sound: Mask | None = None  # the automatic selection, where the kept one is a view
    gap_scale: GapScale | None = None
    against_market: Earned = NOTHING_EARNED

    def predict(self, history: History) -> OutcomeDensity:
        """Return the outcome's density. On the data that was fitted, it is the original one."""
        return self.prediction(history).outcome

    def prediction(self, history: History) -> Prediction:
        """Give the networks the inputs at this history's origin, and rescale their errors to it."""
        origin, counted = history.origin, any(source == "Events" for source, _ in self.columns)
        shape = (len(self.lags), *self.network.hidden, 1)
        pinned = replace(
            history.settings,
            lags=self.lags,
            network=shape,
            count_events=counted,
            baseline=bool(self.beside),
        )
        settings, aim = sized_for(replace(history, settings=pinned))
        follows_risk = bool(self.gap_scale and self.gap_scale.follows_risk)
        as_it_was = settings
        if self.target is Target.GAP and not self.gap_scale:  # as the paper preset takes gaps
            as_it_was = replace(settings, preset="paper")
        design = design_matrix(history, as_it_was, aim, self.usual_spreads, follows_risk)
        self._check(design, history)
        shift = (design.input_mean - self.input_mean) / self.input_scale
        today = design.today * (design.input_scale / self.input_scale) + shift
        if self.beside:
            training = Training(design, self.network, blocks_for(design, settings), settings)
            under = fit_baseline(training, history, self.beside.is_pooled)
            design = under.design
            today = squashed(today, MOST_INPUT) if self.beside.is_pooled else today
        as_fitted = replace(design, target_mean=self.target_mean, target_scale=self.target_scale)
        found = as_fitted.unscaled(nn.outputs(self.network, self.weights, today[None])[:, 0])
        factor, still = self._rescaling(
            _error_scale(design, origin, self.point_mass > 0, self.beside)
        )
        errors, kept = (
            Errors(factor * self.errors, PointMass(design.last, still)),
            found[self.selection.kept],
        )
        low, high = self.input_range
        outside = int(((today < low) | (today > high)).sum())
        sound = kept if self.sound is None else found[self.sound]
        baseline, weight, chosen = None, 1.0, settings.network_weight
        outcome: OutcomeDensity
        if self.beside:
            baseline, weight = under.baseline, self.beside.weight
            errors = errors._replace(explained=factor * self.beside.explained)
            outputs = kept if self.sound is None else sound + kept.mean() - sound.mean()
            used = weight if chosen is None else chosen
            outcome = baseline.outcome(outputs, used, errors, origin.horizon)
        else:
            kernel = error_kernel(errors.values, origin.horizon, found, errors.point_mass)
            outcome = KernelOutcome(kept, kernel)
        leaning, percent = None, IN_PERCENT.get(history.series.unit)
        if percent:
            say = Say(sound, kept, weight, chosen, self.against_market)
            leaning = leaning_of(as_fitted, baseline, errors, say, settings, percent)
        priced = start_from_quotes(history) if baseline else None
        if priced and leaning and percent:
            outcome = quoted_density(priced, leaning.view, percent)
        vintage = baseline.vintage if baseline else None
        return Prediction(kept, outcome, outside, vintage, bool(baseline), leaning, bool(priced))

    def _rescaling(self, now: ErrorScale) -> tuple[float, float]:
        """Return the factor on the errors, and the chance of no move."""
        then = self.error_scale
        factor, longer = (
            min(now.size / then.size, self.target.most_rescaling),
            now.horizon / then.horizon,
        )
        if self.beside and self.beside.is_pooled:  # its scale knows the horizon
            return now.size / then.size, 0.0
        if not self.point_mass:
            return factor * math.sqrt(longer), 0.0
        return factor, self.point_mass ** (longer * (now.frequency / then.frequency) ** PACE_POWER)

    def _check(self, design: DesignMatrix, history: History) -> None:
        origin, then, target = (
            history.origin,
            self.error_scale.horizon,
            history.settings.full_target,
        )
        if origin.as_of < self.fitted:  # type: ignore[operator]
            problem = f"were fitted up to {self.fitted}, and the data now ends earlier"
        elif abs(origin.horizon - then) > max(2, HORIZON_SLACK * then):
            problem = (
                f"look {then:,} observations ahead, and the date is now {origin.horizon:,} away"
            )
        elif target != self.target:
            problem = f"predict the {self.target}, and today's data calls for the {target}"
        elif design.columns != self.columns or (self.point_mass and not design.steps):
            problem = "were fitted to other kinds of input than the data now gives"
        else:
            return
        raise ForecasterError(f"The kept networks {problem}. {REFIT}")


def _error_scale(
    design: DesignMatrix, origin: Origin, by_steps: bool, beside: BesideBaseline | None
) -> ErrorScale:
    if beside and beside.is_pooled:
        return ErrorScale(origin.horizon, design.stretch, 1.0)
    if by_steps and design.steps:
        return ErrorScale(
            origin.horizon, float(design.steps.size[-1]), float(design.steps.pace[-1])
        )
    return ErrorScale(origin.horizon, design.share * float(design.volatility[-1]), 1.0)


def fitted_ensemble(forecast: Forecast) -> FittedEnsemble:
    """Return what a forecast has learnt, without the data that it learnt it from."""
    run = forecast.run
    training, design, errors = run.fits.training, run.fits.training.design, run.fits.errors
    beside = None
    if run.fits.baseline and errors.explained is not None:
        beside = BesideBaseline(
            bool(run.fits.baseline.vintage), run.fits.earned_weight, errors.explained
        )
    return FittedEnsemble(
        fitted=run.origin.as_of,
        target=training.settings.full_target,
        network=training.network,
        weights=run.members.weights,
        selection=forecast.selection,
        lags=design.lags,
        columns=tuple((source, name) for source, name in design.columns),
        usual_spreads=design.usual_spreads,
        input_mean=design.input_mean,
        input_scale=design.input_scale,
        input_range=np.array([design.inputs.min(axis=0), design.inputs.max(axis=0)]),
        target_mean=design.target_mean,
        target_scale=design.target_scale,
        errors=errors.values,
        point_mass=errors.point_mass.chance,
        error_scale=_error_scale(design, run.origin, errors.point_mass.chance > 0, beside),
        beside=beside,
        sound=run.automatic.kept if forecast.is_view else None,
        gap_scale=design.gap_scale,
        against_market=run.fits.against_market,
    )
