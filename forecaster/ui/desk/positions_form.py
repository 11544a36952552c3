"""The fields in which a curve trade is typed."""

from contextlib import suppress

from PySide6.QtWidgets import QLineEdit

from forecaster.data.series import Table
from forecaster.desk.positions import CurveTrade
from forecaster.desk.ticket import Amount
from forecaster.errors import ForecasterError
from forecaster.outlooks.formulas import ADVICE, read_row
from forecaster.outlooks.layout import check_ahead, layout_of, read_days
from forecaster.outlooks.outlook import read_level
from forecaster.outlooks.plan import Plan
from forecaster.outlooks.rows import labels_of, usual_rows
from forecaster.project.document import Document
from forecaster.ui.outlook.editing import text_field
from forecaster.ui.widgets.fields import FormRows, Picker, SidePanel, button
from forecaster.ui.widgets.labels import Label
from forecaster.ui.widgets.layouts import STRETCH, add_to

LEVEL = "A rate in percent, or a spread in basis points."


class TradeForm(SidePanel):
    """A curve trade's fields, and the buttons that add a position."""

    def __init__(self) -> None:
        super().__init__()
        self._rows, self.direction = FormRows(), Picker()
        self.direction.addItems(["it rises", "it falls"])
        self.formula = self._field("Trade", "", ADVICE)
        self._rows.add("Gains if", "A steepener gains if its spread rises.", self.direction)
        self.amount = self._field("Per bp", "10k", "What a move of one basis point is worth.")
        self.entry = self._field("Entry", "spot", LEVEL)
        self.day = self._field("Settles", "in the outlook", "Unless set, the outlook's first date.")
        self.stop, self.target = (self._field(name, "none", LEVEL) for name in ("Stop", "Target"))
        self.add = button("Add the trade", "Add this curve trade to the book.")
        self.add_ticket = button("Add the ticket's contract", "At its side, notional and quote.")
        self.problem = Label(role="error", wrap=True)
        title = Label("A curve trade", bold=True)
        add_to(self.column, title, self._rows, self.add, 10, self.add_ticket, self.problem, STRETCH)
        for field in self.findChildren(QLineEdit):
            field.returnPressed.connect(self.add.click)

    def _field(self, name: str, hint: str, help: str) -> QLineEdit:
        self._rows.add(name, help, field := text_field(name, hint, help))
        return field

    def suggest(self, table: Table) -> None:
        """Hint at a trade that the data allows: its first usual spread, or else a rate."""
        hint = ""
        with suppress(ForecasterError):  # adding a trade says what is wrong
            first = min(usual_rows(table, None), key=lambda row: bool(row.series))
            hint = first.label(labels_of(table))
        self.formula.setPlaceholderText(hint)

    def trade(self, document: Document) -> CurveTrade:
        """Return the trade that has been typed. An empty field stands for its hint."""
        row = read_row(
            self.formula.text().strip() or self.formula.placeholderText(), document.table
        )
        if len(days := read_days(self.day.text())) > 1:
            raise ForecasterError("Give one date on which it settles.")
        plan = Plan((row,), days or document.outlook.plan.dates)
        check_ahead(layout := layout_of(document.table, document.settings.as_of, plan), days)
        unit, spot = layout.units[0], float(layout.weights[0] @ layout.spot)
        if not unit:
            raise ForecasterError(f"{layout.titles[0]} is not read as a rate. Set its unit.")
        try:
            size = Amount().read(self.amount.text().strip() or self.amount.placeholderText())
        except ValueError:
            raise ForecasterError(
                "Give the value of a basis point, such as 10k or 2,500."
            ) from None
        entry, stop, target = (
            read_level(text, f"the {field.accessibleName().lower()}", unit, spot)
            if (text := field.text().strip())
            else None
            for field in (self.entry, self.stop, self.target)
        )
        size *= -1 if self.direction.currentIndex() else 1
        return CurveTrade(
            row, size, round(spot, 6) if entry is None else entry, layout.dates[0], stop, target
        )
