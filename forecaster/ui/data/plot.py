"""The chosen series as it was read, with its findings marked."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, Qt, Signal

from forecaster.data.findings import Finding
from forecaster.data.series import Series
from forecaster.features.origin import moment_of
from forecaster.report.chart_data.axes import times_of
from forecaster.report.chart_data.chart import Key
from forecaster.report.formatting import day
from forecaster.report.palette import MUTED, Colour
from forecaster.ui.plots.canvas import Canvas
from forecaster.ui.plots.plot import REACH
from forecaster.ui.plots.time_plot import TimePlot
from forecaster.ui.theme import theme, tint

AROUND = 40  # observations in view on each side of one that is jumped to
MOST_MARKED = 300
LEFT_OUT = MUTED.at(0.5)


class SeriesPlot(TimePlot):
    position_picked = Signal(int)

    def __init__(self) -> None:
        super().__init__("Series", "Click a value to correct or exclude it. Scroll to zoom.")
        self._read, self._used = self.new_line(LEFT_OUT), self.new_line()
        self.findings: Sequence[Finding] = ()
        self.position: int | None = None
        self._pointed, self._left_out = 0, list[Key]()

    def show_series(self, series: Series, used: Series) -> None:
        """Plot a series, of which the range and frequency leave `used`."""
        is_another = not self.is_filled or (self.series.name, self.series.dates is None) != (
            series.name,
            series.dates is None,
        )
        was_whole = is_another or self._shows_all()
        self.set_series(series)
        self.findings, self.position, self.is_filled = (), None, True
        self.title = "Series" if series.unit == "none" else f"Series, {series.unit}"
        is_sampled = used is not series
        self._read.setData(self.times, series.values)
        self._read.setVisible(is_sampled)
        self._used.setData(times_of(used), used.values)
        self._left_out = [Key("left out", LEFT_OUT)] * is_sampled
        margin = 0.02 * (self.times[-1] - self.times[0]) + 3 * (
            self.times[-1] - self.times[-2:][0] or 1
        )
        self.view.setLimits(xMin=self.times[0] - margin, xMax=self.times[-1] + margin)
        self.frame() if was_whole else self.fit_levels()

    def draw_margins(self, canvas: Canvas) -> None:
        self.keys = [Key("findings", Colour(2), "fill")] * bool(self.findings) + self._left_out
        super().draw_margins(canvas)

    def _shows_all(self) -> bool:
        left, right = self.view.viewRange()[0]
        return bool(left <= self.times[0] and self.times[-1] <= right)

    def frame(self) -> None:
        self._show_between(0, len(self.times))

    def _show_between(self, first: int, last: int) -> None:
        ends = self.times[[max(first, 0), min(last, len(self.times) - 1)]]
        self.view.setXRange(*ends, padding=0.02)
        self.fit_levels()

    def mark(self, position: int, zoom_to: int | None = None) -> None:
        """Mark a value and bring it into view, zooming in on the stretch up to `zoom_to`."""
        self.position, (left, right) = position, self.view.viewRange()[0]
        if zoom_to is not None or not left <= self.times[position] <= right:
            self._show_between(position - AROUND, (zoom_to or position) + AROUND)
        self.repaint_soon()

    def draw(self, canvas: Canvas) -> None:
        area, (left, right) = canvas.area, canvas.x_range
        seen = [
            f for f in self.findings if self.times[f.last] >= left and self.times[f.first] <= right
        ]
        for finding in seen[-MOST_MARKED:]:
            start, end = canvas.x(self.times[[finding.first, finding.last]].clip(left, right))
            canvas.box(
                start - 1, area.top(), end + 1, area.bottom(), tint(theme().cluster(2), 0.25)
            )
        if self.position is not None:
            x, y = canvas.x(self.times[self.position]), canvas.y(self.levels[self.position])
            canvas.mark(x, y, "diamond", theme().accent)

    def read_out(self, x: float, y: float) -> str:
        position = self.position_at(x)
        return f"{day(moment_of(self.series, position))}: {self.levels[position]:.10g}"

    def hover(self, canvas: Canvas, point: QPointF | None) -> bool:
        if point is None:
            return False
        away = (canvas.x(self.times) - point.x()) ** 2 + (canvas.y(self.levels) - point.y()) ** 2
        self._pointed = int(away.argmin())
        return bool(away[self._pointed] <= (2 * REACH) ** 2)

    def click(self, modifiers: Qt.KeyboardModifier) -> None:
        self.position_picked.emit(self._pointed)
