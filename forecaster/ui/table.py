"""A table of figures that copies into a spreadsheet as cells."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from forecaster.report.cells import Cells
from forecaster.ui.export.files import offer_csv
from forecaster.ui.text import copy_cells, scaled_font, tooltip

Align = Qt.AlignmentFlag


class FigureTable(QTableWidget):
    def __init__(self, name: str, helps: Mapping[str, str] | None = None) -> None:
        """`helps` has the tooltips, by the first word of a column's title."""
        super().__init__()
        self.cells: Callable[[], Cells] = list  # the figures in full, to copy
        self._helps = helps or {}
        self.setAccessibleName(name)
        self.setFont(scaled_font(0.95))
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.horizontalHeader().setDefaultAlignment(Align.AlignRight | Align.AlignVCenter)
        self.horizontalHeader().setHighlightSections(False)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(10)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        copy = QAction("Copy table", self, shortcut=QKeySequence(QKeySequence.StandardKey.Copy))
        copy.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        copy.triggered.connect(lambda: copy_cells(self.cells()))
        self.addAction(copy)
        offer_csv(self, lambda: self.cells())
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)

    def show_rows(self, rows: Cells, cells: Callable[[], Cells]) -> None:
        header, *body = list(rows) or [[]]
        self.cells = cells
        self.setColumnCount(len(header))
        self.setRowCount(len(body))
        for column, title in enumerate(map(str, header)):
            if (old := self.horizontalHeaderItem(column)) and old.text() == title:
                continue
            self.setHorizontalHeaderItem(column, item := QTableWidgetItem(title))
            if about := self._helps.get(title.partition(" ")[0]):
                item.setToolTip(tooltip(about))
            if not column:
                item.setTextAlignment(Align.AlignLeft | Align.AlignVCenter)
                self.horizontalHeader().setSectionResizeMode(
                    0, QHeaderView.ResizeMode.ResizeToContents
                )
        for row, values in enumerate(body):
            for column, value in enumerate(values):
                self.cell(row, column).setText(str(value))

    def cell(self, row: int, column: int) -> QTableWidgetItem:
        if (item := self.item(row, column)) is None:
            self.setItem(row, column, item := QTableWidgetItem())
            item.setTextAlignment(
                (Align.AlignRight if column else Align.AlignLeft) | Align.AlignVCenter
            )
        return item
