"""Making the medians agree with each other, along the curve and along the dates.

Each cell is forecast by itself, and each median has an error of its own. Beside the range of a rate
those errors are small, but they would swamp a spread, and make a path zigzag.
"""

from dataclasses import dataclass

import numpy as np

from forecaster.arrays import Floats, Mask
from forecaster.models.distributions import SCORES
from forecaster.outlooks.dependence import Dependence

NOISE = 0.4  # the variance of a median's own error, over that of what the rates share
FORWARD_SHARE = 0.75  # of the change of shape that the forwards imply; the rest is term premium
REACH = 1.0  # of the smoothing along the dates, in the logarithm of the days ahead
MOST_SHIFT = 0.75  # standard deviations
MIDDLE = len(SCORES) // 2
BELOW, ABOVE = np.searchsorted(SCORES, [-1.001, 0.999])


@dataclass(frozen=True, eq=False)
class Reconciler:
    """What the cells' medians are drawn towards. Quantiles are [date, series, score]."""

    spot: Floats  # [series]
    dependence: Dependence
    forwards: Floats  # [date, series]: NaN where the curve implies none
    is_smooth: Mask  # [series]: not where quotes, events or a season give each date its own news
    is_held: Mask  # [date, series]: it draws the others, and stays as it is

    def _priced(self) -> Floats:
        """Return the moves to the forwards, in usual moves. A series without any follows others."""
        moves = (self.forwards - self.spot) / self.dependence.sizes
        for move, across in zip(moves, self.dependence.across, strict=True):
            has = np.isfinite(move)
            among = across[np.ix_(has, has)] + NOISE * np.eye(has.sum())
            move[~has] = across[np.ix_(~has, has)] @ np.linalg.solve(among, move[has])
        return moves

    def _along_the_curve(self, moves: Floats) -> Floats:
        """Wiener's filter: the less the curve has moved in a shape, the more the forwards set it.

        A rate that moves with no other stays as it is.
        """
        values, vectors = np.linalg.eigh(self.dependence.across)
        kept = np.maximum(values, 0) / (np.maximum(values, 0) + NOISE)
        shares = kept / kept.max(axis=1, keepdims=True)
        sizes, priced = self.dependence.sizes, FORWARD_SHARE * self._priced()
        own = moves / sizes - priced
        smooth = np.einsum("dik,dk,djk,dj->di", vectors, shares, vectors, own, optimize=True)
        return sizes * (priced + smooth)

    def _along_the_dates(self, moves: Floats) -> Floats:
        """Give each date the mean drift of those around it. A steady drift stays as it is."""
        days = self.dependence.days[:, None]
        nearness = np.exp(-0.5 * (np.log(days / days.T) / REACH) ** 2)
        return np.where(self.is_smooth, days * (nearness @ moves) / (nearness @ days), moves)

    def shifts(self, quantiles: Floats) -> Floats:
        """Return how far to move each cell along its own distribution, in normal scores."""
        moves = quantiles[..., MIDDLE] - self.spot
        smooth = self._along_the_dates(self._along_the_curve(moves))
        widths = (quantiles[..., ABOVE] - quantiles[..., BELOW]) / 2
        shifts = (smooth - moves) / np.where(widths > 0, widths, np.inf)
        return np.where(self.is_held, 0, np.clip(shifts, -MOST_SHIFT, MOST_SHIFT))


def shifted(quantiles: Floats, shifts: Floats) -> Floats:
    """Move each cell along its distribution, which keeps any floor and any chance of no move.

    A rate that is set in steps stays on them.
    """
    is_stepped = np.mean(np.diff(quantiles) == 0, axis=-1) > 0.5
    spacing = SCORES[1] - SCORES[0]
    shifts = np.where(is_stepped, spacing * np.round(shifts / spacing), shifts)
    pairs = zip(quantiles.reshape(shifts.size, -1), shifts.ravel(), strict=True)
    moved = [np.interp(SCORES + shift, SCORES, each) for each, shift in pairs]
    return np.reshape(moved, quantiles.shape)
