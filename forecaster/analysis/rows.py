"""From a series to the scaled, lagged rows that the networks fit."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from forecaster.analysis.origin import Origin
from forecaster.analysis.settings import Settings
from forecaster.data.series import Series
from forecaster.errors import ForecasterError
from forecaster.model.network import Floats, Network

FEWEST_ROWS = 20
MOST_WEIGHTS = 3000
MOST_CELLS = 10_000_000  # rows x inputs
HALF_LIVES = (10, 60, 250)  # observations


@dataclass(frozen=True, eq=False)
class Rows:
    """Oldest first. A scaled output o stands for base + stretch (target_mean + target_scale o)."""

    lags: tuple[int, ...]
    horizon: int
    inputs: Floats  # [row, lag], newest lag first
    target: Floats
    today: Floats  # the inputs at the origin
    input_mean: Floats
    input_scale: Floats
    target_mean: float
    target_scale: float
    base: float  # the last value for a change, else 0
    stretch: float  # today's volatility for a change, else 1
    error_scale: Floats  # [row]: turns a scaled error into the series' units, at today's volatility

    @property
    def unit_length(self) -> float:
        """One scaled unit of today's output, in the series' units."""
        return self.stretch * self.target_scale

    def unscaled(self, outputs: Floats) -> Floats:
        return self.base + self.stretch * self.target_mean + self.unit_length * outputs

    @cached_property
    def linear_residuals(self) -> Floats:
        design = np.column_stack([np.ones(len(self.target)), self.inputs])
        return self.target - design @ np.linalg.lstsq(design, self.target)[0]

    @property
    def lags_out_of_range(self) -> list[int]:
        outside = (self.today < self.inputs.min(axis=0)) | (self.today > self.inputs.max(axis=0))
        return [lag for lag, is_outside in zip(self.lags, outside, strict=True) if is_outside]


def lags_of(settings: Settings) -> tuple[int, ...]:
    """Levels begin with today's. There is no change since today, so changes begin a step back."""
    first = int(settings.with_preset_values().lagged == "changes")
    spaced = (settings.lag_step * (first + k) for k in range(settings.network[0]))
    return settings.lags or tuple(spaced)


def network_of(settings: Settings) -> Network:
    inputs = len(settings.lags) if settings.lags else settings.network[0]
    direct = bool(settings.with_preset_values().direct)
    return Network(inputs, settings.network[1:-1], settings.activation, direct)


def volatility_of(values: Floats) -> Floats:
    """The mean of three moving averages of the absolute change, each from past values alone.

    The floor keeps the first move after a long standstill from counting as a boundless one.
    """
    import pandas as pd

    moves = pd.Series(np.abs(np.diff(values)))
    recent = np.mean([moves.ewm(halflife=life).mean() for life in HALF_LIVES], axis=0)
    return np.concatenate([recent[:1], recent]) + 0.1 * moves.mean()


def lagged_rows(series: Series, origin: Origin, settings: Settings) -> Rows:
    settings, horizon = settings.with_preset_values(), origin.horizon
    values, lags = series.values[: origin.position + 1][-settings.window :], lags_of(settings)
    if settings.lagged == "changes" and not lags[0]:
        message = (
            "The change since lag 0 is always zero. List lags from 1, or use levels as inputs."
        )
        raise ForecasterError(message, "lags")
    _check_size(len(values), origin, lags, settings)
    # The last entry is the origin, which has inputs but no target yet.
    times = np.append(np.arange(lags[-1], len(values) - horizon), len(values) - 1)
    if not np.ptp(values[: times[-2] + 1]) or not np.ptp(values[times[0] + horizon :]):
        raise ForecasterError(
            f"{series.name} is constant over the rows that would be fitted, so there is nothing to "
            "learn. Choose another series, or a window or as-of date in which it moves.",
            "column",
        )
    now, volatility = values[times], volatility_of(values)[times]

    inputs = values[times[:, None] - np.array(lags)]
    if settings.lagged == "changes":
        inputs = (now[:, None] - inputs) / volatility[:, None]
    is_change = settings.target == "change"
    base, stretch = (now, volatility) if is_change else (np.zeros(len(now)), np.ones(len(now)))
    target = (values[times[:-1] + horizon] - base[:-1]) / stretch[:-1]

    # Changes are not centred, so that weight decay shrinks the forecast towards no change.
    input_mean, input_scale = _scaling(inputs[:-1], centre=settings.lagged == "levels")
    target_mean, target_scale = map(float, _scaling(target, centre=not is_change))
    inputs = (inputs - input_mean) / input_scale
    return Rows(
        lags=lags,
        horizon=horizon,
        inputs=inputs[:-1],
        target=(target - target_mean) / target_scale,
        today=inputs[-1],
        input_mean=input_mean,
        input_scale=input_scale,
        target_mean=target_mean,
        target_scale=target_scale,
        base=float(base[-1]),
        stretch=float(stretch[-1]),
        error_scale=target_scale * stretch[:-1] * volatility[-1] / volatility[:-1],
    )


def _scaling(columns: Floats, centre: bool) -> tuple[Floats, Floats]:
    mean = columns.mean(axis=0) * centre
    scale = np.sqrt(np.mean((columns - mean) ** 2, axis=0))
    return mean, np.where(scale > 1e-12 * np.abs(mean), scale, 1.0)


def _check_size(count: int, origin: Origin, lags: tuple[int, ...], settings: Settings) -> None:
    horizon, usable = origin.horizon, count - lags[-1]
    rows, weights = usable - horizon, network_of(settings).size
    windowed = count <= origin.position
    there = f"{'The window has' if windowed else 'There are only'} {count:,} observations"
    there += "" if windowed else f" up to {origin.as_of}"
    more = "a longer window" if windowed else "a longer history"
    if usable <= FEWEST_ROWS:
        raise ForecasterError(
            f"{there}, and lags reaching {lags[-1]:,} back need {lags[-1] + FEWEST_ROWS + 1:,}. "
            f"Use {more}, fewer lags or a smaller lag step.",
            "window" if windowed else "lags" if settings.lags else "lag_step",
        )
    # Cross-validation leaves out a horizon's worth of rows beside each fold.
    longest = min(usable // 3, usable - FEWEST_ROWS)
    if horizon > longest:
        raise ForecasterError(
            f"{there}, too few to forecast {horizon:,} ahead. "
            f"Use a horizon of at most {longest:,} observations, or {more}.",
            "horizon",
        )
    if weights > min(2 * rows, MOST_WEIGHTS):
        raise ForecasterError(
            f"The network has {weights:,} weights, and {rows:,} rows allow at most "
            f"{min(2 * rows, MOST_WEIGHTS):,}. Use fewer lags or hidden units.",
            "network",
        )
    if rows * len(lags) > MOST_CELLS:
        raise ForecasterError(
            f"{rows:,} rows of {len(lags)} lags would take too much memory. "
            f"Use a window of at most {MOST_CELLS // len(lags):,}, or fewer lags.",
            "window",
        )
