"""The archive: each topic's forecasts as they were issued, and all of them as a file."""

from functools import lru_cache
from pathlib import Path
from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtGui import QColor, QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QHeaderView, QTableView, QVBoxLayout, QWidget

from forecaster.analysis.watch.archive import Archive, Ledger
from forecaster.analysis.watch.watchlist import Topic
from forecaster.errors import ForecasterError
from forecaster.report.cells import csv_file
from forecaster.report.content import written
from forecaster.report.saving import save
from forecaster.report.watch import words
from forecaster.report.watch.tables import LEDGER, archive_rows, ledger_row
from forecaster.ui.controller import Controller
from forecaster.ui.export.files import ask_where, originals_of
from forecaster.ui.fields import Picker, button
from forecaster.ui.jobs import Jobs
from forecaster.ui.table import Align
from forecaster.ui.text import Label, scaled_font, tooltip
from forecaster.ui.theme import theme
from forecaster.ui.watch.board import HELPS as BOARD_HELPS
from forecaster.ui.watch.board import Index

Role = Qt.ItemDataRole
HELD = LEDGER.index("Held")
HELPS = BOARD_HELPS | {
    "As": "The date of the last value that the forecast had.",
    "Issued": "The day of the morning run that made it.",
    "Fitted": "The as-of date to which its networks were fitted.",
    "Forward": "The data's market rate for the contract.",
    "Quote": "The middle of a quote that was typed on that day, before the run.",
    "Outcome": "As it stood when it was scored.",
    "Held": "Whether the outcome fell inside the 90 % range.",
    "Miss": "The outcome less the forecast.",
    "Revised": "What the source has since made of the outcome. The score does not change.",
}


@lru_cache(maxsize=200)
def _cells(ledger: Ledger, row: int) -> list[object]:
    return ledger_row(ledger.topic, ledger.entry(-1 - row))


class Entries(QAbstractTableModel):
    """Newest first. Only the rows in view are ever written out."""

    ledger: Ledger | None = None

    def show(self, ledger: Ledger | None) -> None:
        self.beginResetModel()
        self.ledger = ledger
        self.endResetModel()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.ledger) if self.ledger else 0

    def columnCount(self, parent: Index | None = None) -> int:
        return len(LEDGER)

    def headerData(self, at: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation != Qt.Orientation.Horizontal:
            return None
        if role == Role.ToolTipRole:
            return tooltip(HELPS[LEDGER[at].partition(" ")[0]])
        return LEDGER[at] if role == Role.DisplayRole else None

    def data(self, index: Index, role: int = 0) -> Any:
        if role == Role.TextAlignmentRole:
            return Align.AlignRight | Align.AlignVCenter
        if not self.ledger or role not in (Role.DisplayRole, Role.ForegroundRole):
            return None
        cells = _cells(self.ledger, index.row())
        if role == Role.ForegroundRole:
            return QColor(theme().warning) if cells[HELD] is False else None
        return written(cells[index.column()])


class ArchiveSection(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller, self.jobs, self._archive = controller, Jobs(self), Archive()
        self.topics, self.entries, self.table = Picker(), Entries(self), QTableView()
        self.export = button("Export all…", "Every archived forecast, with its quantiles, as CSV.")
        self.track, self.message = Label(role="muted", wrap=True), Label(role="accent", wrap=True)
        self.topics.setAccessibleName("Archived row")
        self._dress_table()
        top, page = QHBoxLayout(), QVBoxLayout(self)
        top.addWidget(self.topics, 1)
        top.addWidget(self.export)
        page.setContentsMargins(10, 8, 10, 2)
        page.addLayout(top)
        for part in (self.message, self.track, self.table):
            page.addWidget(part, part is self.table)
        self.topics.activated.connect(self._show_ledger)
        self.export.clicked.connect(lambda: ask_where(self, "Archive", {".csv": "CSV"}, self._save))
        controller.changed.connect(self.show_document)
        self._show_ledger()

    def _dress_table(self) -> None:
        table = self.table
        table.setModel(self.entries)
        table.setAccessibleName("Archive")
        table.setFont(scaled_font(0.95))
        table.setShowGrid(False)
        table.setWordWrap(False)
        table.setTabKeyNavigation(False)
        table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        table.horizontalHeader().setDefaultAlignment(Align.AlignRight | Align.AlignVCenter)
        table.horizontalHeader().setHighlightSections(False)
        table.verticalHeader().hide()
        table.verticalHeader().setDefaultSectionSize(table.fontMetrics().height() + 6)

    def showEvent(self, event: QShowEvent) -> None:
        self.show_document()

    def show_document(self) -> None:
        document = self._controller.document
        if not document or not self.isVisible():
            return
        watched = {each.topic for each in document.watchlist}
        names = [
            f"{words.name(topic)} · {topic.source} · {words.model(topic)}"
            + " · no longer watched" * (topic not in watched)
            for topic in (each.topic for each in document.archive)
        ]
        self.topics.show_items(names, min(max(self.topics.currentIndex(), 0), len(names) - 1))
        if document.archive is not self._archive:
            self._archive = document.archive
            self._show_ledger()

    def show_topic(self, topic: Topic) -> None:
        topics = [each.topic for each in self._archive]
        self.topics.setCurrentIndex(topics.index(topic) if topic in topics else -1)
        self._show_ledger()

    def _show_ledger(self) -> None:
        at = self.topics.currentIndex()
        self.entries.show(self._archive[at] if at >= 0 else None)
        self.track.setText(words.track(self.entries.ledger))
        self.export.setEnabled(bool(self._archive))
        self.message.say("")

    def _save(self, path: Path) -> None:
        archive, originals = self._archive, originals_of(self)

        def write(_: object) -> str:
            if path.suffix.lower() != ".csv":
                raise ForecasterError(f"End the name {path.name} in .csv.")
            save(path, csv_file(archive_rows(archive)), originals)
            return f"The archive is saved as {path.name}."

        self.jobs.start(write, self.message.say, lambda error: self.message.say(str(error)))
