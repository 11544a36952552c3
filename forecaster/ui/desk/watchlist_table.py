"""The watchlist as a table, in which today's quotes can be typed."""

from collections.abc import Sequence

from PySide6.QtCore import QAbstractItemModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QStyledItemDelegate, QWidget

from forecaster.desk.watchlist import Topic
from forecaster.desk.watchlist_status import RowStatus
from forecaster.report.ticket_text import EDGE
from forecaster.report.watchlist import tables, words
from forecaster.report.watchlist.tables import WATCHLIST_COLUMNS
from forecaster.ui.desk.pasting import PasteQuotes
from forecaster.ui.result_table import LEFT, FittedTable
from forecaster.ui.theme import theme
from forecaster.ui.widgets.labels import tooltip

Index = QModelIndex | QPersistentModelIndex
LOOK, MARKET = WATCHLIST_COLUMNS.index("Look"), WATCHLIST_COLUMNS.index("Market")
HELPS = {
    "Series": "Double-click a row, or press Enter, to open its analysis.",
    "Look": "Why the row needs a look. Such rows come first.",
    "Last": "The last value that the forecast had. Rates are in percent.",
    "Age": "Days from that value to today.",
    "For": "The date that is forecast, which for a contract is its fixing.",
    "Forecast": "The outcome's median, or for a contract its mean.",
    "5": "The lower end of the outcome's 90 % range.",
    "95": "The upper end of the outcome's 90 % range.",
    "Change": "Of the forecast, since the previous one in the archive.",
    "Market": "Type today's quote here, as 3.21 or 3.20/3.22, or paste a column of them.",
    "From": "An implied rate comes from deposit rates, and is only a proxy for a quote.",
    "Edge": EDGE,
    "View": "By your selection or weight, and for a contract by your odds at the meetings too.",
    "Coverage": "How many of the scored outcomes fell inside their 90 % range.",
    "Fit": "Whether the networks are fitted anew each morning, or else how many days old they are.",
}


class QuoteEditor(QStyledItemDelegate):
    """It edits the row's typed quote, not the rate that the cell shows."""

    def __init__(self, table: "WatchlistTable") -> None:
        super().__init__(table)
        self._table = table

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        if not editor.property("modified"):
            editor.setProperty("text", words.quote(self._table.statuses[index.row()].watch))

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        """Report a typed quote. Merely passing through an old one must not make it today's."""
        if editor.property("modified"):
            self._table.put_quotes(index.row(), [editor.property("text")])


class WatchlistTable(FittedTable):
    """A row for each watched forecast, those that need a look first."""

    row_opened = Signal()
    quotes_typed = Signal(
        object, object
    )  # the topics from a row down, and a text for the first few

    def __init__(self) -> None:
        super().__init__("Watchlist", HELPS, elastic=LOOK)
        self.statuses: Sequence[RowStatus] = ()
        self.allow_typing()
        self.setItemDelegateForColumn(MARKET, QuoteEditor(self))
        self.activated.connect(self._activated)
        PasteQuotes(self, self.put_quotes)

    def put_quotes(self, first: int, texts: list[str]) -> None:
        """Report quotes for the rows from this one down."""
        self.quotes_typed.emit([each.watch.topic for each in self.statuses[first:]], texts)

    @property
    def chosen(self) -> RowStatus | None:
        """Return the current row, if there is one."""
        at = self.currentRow()
        return self.statuses[at] if 0 <= at < len(self.statuses) else None

    def choose(self, topic: Topic | None) -> None:
        """Make a topic's row the current one or, failing that, the row in its place."""
        topics = [each.watch.topic for each in self.statuses]
        at = topics.index(topic) if topic in topics else min(self.currentRow(), len(topics) - 1)
        self.setCurrentCell(max(at, 0), max(self.currentColumn(), 0))

    def show_statuses(self, statuses: Sequence[RowStatus]) -> None:
        """Show these rows, and keep the current one."""
        before = self.chosen
        if [each.watch.topic for each in statuses] != [e.watch.topic for e in self.statuses]:
            self.reset()  # closes an editor, whose quote would land in another row
        self.statuses, texts = statuses, tables.watchlist_text(statuses)
        self.show_rows(texts, lambda: tables.unrounded(tables.watchlist_cells(statuses)))
        for row, status in enumerate(statuses):
            self._style_row(row, status)
        for title in filter(None, map(self.horizontalHeaderItem, range(LOOK + 1))):
            title.setTextAlignment(LEFT)
        self.choose(before.watch.topic if before else None)

    def _style_row(self, row: int, status: RowStatus) -> None:
        colours, fixed = theme(), Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        ink = QColor(colours.text if status.is_of_today else colours.muted)
        for column in range(len(WATCHLIST_COLUMNS)):
            cell, is_quote = self.cell(row, column), column == MARKET and status.watch.topic.ticket
            cell.setFlags(fixed | Qt.ItemFlag.ItemIsEditable if is_quote else fixed)
            cell.setForeground(ink)
            if column <= LOOK:
                cell.setTextAlignment(LEFT)
                cell.setToolTip(tooltip(cell.text()) if cell.text() else "")
        alarm = colours.error if "failed" in status.flags else colours.warning
        self.cell(row, LOOK).setForeground(QColor(alarm))

    def _activated(self, index: QModelIndex) -> None:
        if not index.flags() & Qt.ItemFlag.ItemIsEditable:
            self.row_opened.emit()
