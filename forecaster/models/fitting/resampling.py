"""Moving-blocks resamples (Künsch 1989), and their circular form (Politis and Romano 1992)."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.random import Generator

from forecaster.arrays import Floats, Indices
from forecaster.errors import ForecasterError
from forecaster.features.design_matrix import DesignMatrix
from forecaster.settings.forecast import Settings

ROWS_IN_A_HORIZON, FEWEST_THINNED = 8, 150  # beside a baseline


@dataclass(frozen=True)
class Blocks:
    rows: int
    length: int
    wrap: bool
    stride: int = 1  # a block holds every so many of its rows, from its first

    def every_row(self) -> Indices:
        """Return the counts of the full data, as thinned: the newest row, and each stride back."""
        return (np.arange(self.rows)[::-1] % self.stride == 0).astype(np.int64)

    def draw(self, rng: Generator, resamples: int) -> Indices:
        """[resample, block]: its first row."""
        choices = self.rows if self.wrap else self.rows - self.length + 1
        return rng.integers(choices, size=(resamples, -(-self.rows // self.length)))

    @cached_property
    def _layout(self) -> tuple[Indices, Indices]:
        """Return how many rows each block holds, and each row's place in its block."""
        blocks, offsets = np.divmod(np.arange(self.rows), self.length)
        is_held = offsets % self.stride == 0
        return np.bincount(blocks[is_held]), offsets[is_held]

    def counts(self, starts: Indices) -> Indices:
        """[..., row]: how often a resample [..., block] holds it. Its last block is cut short."""
        (sizes, offsets), room = self._layout, self.rows + self.length * self.wrap
        each = starts.reshape(-1, len(sizes))
        places = np.repeat(each + room * np.arange(len(each))[:, None], sizes, axis=1) + offsets
        counts = np.bincount(places.ravel(), minlength=room * len(each)).reshape(-1, room)
        counts[:, : room - self.rows] += counts[:, self.rows :]
        return np.ascontiguousarray(counts[:, : self.rows]).reshape(*starts.shape[:-1], -1)


def blocks_for(design: DesignMatrix, settings: Settings) -> Blocks:
    """Targets overlap for a horizon, so that is the shortest automatic block."""
    longest = len(design.target) // 2
    length = settings.block_length or min(
        max(design.horizon, math.ceil(politis_white(design.linear_residuals))), longest
    )
    if length > longest:
        raise ForecasterError(
            f"Blocks of {length:,} would make all resamples of {len(design.target):,} rows alike. "
            f"Use a block length of at most {longest:,}.",
            "block_length",
        )
    # Rows that overlap in nearly all of their horizon tell the networks little more than one does.
    stride = min(design.horizon // ROWS_IN_A_HORIZON, len(design.target) // FEWEST_THINNED, length)
    return Blocks(
        len(design.target), length, bool(settings.wrap), max(1, stride * settings.uses_baseline)
    )


def autocovariances(values: Floats, lags: int) -> Floats:
    """About zero, at lags 0 to `lags`, each divided by the number of values."""
    spectrum = np.fft.rfft(values, n=2 * len(values))
    return np.fft.irfft(np.abs(spectrum) ** 2)[: lags + 1] / len(values)


def politis_white(values: Floats) -> float:
    """The block length that best estimates the variance of these values' mean.

    Politis and White (2004), as corrected by Patton, Politis and White (2009): (1.5 n G²/g²)^⅓,
    where g sums the autocovariances under a flat-top window and G weights them by their lag.
    """
    count = len(values)
    run = max(5, int(math.log10(count)))
    widest = math.ceil(math.sqrt(count)) + run
    covariances = autocovariances(values - values.mean(), widest)
    if covariances[0] <= 0:
        return 1.0
    small = np.abs(covariances) < 2 * math.sqrt(math.log10(count) / count) * covariances[0]
    quiet = np.flatnonzero(np.lib.stride_tricks.sliding_window_view(small, run).all(axis=1))
    width = min(2 * quiet[0], widest) if len(quiet) else widest
    lags = np.arange(1, width + 1)
    tapered = 2 * np.minimum(1, 2 - 2 * lags / width) * covariances[lags]
    best = (1.5 * count * (lags @ tapered / (covariances[0] + tapered.sum())) ** 2) ** (1 / 3)
    return float(min(best, math.ceil(min(3 * math.sqrt(count), count / 3))))
