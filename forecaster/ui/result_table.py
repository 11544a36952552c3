"""A table of figures that copies into a spreadsheet as cells."""

from collections.abc import Callable, Iterable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableView, QTableWidget, QTableWidgetItem

from forecaster.report.text_tables import Cells
from forecaster.ui.save_dialogs import offer_csv
from forecaster.ui.widgets.labels import copy_cells, scaled_font, tooltip

Align = Qt.AlignmentFlag
FITTED = QHeaderView.ResizeMode.ResizeToContents
LEFT, RIGHT = (side | Align.AlignVCenter for side in (Align.AlignLeft, Align.AlignRight))
PADDING, WIDEST, NARROWEST = 12, 260, 120  # pixels, of a fitted column


def set_up_table(table: QTableView, name: str) -> None:
    """Give a table the look that all tables of results have."""
    table.setAccessibleName(name)
    table.setFont(scaled_font(0.95))
    table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
    table.horizontalHeader().setDefaultAlignment(RIGHT)
    table.horizontalHeader().setHighlightSections(False)
    table.verticalHeader().hide()
    table.verticalHeader().setMinimumSectionSize(10)
    table.verticalHeader().setDefaultSectionSize(table.fontMetrics().height() + 6)
    table.setShowGrid(False)
    table.setWordWrap(False)
    table.setTabKeyNavigation(False)
    table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)


def fit_columns(table: QTableWidget, columns: Iterable[int], most: int = 300) -> None:
    """Make columns a little wider than their texts, once, which is quicker than at each change."""
    header = table.horizontalHeader()
    for at in columns:
        width = max(table.sizeHintForColumn(at) + 8, header.sectionSizeHint(at))
        header.resizeSection(at, min(width, most))


class ResultTable(QTableWidget):
    """A table of results. `helps` has the tooltips, by the first word of a column's title."""

    def __init__(self, name: str, helps: Mapping[str, str] | None = None) -> None:
        super().__init__()
        self.cells: Callable[[], Cells] = list  # the figures in full, to copy
        self._helps = helps or {}
        set_up_table(self, name)
        self.setEditTriggers(self.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        copy = QAction("Copy table", self, shortcut=QKeySequence(QKeySequence.StandardKey.Copy))
        copy.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        copy.triggered.connect(lambda: copy_cells(self.cells()))
        self.addAction(copy)
        offer_csv(self, lambda: self.cells())
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)

    def show_rows(self, rows: Cells, cells: Callable[[], Cells]) -> None:
        """Show a header and rows as text. `cells` gives them in full, to copy or save."""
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
                item.setTextAlignment(LEFT)
                self.horizontalHeader().setSectionResizeMode(0, FITTED)
        for row, values in enumerate(body):
            for column, value in enumerate(values):
                self.cell(row, column).setText(str(value))

    def allow_typing(self) -> None:
        """Let the user type in the cells that are editable."""
        trigger = self.EditTrigger
        self.setEditTriggers(trigger.DoubleClicked | trigger.AnyKeyPressed | trigger.EditKeyPressed)

    def fit_height(self, rows: int) -> None:
        """Take the height of the header and this many rows."""
        self.setFixedHeight((rows + 1) * self.verticalHeader().defaultSectionSize() + 10)

    def cell(self, row: int, column: int) -> QTableWidgetItem:
        """Return a cell, which is made when it is first needed."""
        if (item := self.item(row, column)) is None:
            self.setItem(row, column, item := QTableWidgetItem())
            item.setTextAlignment(RIGHT if column else LEFT)
        return item


class FittedTable(ResultTable):
    """A table whose columns fit their texts, and share the room that is left.

    An `elastic` column is of words. It alone may be very wide, and it gives way to the figures.
    """

    def __init__(self, name: str, helps: Mapping[str, str], elastic: int | None = None) -> None:
        super().__init__(name, helps)
        self._elastic, self._widths = elastic, list[int]()
        self.lead = 0  # pixels in the first column, beside its text
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)

    def show_rows(self, rows: Cells, cells: Callable[[], Cells]) -> None:
        texts = [[*map(str, each)] for each in rows]
        super().show_rows(texts, cells)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        advance, self._widths = self.fontMetrics().horizontalAdvance, []
        for at, (_, *body) in enumerate(zip(*texts, strict=True)):
            longest = max(map(advance, sorted(body, key=len)[-3:]), default=0)
            width = longest + PADDING + self.lead * (not at)
            width = max(width, self.horizontalHeader().sectionSizeHint(at))
            self._widths.append(width if at == self._elastic else min(width, WIDEST))
        self.share_width()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.share_width()

    def share_width(self) -> None:
        """Size the columns that are not hidden."""
        widths = {at: each for at, each in enumerate(self._widths) if not self.isColumnHidden(at)}
        spare = self.viewport().width() - sum(widths.values())
        for place, (at, width) in enumerate(widths.items()):
            if spare < 0 and at == self._elastic:
                width = min(width, max(width + spare, NARROWEST))
            self.setColumnWidth(at, width + (max(spare, 0) + place) // len(widths))
