"""The ticket and the strip: the form beside its answers."""

from copy import copy
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSizePolicy

from forecaster.desk.curves import curve_for
from forecaster.desk.prices import anchor_of, stands_alone
from forecaster.desk.pricing import Pricing, is_tested_by
from forecaster.desk.strip import strip
from forecaster.desk.unit_doubts import ANSWERS, UnitQuestion
from forecaster.desk.valuation import Position, model_outcome, position_of, ticket_price, value
from forecaster.errors import ForecasterError
from forecaster.instruments.contract import fixed_rate, in_percent
from forecaster.instruments.market import Price
from forecaster.instruments.quotes import Quotes
from forecaster.instruments.terms import Term
from forecaster.models.ensemble.forecast import Forecast
from forecaster.project.document import Document
from forecaster.report import ticket_text
from forecaster.report.chart_data.ticket import profit_chart, strip_chart
from forecaster.report.forecast_text import warnings
from forecaster.settings.target import Target
from forecaster.ui.controller import Controller
from forecaster.ui.desk.contract_forecasts import ContractForecasts
from forecaster.ui.desk.strip_table import StripTable
from forecaster.ui.desk.ticket_form import TicketForm
from forecaster.ui.desk.ticket_summary import TicketSummary
from forecaster.ui.plots.plot import Plot
from forecaster.ui.widgets.fields import button
from forecaster.ui.widgets.labels import ElidedLabel
from forecaster.ui.widgets.layouts import GAP, RESULT_MARGINS, add_to, column, row, splitter
from forecaster.ui.widgets.page import Page

PROFIT = "What your side receives at settlement, over the outcome density of the fixing."
STRIP = "For each term, the outcome's 50 and 90 % ranges and its mean, against the market."


def _quotes(document: Document, pricing: Pricing) -> Quotes:
    return curve_for(document.desk.curves, pricing.contract.convention.name).quotes


class TicketTab(Page):
    """One contract's valuation and profit chart, and the strip of other terms."""

    forecast_asked = Signal()
    backtest_asked = Signal()
    example_asked = Signal()
    unit_chosen = Signal(str, str)  # a series' name, and its unit

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.forecasts = ContractForecasts(self, controller)
        self._pricing: Pricing | None = None
        self._forecast: Forecast | None = None
        self._price: Price | None = None
        self._position: Position | None = None
        self._strip_shown: object = None
        self.form, self.summary = TicketForm(), TicketSummary()
        self.title, self.dates = ElidedLabel(scale=1.35, bold=True), ElidedLabel(role="muted")
        self.basis, self.notices = ElidedLabel(role="muted"), ElidedLabel(role="warning")
        self.profit, self.table = Plot("Profit and loss", PROFIT, ("bottom",)), StripTable()
        self.profit.empty_text = "Drawn once the contract has a forecast and a quote."
        self.strip_plot = Plot("Strip", STRIP)
        self.example = button("Open the worked example", "A 3x6 on the sample, on 21 May 1993.")
        self.gap = button("Forecast the gap", "Make the gap to the market's rate the target.")
        self.backtest = button("Backtest", "Test this term's forecast against the forward.")
        self.clusters = button("Show clusters", "Open this contract's run on the Forecast page.")
        self._doubted = ""  # the name of the series whose unit the user should say
        self.units = {
            unit: button(text, f"Say that the series' values are {text.lower()}.")
            for unit, text in ANSWERS.items()
        }
        for unit, answer in self.units.items():
            answer.clicked.connect(partial(self._choose_unit, unit))
        self._lay_out()

        parameters = self.form.parameters
        parameters.edited.connect(lambda ticket, gesture: controller.edit(gesture, ticket=ticket))
        self.form.series.activated.connect(controller.pick_column)
        self.table.term_picked.connect(self._pick_term)
        self.table.strip_typed.connect(lambda text: parameters.choose("strip", text))
        self.example.clicked.connect(self.example_asked)
        self.gap.clicked.connect(lambda: self._adopt(as_gap=True))
        for each in (self.clusters, self.backtest):
            each.clicked.connect(lambda: self._adopt())
        self.clusters.clicked.connect(self.forecast_asked)
        self.backtest.clicked.connect(self.backtest_asked)
        parameters.typed.connect(self.refresh)

    def _lay_out(self) -> None:
        self.title.setFixedHeight(self.clusters.sizeHint().height() + 2)
        for line in (self.title, self.dates, self.basis, self.notices):
            line.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        buttons = *self.units.values(), self.example, self.gap, self.backtest, self.clusters
        plots = splitter("ticket", False, {self.profit: 56, self.strip_plot: 44})
        body = column(row((self.title, 1), *buttons), margins=RESULT_MARGINS, spacing=GAP // 2)
        add_to(body, self.dates, self.basis, self.summary, (plots, 1), GAP // 2)
        self.setLayout(row(self.form, (add_to(body, self.table, self.notices), 1), spacing=0))

    def refresh(self) -> None:
        super().refresh() if self.isVisible() else self.forecasts.jobs.stop()

    def show_document(self, document: Document) -> None:
        self.forecasts.follow(document)
        self.form.series.show_series(document.table, document.column)
        self.form.parameters.show_value(document.desk.ticket)
        self._pricing = self._forecast = self._price = self._position = None
        error: ForecasterError | None = None
        try:
            self._show_ticket(document)
        except UnitQuestion as asked:
            self._show_message([asked.question], "Press Percent or Fractions, or type a quote.")
            error = asked
        except ForecasterError as problem:
            self._show_message([str(problem)], "")
            error = problem
        self._show_heading(document)
        self._show_buttons(document, error)
        self.form.parameters.show_error(copy(error))  # a traceback would hold the whole stack
        self._show_strip(document)
        self.forecasts.start()

    def _show_ticket(self, document: Document) -> None:
        ticket, mistakes = document.desk.ticket, self.form.parameters.unapplied
        self._pricing = pricing = self.forecasts.price(ticket)
        failure = None
        try:
            self._forecast = self.forecasts.forecast_for(pricing) if pricing.settings else None
        except ForecasterError as error:
            failure = error
        if mistake := next((text for name, text in mistakes.items() if name != "strip"), ""):
            raise ForecasterError(mistake)
        curve = _quotes(document, pricing)
        self._price = price = ticket_price(pricing, ticket, curve)
        if failure and not stands_alone(price, failure):
            raise failure
        fixing = fixed_rate(pricing.series, pricing.contract)
        fixing = None if fixing is None else fixing * in_percent(pricing.series)
        if not pricing.settings:
            position = None if ticket.quote is None else position_of(pricing, ticket)
            settled = ticket_text.settled(pricing, position, fixing)
            self._show_message(ticket_text.data_caveats(pricing), settled)
        elif not self._forecast and not failure:
            waiting = "Press Run to fit" if self.forecasts.is_stopped else "Fitting"
            self._show_message([], f"{waiting} the networks for this contract's dates…")
        elif self._forecast and ticket.quote is None and (not price or price.market is None):
            anchor = anchor_of(pricing, price, self._forecast.leaning)
            rate = model_outcome(self._forecast, anchor).mean
            model = f"The model has {ticket_text.quoted(pricing.contract, rate)}."
            self._show_message(
                ticket_text.data_caveats(pricing), f"{model} Type a bid and an offer."
            )
        else:
            valuation = value(self._forecast, pricing, ticket, curve, document.desk.meetings)
            self._position, backtest = valuation.position, document.current_backtest
            if self._forecast is not document.forecast:
                backtest = backtest if backtest and is_tested_by(pricing, backtest) else None
            verdict = ticket_text.verdict(pricing, valuation)
            if fixing is not None:
                verdict += f" {ticket_text.settled(pricing, valuation.position, fixing)}"
            caveats = ticket_text.caveats(pricing, valuation, backtest)
            self.summary.show_valuation(valuation, caveats, verdict)
            self.profit.show_chart(profit_chart(valuation, fixing))

    def _show_message(self, caveats: list[str], text: str) -> None:
        self.summary.show_message(caveats, text)
        self.profit.show_nothing()

    def _show_heading(self, document: Document) -> None:
        pricing, forecast = self._pricing, self._forecast
        deal = f" · {ticket_text.deal(self._position)}" if self._position else ""
        self.title.setText(ticket_text.title(pricing.contract) + deal if pricing else "No contract")
        self.dates.setText(ticket_text.dates(pricing.contract) if pricing else "")
        basis = ""
        if pricing and forecast:
            whose = "the Forecast page's" if forecast is document.forecast else "a run of its own:"
            kept = f"{forecast.kept_count:,} of {forecast.run.tree.members:,} networks"
            basis = f"{ticket_text.basis(pricing, forecast)} · From {whose} {kept}"
            basis += ", with the range around a price" * bool(self._price)
        if pricing and forecast and pricing.series.name != document.series.name:
            basis = f"The series has another tenor. {basis}"
        self.basis.setText(basis)
        ticket, usual = document.desk.ticket, ""
        if pricing and self._price and self._price.market is not None:
            usual = ticket_text.quoted(pricing.contract, self._price.rate)
        for name, other in (("bid", ticket.offer), ("offer", ticket.bid)):
            shown = usual if other is None else f"{other:g}"
            self.form.fields[name].setProperty("placeholderText", shown)

    def _show_buttons(self, document: Document, error: ForecasterError | None) -> None:
        """Offer what applies. A unit that only a quote settled is not yet the other pages'."""
        pricing = self._pricing
        self._doubted = error.name if isinstance(error, UnitQuestion) else ""
        if pricing and pricing.series not in document.table.series:
            self._doubted = pricing.series.name
        for answer in self.units.values():
            answer.setVisible(bool(self._doubted))
        settings = pricing.settings if pricing and not self._doubted else None
        is_gap = bool(settings and settings.uses_market)
        self.example.setVisible(not pricing and not self._doubted)
        has_forward = bool(settings and pricing and pricing.forward is not None)
        self.gap.setVisible(has_forward and not is_gap)
        self.backtest.setVisible(is_gap)
        self.clusters.setVisible(bool(settings))

    def _show_strip(self, document: Document) -> None:
        price, forecast_for = self.forecasts.price, self.forecasts.forecast_for
        desk, quotes_for = document.desk, partial(_quotes, document)
        rows = list(strip(desk.ticket, price, forecast_for, quotes_for, desk.meetings))
        shown = [*ticket_text.strip_table(rows, as_text=False)], [each.problem for each in rows]
        if shown != self._strip_shown:
            self._strip_shown = shown
            self.table.show_strip(rows)
            chart = strip_chart(rows)
            self.strip_plot.show_chart(chart) if chart else self.strip_plot.show_nothing()
        failed = (f"{each.leg.term}: {each.problem}" for each in rows if each.problem)
        notices = [*(warnings(self._forecast.run) if self._forecast else ()), *failed]
        notices[:0] = (doubt for each in rows if each.pricing for doubt in each.pricing.doubts)
        if self._pricing:
            notices[:0] = ticket_text.curve_age(self._pricing, _quotes(document, self._pricing))
        said = self._pricing.doubts if self._pricing else notices  # the caveats have those
        self.notices.setText(" ".join(each for each in dict.fromkeys(notices) if each not in said))

    def _pick_term(self, term: Term) -> None:
        if document := self.controller.document:
            self.controller.edit(ticket=document.desk.ticket.at_term(term))

    def _choose_unit(self, unit: str, _checked: bool = False) -> None:
        self.unit_chosen.emit(self._doubted, unit)

    def _adopt(self, as_gap: bool = False) -> None:
        """Make the contract's run the Forecast page's."""
        document, pricing, forecast = self.controller.document, self._pricing, self._forecast
        if not document or not pricing or not (settings := pricing.settings):
            return
        if as_gap or forecast is None or forecast is not document.forecast:
            self.controller.edit(
                column=document.table.series.index(pricing.series),
                settings=replace(settings, target=Target.GAP) if as_gap else settings,
                forecast=forecast or document.forecast,
                threshold=document.threshold if pricing.series is document.series else None,
            )
