"""Fitting the members, and finding those that got stuck."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import chain
from typing import TypeVar

import numpy as np

from forecaster import nn
from forecaster.arrays import Floats, Indices, Mask
from forecaster.models.ensemble.selection import STUCK_MARGIN
from forecaster.models.fitting.training import Stream, Training
from forecaster.nn.symmetry import representative
from forecaster.workers import Workers

Result = TypeVar("Result")
BATCH = 5  # members that share a generator, as seeding one costs as much as a quick fit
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


def _block_starts(training: Training, batch: int) -> Indices:
    """Drawn anew when asked for, as storing them would take members x rows of memory."""
    return training.blocks.draw(training.rng(Stream.MEMBER, batch, 0), BATCH)


def _starting_weights(training: Training, problem: nn.Problem, batch: int) -> Floats:
    return problem.random_weights(training.rng(Stream.MEMBER, batch, 1), BATCH)


def block_starts(training: Training, member: int) -> Indices:
    return _block_starts(training, member // BATCH)[member % BATCH]


def starting_weights(training: Training, problem: nn.Problem, member: int) -> Floats:
    return _starting_weights(training, problem, member // BATCH)[member % BATCH]


def _by_batch(
    training: Training,
    stage: str,
    task: Callable[[int, Indices], Iterable[Result]],
    workers: Workers,
) -> list[Result]:
    """`task` gets a batch's number and its members' row counts, and gives a result for each."""
    members = training.settings.replicates

    def results(batch: int) -> list[Result]:
        drawn = _block_starts(training, batch)[: members - batch * BATCH]
        return list(task(batch, training.blocks.counts(drawn)))

    return list(chain(*workers.map(stage, results, range(-(-members // BATCH)))))


def fit_members(
    training: Training, problem: nn.Problem, workers: Workers, start: nn.Fit | None = None
) -> tuple[Floats, Floats]:
    """The members' weights and objectives, from this start or else each from its own.

    A member depends on the seed and its number alone.
    """
    iterations = training.settings.most_iterations

    def fit(batch: int, resamples: Indices) -> list[tuple[Floats, float]]:
        starts = start or _starting_weights(training, problem, batch)[: len(resamples)]
        found = problem.fit_each(starts, resamples, iterations, workers.stop_flag)
        return [(each.weights, each.objective) for each in found]

    stage = "Looking for stuck fits" if start else "Fitting the networks"
    weights, objectives = zip(*_by_batch(training, stage, fit, workers), strict=True)
    return np.array(weights), np.array(objectives)


def best_fit(training: Training, problem: nn.Problem, workers: Workers) -> nn.Fit:
    """To all rows: the best of some random starts, then of that with one unit drawn afresh.

    For the same number of fits, redrawing a unit finds lower optima than more random starts do.
    """
    once = training.blocks.every_row()
    best: nn.Fit | None = None

    def attempt(number: int) -> nn.Fit:
        rng = training.rng(Stream.FULL_DATA, number)
        start = problem.random_weights(rng)
        if best is not None:
            start = problem.with_unit_from(start, best.weights, number)
        return problem.fit(start, once, training.settings.most_iterations, workers.stop_flag)

    for numbers in FULL_DATA_ROUNDS:
        found = workers.map("Fitting the full data", attempt, numbers)
        best = min([*found, best or found[0]], key=lambda fit: fit.objective)
    assert best
    return best


def run_bootstrap(training: Training, problem: nn.Problem, workers: Workers) -> Bootstrap:
    """Errors on different resamples cannot be compared, so each member meets its own restart."""
    best, began = best_fit(training, problem, workers), time.perf_counter()
    own, own_objective = fit_members(training, problem, workers)
    seconds = time.perf_counter() - began
    restarted, objective = fit_members(training, problem, workers, best)
    # A series without noise can be fitted to float32's resolution, where ratios mean nothing.
    excess = (own_objective - objective) / np.maximum(objective, 1e-6)
    return Bootstrap(best.weights, own, restarted, excess, seconds)


def members_of(
    training: Training, bootstrap: Bootstrap, replace: bool, workers: Workers
) -> Members:
    network, design = training.network, training.design
    replaced = (bootstrap.excess > STUCK_MARGIN) & replace
    weights = representative(
        network, np.where(replaced[:, None], bootstrap.restarted, bootstrap.own)
    )

    def errors(batch: int, resamples: Indices) -> Floats:
        fitted = nn.outputs(network, weights[batch * BATCH :][:BATCH], design.inputs)
        squares = (fitted - design.target) ** 2 * design.target_scale**2
        own = (squares * resamples).sum(axis=1) / resamples.sum(axis=1)
        return np.column_stack([own, squares.mean(axis=1)])

    mse, full_mse = np.transpose(_by_batch(training, "Measuring errors", errors, workers))
    today = design.unscaled(nn.outputs(network, weights, design.today[None])[:, 0])
    return Members(weights, today, mse, full_mse, np.where(replaced, 0, bootstrap.excess), replaced)
