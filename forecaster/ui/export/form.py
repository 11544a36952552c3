"""What the user decides about a report. All but the words is remembered for the next one."""

from pathlib import Path

from PySide6.QtCore import QSettings, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QFileDialog, QLineEdit, QPlainTextEdit

from forecaster.project.document import Document
from forecaster.report.content import PAPERS, PageSetup
from forecaster.report.forecast_text import is_users
from forecaster.report.pages import PAGES
from forecaster.report.writers import FORMATS
from forecaster.ui.open_dialogs import show_dialog
from forecaster.ui.widgets.fields import FormRows, Picker, SidePanel, button
from forecaster.ui.widgets.labels import Label, menu_text, tooltip
from forecaster.ui.widgets.layouts import STRETCH, add_to, column, panel


class ExportForm(SidePanel):
    """The report's format, words, paper, logo and further pages."""

    text_edited = Signal(str, str)  # a field of the document, and its text
    changed = Signal()

    def __init__(self) -> None:
        super().__init__(340)
        self.format, self.paper, self.heading = Picker(), Picker(), QLineEdit(maxLength=300)
        self.comment, self.reason = (QPlainTextEdit(tabChangesFocus=True) for _ in range(2))
        self.logo, self.no_logo = button("", ""), button("Remove", "Leave the logo out.")
        self.pages = {name: QCheckBox(page.title) for name, page in PAGES.items()}
        self.track_record = Label(role="muted", wrap=True)
        self.backtest = button("Run the backtest", "Walk through history with these settings.")
        self._lay_out()
        self._recall()

        self.heading.textEdited.connect(lambda text: self.text_edited.emit("report_title", text))
        for name, box in (("comment", self.comment), ("reason", self.reason)):
            box.textChanged.connect(lambda n=name, b=box: self.text_edited.emit(n, b.toPlainText()))
        self.logo.clicked.connect(self._ask_for_logo)
        self.no_logo.clicked.connect(lambda: self._set_logo(""))
        for picker in (self.format, self.paper):
            picker.currentIndexChanged.connect(self._remember)
        for page in self.pages.values():
            page.toggled.connect(self._remember)

    def _lay_out(self) -> None:
        self._rows = rows = FormRows()
        rows.add("Format", "PDF to print, Excel for the numbers, HTML to mail.", self.format)
        rows.add("Title", "In place of the series' name.", self.heading)
        rows.add("Comment", "Your own words, under the forecast.", self.comment)
        rows.add("Reason", "Why you overruled the automatic selection.", self.reason)
        rows.add("Paper", "The size of the pages.", self.paper)
        rows.add(
            "Logo", "A PNG, JPEG or SVG picture, at the top of each page.", self.logo, self.no_logo
        )
        self.reason.setPlaceholderText("Why your view, and not the model's?")
        for field in (self.comment, self.reason):
            field.setFixedHeight(4 * field.fontMetrics().lineSpacing() + 10)
        for name, box in self.pages.items():
            box.setToolTip(tooltip(PAGES[name].about))
        further = column(Label("Further pages", bold=True), *self.pages.values(), 8)
        record = Label("Track record", bold=True), self.track_record, self.backtest
        self._of_forecast = panel(add_to(further, *record))
        add_to(self.column, rows, 8, self._of_forecast, STRETCH)
        for each in (self.logo, self.no_logo, self.backtest):
            each.setAutoDefault(False)

    def _recall(self) -> None:
        kept = QSettings()
        self.format.addItems(list(FORMATS.values()))
        self.format.setCurrentText(str(kept.value("export/format", "")))
        self.paper.addItems(list(PAPERS))
        self.paper.setCurrentText(str(kept.value("export/paper", "")))
        for name, box in self.pages.items():
            box.setChecked(name in str(kept.value("export/pages", "")).split())
        self._set_logo(str(kept.value("export/logo", "")))

    def _remember(self) -> None:
        for key, value in {
            "format": self.format.currentText(),
            "paper": self.paper.currentText(),
            "pages": " ".join(
                name for name in self.chosen_pages if name != "ticket"
            ),  # tells a position
            "logo": self._logo,
        }.items():
            QSettings().setValue(f"export/{key}", value)
        self.changed.emit()

    @property
    def suffix(self) -> str:
        """Return the suffix of the chosen format."""
        return list(FORMATS)[self.format.currentIndex()]

    @property
    def chosen_pages(self) -> list[str]:
        """Return the names of the further pages that are checked."""
        return [name for name, box in self.pages.items() if box.isChecked()]

    @property
    def page_setup(self) -> PageSetup:
        """Return the chosen paper and logo."""
        return PageSetup(self.paper.currentText(), self._logo)

    def keep_to_words(self) -> None:
        """Hide what concerns one forecast's report alone, and give the comment its room."""
        self._of_forecast.hide()
        self._rows.setRowVisible(self.reason, False)
        self.comment.setFixedHeight(3 * self.comment.height())

    def show_words(self, usual_title: str, title: str, comment: str, reason: str = "") -> None:
        """Show a report's title, comment and reason."""
        self.blockSignals(True)
        self.heading.setPlaceholderText(usual_title)
        self.heading.setText(title)
        self.comment.setPlainText(comment)
        self.reason.setPlainText(reason)
        self.blockSignals(False)

    def show_state(self, document: Document, is_backtesting: bool, is_awaited: bool) -> None:
        """Say whether there is a backtest. One `is_awaited` while the Models page works."""
        forecast = document.forecast
        is_overruled = forecast and (forecast.selection.is_manual or is_users(forecast))
        self._rows.setRowVisible(self.reason, bool(is_overruled))
        missing = "Not backtested, and page one says so."
        if is_awaited:
            missing = "The backtest is still running. Wait for it, or export without its verdict."
        self.track_record.say("Page one has the verdict." if document.current_backtest else missing)
        self.pages["backtest"].setEnabled(bool(document.current_backtest))
        self.backtest.setVisible(not document.current_backtest and not is_awaited)
        self.backtest.setText("Stop the backtest" if is_backtesting else "Run the backtest")

    def _ask_for_logo(self) -> None:
        kinds = "Pictures (*.png *.jpg *.jpeg *.svg)"
        dialog = QFileDialog(self, "Choose a logo", self._logo, kinds)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.fileSelected.connect(self._set_logo)
        show_dialog(dialog)

    def _set_logo(self, path: str) -> None:
        self._logo = path
        name = self.fontMetrics().elidedText(Path(path).name, Qt.TextElideMode.ElideMiddle, 110)
        self.logo.setText(menu_text(name) or "Choose…")
        self.no_logo.setEnabled(bool(path))
        self._remember()
