"""A small plot of some lines or points."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from forecaster.model.network import Floats
from forecaster.report.cells import Cells
from forecaster.report.surface.terrain import Scale
from forecaster.ui.plots.canvas import Canvas, Colour
from forecaster.ui.plots.plot import Key, Plot
from forecaster.ui.theme import theme


class Trace(NamedTuple):
    name: str
    x: Floats
    y: Floats
    colour: Colour
    mark: str = "line"  # or dashes, dot, fill for bars


class LinesPlot(Plot):
    """The key is drawn inside the plot, as its title leaves no room."""

    def __init__(self, title: str, help: str, across: str, key_corner: int = 0) -> None:
        """`key_corner` is 0 for the upper right, and 1 for the lower right."""
        super().__init__(title, help, ("left", "bottom"))
        self.plotItem.getAxis("left").setWidth(44)
        self.plotItem.getAxis("bottom").setTickDensity(1.4)
        self.cursor_at: float | None = None
        self._across, self._corner = across, key_corner
        self._traces: Sequence[Trace] = ()
        self._inner_keys: list[Key] = []

    def show_traces(self, traces: Sequence[Trace], scale: Scale, last: float | None = None) -> None:
        """Over the scale upwards, and across up to `last` or the traces' end."""
        self._traces, self._scale, self.is_filled = traces, scale, True
        self._inner_keys = [Key(t.name, t.colour, t.mark) for t in traces if len(traces) > 1]
        first = min(trace.x.min() for trace in traces)
        last = max(trace.x.max() for trace in traces) if last is None else last
        margin = {"fill": 0.6, "dot": (last - first) / 30}.get(traces[0].mark, 0)
        self.view.setRange(xRange=(first - margin, last + margin), yRange=(-0.04, 1.04), padding=0)
        self.plotItem.getAxis("left").setTicks([scale.ticks()])
        self.repaint_soon()

    def draw(self, canvas: Canvas) -> None:
        area, colours = canvas.area, theme()
        if self.cursor_at is not None:
            at = canvas.x(self.cursor_at)
            canvas.line(at, area.top(), at, area.bottom(), colours.muted, dashed=True)
        for trace in self._traces:
            x, y = canvas.x(trace.x), canvas.y(self._scale.levels(trace.y))
            if trace.mark == "dot":
                canvas.dots(x, y, trace.colour, 5 if len(x) < 200 else 3)
            elif trace.mark == "fill":
                half = 0.35 * (canvas.x(1.0) - canvas.x(0.0))
                for middle, top in zip(x.tolist(), y.tolist(), strict=True):
                    canvas.box(middle - half, top, middle + half, area.bottom(), trace.colour)
            else:
                canvas.curve(x, y, trace.colour, trace.mark == "dashes")
        pitch = canvas.painter.fontMetrics().height()
        top = area.bottom() - pitch * len(self._inner_keys) - 8 if self._corner else area.top()
        for row, key in enumerate(self._inner_keys):
            middle = top + pitch * (row + 0.5)
            canvas.text(area.right() - 18, middle, key.text, colours.muted, 1)
            canvas.mark(area.right() - 8, middle, key.mark, key.colour)

    def read_out(self, x: float, y: float) -> str:
        def nearest(trace: Trace) -> tuple[float, str]:
            across = (trace.x - x) / np.ptp(self.view.viewRange()[0])
            away = np.hypot(across, (self._scale.levels(trace.y) - y) / 4)
            at = away.argmin()
            return away[at], f"{self._across} {trace.x[at]:.4g}: {trace.name} {trace.y[at]:.3g}"

        return min(map(nearest, self._traces))[1]

    def cells(self) -> Cells:
        yield ["Line", self._across.capitalize(), "Value"]
        for trace in self._traces:
            yield from ([trace.name, *point] for point in np.c_[trace.x, trace.y].tolist())
