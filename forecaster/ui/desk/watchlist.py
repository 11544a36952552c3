"""The watchlist with its controls: adding and removing rows, and the morning run."""

from collections.abc import Callable
from datetime import date
from functools import partial

from PySide6.QtCore import Qt, QTimer, QUrl, Signal
from PySide6.QtGui import QAction, QDesktopServices, QKeySequence
from PySide6.QtWidgets import QCheckBox, QLineEdit

from forecaster.desk.watchlist import Topic, Watch
from forecaster.desk.watchlist_status import RowStatus, row_statuses
from forecaster.errors import ForecasterError
from forecaster.project import morning as mornings
from forecaster.project import watching
from forecaster.project.document import Document
from forecaster.report.formatting import day
from forecaster.report.watchlist import words
from forecaster.report.watchlist.desk_sheet import summary
from forecaster.ui.controller import Controller
from forecaster.ui.desk.morning_run import MorningRun
from forecaster.ui.desk.watchlist_table import WatchlistTable
from forecaster.ui.widgets import layouts
from forecaster.ui.widgets.fields import SeriesPicker, button
from forecaster.ui.widgets.labels import ElidedLabel, Label, tooltip
from forecaster.ui.widgets.page import Page

CLOCK_MS = 60_000  # a window may stay open overnight
PROBLEMS_SHOWN = 3
EMPTY = "Pick a series, type terms or horizons such as 3x6, 6x9, 1M, and press Add."
TERMS = (
    "Contracts (3x6, IMM1) or horizons (1M, 5), with the Forecast page's settings. Left empty, it "
    "is that page's horizon."
)
KEEP = (
    "Only take new inputs each morning. It keeps the Forecast page's networks and selection if "
    "they are this row's, and otherwise those of its next fit."
)


def today() -> date:
    """Return the date by the morning run's clock."""
    return mornings.clock().date()


class WatchlistTab(Page):
    """The watched rows, and the means to add, open and run them."""

    row_opened = Signal(object)
    archive_asked = Signal(object)  # for a topic

    def __init__(self, controller: Controller, morning: MorningRun) -> None:
        super().__init__(controller)
        self._morning = morning
        self._shown: object = None
        self._column: object = None  # the Forecast page's, which the picker last followed
        self.series, self.table = SeriesPicker(), WatchlistTable()
        self.terms = QLineEdit(placeholderText="3x6, 1M")
        self.add = button("Add", TERMS)
        self.run = button("Morning run", "Refresh, forecast each row, archive and save (F5).")
        self.sheet = button("Open the sheet", "The PDF. The workbook is in the same folder.")
        self.keep = QCheckBox("Keep its networks")
        self.open = button("Open", "Put this row's analysis on the Forecast page.")
        self.archive = button("Show archive", "Show this row's archived forecasts.")
        self.remove = button("Remove", "Its forecasts stay in the archive.")
        self.state, self.title = ElidedLabel(role="muted"), ElidedLabel(bold=True)
        self.reasons, self.track = ElidedLabel(role="warning"), ElidedLabel(role="muted")
        self.parts = ElidedLabel(role="muted")
        self.problem, self.note = Label(role="error", wrap=True), Label(role="accent", wrap=True)
        self._lay_out()
        self._connect()

    def _lay_out(self) -> None:
        self.series.setFixedWidth(250)
        self.terms.setFixedWidth(170)
        self.terms.setToolTip(tooltip(TERMS))
        self.keep.setToolTip(tooltip(KEEP))
        self.series.setAccessibleName("Series to watch")
        self.terms.setAccessibleName("Terms to watch")
        self.state.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        top = layouts.row(self.series, self.terms, self.add, (self.state, 1), self.sheet, self.run)
        bottom = layouts.row((self.title, 1), self.keep, self.open, self.archive, self.remove)
        parts = top, self.problem, self.note, (self.table, 1), bottom, self.track, self.reasons
        self.setLayout(layouts.column(*parts, self.parts, margins=layouts.PAGE_MARGINS))

    def _connect(self) -> None:
        for signal in (self.add.clicked, self.terms.returnPressed):
            signal.connect(lambda: self.attempt(self._add))
        self.run.clicked.connect(lambda: self._morning.start())
        self.sheet.clicked.connect(self._open_sheet)
        self.keep.clicked.connect(lambda: self._on_row(self._keep))
        self.remove.clicked.connect(lambda: self._on_row(self._remove))
        self.archive.clicked.connect(lambda: self._on_row(self._ask_for_archive))
        for signal in (self.open.clicked, self.table.row_opened):
            signal.connect(lambda: self._on_row(lambda _, row: self.row_opened.emit(row)))
        self.table.quotes_typed.connect(self._quote, Qt.ConnectionType.QueuedConnection)
        self.table.itemSelectionChanged.connect(self._show_row)
        delete = QAction("Remove row", self, shortcut=QKeySequence(QKeySequence.StandardKey.Delete))
        delete.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        delete.triggered.connect(self.remove.click)
        self.table.addAction(delete)
        clock = QTimer(self, interval=CLOCK_MS)
        clock.start()
        clock.timeout.connect(self.refresh)
        self._morning.changed.connect(self._show_messages)
        self._show_messages()

    def restyle(self) -> None:
        self._shown = None
        self.refresh()

    def show_document(self, document: Document) -> None:
        names = [each.name for each in document.table.series]
        is_same, self._column = self._column == (names, document.column), (names, document.column)
        column = self.series.currentIndex() if is_same else document.column
        self.series.show_series(document.table, column)
        self.run.setEnabled(document.has_morning and not self._morning.jobs.is_busy)
        if (shown := (document.desk.watchlist, document.desk.archive, today())) != self._shown:
            self._shown, rows = shown, row_statuses(*shown)
            self.table.show_statuses(rows)
            times = [each.visit.time for each in rows if each.visit]
            last = f"Run on {day(max(times).date())}, {max(times):%H:%M}: " if times else ""
            self.state.setText(last + summary(rows) if times else "")
            self._show_row()

    def _show_row(self) -> None:
        row = self.table.chosen
        for control in (self.keep, self.open, self.archive, self.remove):
            control.setEnabled(bool(row))
        self.keep.setChecked(bool(row and row.watch.keeps))
        self.title.setText(_about(row) if row else EMPTY)
        reasons = " ".join(words.reasons(row)) if row else ""
        doubts = (each for each in (row.doubts if row else ()) if each not in reasons)
        self.reasons.setText(" ".join([reasons, *doubts]).strip())
        self.parts.setText(words.edge_parts(row) if row else "")
        self.track.setText(words.track(row.ledger) if row else "")

    def _show_messages(self) -> None:
        morning = self._morning
        shown, more = morning.problems[:PROBLEMS_SHOWN], len(morning.problems) - PROBLEMS_SHOWN
        self.problem.say("\n".join([*shown, *[f"{more:,} more failed."] * (more > 0)]))
        self.note.say(" ".join(morning.notes))
        self.sheet.setVisible(bool(morning.sheets))

    def attempt(self, edit: Callable[[Document], object]) -> None:
        """Make an edit, or show why it is refused."""
        self._show_messages()
        try:
            if document := self.controller.document:
                edit(document)
        except ForecasterError as error:
            self.problem.say(str(error))
            self.restyle()  # takes back what was typed or ticked

    def _on_row(self, edit: Callable[[Document, Watch], object]) -> None:
        if row := self.table.chosen:
            self.attempt(lambda document: edit(document, row.watch))

    def _add(self, document: Document) -> None:
        series, edited = document.table.series[self.series.currentIndex()], document
        for term in self.terms.text().replace(",", " ").split() or [""]:
            topic = watching.topic_for(document, series, term)
            if topic not in [each.topic for each in edited.desk.watchlist]:
                edited = watching.with_watch(edited, Watch(topic))
        if edited is not document:
            self.controller.replace(edited)
        self.table.choose(topic)

    def _keep(self, document: Document, row: Watch) -> None:
        changed = watching.keeping(document, row, not row.keeps)
        self.controller.replace(watching.with_watch(document, changed))

    def _remove(self, document: Document, row: Watch) -> None:
        self.controller.replace(watching.without_watch(document, row))

    def _ask_for_archive(self, document: Document, row: Watch) -> None:
        self.archive_asked.emit(row.topic)

    def _quote(self, topics: list[Topic], texts: list[str]) -> None:
        self.attempt(partial(self._quoted, topics, texts))

    def _quoted(self, topics: list[Topic], texts: list[str], document: Document) -> None:
        self.controller.replace(watching.with_quote_column(document, topics, texts, today()))

    def _open_sheet(self) -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(str(self._morning.sheets[0].absolute())))


def _about(row: RowStatus) -> str:
    topic, kept, quote = row.watch.topic, row.watch.networks, row.watch.quote
    parts = [words.name(topic), topic.source, words.model(topic)]
    if kept:
        parts.append(f"{kept.selection.kept.sum():,} networks as of {day(kept.fitted)}")
    if quote:
        parts.append(f"quote {words.quote(row.watch)}")
    return " · ".join(parts)
