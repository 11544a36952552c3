"""The cluster table, through which the keyboard selects, beside the current cluster's weights."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QHBoxLayout, QWidget

from forecaster.analysis.forecast import Cluster, Forecast
from forecaster.report.cells import Cells
from forecaster.ui.forecast.view import View
from forecaster.ui.forecast.weights import WeightsPlot
from forecaster.ui.table import FigureTable
from forecaster.ui.theme import theme

if TYPE_CHECKING:
    from forecaster.analysis.likelihood import ErrorBar

# Each column's title, kind of value and tooltip.
COLUMNS = (
    ("Cluster", "id", "Space ticks the current cluster, and Enter keeps it alone."),
    ("Size", "count", "Networks in the cluster."),
    ("Stuck", "count", "Networks that a restart from the best fit beats on their own resample."),
    ("Mean", "level", "The mean of the cluster's forecasts."),
    ("St. error", "difference", "The standard deviation of the cluster's forecasts."),
    ("Optimum", "level", "The forecast after refitting the cluster's best network to all rows."),
    (
        "± ML",
        "difference",
        "The maximum-likelihood standard error; at a local optimum it misleads.",
    ),
    ("Misfit", "share", "That optimum's mean squared error against the best fit's, less 1."),
)
State, Modifier = Qt.CheckState, Qt.KeyboardModifier


def _values(forecast: Forecast, cluster: Cluster, optima: dict[int, ErrorBar]) -> list[Any]:
    outputs, bar = forecast.run.members.outputs[cluster.members], optima.get(cluster.representative)
    spread = float(outputs.std(ddof=1)) if cluster.size > 1 else None
    own = [cluster.id, cluster.size, cluster.stuck, float(outputs.mean()), spread]
    if bar is None:
        return [*own, None, None, None]
    misfit = bar.mse / (forecast.run.fits.likelihood.mse or 1) - 1
    return [*own, bar.estimate, bar.standard_error, misfit]


class ClusterTable(FigureTable):
    picked = Signal(object, object)  # members, and the modifiers that a click on them would have
    hovered = Signal(object)

    def __init__(self) -> None:
        super().__init__("Clusters", {title.split()[0]: text for title, _, text in COLUMNS})
        self.itemChanged.connect(lambda item: self._pick(item.row(), Modifier.ControlModifier))
        self.cellDoubleClicked.connect(self._keep_alone)
        self.itemSelectionChanged.connect(self._preview)

    def show_clusters(self, view: View, optima: dict[int, ErrorBar]) -> None:
        self._view, self._optima = view, optima
        writers: dict[str, Callable[[float], str]] = {
            "id": "#{}".format,
            "count": "{:,}".format,
            "level": partial(view.figures.level, extra=1),
            "difference": view.figures.difference,
            "share": lambda share: f"{100 * share:+z.1f} %",
        }
        self.blockSignals(True)
        rows = [
            [
                "" if value is None else writers[kind](value)
                for value, (_, kind, _) in zip(
                    _values(view.forecast, cluster, optima), COLUMNS, strict=True
                )
            ]
            for cluster in view.forecast.clusters
        ]
        self.show_rows([[title for title, _, _ in COLUMNS], *rows], self._in_full)
        for row, cluster in enumerate(view.forecast.clusters):
            tick = self.cell(row, 0)
            partly = State.PartiallyChecked if cluster.kept else State.Unchecked
            tick.setData(Qt.ItemDataRole.DecorationRole, QColor(theme().cluster(cluster.id)))
            tick.setCheckState(State.Checked if cluster.kept == cluster.size else partly)
        if self.currentRow() < 0:
            self.setCurrentCell(0, 0)
        self.blockSignals(False)

    def _in_full(self) -> Cells:
        """Levels and differences both in the unit of the levels, so that they can be added."""
        forecast, figures = self._view.forecast, self._view.figures
        scaled = [bool(figures.unit) and kind in ("level", "difference") for _, kind, _ in COLUMNS]
        titles = zip(COLUMNS, scaled, strict=True)
        yield [
            *(title + f" ({figures.unit})" * has_unit for (title, _, _), has_unit in titles),
            "Kept",
        ]
        for cluster in forecast.clusters:
            values = zip(_values(forecast, cluster, self._optima), scaled, strict=True)
            yield [
                *(v * figures.factor if v and has_unit else v for v, has_unit in values),
                cluster.kept,
            ]

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self._pick(self.currentRow(), Modifier.ControlModifier)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._pick(self.currentRow(), event.modifiers())
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.hovered.emit(None)
        super().focusOutEvent(event)

    def _pick(self, row: int, modifiers: Qt.KeyboardModifier = Modifier.NoModifier) -> None:
        self.picked.emit(self._view.forecast.clusters[row].members, modifiers)

    def _keep_alone(self, row: int, column: int) -> None:
        if column:  # in the first column, clicks are for the tick
            self._pick(row)

    def _preview(self) -> None:
        self.hovered.emit(self._view.forecast.clusters[self.currentRow()].members)


class Details(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.table, self.weights = ClusterTable(), WeightsPlot()
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.table, 7)
        layout.addWidget(self.weights, 3)
        self.table.itemSelectionChanged.connect(self._show_weights)

    def show_clusters(self, view: View, optima: dict[int, ErrorBar]) -> None:
        self._view = view
        self.table.show_clusters(view, optima)
        self._show_weights()

    def _show_weights(self) -> None:
        self.weights.show_cluster(self._view, self._view.forecast.clusters[self.table.currentRow()])
