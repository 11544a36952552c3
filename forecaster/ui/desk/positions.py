"""The Positions tab: a book's joint result, under the model and in the outlook's scenarios."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSignalBlocker

from forecaster.desk.curves import curve_for
from forecaster.desk.positions import MOST_TRADES, ContractTrade, Trade, result_of, with_trades
from forecaster.desk.pricing import ticket_pricing
from forecaster.desk.valuation import position_of, ticket_price
from forecaster.errors import ForecasterError
from forecaster.outlooks.curve import CurveForecast
from forecaster.outlooks.layout import layout_of
from forecaster.outlooks.plan import Plan, Scenario
from forecaster.outlooks.rows import labels_of
from forecaster.outlooks.scenarios import Conditioned
from forecaster.project.document import Document
from forecaster.project.outlooks import plan_of
from forecaster.report import positions
from forecaster.report.outlook.tables import SCENARIO_COLOURS
from forecaster.report.outlook.words import cautions
from forecaster.report.palette import ACCENT
from forecaster.report.positions import BookResults
from forecaster.ui.controller import Controller
from forecaster.ui.desk.positions_form import TradeForm
from forecaster.ui.jobs import Jobs
from forecaster.ui.outlook.forecasts import CurveForecasts
from forecaster.ui.outlook.lists import show_table
from forecaster.ui.plots.plot import Plot
from forecaster.ui.result_table import FittedTable, ResultTable
from forecaster.ui.widgets.fields import button
from forecaster.ui.widgets.labels import ElidedLabel, Label
from forecaster.ui.widgets.layouts import RESULT_MARGINS, column, row
from forecaster.ui.widgets.page import Page
from forecaster.workers import Workers

HELPS = {
    "Expected": "The mean profit at settlement.",
    "5": "One result in twenty is worse than this.",
    "95": "One result in twenty is better than this.",
    "Profit": "The chance of a profit.",
    "Stop": "The chance that a daily close reaches the stop before the target and settlement.",
    "Target": "The chance that a daily close reaches the target before the stop and settlement.",
}
EMPTY = "Add a curve trade, or the ticket's contract."


def _cases(
    curve: CurveForecast, scenarios: tuple[Scenario, ...], book: tuple[Trade, ...], workers: Workers
) -> list[BookResults]:
    given = zip((Conditioned(curve, each) for each in scenarios), SCENARIO_COLOURS, strict=False)
    cases = [("Model", ACCENT, curve.paths)]
    cases += [(each.scenario.name, colour, each.paths) for each, colour in given if each.places]
    return [
        BookResults(
            name,
            colour,
            workers.map(
                "Valuing the book", partial(result_of, layout=curve.layout, paths=paths), book
            ),
        )
        for name, colour, paths in cases
    ]


class PositionsTab(Page):
    """The book's trades, its totals and their densities."""

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.forecasts, self.jobs = CurveForecasts(controller), Jobs(self)
        self.cases: list[BookResults] = []
        self._valued: tuple[object, ...] = ()  # all that `cases` follow from
        self._table: object = None  # that the form's hint is for
        self._planned: tuple[tuple[object, ...], Plan] = (), Plan()
        self.form, self.trades, self.totals = (
            TradeForm(),
            FittedTable("Positions", HELPS, elastic=0),
            ResultTable("The book", HELPS),
        )
        self.plot = Plot("The book's profit", positions.CAVEAT, sides=("bottom",))
        self.remove = button("Remove", "Take the chosen position out of the book.")
        self.about, self.caution = Label(bold=True), ElidedLabel(role="warning")
        self.problem = Label(role="error", wrap=True)
        head = row((self.about, 1), self.remove)
        foot = row((self.totals, 1), (self.plot, 1), spacing=6)
        caveat = Label(positions.CAVEAT, "muted", wrap=True)
        results = column(
            self.problem,
            self.caution,
            head,
            (self.trades, 1),
            (foot, 1),
            caveat,
            margins=RESULT_MARGINS,
            spacing=6,
        )
        self.setLayout(row(self.form, (results, 1)))
        self.form.add.clicked.connect(lambda: self._add(self.form.trade))
        self.form.add_ticket.clicked.connect(lambda: self._add(_ticket_trade))
        self.remove.clicked.connect(self._remove)
        self.totals.itemSelectionChanged.connect(self.refresh)
        self.trades.itemSelectionChanged.connect(self._show_button)

    def run(self) -> None:
        """Go on, after Stop."""
        self._valued = ()
        self.forecasts.run()
        self.controller.changed.emit()

    def stop(self) -> None:
        """Stop fitting and valuing."""
        self.forecasts.stop()
        self.jobs.stop()

    def _plan(self, document: Document) -> Plan:
        """Return the outlook's plan, with the book's rows and dates."""
        plan, book, as_of = plan_of(document), document.desk.positions, document.settings.as_of
        if (
            key := (document.table, as_of, document.outlook.plan, document.forecast, book)
        ) != self._planned[0]:
            self._planned = key, with_trades(plan, layout_of(document.table, as_of, plan), book)
        return self._planned[1]

    def show_document(self, document: Document) -> None:
        book, curve, problem = document.desk.positions, None, ""
        if document.table is not self._table:
            self._table = document.table
            self.form.suggest(document.table)
        try:
            if book:
                self.forecasts.follow(document, self._plan(document))
                curve, problem = self.forecasts.curve, self.forecasts.problem
        except ForecasterError as error:
            problem = f"On the Outlook page: {error}"
        scenarios, odds = document.outlook.plan.scenarios, document.desk.meetings
        if (wanted := (curve, scenarios, book, problem, odds)) != self._valued:
            self._valued, self.cases = wanted, []
            self.jobs.stop()
            self.problem.say(problem)
            self.caution.say(cautions(curve, odds) if curve else "")
            self.plot.empty_text = "" if book else EMPTY
            self.plot.show_nothing()
            if curve:
                self.jobs.start(partial(_cases, curve, scenarios, book), self._found, self._failed)
        self._show_tables(document)

    def _show_tables(self, document: Document) -> None:
        with QSignalBlocker(self.totals):  # Qt crashes if a table is refilled while it loses rows
            show_table(self.totals, positions.book_table(self.cases))
        at = max(self.totals.currentRow(), 0)
        case = self.cases[at] if at < len(self.cases) else None
        self.about.setText(f"Positions, in {case.name}" if case and at else "Positions")
        labels = labels_of(document.table)
        show_table(self.trades, positions.trades_table(document.desk.positions, labels, case))
        self._show_button()

    def _show_button(self) -> None:
        self.remove.setEnabled(bool(self.trades.selectedItems()))

    def _found(self, cases: list[BookResults]) -> None:
        self.cases = cases
        if any(cases[0].results):
            self.plot.show_chart(positions.book_chart(cases))
        self.controller.changed.emit()

    def _failed(self, error: ForecasterError) -> None:
        self.problem.say(str(error))
        self.controller.changed.emit()

    def _add(self, trade_in: Callable[[Document], Trade]) -> None:
        if not (document := self.controller.document):
            return
        try:
            if len(book := document.desk.positions) >= MOST_TRADES:
                raise ForecasterError(f"A book has at most {MOST_TRADES} positions. Remove one.")
            self.controller.edit(positions=(*book, trade_in(document)))
            self.form.problem.say("")
        except ForecasterError as error:
            self.form.problem.say(str(error))

    def _remove(self) -> None:
        if document := self.controller.document:
            book, at = document.desk.positions, self.trades.currentRow()
            self.controller.edit(positions=book[:at] + book[at + 1 :])


def _ticket_trade(document: Document) -> ContractTrade:
    ticket = document.desk.ticket
    pricing = ticket_pricing(document.table, document.series, document.settings, ticket)
    if not pricing.settings:
        raise ForecasterError(f"The contract has fixed on {pricing.contract.fixing_date}.")
    quotes = curve_for(document.desk.curves, pricing.contract.convention.name).quotes
    price = ticket_price(pricing, ticket, quotes)
    return ContractTrade(pricing.series.name, position_of(pricing, ticket, price))
