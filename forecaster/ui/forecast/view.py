"""What every part of the Forecast page is shown, and the base of its two density plots."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from forecaster.models.distributions import Density
from forecaster.models.ensemble.forecast import Forecast
from forecaster.models.ensemble.selection import FEWEST_FOR_A_DENSITY
from forecaster.models.fan_chart import FanPoint
from forecaster.report.chart_data.axes import Span
from forecaster.report.chart_data.chart import ChartData
from forecaster.report.chart_data.densities import (
    FULL_WEIGHT,
    DensityKind,
    density_chart,
    density_table,
)
from forecaster.report.formatting import NumberFormat
from forecaster.report.text_tables import Cells
from forecaster.ui.plots.plot import Plot

TOO_FEW = f"Keep at least {FEWEST_FOR_A_DENSITY} networks to see a range."
DASHED = "branch", FULL_WEIGHT


class ForecastView(NamedTuple):
    """A forecast, and all else that the page shows of it."""

    forecast: Forecast
    number_format: NumberFormat
    threshold: float
    truth: float | None  # the true forecast, of a generated series
    fan_points: Sequence[FanPoint]


class DensityPlot(Plot):
    """The kept networks' density against others, and that of a branch under the pointer."""

    kind: DensityKind
    shown: ForecastView
    _drawn: Forecast
    _previewed: Density | None = None

    def densities(self) -> dict[str, Density]:
        """Return the densities to draw, by name. The first is filled, if there is a forecast."""
        raise NotImplementedError

    def show_selection(self, view: ForecastView) -> None:
        """Show another selection or weight, on axes that hold still."""
        if not self.is_filled or view.forecast is not self._drawn:
            self.shown, self._drawn = view, view.forecast
            self._densities = self.densities()
            # This gives the title and the keys. Any span will do, and one is slow to find.
            chart = density_chart(self.kind, self._densities, view.number_format, DASHED, (0, 1))
            self.show_chart(replace(chart, title=self.titled(chart.title)), moves_axes=False)
        self.shown = view
        self.repaint_soon()

    def titled(self, title: str) -> str:
        """Return the plot's title, given the chart's."""
        return title

    def preview(self, density: Density | None) -> None:
        """Outline a branch's density, or none."""
        if density is not self._previewed:
            self._previewed = density
            self.repaint_soon()

    def chart_in_view(self, span: Span, ceiling: float) -> ChartData:
        """Return the densities, the previewed one included, as they fit the axes."""
        densities = self._densities | ({"branch": self._previewed} if self._previewed else {})
        return density_chart(self.kind, densities, self.shown.number_format, DASHED, span, ceiling)

    def cells(self) -> Cells:
        number_format = self.shown.number_format
        widest = max((each.grid for each in self._densities.values()), key=np.ptp)
        return density_table(self._densities, number_format.factor * widest, number_format)
