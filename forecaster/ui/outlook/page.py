"""The Outlook page: what is published for the whole curve, and what if."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QLineEdit, QMenu, QTabWidget

from forecaster.desk import clock
from forecaster.desk.meetings import NO_CHOICES
from forecaster.errors import ForecasterError
from forecaster.outlooks.formulas import ADVICE, read_row, with_rows
from forecaster.outlooks.layout import check_ahead, layout_of, read_days, rows_of
from forecaster.outlooks.outlook import Outlook
from forecaster.outlooks.plan import Pin, Plan
from forecaster.outlooks.rows import Row, in_order, labels_of
from forecaster.project.document import Document
from forecaster.project.meeting_scenario import meeting_path, with_meeting_scenario
from forecaster.project.outlooks import at_cell, plan_of
from forecaster.report.outlook import words
from forecaster.report.outlook.charts import curve_chart
from forecaster.ui.controller import Controller
from forecaster.ui.outlook.editing import Chosen, text_field
from forecaster.ui.outlook.export import OutlookExport
from forecaster.ui.outlook.forecasts import CurveForecasts
from forecaster.ui.outlook.house_view import CellForm
from forecaster.ui.outlook.lists import ArchiveTab, ChangesTab, HouseTab
from forecaster.ui.outlook.plots import FanPlot
from forecaster.ui.outlook.scenarios import ScenariosTab
from forecaster.ui.outlook.table import OutlookTable
from forecaster.ui.plots.plot import Plot
from forecaster.ui.result_table import RIGHT
from forecaster.ui.widgets.fields import button
from forecaster.ui.widgets.labels import ElidedLabel, Label, menu_text
from forecaster.ui.widgets.layouts import PAGE_MARGINS, column, panel, row, splitter
from forecaster.ui.widgets.page import Page

CURVE_HELP = "The curve at the chosen date, in the model and in each scenario, beside today's."
NO_CURVE = "A curve needs rows of two of its tenors."


class OutlookPage(Page):
    """The table, with the charts and forms that follow its chosen cell."""

    forecast_asked = Signal()

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.forecasts = CurveForecasts(controller)
        self.jobs = self.forecasts.jobs
        self.outlook: Outlook | None = None
        self._ready = 0  # cells that the table shows while the others are fitted
        self._said_of: Document | None = None  # the state that the problem line is about
        self._odds = NO_CHOICES
        self.formula = text_field("Add a row", "New row, as 2*5y - 2y - 10y", ADVICE, 200)
        self.dates = text_field(
            "Dates", "four quarter ends", "Up to twelve dates, with commas between.", 200
        )
        self.as_of = text_field(
            "As of", "last date", "Use nothing later, here or on the Forecast page.", 96
        )
        self.add = button("Add", "Add one of the data's series as a row.")
        self.add.setMenu(QMenu(self))
        self.remove = button("Remove", "Take the chosen row out of the outlook.")
        self.publish = button("Publish", "Archive these figures, to compare and to score later.")
        self.state, self.caution = ElidedLabel(role="muted"), ElidedLabel(role="warning")
        self.problem = Label(role="error", wrap=True)
        self.table, self.cell_form = OutlookTable(), CellForm(self.edit)
        self.fan, self.curve = FanPlot(), Plot("The curve", CURVE_HELP, key_rows=2)
        self.scenarios, self.house = ScenariosTab(self.edit), HouseTab()
        self.changes, self.archive = ChangesTab(), ArchiveTab()
        self._export: OutlookExport | None = None
        self._lay_out()
        self._connect()

    def _lay_out(self) -> None:
        self.tabs = QTabWidget(documentMode=True)
        self._tabs = self.scenarios, self.house, self.changes, self.archive
        for tab, title in zip(
            self._tabs, ("Scenarios", "House view", "What changed", "Archive"), strict=True
        ):
            self.tabs.addTab(tab, title)
        self.tabs.tabBar().setDrawBase(False)
        self.beside = ElidedLabel(role="muted")
        self.beside.setAlignment(RIGHT)
        self.beside.setFixedSize(300, self.tabs.tabBar().sizeHint().height())
        self.tabs.setCornerWidget(self.beside)
        fields = Label("Dates", "muted"), self.dates, Label("As of", "muted"), self.as_of
        top = row(
            self.formula,
            self.add,
            self.remove,
            10,
            *fields,
            6,
            (self.state, 1),
            self.publish,
            spacing=6,
        )
        upper = panel(column((self.table, 1), self.cell_form, spacing=6))
        left = splitter("outlook/tables", True, {upper: 61, self.tabs: 39})
        right = splitter("outlook/charts", True, {self.fan: 56, self.curve: 44})
        whole = splitter("outlook", False, {left: 69, right: 31})
        self.setLayout(
            column(top, self.problem, self.caution, (whole, 1), margins=PAGE_MARGINS, spacing=6)
        )

    def _connect(self) -> None:
        self.jobs.progressed.connect(self._fill_in)
        self.formula.returnPressed.connect(lambda: self._add_row(self.formula.text()))
        self.add.menu().aboutToShow.connect(self._list_series)
        self.remove.clicked.connect(self._remove_row)
        self.table.removal_asked.connect(self._remove_row)
        self.dates.editingFinished.connect(self._set_dates)
        self.as_of.editingFinished.connect(self._set_as_of)
        self.publish.clicked.connect(self._publish)
        self.table.opened.connect(self._open_cell)
        self.fan.dragged.connect(self._drag)
        self.scenarios.from_meetings.clicked.connect(self._ask_meetings)
        self.archive.withdrawn.connect(self._withdraw)
        for each in (self.table, self.scenarios.table):
            each.currentCellChanged.connect(self._show_chosen)
        self.tabs.currentChanged.connect(self._show_chosen)

    @property
    def export(self) -> OutlookExport:
        """Return the export dialog, which is built when it is first needed."""
        self._export = self._export or OutlookExport(
            self, self.controller, self.jobs, self._current
        )
        return self._export

    def run(self) -> None:
        """Go on fitting, after Stop."""
        self.forecasts.run()
        self.controller.changed.emit()

    def stop(self) -> None:
        """Stop fitting."""
        self.forecasts.stop()

    def hideEvent(self, event: QHideEvent) -> None:
        if self._export and not event.spontaneous():
            self._export.hide()

    def restyle(self) -> None:
        """Colour the scenarios for another theme."""
        self._show_chosen()

    def _current(self) -> Outlook | None:
        """Return the document's outlook, if its forecast is ready, and start on that if not."""
        if not (document := self.controller.document):
            return None
        plan, editions, old = plan_of(document), document.outlook.editions, self.outlook
        if plan is not document.outlook.plan and self.controller.history:
            self.controller.history.complete(plan=plan)  # a selection from the Forecast page
        self.forecasts.follow(document, plan)
        if not (curve := self.forecasts.curve):
            return None
        if old and old.curve is curve and old.plan is plan and old.editions is editions:
            return old
        return Outlook(curve, document.table, plan, editions)

    def show_document(self, document: Document) -> None:
        before, self.outlook = self.outlook, self._current()
        outlook, plan = self.outlook, document.outlook.plan
        if self.controller.document is not self._said_of or self.forecasts.problem:
            self.problem.say(self.forecasts.problem)
            self._show_text(self.dates, ", ".join(map(str, plan.dates)))
            self._show_text(self.as_of, str(document.settings.as_of or ""))
        for each in (self.publish, self.cell_form, self.tabs):
            each.setEnabled(bool(outlook))
        if not outlook:
            self._show_waiting(document)
            return
        if not before or before.curve is not outlook.curve or document.desk.meetings != self._odds:
            self._odds = document.desk.meetings
            self.caution.say(words.cautions(outlook.curve, self._odds))
        self.state.setText(words.publication(outlook))
        self._show_chosen()

    def _show_text(self, field: QLineEdit, text: str) -> None:
        if not field.isModified() and field.text() != text:
            field.setText(text)

    def _show_waiting(self, document: Document) -> None:
        forecasts, self._ready = self.forecasts, -1
        self.caution.say("")
        self.state.setText("")
        for plot in (self.fan, self.curve):
            plot.empty_text = "Forecasting…" * self.jobs.is_busy
            plot.show_nothing()
        if forecasts.layout:
            self._fill_in()
            return
        rows: tuple[Row, ...] = ()
        with suppress(ForecasterError):  # the problem line has it
            rows = rows_of(document.outlook.plan, document.table, document.settings.as_of)
        labels = labels_of(document.table)
        self.table.show_titles([each.label(labels) for each in rows])

    def _fill_in(self) -> None:
        layout, fits = self.forecasts.layout, self.forecasts.fits
        if (
            layout
            and fits
            and not self.outlook
            and self.isVisible()
            and len(fits.ready) != self._ready
        ):
            self._ready = len(fits.ready)
            self.table.show_progress(layout, fits)

    def _show_chosen(self) -> None:
        if not (outlook := self.outlook):
            return
        scenario = self.scenarios.chosen_among(len(outlook.scenarios))
        beside = scenario if self.tabs.currentWidget() is self.scenarios else None
        self.table.show_outlook(outlook, beside)
        name = outlook.scenarios[beside or 0].scenario.name if self.table.given else ""
        self.beside.setText(f"In colour, beside each median: {name}" * bool(name))
        chosen = Chosen(outlook, *self.table.chosen, scenario)
        self.cell_form.show_chosen(chosen)
        self._tabs[self.tabs.currentIndex()].show_chosen(chosen)
        self.fan.show_row(outlook, chosen.row, scenario)
        if chart := curve_chart(outlook, chosen.on):
            self.curve.show_chart(chart, moves_axes=self.fan.gesture is None)
        else:
            self.curve.empty_text = NO_CURVE
            self.curve.show_nothing()

    def _say(self, problem: str) -> None:
        """Show a problem until the document next changes."""
        self._said_of = self.controller.document
        self.problem.say(problem)

    def _attempt(self, change: Callable[[Document], Document], gesture: object = None) -> bool:
        """Make an edit, or say why it cannot be made."""
        if not (document := self.controller.document):
            return False
        try:
            changed = change(document)
        except ForecasterError as error:
            self._say(str(error))
            self._show_chosen()
            return False
        self._said_of = None
        if changed.outlook == document.outlook and changed.settings == document.settings:
            self.refresh()
        else:
            self.controller.replace(changed, gesture)
        return True

    def edit(self, change: Callable[[Plan], Plan], gesture: object = None) -> bool:
        """Change the plan as a step of undo, or say why that cannot be done."""
        return self._attempt(lambda each: each.edited(plan=change(each.outlook.plan)), gesture)

    def _list_series(self) -> None:
        menu, document, layout = self.add.menu(), self.controller.document, self.forecasts.layout
        shown = {each.series for each in layout.rows} if layout else set()
        menu.clear()
        for name, label in labels_of(document.table).items() if document else ():
            menu.addAction(menu_text(label), partial(self._add_row, name)).setEnabled(
                name not in shown
            )

    def _add_row(self, text: str) -> None:
        def added(document: Document) -> Document:
            plan, table, as_of = document.outlook.plan, document.table, document.settings.as_of
            rows = with_rows(rows_of(plan, table, as_of), [new := read_row(text, table)], table)
            layout_of(table, as_of, Plan((new,)))
            plan = replace(plan, rows=in_order(rows, table))
            if self.forecasts.layout:
                layout_of(table, as_of, plan)
            places.append(plan.rows.index(new))
            return document.edited(plan=plan)

        places = list[int]()
        if text.strip() and self._attempt(added):
            self.formula.clear()
            self.table.setCurrentCell(places[0], self.table.currentColumn())

    def _remove_row(self) -> None:
        def removed(document: Document) -> Document:
            plan = document.outlook.plan
            rows = list(rows_of(plan, document.table, document.settings.as_of))
            if len(rows) == 1:
                raise ForecasterError("An outlook needs a row. Add another one first.")
            del rows[self.table.chosen[0]]
            return document.edited(plan=replace(plan, rows=tuple(rows)))

        self._attempt(removed)

    def _set_dates(self) -> None:
        def dated(document: Document) -> Document:
            plan = replace(document.outlook.plan, dates=read_days(self.dates.text()))
            check_ahead(layout_of(document.table, document.settings.as_of, plan), plan.dates)
            return document.edited(plan=plan)

        if self.dates.isModified():
            self.dates.setModified(False)
            self._attempt(dated)

    def _set_as_of(self) -> None:
        def moved(document: Document) -> Document:
            if len(days := read_days(self.as_of.text())) > 1:
                raise ForecasterError("Give one as-of date.")
            return document.edited(
                settings=document.settings.changed("as_of", next(iter(days), None))
            )

        if self.as_of.isModified():
            self.as_of.setModified(False)
            self._attempt(moved)

    def _drag(self, on: int, value: float) -> None:
        if not (outlook := self.outlook):
            return
        at, layout = self.table.chosen[0], outlook.layout
        scenario = self.scenarios.chosen_among(len(outlook.scenarios)) or 0
        series, written = layout.rows[at].series, float(str(words.number(outlook, at, value)))

        def pinned(plan: Plan) -> Plan:
            assert series
            plan = plan if plan.scenarios else plan.with_new_scenario()
            moved = plan.scenarios[scenario].pinned(series, layout.dates[on], written)
            return plan.with_scenario(scenario, moved)

        self.tabs.setCurrentWidget(self.scenarios)
        self.edit(pinned, self.fan.gesture)

    def _ask_meetings(self) -> None:
        document, layout = self.controller.document, self.forecasts.layout
        if not document or not layout or self.jobs.is_busy:
            return

        def found(path: tuple[Pin, ...]) -> None:
            if self.outlook and self._current() is self.outlook and self.forecasts.layout is layout:
                self._attempt(partial(with_meeting_scenario, path=path))
            self.controller.changed.emit()

        def failed(error: ForecasterError) -> None:
            self._say(f"There are no odds at meetings. See Desk, Meetings. {error}")
            self.controller.changed.emit()

        work = self.controller.compiled.prepared(lambda _: meeting_path(document, layout))
        self.jobs.start(work, found, failed)
        self.controller.changed.emit()

    def _open_cell(self) -> None:
        outlook, document, (at, on) = self.outlook, self.controller.document, self.table.chosen
        if not outlook or not document:
            return
        if series := outlook.layout.rows[at].series:
            cell = outlook.curve.cells[on][outlook.layout.names.index(series)]
            self.forecast_asked.emit()
            self.controller.replace(at_cell(document, cell.forecast))
        else:
            self._say("A formula has no networks of its own. Open one of its series.")

    def _publish(self) -> None:
        self.publish.setFocus()  # which takes in a reason that is still being typed
        if (outlook := self.outlook) and self._attempt(
            lambda document: document.edited(editions=outlook.published(clock.today()))
        ):
            self.tabs.setCurrentWidget(self.archive)

    def _withdraw(self, at: int) -> None:
        if document := self.controller.document:
            editions = document.outlook.editions
            self.controller.edit(editions=editions[:at] + editions[at + 1 :])
