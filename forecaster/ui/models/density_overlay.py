"""The kept densities of several runs on one axis."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from forecaster.arrays import Floats
from forecaster.models.distributions import Density
from forecaster.models.ensemble.forecast import Forecast
from forecaster.report.chart_data.chart import Key
from forecaster.report.chart_data.densities import POINTS, TITLES, DensityKind, heights_at, sampled
from forecaster.report.chart_data.layers import Curve
from forecaster.report.formatting import NumberFormat
from forecaster.report.palette import Colour
from forecaster.report.text_tables import Cells
from forecaster.ui.plots.canvas import Canvas
from forecaster.ui.plots.layers import draw_layers
from forecaster.ui.plots.plot import Plot

KEY_LENGTH = 18


class ComparedRun(NamedTuple):
    """A named run, or the current one, with its colour."""

    name: str
    forecast: Forecast
    colour: Colour
    is_named: bool = True

    @property
    def number_format(self) -> NumberFormat:
        """Return the format in which the run is shown."""
        return NumberFormat.for_run(self.forecast.run)


def _shortened(name: str) -> str:
    """Shorten a name in the middle, as runs' names often differ only at the end."""
    half = KEY_LENGTH // 2
    return name if len(name) <= KEY_LENGTH else f"{name[:half]}…{name[1 - half :]}"


class DensityOverlay(Plot):
    """The outcome or model densities of several runs."""

    def __init__(self, kind: DensityKind, help: str) -> None:
        super().__init__(TITLES[kind], help, ("bottom",))
        self._kind = kind
        self.entries: Sequence[ComparedRun] = ()
        self.view.setMouseEnabled(True, False)

    def show_entries(self, entries: Sequence[ComparedRun]) -> None:
        """Show these runs, which must share one unit."""
        self.entries, self.is_filled = entries, bool(entries)
        title = TITLES[self._kind]
        self.title = entries[0].number_format.titled(title) if entries else title
        # Keys that do not fit are left off the end, and only the current run is in no list.
        self.keys = [
            Key(_shortened(name), colour, "line" if is_named else "dashes")
            for name, _, colour, is_named in sorted(entries, key=lambda each: each.is_named)
        ]
        self.axes["bottom"].setVisible(bool(entries))
        if entries:
            self.frame()
        self.repaint_soon()

    def _density(self, entry: ComparedRun) -> Density:
        return getattr(entry.forecast, self._kind).kept

    def _heights(self, entry: ComparedRun, values: Floats) -> Floats:
        return heights_at(self._density(entry), values, entry.number_format.factor)

    def frame(self) -> None:
        ends, peaks = [], []
        for entry in self.entries:
            density, factor = self._density(entry), entry.number_format.factor
            low, high = density.interval(0.96)
            margin = 0.3 * (high - low) or np.ptp(density.grid)
            ends += [factor * (low - margin), factor * (high + margin)]
            peaks.append(density.heights.max() / factor)
        self.view.setXRange(min(ends), max(ends), padding=0)
        self.view.setYRange(0, 1.08 * max(peaks), padding=0)

    def draw(self, canvas: Canvas) -> None:
        for entry in self.entries:
            values = sampled(self._density(entry), canvas.x_range, entry.number_format.factor)
            curve = Curve(*values, entry.colour, fill=entry.colour.at(0.16))
            dashes = curve._replace(mark="dashes", fill=None)
            draw_layers(canvas, [curve if entry.is_named else dashes])

    def read_out(self, x: float, y: float) -> str:
        entry = min(self.entries, key=lambda each: abs(self._heights(each, np.array([x]))[0] - y))
        return f"{entry.name}: {entry.number_format.level(x / entry.number_format.factor, 1)}"

    def cells(self) -> Cells:
        low, high = self.view.viewRange()[0]
        values = np.linspace(low, high, POINTS)
        heights = [self._heights(entry, values) for entry in self.entries]
        header = [
            f"Value {self.entries[0].number_format.unit}".strip(),
            *(e.name for e in self.entries),
        ]
        return [header, *np.column_stack([values, *heights]).tolist()]
