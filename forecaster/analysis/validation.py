"""Blocked cross-validation: it chooses the shrinkage and gives the out-of-sample errors."""

from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from forecaster.analysis.rows import Rows
from forecaster.analysis.training import Stream, Training
from forecaster.analysis.workers import Workers
from forecaster.model.evaluation import outputs
from forecaster.model.fitting import Problem
from forecaster.model.network import Floats, Indices

FOLDS = 5
FITS_PER_FOLD = 4
DECAYS = (3.0, 1.0, 0.3, 0.1, 0.03, 0.01, 0.001)


@dataclass(frozen=True, eq=False)
class Fold:
    held_out: Indices
    fitted: Indices  # more than a horizon from every row that is held out


def folds_of(rows: Rows) -> list[Fold]:
    """In a short history, a middle fold can leave too little to fit. It is left out."""
    every = np.arange(len(rows.target))
    folds = [
        Fold(held, every[(every < held[0] - rows.horizon) | (every > held[-1] + rows.horizon)])
        for held in np.array_split(every, FOLDS)
    ]
    return [fold for fold in folds if len(fold.fitted) >= len(every) / 5]


def _residuals(
    training: Training,
    problem: Problem,
    fold: Fold,
    rng: np.random.Generator,
    counts: Indices | int,
    workers: Workers,
) -> Floats:
    """On the held-out rows, of one fit to the fold's other rows."""
    rows = training.rows
    taken = np.zeros(len(rows.target), np.int64)
    taken[fold.fitted] = counts
    start = problem.random_weights(rng)
    fit = problem.fit(start, taken, training.settings.iterations, workers.stop_flag)
    forecast = outputs(training.network, fit.weights[None], rows.inputs[fold.held_out])[0]
    return rows.target[fold.held_out] - forecast


def choose_decay(training: Training, workers: Workers) -> float:
    """The heaviest decay whose absolute error is within a standard error of the least."""
    folds = folds_of(training.rows)

    def error(task: tuple[float, int]) -> float:
        decay, index = task
        rng = training.rng(Stream.SHRINKAGE, index)
        problem = training.problem(decay)
        return float(np.abs(_residuals(training, problem, folds[index], rng, 1, workers)).mean())

    tasks = list(product(DECAYS, range(len(folds))))
    errors = np.reshape(workers.map("Choosing the shrinkage", error, tasks), (len(DECAYS), -1))
    excess = errors - errors[errors.mean(axis=1).argmin()]
    tolerated = excess.mean(axis=1) <= excess.std(axis=1, ddof=1) / np.sqrt(len(folds))
    return DECAYS[int(tolerated.argmax())]


def out_of_sample_errors(training: Training, problem: Problem, workers: Workers) -> Floats:
    """Of each fold's averaged forecast, in the series' units and at today's volatility.

    A single fit's errors would hold the members' spread, which the outcome density adds itself.
    """
    folds = folds_of(training.rows)

    def residuals(task: tuple[int, int]) -> Floats:
        fold, rng = folds[task[0]], training.rng(Stream.FOLD, *task)
        length = min(training.blocks.length, len(fold.fitted) // 2)
        blocks = replace(training.blocks, rows=len(fold.fitted), length=length)
        return _residuals(training, problem, fold, rng, blocks.counts(blocks.draw(rng)), workers)

    tasks = list(product(range(len(folds)), range(FITS_PER_FOLD)))
    found = workers.map("Cross-validating", residuals, tasks)
    return np.concatenate(
        [
            np.mean(found[index * FITS_PER_FOLD : (index + 1) * FITS_PER_FOLD], axis=0)
            * training.rows.error_scale[fold.held_out]
            for index, fold in enumerate(folds)
        ]
    )
