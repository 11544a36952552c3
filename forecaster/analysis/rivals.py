"""What a forecast has to beat: no change, the market, and a linear model of the same inputs."""

from dataclasses import replace

import numpy as np

from forecaster.analysis.density import OutcomeDensity, error_kernel
from forecaster.analysis.desk.pairs import Pairs
from forecaster.analysis.training import Stream, Training
from forecaster.analysis.validation import decay_for, out_of_sample_errors
from forecaster.analysis.volatility import fading_mean
from forecaster.analysis.workers import Workers
from forecaster.model.evaluation import outputs
from forecaster.model.network import Floats, Indices, Network


class NoChange:
    """Filtered historical simulation: the last value, plus the window's past changes with both
    signs, rescaled to the volatility at the origin. Nothing in it looks ahead."""

    def __init__(self, values: Floats) -> None:
        squares = np.diff(values, prepend=values[0]) ** 2
        variance = np.mean([fading_mean(squares, life) for life in (20, 250)], axis=0)
        overall = squares.cumsum() / np.arange(1, len(squares) + 1)
        self._values, self._volatility = values, np.sqrt(variance) + 0.02 * np.sqrt(overall)

    def quantiles(self, position: int, horizon: int, window: int, levels: Floats) -> Floats:
        starts = np.arange(max(0, position + 1 - window), position + 1 - horizon)
        moves = self._values[starts + horizon] - self._values[starts]
        return self._values[position] + self._spread(position, starts, moves, levels)

    def of_contract(
        self, position: int, pairs: Pairs, levels: Floats
    ) -> dict[str, tuple[float, Floats]]:
        """By rival, its mean and quantiles: each is spread by its own past errors in this way."""
        guesses = {"no_change": pairs.unchanged}
        if pairs.forward is not None:
            gaps = (pairs.fixed - pairs.forward) / pairs.spans
            mean = np.nanmean(gaps) if np.isfinite(gaps).any() else 0
            guesses |= {"forward": pairs.forward, "adjusted": pairs.forward + mean * pairs.spans}
        found = {}
        for rival, guess in guesses.items():
            errors = (pairs.fixed - guess) / pairs.spans
            known = np.flatnonzero(np.isfinite(errors))
            spread = self._spread(
                position, position + 1 - len(guess) + known, errors[known], levels
            )
            centre = pairs.accrued + pairs.share * float(guess[-1])
            found[rival] = centre, centre + pairs.share * spread
        return found

    def _spread(self, position: int, starts: Indices, errors: Floats, levels: Floats) -> Floats:
        volatility = self._volatility[starts]
        scaled = errors[volatility > 0] / volatility[volatility > 0]
        spread = np.quantile(np.r_[scaled, -scaled], levels) if len(scaled) else 0 * levels
        return self._volatility[position] * spread


def linear_outcome(training: Training, workers: Workers) -> OutcomeDensity:
    """The same rows, error, shrinkage rule and out-of-sample errors, without hidden units."""
    linear, rows = replace(training, network=Network(training.network.inputs, ())), training.rows
    problem, once = linear.problem(decay_for(linear, workers)), np.ones(len(rows.target), np.int64)
    start = problem.random_weights(linear.rng(Stream.FULL_DATA))
    weights = problem.fit(start, once, linear.settings.iterations, workers.stop_flag).weights
    forecast = rows.unscaled(outputs(linear.network, weights[None], rows.today[None])[0])
    errors = out_of_sample_errors(linear, problem, weights, workers)
    return OutcomeDensity(
        forecast, error_kernel(errors.values, rows.horizon, forecast, errors.standstill)
    )
