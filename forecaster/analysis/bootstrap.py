"""Fitting the members, and finding those that got stuck."""

import time
from dataclasses import dataclass

import numpy as np

from forecaster.analysis.selection import STUCK_MARGIN
from forecaster.analysis.training import Stream, Training
from forecaster.analysis.workers import Workers
from forecaster.model.evaluation import outputs
from forecaster.model.fitting import Fit, Problem
from forecaster.model.network import Floats, Indices, Mask
from forecaster.model.symmetry import representative

FULL_DATA_ROUNDS = (range(6), range(6, 10), range(10, 14), range(14, 18))


@dataclass(frozen=True, eq=False)
class Bootstrap:
    """Each member's resample, its fit from random weights, and its restart from the best fit."""

    best: Floats  # the weights of the best fit to the full data
    own: Floats  # [member, weight]
    restarted: Floats
    excess: Floats  # the own fit's objective over the restart's, less 1
    seconds: float  # of the fits from random weights


@dataclass(frozen=True, eq=False)
class Members:
    weights: Floats  # [member, weight]: representatives
    outputs: Floats  # today's forecast, in the series' units
    mse: Floats  # on the member's own resample, in the target's units
    full_mse: Floats  # on all rows
    excess: Floats
    replaced: Mask  # stuck, and so replaced by its restart

    @property
    def stuck(self) -> Mask:
        return self.excess > STUCK_MARGIN


def block_starts(training: Training, member: int) -> Indices:
    """Drawn anew when asked for, as storing them would take members x rows of memory."""
    return training.blocks.draw(training.rng(Stream.MEMBER, member, 0))


def _counts(training: Training, member: int) -> Indices:
    return training.blocks.counts(block_starts(training, member))


def fit_members(
    training: Training, problem: Problem, workers: Workers
) -> list[tuple[Floats, float]]:
    """Weights and objective of each member. They depend on the seed and its number alone."""

    def fit(member: int) -> tuple[Floats, float]:
        start = problem.random_weights(training.rng(Stream.MEMBER, member, 1))
        iterations = training.settings.iterations
        found = problem.fit(start, _counts(training, member), iterations, workers.stop_flag)
        return found.weights, found.objective

    return workers.map("Fitting the networks", fit, range(training.settings.replicates))


def best_fit(training: Training, problem: Problem, workers: Workers) -> Fit:
    """To all rows: the best of some random starts, then of that with one unit drawn afresh.

    For the same number of fits, redrawing a unit finds lower optima than more random starts do.
    """
    once = np.ones(training.blocks.rows, np.int64)
    best: Fit | None = None

    def attempt(number: int) -> Fit:
        rng = training.rng(Stream.FULL_DATA, number)
        start = problem.random_weights(rng)
        if best is not None:
            start = problem.with_unit_from(start, best.weights, number)
        return problem.fit(start, once, training.settings.iterations, workers.stop_flag)

    for numbers in FULL_DATA_ROUNDS:
        found = workers.map("Fitting the full data", attempt, numbers)
        best = min([*found, best or found[0]], key=lambda fit: fit.objective)
    assert best
    return best


def run_bootstrap(training: Training, problem: Problem, workers: Workers) -> Bootstrap:
    """Errors on different resamples cannot be compared, so each member meets its own restart."""
    iterations, best = training.settings.iterations, best_fit(training, problem, workers)

    def restart(member: int) -> tuple[Floats, float]:
        found = problem.fit(best, _counts(training, member), iterations, workers.stop_flag)
        return found.weights, found.objective

    began = time.perf_counter()
    fits = fit_members(training, problem, workers)
    seconds = time.perf_counter() - began
    own, own_objective = map(np.array, zip(*fits, strict=True))
    restarts = workers.map("Looking for stuck fits", restart, range(len(own)))
    restarted, objective = map(np.array, zip(*restarts, strict=True))
    # A series without noise can be fitted to float32's resolution, where ratios mean nothing.
    excess = (own_objective - objective) / np.maximum(objective, 1e-6)
    return Bootstrap(best.weights, own, restarted, excess, seconds)


def members_of(
    training: Training, bootstrap: Bootstrap, replace: bool, workers: Workers
) -> Members:
    network, rows = training.network, training.rows
    replaced = (bootstrap.excess > STUCK_MARGIN) & replace
    weights = representative(
        network, np.where(replaced[:, None], bootstrap.restarted, bootstrap.own)
    )

    def errors(batch: Indices) -> Floats:
        squares = (outputs(network, weights[batch], rows.inputs) - rows.target) ** 2
        own = [row @ _counts(training, m) for m, row in zip(batch.tolist(), squares, strict=True)]
        return np.array([own, squares.sum(axis=1)]) * rows.target_scale**2 / len(rows.target)

    batches = np.array_split(np.arange(len(weights)), len(weights) // 10)
    mse, full_mse = np.hstack(workers.map("Measuring errors", errors, batches))
    today = rows.unscaled(outputs(network, weights, rows.today[None])[:, 0])
    return Members(weights, today, mse, full_mse, np.where(replaced, 0, bootstrap.excess), replaced)
