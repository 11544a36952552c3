"""Blocked cross-validation: it chooses the shrinkage and gives the out-of-sample errors."""

from dataclasses import dataclass, replace
from itertools import product
from typing import NamedTuple

import numpy as np

from forecaster.analysis.density import Standstill
from forecaster.analysis.rows import FEWEST_ROWS, Rows
from forecaster.analysis.training import Stream, Training
from forecaster.analysis.volatility import expected_sizes
from forecaster.analysis.workers import Workers
from forecaster.model.evaluation import outputs
from forecaster.model.fitting import Problem
from forecaster.model.network import Floats, Indices, Mask

FOLDS = 5
TASKS_PER_FOLD, FITS_PER_TASK = 3, 3
LIGHTER = (1 / 5, 1 / 25)  # shares of the usual decay that are tried, before these:
LIGHT_DECAYS = (0.02, 0.003, 0.0003)
CLEAR_GAIN = 0.04  # of the error
PACE_POWER = 0.8  # under 1, as a recent pace is partly chance
# How far an error may be magnified for having come on a calmer day than today. A level's error is
# mostly the networks' own, and grows less with volatility.
MOST_RESCALING = {"change": 8, "gap": 8, "level": 2}


class Errors(NamedTuple):
    values: Floats  # given a move, where there is a chance of none
    standstill: Standstill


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
    resamples: Indices,
    workers: Workers,
) -> Floats:
    """[fit, held-out row], of a fit to each resample of the fold's other rows."""
    rows, iterations = training.rows, training.settings.iterations
    taken = np.zeros((len(resamples), len(rows.target)), np.int64)
    taken[:, fold.fitted], starts = resamples, problem.random_weights(rng, len(resamples))
    fitted = [
        each.weights for each in problem.fit_each(starts, taken, iterations, workers.stop_flag)
    ]
    forecasts = outputs(training.network, np.array(fitted), rows.inputs[fold.held_out])
    return rows.target[fold.held_out] - forecasts


def decay_for(training: Training, workers: Workers) -> float:
    """The automatic decay falls with the number of independent outcomes. Cross-validation is too
    noisy to tune it, so a lighter one must win clearly. Only then do hidden units survive."""
    if isinstance(training.settings.weight_decay, float):
        return training.settings.weight_decay
    rows, folds = training.rows, folds_of(training.rows)
    usual = float(f"{19 * np.sqrt(rows.horizon / len(rows.target)):.2g}")
    lighter = [float(f"{share * usual:.2g}") for share in LIGHTER]
    decays = [usual, *lighter, *(each for each in LIGHT_DECAYS if each < lighter[-1] / 2)]
    problems = {decay: training.problem(decay) for decay in decays}

    def error(task: tuple[float, int]) -> float:
        decay, index = task
        rng = training.rng(Stream.SHRINKAGE, index)
        problem, once = problems[decay], np.ones((1, 1), np.int64)
        return float(np.abs(_residuals(training, problem, folds[index], rng, once, workers)).mean())

    tasks = list(product(decays, range(len(folds))))
    errors = np.reshape(workers.map("Choosing the shrinkage", error, tasks), (len(decays), -1))

    def beats(new: Floats, old: Floats, margin: float) -> bool:
        gain = old - new
        return bool(gain.mean() > max(margin * old.mean(), 2 * gain.std(ddof=1) / len(gain) ** 0.5))

    chosen = 0
    for index in range(1, len(decays)):
        if beats(errors[index], errors[chosen], CLEAR_GAIN / 2 if chosen else CLEAR_GAIN):
            chosen = index
    return decays[chosen]


def out_of_sample_errors(
    training: Training, problem: Problem, best: Floats, workers: Workers
) -> Errors:
    """Of each fold's median forecast, in the series' units and rescaled to today.

    A single fit's errors would hold the members' spread, which the outcome density adds itself.
    """
    folds = folds_of(training.rows)

    def residuals(task: tuple[int, int]) -> Floats:
        fold, rng = folds[task[0]], training.rng(Stream.FOLD, *task)
        length = min(training.blocks.length, len(fold.fitted) // 2)
        blocks = replace(training.blocks, rows=len(fold.fitted), length=length)
        resamples = blocks.counts(blocks.draw(rng, FITS_PER_TASK))
        return _residuals(training, problem, fold, rng, resamples, workers)

    tasks = list(product(range(len(folds)), range(TASKS_PER_FOLD)))
    found = workers.map("Cross-validating", residuals, tasks)
    by_fold = (
        np.vstack(found[at:][:TASKS_PER_FOLD]) for at in range(0, len(found), TASKS_PER_FOLD)
    )
    rows, settings = training.rows, training.settings
    known = np.concatenate([fold.held_out for fold in folds])
    errors = np.concatenate([np.median(each, axis=0) for each in by_fold])
    errors *= rows.target_scale * rows.stretches[known]

    alike = _alike(rows.events[known], rows.events[-1])
    if settings.error_scale == "learnt" and rows.steps and rows.moves[known].any():
        return _of_steps(rows, errors, known, alike)
    errors, known, sizes = errors[alike], known[alike], rows.volatility
    if settings.error_scale == "learnt":
        signs = rows.unrest
        if settings.target == "change":  # a bold forecast tends to miss by more
            bold = outputs(training.network, best[None], np.vstack([rows.inputs, rows.today]))[0]
            signs = np.column_stack([signs, np.log(0.2 + np.abs(bold))])
        sizes = sizes * expected_sizes(errors / sizes[known], signs, known, rows.horizon)
    rescaling = np.minimum(sizes[-1] / sizes[known], MOST_RESCALING[str(settings.target)])
    return Errors(rows.share * errors * rescaling, Standstill(rows.last, 0))


def _of_steps(rows: Rows, errors: Floats, known: Indices, alike: Mask) -> Errors:
    """No rescaling can make a move likelier, so its chance and its size are taken apart.

    The hazard of a move is that of the rows that are alike, raised with the recent pace of moves.
    """
    assert rows.steps
    moved, (pace, size) = rows.moves[known] != 0, rows.steps
    still = ((~moved & alike).sum() + rows.horizon / 2) / (alike.sum() + rows.horizon)
    quickening = (pace[-1] / pace[known][alike].mean()) ** PACE_POWER
    used = moved & alike if (moved & alike).sum() >= 3 * rows.horizon else moved
    return Errors((errors * size[-1] / size[known])[used], Standstill(rows.last, still**quickening))


def _alike(events: Floats, today: float) -> Mask:
    """The rows with as many events ahead as today, or failing that with any or none, as today.

    A meeting changes the chance of a move, which no rescaling of other days' errors can do.
    """
    for alike in (events == today, (events > 0) == (today > 0)):
        if alike.mean() >= (0.4 if today > 1 else 0.1) and alike.sum() >= FEWEST_ROWS:
            return alike
    return np.ones(len(events), np.bool_)
