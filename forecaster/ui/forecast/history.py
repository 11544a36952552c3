"""The history, with the lags marked, the ranges at the horizon, and an as-of line to drag."""

from datetime import date
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtWidgets import QGraphicsItem

from forecaster.analysis.origin import Moment, moment_of
from forecaster.report.figures import day
from forecaster.ui.forecast.view import View
from forecaster.ui.plots.canvas import Canvas
from forecaster.ui.plots.plot import REACH, Key, Plot
from forecaster.ui.text import Cells
from forecaster.ui.theme import blend, theme, tint

COVERAGES = (0.9, 0.5)
DAY = 86_400  # seconds


def _time(moment: Moment) -> float:
    return (moment - date(1970, 1, 1)).days * DAY if isinstance(moment, date) else moment


class TimeAxis(pg.DateAxisItem):  # type: ignore[misc]
    """Dates, or the numbers of undated observations."""

    is_dated = True

    def tickValues(self, low: float, high: float, pixels: float) -> Any:
        if not self.is_dated:
            return pg.AxisItem.tickValues(self, low, high, pixels)[:1]
        return super().tickValues(low, high, pixels)

    def tickStrings(self, *ticks: Any) -> Any:
        return (pg.DateAxisItem if self.is_dated else pg.AxisItem).tickStrings(self, *ticks)


class HistoryPlot(Plot):
    as_of_dragged = Signal(object, object, bool)  # the date, the gesture, whether it is over
    drag_cursor = Qt.CursorShape.SizeHorCursor

    def __init__(self) -> None:
        axis = TimeAxis(utcOffset=0)  # else dates shift by a day west of Greenwich
        super().__init__(
            "History",
            "Drag the as-of line to replay the forecast; scroll to zoom. The ranges are forecast "
            "for the horizon only, and the lines that lead there are guides.",
            ("left", "bottom"),
            bottom=axis,
        )
        self._axis, self._dragged_to = axis, 0
        axis.setStyle(maxTickLevel=1, maxTextLevel=1, textFillLimits=[(0, 0.9)])
        self._whole, self._fitted = (self.plot(clipToView=True, autoDownsample=True) for _ in "ab")
        for line in (self._whole, self._fitted):
            line.curve.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        self.view.setMouseEnabled(True, False)
        self.view.sigRangeChangedManually.connect(self._fit_levels)

    def show_run(self, view: View, before: View | None) -> None:
        self.shown, run, unit = view, view.forecast.run, view.figures.unit
        series, origin = run.series, run.origin
        self._axis.is_dated = series.dates is not None
        self._times = np.arange(1.0, len(series.values) + 1)
        if series.dates is not None:
            self._times = series.dates.astype(np.int64) * float(DAY)
        self._levels = view.figures.factor * series.values
        self.title = f"History, {unit}" if unit else "History"

        fitted = slice(max(0, origin.position + 1 - run.settings.window), origin.position + 1)
        for line, part, colour in (
            (self._whole, slice(None), blend(theme().muted, 0.55)),
            (self._fitted, fitted, theme().text),
        ):
            line.setData(self._times[part], self._levels[part], pen=colour, antialias=True)
        self.keys = [
            Key("50 and 90 % ranges", tint(theme().accent, 0.45), "fill"),
            Key("lags", theme().accent, "dot"),
            *([Key("what happened", theme().text, "diamond")] if run.actual is not None else []),
            *(
                [Key("not fitted", blend(theme().muted, 0.55))]
                if fitted != slice(0, len(self._times))
                else []
            ),
        ]

        left, right = self.view.viewRange()[0]
        stays = before and before.forecast.run.series is series
        stays = stays and left < _time(origin.as_of) and _time(origin.target_date) < right
        if self.gesture is None and stays:
            self._fit_levels()
        elif self.gesture is None:
            self.frame()

    def show_selection(self, view: View) -> None:
        self.shown, self.is_filled = view, True
        self.repaint_soon()

    def frame(self) -> None:
        run = self.shown.forecast.run
        origin, reach = run.origin, run.fits.training.rows.lags[-1]
        left = self._times[max(0, origin.position - max(6 * origin.horizon, 3 * reach))]
        right, span = _time(origin.target_date), _time(origin.target_date) - self._times[0]
        right += (0.04 if run.actual is None else 0.12) * (right - left)
        self.view.setLimits(
            xMin=self._times[0] - 0.02 * span,
            xMax=max(right, self._times[-1]) + 0.25 * span,
            minXRange=5 * (DAY if self._axis.is_dated else 1),
        )
        self.view.setXRange(left, right, padding=0)
        self._fit_levels()

    def _fit_levels(self) -> None:
        """By all members' density, so that no selection moves the axis."""
        first, last = np.searchsorted(self._times, self.view.viewRange()[0])
        reach = self.shown.figures.factor * self.shown.forecast.run.outcome.quantile([0.01, 0.99])
        levels = np.concatenate([self._levels[first:last], reach])
        self.view.setYRange(levels.min(), levels.max(), padding=0.06)

    def draw(self, canvas: Canvas) -> None:
        forecast, factor, colours = self.shown.forecast, self.shown.figures.factor, theme()
        run, origin, area = forecast.run, forecast.run.origin, canvas.area
        now, due = canvas.x(_time(origin.as_of)), canvas.x(_time(origin.target_date))
        last = canvas.y(factor * run.last_value)
        if forecast.has_density:
            for coverage in COVERAGES:
                low, high = (
                    canvas.y(factor * end) for end in forecast.outcome.kept.interval(coverage)
                )
                fan = np.array([now, due, due]), np.array([last, low, high])
                canvas.fill(*fan, tint(colours.accent, 0.13), smooth=True)
                canvas.box(due - 3, low, due + 3, high, tint(colours.accent, 0.45))
            median = canvas.y(factor * forecast.outcome.kept.median)
            canvas.line(now, last, due, median, colours.accent, dashed=True)
        for position in origin.position - np.array(run.fits.training.rows.lags):
            x, y = canvas.x(self._times[position]), canvas.y(self._levels[position])
            canvas.mark(x, y, "dot", colours.accent)
        if run.actual is not None:
            when = canvas.x(self._times[origin.position + origin.horizon])
            canvas.mark(when, canvas.y(factor * run.actual), "diamond", colours.text)

        held = origin.position if self.gesture is None else self._dragged_to
        x, label = canvas.x(self._times[held]), f"as of {day(moment_of(run.series, held))}"
        canvas.line(x, area.top(), x, area.bottom(), colours.accent)
        fits_left = x - canvas.width_of(label) - 10 > area.left()
        canvas.tag(x, area.top() + 7, label, colours.panel, colours.accent, anchor=fits_left)

    def _position_at(self, time: float) -> int:
        return int(np.abs(self._times - time).argmin())

    def read_out(self, x: float, y: float) -> str:
        series, position = self.shown.forecast.run.series, self._position_at(x)
        level = self.shown.figures.level
        if x > self._times[-1]:
            return level(y / self.shown.figures.factor)
        return f"{day(moment_of(series, position))}: {level(series.values[position])}"

    def cells(self) -> Cells:
        series = self.shown.forecast.run.series
        moments = self._times.astype(int) if series.dates is None else series.dates
        header = ["Observation" if series.dates is None else "Date", series.name]
        return [header, *zip(moments.tolist(), series.values.tolist(), strict=True)]

    def can_drag(self, canvas: Canvas, point: QPointF) -> bool:
        origin = self.shown.forecast.run.origin
        self._dragged_to = origin.position
        offset = point.x() - canvas.x(_time(origin.as_of))
        return abs(offset) <= REACH

    def drag(self, x: float, y: float, finished: bool) -> None:
        position = self._position_at(float(np.clip(x, *self.view.viewRange()[0])))
        if finished or position != self._dragged_to:
            self._dragged_to = position
            moment = moment_of(self.shown.forecast.run.series, position)
            self.as_of_dragged.emit(moment, self.gesture, finished)
            self.repaint_soon()
