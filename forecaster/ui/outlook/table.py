"""The outlook's table: rows down and dates across, with several figures in each cell."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, Qt, Signal
from PySide6.QtGui import QFont, QFontMetrics, QKeyEvent, QMouseEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from forecaster.outlooks.cells import CellFits
from forecaster.outlooks.layout import Layout
from forecaster.outlooks.outlook import Outlook
from forecaster.outlooks.reconciling import MIDDLE
from forecaster.report.outlook import tables, words
from forecaster.report.palette import ACCENT, LINE, MUTED, TEXT, WARNING, Colour
from forecaster.ui.result_table import LEFT, RIGHT, ResultTable
from forecaster.ui.theme import qt_colour
from forecaster.ui.widgets.labels import scaled_font, tooltip

FIRST_DATE = 2  # the column
PADDING, ARROW = 8, 14  # pixels
WIDEST = "house -0.00 fwd -0.00 prev -0.00"
HELP = (
    "The model's median and its 90 % range. Beneath are any house view, the forward and the "
    "previous outlook. The arrow opens the cell on the Forecast page."
)


class Shown(NamedTuple):
    """The texts of one cell."""

    median: str = "…"
    span: str = ""
    beside: str = ""  # the forward and the previous outlook
    house: str = ""
    opens: bool = False


class _CellPainter(QStyledItemDelegate):
    def __init__(self, table: "OutlookTable") -> None:
        super().__init__(table)
        self._table, self._bold, self._small = table, scaled_font(1, True), scaled_font(0.82)

    def paint(
        self,
        painter: QPainter,
        option: QStyleOptionViewItem,
        index: QModelIndex | QPersistentModelIndex,
    ) -> None:
        table, box, cell = self._table, option.rect, (index.row(), index.column() - FIRST_DATE)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(box, qt_colour(ACCENT.at(0.16)))
        painter.fillRect(box.left(), box.bottom(), box.width(), 1, qt_colour(LINE.at(0.6)))

        def write(
            room: QRect, side: Qt.AlignmentFlag, text: str, font: QFont, colour: Colour
        ) -> int:
            if not text:
                return 0
            painter.setFont(font)
            painter.setPen(qt_colour(colour))
            return painter.drawText(room, side, text).width()

        upper = QRect(box.left() + PADDING, box.top() + 2, box.width() - PADDING, box.height() // 2)
        if cell[1] < 0:
            font, side = (table.font(), RIGHT) if index.column() else (self._bold, LEFT)
            write(upper.adjusted(0, 0, -PADDING, 0), side, index.data() or "", font, TEXT)
            return
        shown, upper = table.shown.get(cell, Shown()), upper.adjusted(0, 0, -ARROW, 0)
        lower = upper.translated(0, box.height() // 2 - 3)
        width = write(upper, LEFT, shown.median, self._bold, TEXT if shown.span else MUTED)
        write(
            upper.adjusted(width + 6, 0, 0, 0),
            LEFT,
            table.given.get(cell, ""),
            self._bold,
            table.colour,
        )
        write(upper, RIGHT, shown.span, self._small, TEXT)
        write(lower, LEFT, shown.house, self._small, WARNING)
        write(lower, RIGHT, shown.beside, self._small, MUTED)
        arrow = "\N{SINGLE RIGHT-POINTING ANGLE QUOTATION MARK}" * shown.opens
        write(upper.adjusted(0, 0, ARROW - 3, 0), RIGHT, arrow, self._bold, ACCENT)


class OutlookTable(ResultTable):
    """The table. The charts and the forms follow its chosen cell."""

    opened = Signal()
    removal_asked = Signal()

    def __init__(self) -> None:
        super().__init__("Outlook")
        self.shown: dict[tuple[int, int], Shown] = {}
        self.given: dict[tuple[int, int], str] = {}  # in the chosen scenario
        self.colour = TEXT  # of that scenario
        self._figures: object = None  # that `shown` was written from
        self.setItemDelegate(_CellPainter(self))
        self.setSelectionBehavior(self.SelectionBehavior.SelectItems)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.horizontalHeader().setDefaultAlignment(LEFT)
        self.verticalHeader().setDefaultSectionSize(2 * self.fontMetrics().height() + 6)
        self.cellDoubleClicked.connect(lambda *_: self.opened.emit())

    @property
    def chosen(self) -> tuple[int, int]:
        """Return the chosen row and date. Beside the dates, the last one counts."""
        on = self.currentColumn() - FIRST_DATE
        return max(self.currentRow(), 0), on if on >= 0 else self.columnCount() - FIRST_DATE - 1

    def show_titles(self, titles: Sequence[str], headings: Sequence[str] = ()) -> None:
        """Show these rows and dates, without any figure."""
        self.shown, self.given, self._figures = {}, {}, None
        row, column = self.currentRow(), self.currentColumn()
        self.blockSignals(True)
        self.show_rows([["", "Spot", *headings], *([title, ""] for title in titles)], list)
        for at in range(FIRST_DATE, self.columnCount()):
            if item := self.horizontalHeaderItem(at):
                item.setToolTip(tooltip(HELP))
        last = self.columnCount() - 1
        self.setCurrentCell(
            min(max(row, 0), len(titles) - 1), column if 0 <= column < last else last
        )
        self.blockSignals(False)
        self._fit_columns()
        self.viewport().update()

    def show_progress(self, layout: Layout, fits: CellFits) -> None:
        """Show the spot values, and faintly the medians that are ready so far."""
        self.show_titles(
            [
                f"{t}, {u}".removesuffix(", ")
                for t, u in zip(layout.titles, layout.units, strict=True)
            ],
            [words.heading(each) for each in layout.dates],
        )
        for at, (row, unit) in enumerate(zip(layout.rows, layout.units, strict=True)):
            spot = float(layout.weights[at] @ layout.spot)
            decimals = words.decimals_of(unit, abs(spot))
            self.cell(at, 1).setText(f"{spot:z.{decimals}f}")
            for on, day in enumerate(layout.dates):
                if row.series and (cell := fits.ready.get((row.series, day))):
                    median = layout.weights[at].sum() * cell.quantiles[MIDDLE]
                    self.shown[at, on] = Shown(f"{median:z.{decimals}f}")

    def show_outlook(self, outlook: Outlook, scenario: int | None) -> None:
        """Show every figure, and beside each median that of a scenario."""
        layout = outlook.layout
        cells = [(row, on) for row in range(len(layout.rows)) for on in range(len(layout.dates))]
        if (figures := (outlook.curve, outlook.plan.overrides, outlook.previous)) != self._figures:
            titles = [words.titled(outlook, row) for row in range(len(layout.rows))]
            self.show_titles(titles, [words.heading(each) for each in layout.dates])
            for row, spot in enumerate(outlook.figures.spot):
                self.cell(row, 1).setText(str(words.number(outlook, row, spot)))
            self._figures, self.shown = figures, {cell: _shown(outlook, *cell) for cell in cells}
            for (row, on), shown in self.shown.items():  # for a screen reader
                self.cell(row, on + FIRST_DATE).setText(" ".join(filter(None, shown[:-1])))
        self.cells, self.given = lambda: tables.cells_table(outlook).rows, {}
        if scenario is not None and (each := outlook.scenarios[scenario]).places:
            self.colour = tables.SCENARIO_COLOURS[scenario]
            self.given = {c: str(words.number(outlook, c[0], each.medians[c])) for c in cells}
        self.viewport().update()

    def _fit_columns(self) -> None:
        """Share the room among the dates, and scroll where that is too little."""
        titles = (self.cell(row, 0).text() for row in range(self.rowCount()))
        advance = self.fontMetrics().horizontalAdvance
        in_bold = QFontMetrics(scaled_font(1, True)).horizontalAdvance
        first = min(max(map(in_bold, titles), default=0), 240) + 2 * PADDING + 2
        widths = [first, advance("-00.00") + 2 * PADDING]
        count = self.columnCount() - FIRST_DATE
        share = (self.viewport().width() - sum(widths)) // max(count, 1)
        most = advance(WIDEST)  # or a range would stand nearer to the next date's median
        widths += [min(max(share, round(0.8 * most)), most)] * count
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        for column, width in enumerate(widths):
            self.setColumnWidth(column, width)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_columns()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        point = event.position().toPoint()
        index = self.indexAt(point)
        is_on_arrow = point.x() > self.visualRect(index).right() - ARROW
        if (
            event.button() == Qt.MouseButton.LeftButton
            and index.column() >= FIRST_DATE
            and is_on_arrow
        ):
            self.opened.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.opened.emit()
        elif event.key() == Qt.Key.Key_Delete:
            self.removal_asked.emit()
        else:
            super().keyPressEvent(event)


def _shown(outlook: Outlook, row: int, on: int) -> Shown:
    figures = outlook.figures
    beside = {"fwd": figures.forward[row, on], "prev": outlook.previous_house[row, on]}
    numbers = {name: words.number(outlook, row, value) for name, value in beside.items()}
    house = words.number(outlook, row, figures.house[row, on])
    return Shown(
        str(words.number(outlook, row, figures.model[row, on])),
        words.span(outlook, row, on),
        " ".join(f"{name} {each}" for name, each in numbers.items() if each),
        f"house {house}" if figures.is_overruled[row, on] else "",
        bool(outlook.layout.rows[row].series),
    )
