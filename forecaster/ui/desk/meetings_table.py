"""The odds as a heat table, in which the user's own can be typed or pasted."""

from PySide6.QtCore import QEvent, QModelIndex, Qt, Signal
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QWidget

from forecaster.models.policy.odds import MeetingOdds
from forecaster.report.meetings_text import TITLES, OddsTable, Whose, odds_rows
from forecaster.report.palette import PANEL, Colour
from forecaster.ui.result_table import ResultTable
from forecaster.ui.theme import qt_colour
from forecaster.ui.widgets.labels import scaled_font

HELPS = {"Meeting": "The day of the decision. Beyond the published dates, it is an estimate."}
DEEPEST = 0.55  # the strength of a certainty's colour, on which text must stay legible


class HeatTable(ResultTable):
    """A row for each meeting and a column for each move, shaded by its chance."""

    typed = Signal(int, int, str)  # a meeting, the first column's move, and cells as text

    def __init__(self, whose: Whose, colour: Colour) -> None:
        super().__init__(f"{TITLES[whose]} odds", HELPS)
        self._whose, self._colour = whose, colour
        self._rows: list[list[object]] = []
        self.setSelectionBehavior(self.SelectionBehavior.SelectItems)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 2)
        self.horizontalHeader().setMinimumSectionSize(20)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignCenter)
        self.horizontalHeader().setStyleSheet("QHeaderView::section { padding: 1px 0; }")
        if whose == "view":
            self.allow_typing()
            self.itemDelegate().commitData.connect(self._committed)
            self.addAction("Paste", self._paste)

    def event(self, event: QEvent) -> bool:
        """Take the key for pasting, which elsewhere opens the clipboard as data."""
        is_paste = isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Paste)
        if not is_paste or self._whose != "view":
            return super().event(event)
        if event.type() == QEvent.Type.KeyPress:
            self._paste()
        event.accept()
        return True

    def show_odds(self, odds: MeetingOdds, table: OddsTable) -> None:
        """Show the odds. Until the user has a view, theirs are the model's."""
        whose = self._whose if self._whose in table.chances else "model"
        self._rows = odds_rows(odds, table, whose)
        self.show_rows(self._rows, lambda: odds_rows(odds, table, whose, as_text=False))
        for row, chances in enumerate(table.chances[whose].tolist()):
            is_own = self._whose == "view" and odds.meetings[row].decision in odds.viewed
            name = self.cell(row, 0)
            name.setFlags(name.flags() & ~Qt.ItemFlag.ItemIsEditable)
            name.setFont(scaled_font(0.95, bold=is_own))
            for column, chance in enumerate(chances, 1):
                cell = self.cell(row, column)
                shade = (
                    self._colour.at(round(DEEPEST * chance**0.7, 2)) if chance >= 0.005 else PANEL
                )
                cell.setBackground(qt_colour(shade))
                cell.setTextAlignment(Qt.AlignmentFlag.AlignCenter)

    def _committed(self, editor: QWidget) -> None:
        index, text = self.indexAt(editor.geometry().center()), editor.property("text")
        if index.isValid() and text != self._rows[index.row() + 1][index.column()]:
            self._enter(index, text)

    def _paste(self) -> None:
        if (text := QGuiApplication.clipboard().text()).strip():
            self._enter(self.currentIndex(), text)

    def _enter(self, index: QModelIndex, text: str) -> None:
        if index.isValid():
            self.typed.emit(index.row(), max(index.column() - 1, 0), text)
