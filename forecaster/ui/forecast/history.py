"""The history, with the lags marked, the ranges at the horizon, and an as-of line to drag."""

import numpy as np
from PySide6.QtCore import QPointF, Qt, Signal

from forecaster.analysis.origin import moment_of
from forecaster.model.network import Floats
from forecaster.report.figures import day
from forecaster.ui.forecast.view import View
from forecaster.ui.plots.canvas import Canvas
from forecaster.ui.plots.plot import REACH, Key
from forecaster.ui.plots.time import TimePlot, time_of
from forecaster.ui.theme import blend, theme, tint

COVERAGES = (0.9, 0.5)


class HistoryPlot(TimePlot):
    as_of_dragged = Signal(object, object, bool)  # the date, the gesture, whether it is over
    drag_cursor = Qt.CursorShape.SizeHorCursor

    def __init__(self) -> None:
        super().__init__(
            "History",
            "Drag the as-of line to replay the forecast; scroll to zoom. The ranges are forecast "
            "for the horizon only, and the lines that lead there are guides.",
        )
        self._dragged_to = 0
        self._whole, self._fitted = self.new_line(), self.new_line()

    def show_run(self, view: View, before: View | None) -> None:
        self.shown, run, unit = view, view.forecast.run, view.figures.unit
        series, origin = run.series, run.origin
        self.set_series(series, view.figures.factor)
        self.title = f"History, {unit}" if unit else "History"

        fitted = slice(max(0, origin.position + 1 - run.settings.window), origin.position + 1)
        for line, part, colour in (
            (self._whole, slice(None), blend(theme().muted, 0.55)),
            (self._fitted, fitted, theme().text),
        ):
            line.setData(self.times[part], self.levels[part], pen=colour)
        self.keys = [
            Key("50 and 90 % ranges", tint(theme().accent, 0.45), "fill"),
            Key("lags", theme().accent, "dot"),
            *([Key("what happened", theme().text, "diamond")] if run.actual is not None else []),
            *(
                [Key("not fitted", blend(theme().muted, 0.55))]
                if fitted != slice(0, len(self.times))
                else []
            ),
        ]

        left, right = self.view.viewRange()[0]
        stays = before and before.forecast.run.series is series
        stays = stays and left < time_of(origin.as_of) and time_of(origin.target_date) < right
        if self.gesture is None and stays:
            self.fit_levels()
        elif self.gesture is None:
            self.frame()

    def show_selection(self, view: View) -> None:
        self.shown, self.is_filled = view, True
        self.repaint_soon()

    def frame(self) -> None:
        run = self.shown.forecast.run
        origin, reach = run.origin, run.fits.training.rows.lags[-1]
        left = self.times[max(0, origin.position - max(6 * origin.horizon, 3 * reach))]
        right, span = time_of(origin.target_date), time_of(origin.target_date) - self.times[0]
        right += (0.04 if run.actual is None else 0.12) * (right - left)
        self.view.setLimits(
            xMin=self.times[0] - 0.02 * span, xMax=max(right, self.times[-1]) + 0.25 * span
        )
        self.view.setXRange(left, right, padding=0)
        self.fit_levels()

    def also_in_view(self) -> Floats:
        """All members' range, so that no selection moves the axis."""
        return self.shown.figures.factor * self.shown.forecast.run.outcome.quantile([0.01, 0.99])

    def draw(self, canvas: Canvas) -> None:
        forecast, factor, colours = self.shown.forecast, self.shown.figures.factor, theme()
        run, origin, area = forecast.run, forecast.run.origin, canvas.area
        now, due = canvas.x(time_of(origin.as_of)), canvas.x(time_of(origin.target_date))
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
            x, y = canvas.x(self.times[position]), canvas.y(self.levels[position])
            canvas.mark(x, y, "dot", colours.accent)
        if run.actual is not None:
            when = canvas.x(self.times[origin.position + origin.horizon])
            canvas.mark(when, canvas.y(factor * run.actual), "diamond", colours.text)

        held = origin.position if self.gesture is None else self._dragged_to
        x, label = canvas.x(self.times[held]), f"as of {day(moment_of(run.series, held))}"
        canvas.line(x, area.top(), x, area.bottom(), colours.accent)
        fits_left = x - canvas.width_of(label) - 10 > area.left()
        canvas.tag(x, area.top() + 7, label, colours.panel, colours.accent, anchor=fits_left)

    def read_out(self, x: float, y: float) -> str:
        series, position = self.shown.forecast.run.series, self.position_at(x)
        level = self.shown.figures.level
        if x > self.times[-1]:
            return level(y / self.shown.figures.factor)
        return f"{day(moment_of(series, position))}: {level(series.values[position])}"

    def can_drag(self, canvas: Canvas, point: QPointF) -> bool:
        origin = self.shown.forecast.run.origin
        self._dragged_to = origin.position
        offset = point.x() - canvas.x(time_of(origin.as_of))
        return abs(offset) <= REACH

    def drag(self, x: float, y: float, finished: bool) -> None:
        position = self.position_at(float(np.clip(x, *self.view.viewRange()[0])))
        if finished or position != self._dragged_to:
            self._dragged_to = position
            moment = moment_of(self.shown.forecast.run.series, position)
            self.as_of_dragged.emit(moment, self.gesture, finished)
            self.repaint_soon()
