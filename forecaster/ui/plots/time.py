"""A plot of a series over time, dated or not."""

from datetime import date
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtWidgets import QGraphicsItem

from forecaster.analysis.origin import Moment
from forecaster.data.series import Series
from forecaster.model.network import Floats
from forecaster.ui.plots.plot import Plot
from forecaster.ui.text import Cells

DAY = 86_400  # seconds


def time_of(moment: Moment) -> float:
    return (moment - date(1970, 1, 1)).days * DAY if isinstance(moment, date) else moment


def times_of(series: Series) -> Floats:
    if series.dates is None:
        return np.arange(1.0, len(series.values) + 1)
    return series.dates.astype(np.float64) * DAY


class TimeAxis(pg.DateAxisItem):  # type: ignore[misc]
    """Dates, or the numbers of undated observations."""

    is_dated = True

    def tickValues(self, low: float, high: float, pixels: float) -> Any:
        if not self.is_dated:
            return pg.AxisItem.tickValues(self, low, high, pixels)[:1]
        return super().tickValues(low, high, pixels)

    def tickStrings(self, *ticks: Any) -> Any:
        return (pg.DateAxisItem if self.is_dated else pg.AxisItem).tickStrings(self, *ticks)


class TimePlot(Plot):
    """Scrolling zooms in time, and `fit_levels` then fits the other axis."""

    def __init__(self, title: str, help: str) -> None:
        axis = TimeAxis(utcOffset=0)  # else dates shift by a day west of Greenwich
        super().__init__(title, help, ("left", "bottom"), bottom=axis)
        self._axis = axis
        axis.setStyle(maxTickLevel=1, maxTextLevel=1, textFillLimits=[(0, 0.9)])
        self.view.setMouseEnabled(True, False)
        self.view.sigRangeChangedManually.connect(lambda _: self.fit_levels())

    def new_line(self) -> Any:
        line = self.plot(antialias=True)
        line.setClipToView(True)
        line.setDownsampling(auto=True, method="peak")
        line.curve.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        return line

    def set_series(self, series: Series, factor: float = 1) -> None:
        self.series, self.times, self.levels = series, times_of(series), factor * series.values
        self._axis.is_dated, self._axis.picture = series.dates is not None, None
        step = DAY if self._axis.is_dated else 1
        self.view.setLimits(minXRange=5 * step)

    def position_at(self, time: float) -> int:
        return int(np.abs(self.times - time).argmin())

    def also_in_view(self) -> Floats:
        """Levels besides the series' own."""
        return np.empty(0)

    def fit_levels(self) -> None:
        first, last = np.searchsorted(self.times, self.view.viewRange()[0])
        levels = np.concatenate([self.levels[max(first - 1, 0) : last + 1], self.also_in_view()])
        self.view.setYRange(levels.min(), levels.max(), padding=0.06)

    def cells(self) -> Cells:
        series = self.series
        moments = self.times.astype(int) if series.dates is None else series.dates
        header = ["Observation" if series.dates is None else "Date", series.name]
        return [header, *zip(moments.tolist(), series.values.tolist(), strict=True)]
