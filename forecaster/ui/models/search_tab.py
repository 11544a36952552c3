"""The search: its form, its heat map and its verdict."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from forecaster.errors import ForecasterError
from forecaster.evaluation.search import Search
from forecaster.evaluation.settings import SearchSettings
from forecaster.project.document import Document
from forecaster.report.backtest_text import search_verdict
from forecaster.report.forecast_text import description
from forecaster.ui.models.heat_map import HeatMap
from forecaster.ui.widgets.fields import FormRows, SidePanel, button
from forecaster.ui.widgets.labels import Label
from forecaster.ui.widgets.layouts import STRETCH, add_to, column, row
from forecaster.ui.widgets.parameter_fields import ParameterFields

ABOUT = (
    "A search refits each candidate at past dates, between From and To. The last three tenths of "
    "that stretch play no part in the choice, and test the winner."
)


class SearchTab(QWidget):
    """The candidates to try, beside how they did."""

    def __init__(self) -> None:
        super().__init__()
        self.grid = ParameterFields(self, SearchSettings, is_in_document=False)
        self.fields, self.heat, side = self.grid.fields, HeatMap(), SidePanel(236)
        self.button = button("", f"{ABOUT} It takes the place of the search before it.")
        self.verdict, self.problem = Label(scale=0.95, wrap=True), Label(role="error", wrap=True)
        self.verdict.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.verdict.setContentsMargins(4, 4, 0, 0)
        side.column.setContentsMargins(0, 2, 6, 0)
        add_to(side.column, self.grid.add_rows(FormRows()), self.problem, self.button, STRETCH)
        self.setLayout(row(side, (column(self.verdict, (self.heat, 1)), 1), spacing=0))
        self.show_plan(None)

    def show_plan(self, search: Search | None) -> None:
        """Show the candidates of a search, or else the default ones."""
        self.grid.show_value(search.plan if search else SearchSettings())
        self.grid.discard()
        self.show_error(None)

    def show_error(self, error: ForecasterError | None) -> None:
        """Show an error under the field that it names, or else over the button."""
        self.grid.show_error(error)
        self.problem.say(str(error) if error and error.setting not in self.fields else "")

    def show_document(self, document: Document) -> None:
        """Show the document's search, which may be unfinished."""
        self.heat.setVisible(bool(document.evaluation.search))
        if not (search := document.evaluation.search):
            self.verdict.setText(ABOUT)
            return
        self.heat.show_search(search)
        text = (
            search_verdict(search) if search.final else "So far. The winner is tested at the end."
        )
        if not search.is_for(document.series, document.evaluation_settings):
            text = (
                f"Of other data or settings: {description(search.series, search.settings)} {text}"
            )
        self.verdict.setText(text)
