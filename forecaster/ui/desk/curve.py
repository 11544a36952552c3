"""The Curve tab: an index's quotes as they are typed, pasted or linked, and the curve they make."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFileDialog, QPlainTextEdit

from forecaster.desk import clock
from forecaster.desk.curves import IndexCurve, curve_for
from forecaster.errors import ForecasterError
from forecaster.instruments.conventions import convention_for
from forecaster.instruments.market import Market
from forecaster.instruments.periods import QUOTINGS
from forecaster.instruments.quote_cells import QUOTE
from forecaster.instruments.quotes import NO_QUOTES, quotes_from, without_index
from forecaster.project import curves
from forecaster.project.document import Document
from forecaster.report.chart_data.curve import curve_chart
from forecaster.report.content import cell_text
from forecaster.report.curve_text import curve_state, curve_table
from forecaster.report.watchlist.tables import unrounded
from forecaster.ui.controller import Controller
from forecaster.ui.open_dialogs import show_dialog
from forecaster.ui.plots.plot import Plot
from forecaster.ui.result_table import ResultTable
from forecaster.ui.widgets.fields import FormRows, IndexPicker, Picker, SidePanel, button
from forecaster.ui.widgets.labels import ElidedLabel, Label, tooltip
from forecaster.ui.widgets.layouts import GAP, RESULT_MARGINS, add_to, column, row
from forecaster.ui.widgets.page import Page

PAUSE_MS = 300  # after the last keystroke, since a half-typed number would bend the curve
EXAMPLE = "For example:\n1M 4.31\n0x3 4.25\nSR3M5 95.92\n2Y 3.98/4.00"
QUOTES = (
    "A term and its quote on each line: deposits or swaps (6M, 2Y), FRAs (3x6) or futures "
    "(SR3U3). They are today's, unless a line gives their date."
)
QUOTING = "Whether tenors such as 2Y are par rates, zero rates or a bill's discounts."
FORWARD = "The overnight rate that the curve implies. It is flat between the quotes' ends."
HELPS = {
    "Rate": "The quote as a rate in percent. A future's has no convexity adjustment.",
    "Curve": "What the curve gives for the same period.",
    "Miss": "It is zero, unless quotes contradict each other.",
    "From": "Your quotes, a column of quotes in the data, or the file's other tenors.",
}


class CurveTab(Page):
    """One index's quotes, which the forecast, the ticket, the strip and the watchlist share."""

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._picked: str | None = None
        self._written: IndexCurve | None = None  # that the text stands for
        self._shown: object = None
        self.index, self.quoting = IndexPicker("the ticket's"), Picker()
        self.text = QPlainTextEdit(placeholderText=EXAMPLE, tabChangesFocus=True)
        self.link = button("Link a file…", "Take the quotes from a file, now and each morning.")
        self.unlink = button("Unlink", "Keep these quotes, and stop reading the file.")
        self.problem, self.linked = Label(role="error", wrap=True), ElidedLabel(role="muted")
        self.title, self.state = ElidedLabel(scale=1.35, bold=True), Label(role="muted", wrap=True)
        self.plot, self.table = Plot("Overnight forward", FORWARD), ResultTable("Curve", HELPS)
        self.plot.empty_text = "Drawn once there are quotes, or other tenors in the data."
        self._pause = QTimer(self, singleShot=True, interval=PAUSE_MS)
        self._lay_out()
        self._pause.timeout.connect(lambda: self._attempt(self._typed))
        self.text.textChanged.connect(self._pause.start)
        self.quoting.activated.connect(lambda: self._attempt(self._typed))
        self.index.picked.connect(self._pick)
        self.link.clicked.connect(self._ask_for_file)
        self.unlink.clicked.connect(lambda: self._attempt(self._unlinked))

    def _lay_out(self) -> None:
        self.text.setAccessibleName("Quotes")
        self.text.setToolTip(tooltip(QUOTES))
        self.quoting.show_items(["as the index", *QUOTINGS], 0)
        rows, side = FormRows(), SidePanel()
        rows.add("Index", "Each index has one curve.", self.index)
        rows.add("Tenors are", QUOTING, self.quoting)
        about = Label(QUOTES, "muted", 0.92, wrap=True)
        add_to(side.column, rows, (self.text, 1), self.problem, about)
        add_to(side.column, row(self.link, self.unlink), self.linked)
        parts = self.title, self.state, (self.plot, 1), (self.table, 1)
        body = column(*parts, margins=RESULT_MARGINS, spacing=GAP // 2)
        self.setLayout(row(side, (body, 1), spacing=0))

    def discard_typing(self) -> None:
        """Drop what was typed, once another document has been opened."""
        self._pause.stop()
        self._picked = self._written = None
        self.refresh()

    def _curve(self, document: Document) -> IndexCurve:
        return curve_for(document.desk.curves, self._picked or curves.own_index(document) or "")

    def show_document(self, document: Document) -> None:
        curve, today = self._curve(document), clock.today()
        self.index.show_index(self._picked)
        if curve != self._written:
            self._write(curve)
        self.unlink.setVisible(bool(curve.link))
        self.linked.setText(curve.link and f"Linked to {Path(curve.link).name}")
        if (shown := (document.series, document.settings, curve, today)) == self._shown:
            return
        self._shown = shown
        self.title.setText(f"{curve.index_name} curve" if curve.index_name else "No index")
        try:
            if not curve.index_name:
                raise ForecasterError("The series names no index. Choose one on the ticket.")
            self._show_curve(curves.market_for(document, curve.index_name, today), curve, document)
        except ForecasterError as error:
            self.state.setText(str(error))
            self.plot.show_nothing()
            self.table.show_rows([], list)

    def _show_curve(self, market: Market, curve: IndexCurve, document: Document) -> None:
        counts = curve.quotes.count_at(market.as_of, document.settings.as_of_day)
        quotes = curve.quotes if counts else NO_QUOTES
        cells, chart = list(curve_table(market, quotes)), curve_chart(market, quotes)
        self.table.show_rows([[*map(cell_text, each)] for each in cells], lambda: unrounded(cells))
        self.plot.show_chart(chart) if chart else self.plot.show_nothing()
        self.state.setText(curve_state(market, curve.quotes, counts))

    def _write(self, curve: IndexCurve) -> None:
        """Write out quotes that came from elsewhere, with their date, so that they keep it."""
        self._written, quotes = curve, curve.quotes
        lines = [f"{each.instrument}  {QUOTE.write(each.level)}" for each in quotes.items]
        self.text.setPlainText("\n".join([str(quotes.day), *lines] if quotes else []))
        self._pause.stop()
        self.quoting.setCurrentIndex(QUOTINGS.index(quotes.quoting) + 1 if quotes.quoting else 0)
        self.problem.say("")

    def _pick(self, index: str | None) -> None:
        self._picked = index
        self.refresh()

    def _attempt(self, edit: Callable[[Document], Document]) -> None:
        """Make an edit, or say why it is refused. The curve then stays as it was."""
        try:
            if document := self.controller.document:
                edited = edit(document)
                self.problem.say("")
                if edited.desk.curves != document.desk.curves:
                    self.controller.replace(edited)
        except ForecasterError as error:
            self.problem.say(str(error))

    def _typed(self, document: Document) -> Document:
        text, index = self.text.toPlainText(), self._curve(document).index_name
        try:
            quotes = quotes_from(without_index(text, convention_for(index)) if index else text)
        except ValueError as problem:
            raise ForecasterError(f"The quotes {problem}.") from None
        if at := self.quoting.currentIndex():
            quotes = replace(quotes, quoting=QUOTINGS[at - 1])
        curve = self._curve(document)._replace(quotes=quotes or NO_QUOTES)
        edited = curves.with_curve(document, curve, clock.today())
        self._written = self._curve(edited)
        return edited

    def _unlinked(self, document: Document) -> Document:
        return curves.with_curve(document, self._curve(document)._replace(link=""), clock.today())

    def _ask_for_file(self) -> None:
        dialog = QFileDialog(self, "Link a file of quotes")
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.fileSelected.connect(self._link)
        show_dialog(dialog)

    def _link(self, path: str) -> None:
        self._attempt(lambda d: curves.with_link(d, self._curve(d).index_name, path, clock.today()))
