"""The model's joint forecast of an outlook's cells, before any scenario or house view."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from forecaster.arrays import Floats
from forecaster.outlooks.cells import Cell, CellFits
from forecaster.outlooks.dependence import dependence_of
from forecaster.outlooks.layout import Layout
from forecaster.outlooks.paths import Copula, JointPaths
from forecaster.outlooks.plan import CellSelection
from forecaster.outlooks.reconciling import MIDDLE, Reconciler, shifted
from forecaster.workers import ONE_BLAS_THREAD, Workers

PERCENTS = (5, 25, 50, 75, 95)
SHARES = np.divide(PERCENTS, 100)


@dataclass(frozen=True, eq=False)
class CurveForecast:
    """The cells' forecasts, and the paths that join them."""

    layout: Layout
    cells: tuple[tuple[Cell, ...], ...]  # [date][series]
    paths: JointPaths
    reconciler: Reconciler

    def of_cells(self, figure: str) -> Floats:
        """Return a figure of every cell, with the dates first and then the series."""
        return np.array([[getattr(cell, figure) for cell in cells] for cells in self.cells])

    def of_rows(self, values: Floats) -> Floats:
        """Turn values [date, series] into figures [row, date]. A NaN spoils only its own rows."""
        weights = self.layout.weights
        is_missing = np.abs(weights) @ np.isnan(values).T > 0
        return np.where(is_missing, np.nan, weights @ np.nan_to_num(values).T)

    @cached_property
    def baseline(self) -> Floats:
        """Return the rows' medians without the networks, reconciled in the same way."""
        alone = self.of_cells("baseline_quantiles")
        return self.of_rows(shifted(alone, self.reconciler.shifts(alone))[..., MIDDLE])

    @cached_property
    def unreconciled(self) -> Floats:
        """Return the rows' medians as the Forecast page has them."""
        return self.of_rows(self.of_cells("quantiles")[..., MIDDLE])

    def row_quantiles(self, paths: JointPaths, rows: list[int]) -> Floats:
        """Return some rows' quantiles at `PERCENTS`, as [row, date, percent].

        In the middle, a formula has that formula of its series' medians, so that a table adds up.
        """
        layout, exact = self.layout, paths.quantile(SHARES)
        found = (layout.weights[rows] @ exact).swapaxes(0, 1)
        if sums := [at for at, row in enumerate(rows) if not layout.rows[row].series]:
            drawn = np.quantile(paths.sample(layout.weights[rows][sums]), SHARES, axis=0).T
            middle = found[sums, :, 2:3]
            found[sums, :, :2] = np.minimum(drawn[..., :2], middle)
            found[sums, :, 3:] = np.maximum(drawn[..., 3:], middle)
        return found

    @cached_property
    def quantiles(self) -> Floats:
        """Return every row's quantiles, as [row, date, percent]."""
        return self.row_quantiles(self.paths, list(range(len(self.layout.rows))))


def curve_forecast(
    layout: Layout,
    fits: CellFits,
    workers: Workers,
    selections: tuple[CellSelection, ...] = (),
    weight: float | None = None,
) -> CurveForecast:
    """Fit the cells that are missing, reconcile them and join them.

    The model's own medians are reconciled, so that a view of the user's comes through whole.
    """
    fits.fit(layout.cells, workers)
    cells = tuple(
        tuple(fits.cell((name, day), selections, weight) for name in layout.names)
        for day in layout.dates
    )
    days = np.array([float((day - layout.as_of).days) for day in layout.dates])
    with ONE_BLAS_THREAD:
        dependence = dependence_of(layout.series, days)
        own = np.array([[cell.model_quantiles for cell in each] for each in cells])
        chosen = np.array([[cell.quantiles for cell in each] for each in cells])
        forwards = np.array([[cell.forward for cell in each] for each in cells])
        is_smooth = np.all([[cell.is_smooth for cell in each] for each in cells], axis=0)
        is_held = np.array([[cell.is_held for cell in each] for each in cells])
        reconciler = Reconciler(layout.spot, dependence, forwards, is_smooth, is_held)
        quantiles = shifted(chosen, reconciler.shifts(own))
        copula = Copula(dependence, fits.settings.seed)
    return CurveForecast(layout, cells, JointPaths(layout.spot, quantiles, copula), reconciler)
