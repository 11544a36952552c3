"""Fitting the baseline: the pooled model, and the series' own linear fit to what that missed."""

from dataclasses import dataclass, replace
from datetime import date
from typing import NamedTuple

import numpy as np

from forecaster import nn
from forecaster.arrays import Floats, Indices
from forecaster.data import vocabulary
from forecaster.data.calendar import MONTH, calendar_of
from forecaster.data.series import IN_PERCENT, Series
from forecaster.data.tenors import days_of, is_spread
from forecaster.features.curve import curve_of
from forecaster.features.design_matrix import DesignMatrix
from forecaster.features.history import History
from forecaster.models.baseline.inputs import (
    PooledInputs,
    RateState,
    pooled_inputs,
    rate_state,
    squashed,
)
from forecaster.models.baseline.outcome import Baseline
from forecaster.models.baseline.pooled import Z95, Shape, pooled_shape, stickiness, vintage_at
from forecaster.models.distributions import PointMass
from forecaster.models.fitting.cross_validation import Validated, heavy_decays, validated_decay
from forecaster.models.fitting.errors import Rescaling, alike_rows, rescaling
from forecaster.models.fitting.training import Training
from forecaster.models.policy.outcome import meeting_baseline
from forecaster.nn.network import Network

WARM_UP = 2500  # observations before the window, for the pooled model's long averages
OWN_DECAY = 12  # over the root of the independent outcomes, of the fit to the pooled model's errors
MOST_INPUT, MOST_ERROR = 2.5, 8  # in usual sizes; beyond them an input or an error counts no more
OWN_OUTCOMES = 50  # independent ones, at which the series' own errors shape half of the outcome
FEWEST_TO_JUDGE = {True: 10, False: 4}  # independent outcomes, by whether it is called a rate
REGULAR = 0.7  # of the moves, that a series' own fit leaves unexplained if it is so predictable
# The mean error over the pooled scale, which is about 1 for a rate. It takes less to doubt a series
# that nothing but its size marks as a rate.
CALM = {True: 0.5, False: 0.8}
ALONE_GAIN = 0.07  # by which a series' own fit must beat the pooled model, to do without it


class LinearFit(NamedTuple):
    training: Training
    held_out: Validated
    weights: Floats
    fitted: Floats  # [row, then today]: the scaled target's forecast, held out where a fold was

    @property
    def effects(self) -> Floats:
        """Return how far each of today's inputs moves its forecast, in the series' units."""
        design = self.training.design
        return design.unit_length * design.today * self.weights[1:]

    @property
    def errors(self) -> Floats:
        """Return each row's error in the series' units."""
        design = self.training.design
        return (design.target - self.fitted[:-1]) * design.target_scale * design.row_scales[:-1]


@dataclass(frozen=True, eq=False)
class BaselineFit:
    """Today's baseline, and a design matrix whose targets are its past errors."""

    baseline: Baseline
    design: DesignMatrix
    linear: LinearFit

    def rescaling(self, rows: Indices, errors: Floats) -> Rescaling:
        """Return what turns these rows' errors, in the target's scale, into today's."""
        design, linear = self.design, self.linear.training.design
        if self.baseline.vintage:  # the pooled scale has allowed for all that is known
            alike = alike_rows(design.events[rows], design.events[-1])
            return Rescaling(alike, np.full(len(rows), design.unit_length), PointMass())
        ratio = design.target_scale / linear.target_scale
        found = rescaling(self.linear.training, rows, ratio * errors, self.linear.fitted)
        return found._replace(factors=found.factors * ratio * design.stretch / linear.stretch)


def linear_fit(training: Training, history: History, decay: float = 19) -> LinearFit:
    """Fit the rows without hidden units, and heavily decayed unless less does clearly better."""
    design, settings = training.design, replace(training.settings, baseline=False)
    network, blocks = Network(len(design.columns), ()), replace(training.blocks, stride=1)
    linear = Training(design, network, blocks, settings)
    held_out = validated_decay(linear, heavy_decays(design, decay), history.workers.alone())
    weights = linear.best_linear(held_out.decay, history.workers)
    fitted = nn.outputs(linear.network, weights[None], np.vstack([design.inputs, design.today]))[0]
    fitted[held_out.rows] = held_out.forecasts
    return LinearFit(linear, held_out, weights, fitted)


def fit_baseline(
    training: Training, history: History, is_pooled: bool | None = None
) -> BaselineFit:
    """Fit the baseline to a design matrix of changes.

    A series that is no rate, or does not behave as one, gets its own linear fit alone. Networks
    that were fitted earlier say which kind they need, by `is_pooled`. A policy or an overnight
    rate starts from the odds at its meetings, and the networks' view carries over to those in
    proportion to their spread.
    """
    fit = _from_the_past(training, history, is_pooled)
    if not (found := history.shared(meeting_baseline)):
        return fit
    (meetings, tenors), design = found, fit.design
    centre, scale = meetings.density().mean, meetings.spread / design.unit_length
    row_scales = np.append(design.row_scales[:-1], scale * design.row_scales[-1])
    effects = np.zeros_like(fit.baseline.effects)
    return replace(
        fit,
        baseline=replace(
            fit.baseline, centre=centre, effects=effects, tenors=tenors, meetings=meetings
        ),
        design=replace(design, base=centre, row_scales=row_scales),
    )


def _from_the_past(training: Training, history: History, is_pooled: bool | None) -> BaselineFit:
    series, origin, design = history.series, history.origin, training.design
    is_rate = (
        isinstance(origin.as_of, date) and series.unit in IN_PERCENT and _wanders(history, design)
    )
    # The pooled model knows no events, and a rate that steps on them is best learnt from its own.
    is_rate &= not (design.steps and design.events.any())
    vintage = vintage_at(origin.as_of) if is_rate and isinstance(origin.as_of, date) else None
    pooled = _pooled(training, history, vintage) if vintage and is_pooled is not False else None
    is_named = is_called_a_rate(series)
    is_short = len(design.target) < FEWEST_TO_JUDGE[is_named] * design.horizon
    if pooled and (is_pooled or is_short or _is_anchored(pooled.baseline.shape)):
        return pooled
    alone = linear_fit(training, history)
    if pooled and not _does_better_alone(alone, pooled, is_named):
        return pooled
    # Only what behaves as a rate has a floor, and the benefit of living networks.
    is_rate = is_rate and not vintage
    longer = np.sqrt(origin.horizon / design.horizon) if origin.horizon > design.horizon else 1
    row_scales = np.append(design.row_scales[:-1], design.row_scales[-1] * longer)
    errors = _errors_design(replace(design, row_scales=row_scales), alone)
    percent = IN_PERCENT[series.unit] if is_rate else None
    room = history.shared(_state, design.observations).room[-1] if percent else 0
    baseline = Baseline(
        design.base, errors.base, None, Shape(0, 0, 0, 1, 0, room, 0.25), percent, alone.effects
    )
    return BaselineFit(baseline, errors, alone)


def _is_anchored(shape: Shape) -> bool:
    """Return whether a rate is pegged or near its floor, where a calm past says little."""
    return bool(shape.dead_zone > 0 or shape.room < 0.5)


def _does_better_alone(alone: LinearFit, pooled: BaselineFit, is_named: bool) -> bool:
    """Return whether the window shows that the series does not move as rates do.

    Either its own lags foretell much, as with a season or a trend, or it is far calmer.
    """
    errors, pooled_errors = np.abs(alone.errors), np.abs(pooled.linear.errors)
    is_regular = errors.sum() < REGULAR * np.abs(alone.training.design.moves).sum()
    if errors.sum() < (1.05 if is_regular else 1 - ALONE_GAIN) * pooled_errors.sum():
        return True
    return bool(np.mean(pooled_errors / pooled.design.row_scales[:-1]) < CALM[is_named])


def is_called_a_rate(series: Series) -> bool:
    header = " ".join((series.name, *series.labels))
    return bool(series.unit_stated or days_of(series) or vocabulary.RATE.within(header))


def _wanders(history: History, design: DesignMatrix) -> bool:
    """Return whether the series remembers its level, as rates do unless they are pegged.

    One that swings by more than a rate's usual step, and forgets within a week, is something else.
    """
    values = IN_PERCENT[history.series.unit] * history.series.values[-design.observations :]
    moves = np.abs(np.diff(values))
    return bool(len(values) < 100 or np.median(moves) < 0.1 or values.std() > 1.6 * moves.mean())


def _state(history: History, observations: int) -> RateState:
    series = history.series
    rate = IN_PERCENT[series.unit] * series.values[-observations - WARM_UP :]
    return rate_state(rate, calendar_of(series.dates).business_days, not is_spread(series))


def _shapes(history: History, observations: int, vintage: date, horizon: int) -> Shape:
    """Return the pooled model's forecast from each day of the window."""
    state = history.shared(_state, observations)
    curve = history.shared(curve_of, len(state.rate))
    slopes = curve.slopes(horizon * state.spacing / 21)
    inputs = pooled_inputs(state, horizon, slopes, curve.own if curve.is_named else None)
    in_window = PooledInputs(*(each[-observations:] for each in inputs))
    return pooled_shape(vintage, in_window, horizon * state.spacing)


def _pooled(training: Training, history: History, vintage: date) -> BaselineFit:
    design, origin, percent = training.design, history.origin, IN_PERCENT[history.series.unit]
    state = history.shared(_state, design.observations)
    assert design.days is not None

    def shape_at(days: Indices, horizon: int) -> Shape:
        shapes = history.shared(_shapes, design.observations, vintage, horizon)
        return Shape(*(each[days] for each in shapes))

    horizon = origin.horizon
    if origin.contract and origin.is_compounded:  # an average is much like the period's middle
        half = min(origin.contract.days / 2 / MONTH * 21 / state.spacing, horizon / 2)
        horizon = max(1, round(horizon - half))
    shape = shape_at(design.days, min(horizon, design.horizon))
    if horizon > design.horizon:  # the rows are for a shorter one, and carry over in their scales
        today = shape_at(design.days[-1:], horizon)
        shape = Shape(
            *(np.append(each[:-1], last) for each, last in zip(shape, today, strict=True))
        )

    low, medians, high = (
        shape.move(shape.centre + shape.spread(z), z) / percent for z in (-Z95, 0, Z95)
    )
    scales = np.maximum((high - low) / 4, shape.scale / percent / 4)
    target = np.clip((design.moves - medians[:-1]) / scales[:-1], -MOST_ERROR, MOST_ERROR)
    size = float(np.sqrt(np.mean(target**2))) or 1.0
    rest = replace(
        design,
        inputs=squashed(design.inputs, MOST_INPUT),
        today=squashed(design.today, MOST_INPUT),
        target=target / size,
        target_scale=size,
        base=design.base + design.share * float(medians[-1]),
        row_scales=scales,
    )
    own = linear_fit(replace(training, design=rest), history, OWN_DECAY)
    errors, independent = _errors_design(rest, own), len(target) / origin.horizon
    baseline = Baseline(
        start=design.base,
        centre=errors.base,
        vintage=vintage,
        shape=Shape(*(float(each[-1]) for each in shape)),
        percent=percent / design.share,
        own_share=(1 - float(stickiness(state.stillness[-1])))
        / (1 + (OWN_OUTCOMES / independent) ** 2),
        days_ahead=horizon * state.spacing,
        tenors=history.shared(curve_of, len(state.rate)).names,
        effects=own.effects,
        step=0.0 if origin.is_compounded else _step(state),
    )
    return BaselineFit(baseline, errors, own)


def _step(state: RateState) -> float:
    """Return the usual step, of 25 bp at most, of a rate that is set in steps, and otherwise 0."""
    moves = np.abs(np.diff(state.rate))
    steps = moves[moves > 1e-9][-20:]
    is_set = len(steps) and state.stillness[-1] > 0.9**state.spacing and np.median(steps) > 0.09
    return min(round(float(np.quantile(steps, 0.5, method="lower")), 4), 0.25) if is_set else 0.0


def _errors_design(design: DesignMatrix, linear: LinearFit) -> DesignMatrix:
    """Return the design matrix with the linear fit's errors as its targets."""
    errors = design.target - linear.fitted[:-1]
    size = float(errors.std()) or 1.0
    return replace(
        design,
        target=errors / size,
        target_scale=size * design.target_scale,
        base=float(design.unscaled(linear.fitted[-1:])[0]),
    )
