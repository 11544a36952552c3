"""The ticket's fields, with room for a problem under each."""

from forecaster.desk.ticket import Ticket
from forecaster.ui.widgets.fields import FormRows, SeriesPicker, SidePanel
from forecaster.ui.widgets.labels import Label
from forecaster.ui.widgets.layouts import STRETCH, add_to
from forecaster.ui.widgets.parameter_fields import ParameterFields

HEADINGS = {"trade_date": "Dates", "strip": "Other terms"}
ABOUT = "The as-of date, the networks and their target are those of the Forecast page."


class TicketForm(SidePanel):
    """The series, and a field for each term of the deal."""

    def __init__(self) -> None:
        super().__init__()
        self.parameters, self.series = ParameterFields(self, Ticket), SeriesPicker()
        self.fields, self.problems = self.parameters.fields, self.parameters.problems
        rows = FormRows()
        rows.add("Series", "The column with the index's fixings.", self.series)
        for name in self.fields:
            if name in HEADINGS:
                rows.addRow(heading := Label(HEADINGS[name], bold=True))
                heading.setContentsMargins(0, 8, 0, 0)
            if name == "strip":  # a list, which needs the whole width
                rows.addRow(self.fields[name])
                rows.addRow(self.problems[name])
                self.problems[name].hide()
            else:
                self.parameters.add_rows(rows, name)
        add_to(self.column, rows, Label(ABOUT, "muted", 0.92, wrap=True), STRETCH)
