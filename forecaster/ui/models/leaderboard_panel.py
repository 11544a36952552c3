"""The leaderboard, under the choice of its horizon and its stretch."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtGui import QColor, QResizeEvent
from PySide6.QtWidgets import QWidget

from forecaster.evaluation.backtest import Backtest
from forecaster.evaluation.search import Candidate, Search
from forecaster.project.document import Document
from forecaster.report import leaderboard_text
from forecaster.report.formatting import NumberFormat
from forecaster.report.leaderboard import Entry, Leaderboard, Stretch, Topic, stretches, topic_of
from forecaster.ui.result_table import FittedTable
from forecaster.ui.theme import theme
from forecaster.ui.widgets.fields import Picker, button
from forecaster.ui.widgets.labels import Label, scaled_font, tooltip
from forecaster.ui.widgets.layouts import column, row

LESSER, NARROW = ("RMSE", "Direction", "Width"), 900  # pixels
STRETCH = "The origins at which the models are compared. Each backtest and search adds its own."


class LeaderboardPanel(QWidget):
    """A ranked table of models, one of which is picked."""

    picked = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.topics, self.stretches = Picker(), Picker()
        for picker, name in ((self.topics, "Horizon"), (self.stretches, "Stretch")):
            picker.setAccessibleName(name)
        self.topics.setToolTip(tooltip("Each horizon that has been tested has a leaderboard."))
        self.stretches.setToolTip(tooltip(STRETCH))
        self.apply = button("Apply", "Forecast with the picked row's settings.")
        self.remove = button("Remove", "Remove the picked row's backtest from the project.")
        self.verdict = Label(bold=True, wrap=True)
        helps = {key.partition(" ")[0]: text for key, text in leaderboard_text.COLUMNS.items()}
        self.table = FittedTable("Leaderboard", helps, elastic=0)
        self.table.lead = 40  # for the current row's bold letters
        self.table.show_rows([list(leaderboard_text.COLUMNS)], list)
        self.shown: Leaderboard | None = None
        self._document: Document | None = None
        self._tested: dict[Topic, list[Stretch]] = {}
        self._wanted: Backtest | Search | None = None  # whose stretch is to be shown next
        self._chosen = ""  # the label of the row that the user picked
        self._follows = True  # the work under way, until the user picks something else
        choice = Label("Horizon", "muted"), (self.topics, 1), Label("Stretch", "muted")
        top = row(*choice, (self.stretches, 3), self.apply, self.remove, spacing=6)
        self.setLayout(column(top, self.verdict, (self.table, 1), spacing=5))

        self.topics.activated.connect(lambda at: self._choose(list(self._tested)[at], 0))
        self.stretches.activated.connect(
            lambda at: self.shown and self._choose(self.shown.topic, at)
        )
        self.table.itemSelectionChanged.connect(self._chose)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Where the page is narrow, give the models' names the room of the lesser figures."""
        for at, title in enumerate(leaderboard_text.COLUMNS):
            self.table.setColumnHidden(at, title in LESSER and self.width() < NARROW)
        self.table.share_width()

    @property
    def entry(self) -> Entry | None:
        """Return the picked row."""
        entries, at = self.shown.entries if self.shown else (), self.table.currentRow()
        return entries[at] if 0 <= at < len(entries) else None

    def follow(self) -> None:
        """Let the work that is about to start choose the stretch."""
        self._follows = True

    def go_to(self, test: Backtest | Search) -> None:
        """Show this one's stretch at the next refresh, unless the user has since picked another."""
        self._wanted = test if self._follows else None

    def pick_candidate(self, search: Search, candidate: Candidate) -> None:
        """Show a search's stretch, and pick one of its rows."""
        if not (self.shown and self.shown.stretch and self.shown.stretch.search is search):
            self._choose(*self._place_of(search))
        assert self.shown
        self.table.selectRow([each.candidate for each in self.shown.entries].index(candidate))

    def _place_of(self, test: Backtest | Search) -> tuple[Topic, int]:
        topic = topic_of(test)
        listed = self._tested.get(topic, [])
        return topic, next((at for at, each in enumerate(listed) if each.is_of(test)), 0)

    def show_document(self, document: Document) -> None:
        """Show the stretch that is wanted, that of new settings, or else the same as before."""
        before, self._document, self._tested = self._document, document, stretches(document)
        is_edited = not before or (before.series, before.settings) != (
            document.series,
            document.settings,
        )
        stretch = self.shown and self.shown.stretch
        test = self._wanted or (document.current_backtest if is_edited else None)
        topic = topic_of(document) if is_edited or not self.shown else self.shown.topic
        if not test and stretch and self.shown and self.shown.topic == topic:
            test = stretch.search or stretch.base
        topic, at = self._place_of(test) if test else (topic, 0)
        is_moved = is_edited or bool(test and not (stretch and stretch.is_of(test)))
        self._wanted = None
        self._show(topic if topic in self._tested else topic_of(document), at, not is_moved)

    def _choose(self, topic: Topic, at: int) -> None:
        self._follows = False
        self._show(topic, at, keeps_row=True)

    def _show(self, topic: Topic, at: int, keeps_row: bool) -> None:
        assert self._document
        listed, own = self._tested[topic], self._document.series.name
        names = [each.label(own) for each in self._tested]
        self.topics.show_items(names, list(self._tested).index(topic))
        self.stretches.show_items([each.label for each in listed] or ["None yet"], at)
        self.stretches.setEnabled(bool(listed))
        self._chosen = self._chosen if keeps_row else ""
        self.shown = board = Leaderboard(self._document, topic, listed[at] if listed else None)
        self.verdict.setText(leaderboard_text.verdict(board))
        with QSignalBlocker(self.table):
            self._fill(board)
            is_search = bool(board.stretch and board.stretch.search)  # whose winner comes first
            ranks = [
                (
                    e.label != self._chosen,
                    is_search or not (e.is_current and e.standing),
                    not e.settings,
                )
                for e in board.entries
            ]
            if ranks:
                self.table.selectRow(ranks.index(min(ranks)))
        self._picked()

    def _fill(self, board: Leaderboard) -> None:
        number_format = NumberFormat.as_in_file(1)
        if board.base:
            number_format = NumberFormat.for_backtest(board.base)
        rows, table = list(leaderboard_text.table(board, number_format)), self.table
        table.show_rows(rows, partial(leaderboard_text.table, board, None))
        for at, entry in enumerate(board.entries):
            is_ranked = bool(entry.standing and entry.standing.is_ranked)
            colour = QColor(theme().text if is_ranked else theme().muted)
            table.cell(at, 0).setToolTip(tooltip(entry.label))
            table.cell(at, 0).setFont(scaled_font(0.95, bold=entry.is_current))
            for place in range(table.columnCount()):
                table.cell(at, place).setForeground(colour)

    def _chose(self) -> None:
        self._chosen = self.entry.label if self.entry else ""
        self._picked()

    def _picked(self) -> None:
        entry, board, document = self.entry, self.shown, self._document
        if board and document:
            has_series = any(each.name == board.topic.series for each in document.table.series)
            is_applied = bool(entry and entry.is_current) and board.topic == topic_of(document)
            self.apply.setEnabled(bool(entry and entry.settings) and has_series and not is_applied)
        self.picked.emit()
