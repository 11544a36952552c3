"""The axis at the bottom of a plot, which can show dates."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF

from forecaster.report.chart_data.axes import date_label

FIRST_DAY, LAST_DAY = -690_000, 2_300_000  # within the years that a date can have
END = 10  # pixels between the axis and the right edge
# For ticks a number of days, months or years apart: the days in one, and the pixels for a label.
SPACINGS = (
    ("D", 1, 95, (1, 2, 7, 14)),
    ("M", 30, 70, (1, 2, 3, 6)),
    ("Y", 365, 45, (1, 2, 5, 10, 20, 50, 200)),
)


class TimeAxis(pg.AxisItem):  # type: ignore[misc]
    """An axis of plain numbers or, once it is dated, of days since 1970."""

    is_dated = False

    def set_dated(self, is_dated: bool) -> None:
        """Switch between dates and numbers."""
        if is_dated != self.is_dated:
            self.is_dated, self.picture = is_dated, None

    def setTicks(self, ticks: Any) -> None:
        """Set the ticks. The same ones again would have the axis drawn afresh, which is slow."""
        if ticks != self._tickLevels:
            super().setTicks(ticks)

    def boundingRect(self) -> QRectF:
        """Reach to the plot's edges, as pyqtgraph leaves out a label that passes these bounds."""
        box: QRectF = super().boundingRect()
        return box.adjusted(-self.x(), 0, END, 0) if self.orientation == "bottom" else box

    def tickValues(self, low: float, high: float, pixels: float) -> Any:
        if not self.is_dated or not FIRST_DAY < low < high < LAST_DAY:
            return super().tickValues(low, high, pixels)[:1]
        for unit, days, room, counts in SPACINGS:
            for count in counts:
                if count * days * pixels / (high - low) >= room:
                    first, last = np.floor([low, high]).astype("M8[D]").astype(f"M8[{unit}]")
                    ticks = np.arange(first, last + 1)
                    ticks = ticks[(ticks.astype(int) + 1970 * (unit == "Y")) % count == 0]
                    return [(days, ticks.astype("M8[D]").astype(float).tolist())]
        return []

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> Any:
        if not self.is_dated or not all(FIRST_DAY < each < LAST_DAY for each in values):
            return super().tickStrings(values, scale, spacing)
        return [date_label(each, spacing) for each in values]
