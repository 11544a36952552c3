"""Blocked cross-validation: it chooses the weight decay, and gives forecasts out of sample."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from forecaster import nn
from forecaster.arrays import Floats, Indices
from forecaster.features.design_matrix import DesignMatrix
from forecaster.models.fitting.training import Stream, Training
from forecaster.workers import Workers

FOLDS = 5
FITS_PER_FOLD = 9
LIGHTER = (1 / 5, 1 / 25)  # shares of the usual decay that are tried, before these:
LIGHT_DECAYS = (0.02, 0.003, 0.0003)
CLEAR_GAIN = 0.04  # of the error


@dataclass(frozen=True, eq=False)
class Fold:
    held_out: Indices
    fitted: Indices  # more than a horizon from every row that is held out


def folds_of(design: DesignMatrix) -> list[Fold]:
    """In a short history, a middle fold can leave too little to fit. It is left out."""
    every = np.arange(len(design.target))
    folds = [
        Fold(held, every[(every < held[0] - design.horizon) | (every > held[-1] + design.horizon)])
        for held in np.array_split(every, FOLDS)
    ]
    return [fold for fold in folds if len(fold.fitted) >= max(len(every) / 5, 2)]


def _fitted(
    training: Training, problem: nn.Problem, starts: Floats, counts: Indices, workers: Workers
) -> Floats:
    """Fit each of the counts [fit, row], and return the fits' weights."""
    fits = problem.fit_each(starts, counts, training.settings.most_iterations, workers.stop_flag)
    return np.array([each.weights for each in fits])


class Validated(NamedTuple):
    decay: float
    rows: Indices  # that some fold held out
    forecasts: Floats  # of those rows' targets, each by a fit that did not see it


def heavy_decays(design: DesignMatrix, factor: float = 19) -> list[float]:
    """Return the usual decay, which falls with the independent outcomes, then the lighter ones."""
    usual = float(f"{factor * np.sqrt(design.horizon / len(design.target)):.2g}")
    lighter = [float(f"{share * usual:.2g}") for share in LIGHTER]
    return [usual, *lighter, *(each for each in LIGHT_DECAYS if each < lighter[-1] / 2)]


def validated_decay(training: Training, decays: Sequence[float], workers: Workers) -> Validated:
    """Choose the first of these decays, unless a later one wins clearly.

    Cross-validation is too noisy to tune it more freely.
    """
    design, folds = training.design, folds_of(training.design)
    problems = [training.problem(decay) for decay in decays]
    counts, once = np.zeros((len(folds), len(design.target)), np.int64), training.blocks.every_row()
    for taken, fold in zip(counts, folds, strict=True):
        taken[fold.fitted] = once[fold.fitted]
    starts = problems[0].random_weights(training.rng(Stream.SHRINKAGE), len(folds))

    def forecasts(problem: nn.Problem) -> list[Floats]:
        weights = _fitted(training, problem, starts, counts, workers)
        everywhere = nn.outputs(training.network, weights, design.inputs)
        return [each[fold.held_out] for each, fold in zip(everywhere, folds, strict=True)]

    found = workers.map("Choosing the shrinkage", forecasts, problems)
    targets = [design.target[fold.held_out] for fold in folds]
    errors = np.array(
        [[np.abs(a - b).mean() for a, b in zip(targets, each, strict=True)] for each in found]
    )

    def beats(new: Floats, old: Floats, margin: float) -> bool:
        gain = old - new
        return bool(gain.mean() > max(margin * old.mean(), 2 * gain.std(ddof=1) / len(gain) ** 0.5))

    chosen = 0
    for index in range(1, len(decays)):
        if beats(errors[index], errors[chosen], CLEAR_GAIN / 2 if chosen else CLEAR_GAIN):
            chosen = index
    rows = np.concatenate([fold.held_out for fold in folds])
    return Validated(decays[chosen], rows, np.concatenate(found[chosen]))


def median_forecasts(training: Training, problem: nn.Problem, workers: Workers) -> Validated:
    """Forecast each fold's rows by the median of several fits to resamples of the others.

    A single fit's errors would hold the members' spread, which the outcome density adds itself.
    """
    design, folds = training.design, folds_of(training.design)

    def forecasts(number: int) -> Floats:
        fold, rng = folds[number], training.rng(Stream.FOLD, number)
        length = min(training.blocks.length, len(fold.fitted) // 2)
        blocks = replace(training.blocks, rows=len(fold.fitted), length=length)
        counts = np.zeros((FITS_PER_FOLD, len(design.target)), np.int64)
        counts[:, fold.fitted] = blocks.counts(blocks.draw(rng, FITS_PER_FOLD))
        starts = problem.random_weights(rng, FITS_PER_FOLD)
        weights = _fitted(training, problem, starts, counts, workers)
        held_out = nn.outputs(training.network, weights, design.inputs[fold.held_out])
        return np.median(held_out, axis=0)

    found = workers.map("Cross-validating", forecasts, range(len(folds)))
    rows = np.concatenate([fold.held_out for fold in folds])
    return Validated(problem.decay, rows, np.concatenate(found))
