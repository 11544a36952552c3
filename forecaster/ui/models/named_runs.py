"""Naming the current run, and seeing the named ones over each other."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QHideEvent
from PySide6.QtWidgets import (
    QHeaderView,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QSizePolicy,
    QWidget,
)

from forecaster.errors import ForecasterError
from forecaster.project import runs
from forecaster.project.document import Document, NamedRun
from forecaster.report.palette import TEXT, Colour
from forecaster.ui.controller import Controller
from forecaster.ui.models.comparison_table import comparison
from forecaster.ui.models.density_overlay import ComparedRun, DensityOverlay
from forecaster.ui.result_table import ResultTable, fit_columns
from forecaster.ui.theme import blend, theme
from forecaster.ui.widgets.fields import button
from forecaster.ui.widgets.labels import Label, pass_undo, tooltip
from forecaster.ui.widgets.layouts import column, panel, row, splitter

ABOUT = "Name a run to keep it. A backtest also tests each one that is ticked."
Check = Qt.CheckState


class NamedRuns(QWidget):
    """The list of named runs. Their `comparison` is for the page to place."""

    added, returned = Signal(), Signal()

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.controller = controller
        self._compared: tuple[object, ...] = ()
        self._shown: tuple[object, ...] = ()
        self._runs: tuple[NamedRun, ...] = ()
        self.name, self.list = pass_undo(QLineEdit(maxLength=80)), QListWidget()
        self.name.setAccessibleName("Name of the current run")
        self.list.setAccessibleName("Named runs")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.add = button("Add", "Keep the current forecast, as it is selected, under this name.")
        self.back = button("Return to it", "Take up this run's series, settings and selection.")
        self.remove = button("Remove", "Remove this run from the project.")
        self.problem, self.note = Label(role="error", wrap=True), Label(role="warning", wrap=True)
        self.outcome = DensityOverlay("outcome", "Where the series may be on each run's day.")
        self.model = DensityOverlay("model", "The outputs of each run's kept networks.")
        self.table = ResultTable("Runs")
        self._lay_out()

        for signal in (self.name.returnPressed, self.add.clicked):
            signal.connect(self._add)
        self.back.clicked.connect(self._go_back)
        self.remove.clicked.connect(lambda: self._edit(runs.without_run, self._picked()))
        self.list.itemChanged.connect(self._change)

    def _lay_out(self) -> None:
        heading, about = Label("Named runs", bold=True), Label(ABOUT, "muted", 0.92, wrap=True)
        self.list.setMinimumHeight(48)
        self.list.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        top = heading, about, row(self.name, self.add), self.problem
        self.setLayout(column(*top, (self.list, 1), row(self.back, self.remove), spacing=5))
        self.problem.say("")
        parts = splitter("named runs", False, {self.outcome: 25, self.model: 27, self.table: 48})
        self.comparison = panel(column(self.note, (parts, 1)))

    def hideEvent(self, event: QHideEvent) -> None:
        self.problem.say("")

    def restyle(self) -> None:
        """Colour the list for the present theme."""
        ground = blend(theme().accent, 0.25).name()  # on which each run's colour still shows
        self.list.setStyleSheet(
            f"QListView::item:selected {{ background: {ground}; color: {theme().text}; }}"
        )
        self._shown = self._compared = ()
        if document := self.controller.document:
            self.show_document(document)

    def _picked(self) -> NamedRun:
        return self._runs[self.list.currentRow()]

    def _edit(self, change: Callable[..., Document], *given: Any) -> bool:
        try:
            self.controller.replace(change(self.controller.document, *given))
        except ForecasterError as error:
            self.problem.say(str(error))
            self.restyle()  # a name that was refused goes back
            return False
        self.problem.say("")
        return True

    def _add(self) -> None:
        if self._edit(runs.with_run, self.name.text()):
            self.name.clear()
            self.list.setCurrentRow(self.list.count() - 1)
            self.added.emit()

    def _go_back(self) -> None:
        if self._edit(runs.at_named_run, self._picked()):
            self.returned.emit()

    def _change(self, item: QListWidgetItem) -> None:
        named = self._runs[self.list.row(item)]
        self._edit(runs.changed_run, named, item.text(), item.checkState() == Check.Checked)

    def show_document(self, document: Document) -> None:
        """List the document's runs."""
        if (document.evaluation.runs,) != self._shown:
            self._shown, self._runs = (document.evaluation.runs,), document.evaluation.runs
            self.name.setPlaceholderText(runs.free_name(document))
            self._show_list()

    def show_comparison(self, document: Document) -> None:
        """Lay the ticked runs and the current forecast over each other."""
        current = document.forecast if document.is_current else None
        if (self._runs, current) == self._compared:
            return
        self._compared = self._runs, current
        entries = [
            ComparedRun(each.name, each.forecast, Colour(number))
            for number, each in enumerate(self._runs, 1)
            if each.is_shown
        ]
        if current and current.has_density and all(e.forecast is not current for e in entries):
            entries.append(ComparedRun("Current", current, TEXT, is_named=False))
        self._show_entries(entries)

    def _show_list(self) -> None:
        """Show the runs in the same items, as one may be reporting its change at this moment."""
        self.list.blockSignals(True)
        while self.list.count() > len(self._runs):
            self.list.takeItem(self.list.count() - 1)
        self.list.addItems([""] * (len(self._runs) - self.list.count()))
        for at, named in enumerate(self._runs):
            item = self.list.item(at)
            item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
            item.setText(named.name)
            item.setToolTip(tooltip(f"{named.name}. Tick to show it; F2 renames it."))
            item.setData(Qt.ItemDataRole.DecorationRole, QColor(theme().cluster(at + 1)))
            item.setCheckState(Check.Checked if named.is_shown else Check.Unchecked)
        self.list.setCurrentRow(max(self.list.currentRow(), 0))
        self.list.blockSignals(False)
        for control in (self.back, self.remove):
            control.setEnabled(bool(self._runs))

    def _show_entries(self, entries: list[ComparedRun]) -> None:
        alike = [
            each for each in entries if each.number_format.unit == entries[0].number_format.unit
        ]
        others = ", ".join(each.name for each in entries if each not in alike)
        self.note.say(others and f"In another unit, and so in the table alone: {others}.")
        if not entries:
            self.note.say("Nothing to show. Tick a run, or make a forecast on the Forecast page.")
        for plot in (self.outcome, self.model):
            plot.show_entries(alike)
        rows = comparison(entries)
        self.table.show_rows(rows, lambda: rows)
        header = self.table.horizontalHeader()
        header.setSectionResizeMode(QHeaderView.ResizeMode.Interactive)
        fit_columns(self.table, range(header.count()))
