"""The cluster table, through which the keyboard selects, beside the current cluster's weights."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QWidget

from forecaster.models.ensemble.likelihood import ErrorBar
from forecaster.report.cluster_tables import COLUMNS, cluster_cells, cluster_table
from forecaster.ui.forecast.view import ForecastView
from forecaster.ui.forecast.weights_plot import WeightsPlot
from forecaster.ui.result_table import FittedTable
from forecaster.ui.theme import theme
from forecaster.ui.widgets import layouts

HELPS = {title.split()[0]: text for title, _, text in COLUMNS} | {
    "Cluster": "Space ticks the current cluster, and Enter keeps it alone."
}
State, Modifier = Qt.CheckState, Qt.KeyboardModifier


class ClusterTable(FittedTable):
    """A row for each cluster, with a check box that keeps it."""

    picked = Signal(object, object)  # members, and the modifiers that a click on them would have
    hovered = Signal(object)

    def __init__(self) -> None:
        super().__init__("Clusters", HELPS)
        self.lead = 44  # for the check box and the colour
        self.itemChanged.connect(lambda item: self._pick(item.row(), Modifier.ControlModifier))
        self.cellDoubleClicked.connect(self._keep_alone)
        self.itemSelectionChanged.connect(self._preview)

    def show_clusters(self, view: ForecastView, optima: dict[int, ErrorBar]) -> None:
        """Show the clusters, with those of their optima that are known."""
        self._view, shown = view, (view.forecast, view.number_format, optima)
        self.blockSignals(True)
        self.show_rows(cluster_table(*shown), partial(cluster_cells, *shown))
        for row, cluster in enumerate(view.forecast.clusters):
            cell = self.cell(row, 0)
            partly = State.PartiallyChecked if cluster.kept else State.Unchecked
            cell.setData(Qt.ItemDataRole.DecorationRole, QColor(theme().cluster(cluster.id)))
            cell.setCheckState(State.Checked if cluster.kept == cluster.size else partly)
        if self.currentRow() < 0:
            self.setCurrentCell(0, 0)
        self.blockSignals(False)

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


class ClusterDetails(QWidget):
    """The cluster table, beside the current cluster's weights."""

    def __init__(self) -> None:
        super().__init__()
        self.table, self.weights = ClusterTable(), WeightsPlot()
        self.setLayout(layouts.row((self.table, 3), (self.weights, 1)))
        self.table.itemSelectionChanged.connect(self._show_weights)

    def show_clusters(self, view: ForecastView, optima: dict[int, ErrorBar]) -> None:
        """Show the clusters, and the weights of the current one."""
        self._view = view
        self.table.show_clusters(view, optima)
        self._show_weights()

    def _show_weights(self) -> None:
        self.weights.show_cluster(self._view, self._view.forecast.clusters[self.table.currentRow()])
