"""Fitting a network to rows, each taken any number of times."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from forecaster.arrays import Floats, Indices
from forecaster.nn.graph import SQUARED, Loss, Singles, graph_of
from forecaster.nn.head_start import give_head_start
from forecaster.nn.lanes import LANES
from forecaster.nn.network import Network
from forecaster.nn.optimiser import minimise
from forecaster.nn.symmetry import unit_vectors

DENSE_LIMIT = 512  # weights; above it, updating a full inverse Hessian costs more than it saves
LIMITED_TOLERANCE = 1e-5  # with limited memory, progress is slow long before the end
# With next to no decay, on inputs as collinear as a rate's lagged levels, the error's valleys are
# long and flat, and the descent is bolder. On other inputs that leaves the kept members too alike.
SLIGHT_DECAY, COLLINEAR = 1e-4, 0.9  # the first principal component's share of the variance
# By whether the valleys are flat. The floor is added to each variance before whitening.
WHITENING_FLOOR = {False: 0.3, True: 0.05}
DENSE_TOLERANCE = {False: 3e-4, True: 1e-4}  # far below the margin that marks a fit as stuck
HIDDEN_CURVATURE, OUTPUT_CURVATURE = {False: 0.1, True: 0.012}, {False: 0.3, True: 0.1}
# In flat valleys, units saturate early and the fit ends in a poor minimum. So a long fit from
# random weights starts with at least this decay, as a share of a linear fit's mean squared error.
EARLY_DECAY, EARLY_ITERATIONS = 1e-3, 200
_NO_LOG = np.empty((0, 0))


@dataclass(frozen=True, eq=False)
class Fit:
    weights: Floats
    objective: float  # mean error plus penalty
    factor: Singles  # of the optimiser's inverse Hessian; it speeds up a fit that starts here


def _curvature(network: Network, is_flat: bool) -> Floats:
    """A guess for each weight. A linear output bends the error more than a hidden unit does."""
    curvature = np.full(network.size, HIDDEN_CURVATURE[is_flat] * network.gain**2)
    if not network.classes:
        curvature[network.layers[-1].bias[0] :] = OUTPUT_CURVATURE[is_flat]
        curvature[network.layers[-1].weights] *= network.gain**2
    return curvature


def _first_factor(curvature: Floats) -> Singles:
    """Its rows are padded to whole lanes. None is kept for a large network."""
    rows = len(curvature) * (len(curvature) <= DENSE_LIMIT)
    factor = np.zeros((rows, -(-rows // LANES) * LANES), np.float32)
    np.fill_diagonal(factor, 1 / np.sqrt(curvature))
    return factor.ravel()


def _starting_ranges(network: Network) -> Floats:
    """So that a hidden unit's net input has a spread of about 2, and the output little."""
    reach = np.zeros(network.size)
    for depth, layer in enumerate(network.layers):
        gains = network.gain ** ((depth > 0) + (depth < len(network.hidden)))
        reach[layer.weights] = 2 * math.sqrt(3 / len(layer.weights)) / gains
        reach[layer.bias] = 1 / network.gain
    reach[network.layers[-1].weights] /= 4
    reach[network.layers[-1].bias] = 0
    return reach


def _turned(weights: Floats, matrix: Floats) -> Floats:
    """Laid out alike for any number of fits, so that each is rounded as it would be alone."""
    return np.ascontiguousarray(weights) @ matrix


class Problem:
    """The mean error plus `decay` times the sum of the squared (centred) weights.
    An output's bias counts `drift` times in that sum.

    Lags of a rate are nearly collinear, so the optimiser works on the inputs' whitened principal
    components, on which the penalty is still one factor for each weight. Callers never see that.
    """

    def __init__(
        self,
        network: Network,
        inputs: Floats,
        target: Floats,
        decay: float,
        loss: Loss = SQUARED,
        drift: float = 1,
    ) -> None:
        self.network, self.decay, self.loss, self.drift = network, decay, loss, drift
        variances, axes = np.linalg.eigh(inputs.T @ inputs / len(inputs))
        is_flat = decay < SLIGHT_DECAY and bool(network.hidden) and not network.classes
        is_flat &= bool(variances[-1] > COLLINEAR * variances.sum())
        stretch = 1 / np.sqrt(np.abs(variances) + WHITENING_FLOOR[is_flat] + 10 * decay)
        self._whiten, self._unwhiten = axes * stretch, axes / stretch
        self._table = np.ascontiguousarray(
            np.column_stack([inputs @ self._whiten, target]), np.float32
        )
        self._graph = graph_of(network, loss)
        self.decays = network.decays(decay, drift)
        scales = np.ones(network.size)
        scales[network.input_weights] *= stretch**2
        self._penalty = scales * self.decays
        self._early_penalty = None
        if is_flat:
            along = target.T @ inputs @ axes / len(inputs)
            unexplained = np.mean(target**2) - np.sum(along**2 / (np.abs(variances) + 1e-9))
            if (early := EARLY_DECAY * unexplained) > decay:
                self._early_penalty = scales * network.decays(early, drift)

        self._curvature = _curvature(network, is_flat) + 2 * self._penalty
        self._factor = _first_factor(self._curvature)
        self._has_head_start = is_flat and len(self._factor) and self._graph[1] is None
        self._reach = _starting_ranges(network)
        self.tolerance = DENSE_TOLERANCE[is_flat] if len(self._factor) else LIMITED_TOLERANCE

    def random_weights(self, rng: Generator, *fits: int) -> Floats:
        drawn = rng.uniform(-1, 1, (*fits, self.network.size))
        return self.network.uncentred(self._reach * drawn)

    def with_unit_from(self, donor: Floats, weights: Floats, turn: int) -> Floats:
        """`weights` with one first-layer unit, in turns, from `donor`. It starts out faint."""
        network = self.network
        unit = unit_vectors(network, 0)[turn % network.hidden[0]]
        mixed = network.centred(weights)
        mixed[unit] = donor[unit]
        mixed[unit[1 + network.inputs :]] /= 10
        return network.uncentred(mixed)

    def fit(
        self,
        start: Floats,
        counts: Indices,
        iterations: int,
        stop: NDArray[np.bool_] | None = None,
        is_trained: bool = False,
    ) -> Fit:
        """Descend from fresh weights or from trained ones. Setting `stop[0]` ends it early."""
        starts = Fit(start, math.inf, self._factor) if is_trained else start[None]
        return self.fit_each(starts, counts[None], iterations, stop)[0]

    def course(
        self, start: Floats, counts: Indices, iterations: int, stop: NDArray[np.bool_] | None = None
    ) -> tuple[Floats, Floats]:
        """Of the same fit: the centred weights after each iteration, and the evaluations spent."""
        log = np.zeros((iterations, self.network.size + 1))
        self.fit_each(start[None], counts[None], iterations, stop, log)
        log, reading = log[log[:, -1] > 0], self.network.input_weights
        log[:, reading] = log[:, reading] @ self._whiten.T
        return log[:, :-1], log[:, -1]

    def fit_each(
        self,
        starts: Floats | Fit,
        counts: Indices,
        iterations: int,
        stop: NDArray[np.bool_] | None = None,
        log: Floats = _NO_LOG,
    ) -> list[Fit]:
        """To each of the `counts` [fit, row], from its own start or all from one earlier fit."""
        fits, reading = len(counts), self.network.input_weights
        factor, is_fresh = self._factor, not isinstance(starts, Fit)
        if isinstance(starts, Fit):
            factor, starts = starts.factor, starts.weights
        weights, objectives = np.empty((fits, self.network.size)), np.empty(fits)
        weights[:] = self.network.centred(starts)
        weights[:, reading] = _turned(weights[:, reading], self._unwhiten)
        factors = factor[None].repeat(fits, axis=0)
        flag = np.zeros(1, np.bool_) if stop is None else stop

        def descend(penalty: Floats, steps: int, rows: Floats) -> None:
            problem = *self._graph, self._table, counts, penalty, steps, self.tolerance
            minimise(*problem, flag, weights, factors, rows, objectives)

        if self._has_head_start and is_fresh and iterations:
            give_head_start(self._graph[0], self._table, counts, self._curvature, weights, factors)
        early = 0
        if self._early_penalty is not None and is_fresh and iterations > 1.5 * EARLY_ITERATIONS:
            descend(self._early_penalty, early := EARLY_ITERATIONS, log)
        descend(self._penalty, iterations - early, log[early:])
        if early and len(log):
            log[early:, -1] += (log[early:, -1] > 0) * log[:early, -1].max()
        weights[:, reading] = _turned(weights[:, reading], self._whiten.T)
        found = zip(self.network.uncentred(weights), objectives.tolist(), factors, strict=True)
        return [Fit(*each) for each in found]
