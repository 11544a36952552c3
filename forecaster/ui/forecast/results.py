"""The results side of the page: its parts, and how a gesture in one reaches the others."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QPushButton, QSizePolicy, QSpinBox, QStackedWidget, QWidget

from forecaster.arrays import Mask
from forecaster.features.origin import Moment
from forecaster.models.ensemble.forecast import Forecast
from forecaster.models.ensemble.likelihood import ErrorBar
from forecaster.models.ensemble.run import Run
from forecaster.project.document import Document
from forecaster.report.baseline_text import basis, predates_baseline
from forecaster.report.chart_data.inputs import influence_chart
from forecaster.report.forecast_text import networks_lead, threshold_of, verdict, warnings, whose
from forecaster.report.formatting import NumberFormat
from forecaster.report.own_odds_text import odds_left_out
from forecaster.ui.controller import Controller
from forecaster.ui.forecast.belief_list import BeliefList
from forecaster.ui.forecast.cluster_table import ClusterDetails
from forecaster.ui.forecast.dates_table import DatesTables
from forecaster.ui.forecast.dendrogram import Dendrogram, select_members
from forecaster.ui.forecast.fan_chart import FanChart
from forecaster.ui.forecast.headline import Headline
from forecaster.ui.forecast.member_bars import MemberBars
from forecaster.ui.forecast.model_density import ModelDensityPlot
from forecaster.ui.forecast.outcome_density import OutcomeDensityPlot
from forecaster.ui.forecast.view import ForecastView
from forecaster.ui.forecast.waterfall import WaterfallPlot
from forecaster.ui.forecast.weight_slider import WeightSlider
from forecaster.ui.plots.plot import Plot
from forecaster.ui.widgets.fields import button
from forecaster.ui.widgets.labels import Label, pass_undo, tooltip
from forecaster.ui.widgets.layouts import (
    GAP,
    RESULT_MARGINS,
    add_to,
    card,
    column,
    panel,
    row,
    splitter,
)

INFLUENCE = (
    "How far each input's value today moves the forecast, against a usual value: no change, or the "
    "mean. That is through the kept networks at their weight, and the baseline's fit to this "
    "series. The key has each series' inputs together."
)
RUN_AGAIN = "Run (F5) now gives the new default forecast."
WIDE = 1230  # pixels across, from which the cluster table fits beside all its neighbours
ROOMY = 950  # pixels across, from which the verdict fits on two lines


def _notices(document: Document, run: Run) -> str:
    """Return one line for what reading had to say, and the forecast's warnings in full."""
    notes = [n for n in (*run.series.warnings, *document.table.warnings) if n not in run.doubts]
    more = f" The Data page has {len(notes) - 1} more." if notes[1:] else ""
    return "\n".join([*(note + more for note in notes[:1]), *warnings(run)])


def _note(document: Document, run: Run) -> str:
    """Return what the forecast rests on, and what an example says of itself."""
    odds, again = odds_left_out(document.desk.meetings, [run]), RUN_AGAIN * predates_baseline(run)
    return " ".join(filter(None, [basis(run), odds, again, document.example.note]))


def _calls_for_restarts(run: Run) -> bool:
    """Return whether stuck fits remain that matter. A few scattered beside a baseline do not."""
    is_scattered = run.structure == "scattered" and networks_lead(run)
    return is_scattered or run.structure in ("mostly stuck", "too few")


class ForecastResults(QWidget):
    """The headline, the plots and the verdict on the selection."""

    setting_chosen = Signal(str, object)
    member_opened = Signal(int)  # for the Error surface page

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self.view: ForecastView | None = None
        self._branch: Forecast | None = None  # that is outlined, as a click would keep it
        self.headline, self.history, self.outcome = Headline(), FanChart(), OutcomeDensityPlot()
        self.dendrogram = Dendrogram()
        self.member_bars = MemberBars()
        self.model = ModelDensityPlot()
        self.beliefs, self.details = BeliefList(), ClusterDetails()
        self.waterfall, self.weight = WaterfallPlot(), WeightSlider()
        self.note = Label(role="muted", scale=0.92, wrap=True)
        self.warnings = Label(role="warning", scale=0.92, wrap=True)
        self.whose, self.verdict = Label(role="accent", bold=True), Label(scale=0.92, wrap=True)
        self.count = pass_undo(QSpinBox(minimum=1, prefix="Clusters: "))
        self.count.setKeyboardTracking(False)
        self.count.setToolTip(tooltip("Cut the tree into this many clusters."))
        self.auto = button("Auto", "Return to the automatic selection.")
        self.dates, self.influence = DatesTables(), Plot("Inputs", INFLUENCE)
        self.panes: dict[QPushButton, QWidget] = {
            button("Dates", "Show forecasts for other dates, and the odds of steps."): self.dates,
            button("Inputs", "Show how far each input moves the forecast."): self.influence,
            button("Details", "Show the cluster table and each cluster's weights."): self.details,
        }
        self.show_dates, self.show_inputs, self.show_details = self.panes
        self.offer = button("Replace stuck fits", "Use each one's restart from the best fit.")
        self.replay = button(
            "Replay",
            "Show the training of the best kept network, or of the cluster table's current one, on "
            "its error surface. Right-click the dendrogram for any other.",
        )
        self._lay_out()
        self._connect()

    def _lay_out(self) -> None:
        for toggle in self.panes:
            toggle.setCheckable(True)
            toggle.toggled.connect(partial(self._toggle_pane, toggle))
        for each in (*self.panes, self.replay, self.auto):
            each.setFixedWidth(each.fontMetrics().horizontalAdvance("Details") + 20)
        tree = panel(column(self.dendrogram, self.member_bars, spacing=0))
        self._makeup = makeup = card(column((self.waterfall, 1), self.weight, spacing=0))
        shares: dict[QWidget, int] = {tree: 42, card(column(self.beliefs)): 30, self.model: 28}
        # The dates are read against the fan, and the other panes against the clusters.
        self._upper, self._lower = QStackedWidget(), QStackedWidget()
        for pane in (self.history, self.influence, self.details):
            self._upper.addWidget(pane)
        self._lower.addWidget(splitter("clusters", False, shares))
        self._lower.addWidget(self.dates)
        upper = splitter("outcome", False, {self._upper: 54, self.outcome: 23, makeup: 23})
        rows = splitter("rows", True, {upper: 40, self._lower: 60})
        upper.setMinimumHeight(150)
        self._lower.setMinimumHeight(220)
        makeup.setMinimumWidth(210)

        self.whose.setFixedWidth(self.whose.fontMetrics().horizontalAdvance("Automatic") + 8)
        self.verdict.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        page = column(self.headline, margins=RESULT_MARGINS, spacing=GAP)
        add_to(page, row((self.note, 1), *self.panes), self.warnings, (rows, 1))
        choices = self.offer, self.count, self.auto, self.replay
        self.setLayout(add_to(page, row(self.whose, (self.verdict, 1), *choices)))

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Make room for the longest verdict, so that a change of selection shifts nothing."""
        lines = 2 if self.width() >= ROOMY else 3
        self.whose.setFixedHeight(lines * self.whose.fontMetrics().lineSpacing() + 2)
        self._make_room()

    def _connect(self) -> None:
        controller = self._controller
        self.history.view.sigYRangeChanged.connect(
            lambda _, ends: self.outcome.view.setYRange(*ends, padding=0)
        )
        self.dendrogram.view.sigXRangeChanged.connect(
            lambda _, ends: self.member_bars.view.setXRange(*ends, padding=0)
        )
        self.history.as_of_dragged.connect(self._drag_as_of)
        for signal in (self.outcome.threshold_dragged, self.headline.threshold_typed):
            signal.connect(lambda value, gesture: controller.edit(gesture, threshold=value))
        self.dendrogram.cut_dragged.connect(self._cut)
        self.count.valueChanged.connect(self._cut)
        for part in (self.dendrogram, self.beliefs, self.details.table):
            part.picked.connect(self._pick)
            part.hovered.connect(self._preview)
        self.dendrogram.opened.connect(self._open)
        self.member_bars.opened.connect(self._open)
        self.replay.clicked.connect(self._open_current)
        self.auto.clicked.connect(self.select_automatically)
        self.offer.clicked.connect(lambda: self.setting_chosen.emit("stuck", "replace"))
        self.weight.chosen.connect(controller.weigh)

    def show_document(self, document: Document, is_new_run: bool = False) -> None:
        """Show a document's forecast, redoing only the parts that its change touches."""
        forecast, before = document.forecast, self.view
        assert forecast
        run = forecast.run
        is_new_run = is_new_run or not before or before.forecast.run is not run
        is_current, controller = document.is_current, self._controller
        optima = controller.optima(forecast) if is_current and self.show_details.isChecked() else {}
        fan_points = controller.fan(run) if is_current and not self.history.gesture else ()
        threshold, truth = threshold_of(run, document.threshold), document.true_forecast
        view = ForecastView(forecast, NumberFormat.for_run(run), threshold, truth, fan_points)
        self.view = view
        clusters = self.dendrogram, self.member_bars, self.beliefs, self.model
        parts = self.headline, self.outcome, self.waterfall
        if is_new_run:
            self.history.show_run(view, before)
            for part in (*parts, *clusters):
                part.show_run(view)
            self._show_run(view, document)
        self.note.setText(_note(document, run))
        if is_new_run or not before or before.forecast.selection is not forecast.selection:
            for each in clusters:
                each.show_selection(view)
        if is_new_run or not before or before.forecast is not forecast:
            for other in (*parts, self.history):
                other.show_selection(view)
            self._show_selection(view)
        elif before.threshold != threshold:
            self.headline.show_selection(view)
            self.outcome.show_selection(view)
            return
        elif before.fan_points is not fan_points:
            self.history.show_selection(view)
        self._show_pane(view, optima)

    def _show_pane(self, view: ForecastView, optima: dict[int, ErrorBar]) -> None:
        """Fill in the pane that is open, if any."""
        pane = next((pane for toggle, pane in self.panes.items() if toggle.isChecked()), None)
        if pane is self.details:
            self.details.show_clusters(view, optima)
        elif pane is self.dates:
            self.dates.show_selection(view)
        elif pane is self.influence and view.forecast.has_density:
            self.influence.show_chart(influence_chart(view.forecast, view.number_format))
        elif pane is self.influence:
            self.influence.show_nothing()

    def _show_run(self, view: ForecastView, document: Document) -> None:
        run = view.forecast.run
        # A line more or less would shift the plot under a drag.
        if self.history.gesture is None:
            self.note.setMinimumHeight(0)
            self.note.setMaximumHeight(self.maximumHeight())
            self.warnings.say(_notices(document, run))
        else:
            self.note.setFixedHeight(self.note.height())
        self.offer.setVisible(_calls_for_restarts(run))

    def _show_selection(self, view: ForecastView) -> None:
        selection = view.forecast.selection
        is_automatic = not selection.is_manual
        self._preview(None)  # it was of another forecast
        self.weight.show_forecast(view.forecast)
        self.whose.setText(whose(view.forecast).capitalize().replace(" ", "\n"))
        self.verdict.setText(verdict(view.forecast, view.number_format))
        self.verdict.setToolTip(tooltip(self.verdict.text()))
        self.auto.setEnabled(not is_automatic)
        self.count.blockSignals(True)
        self.count.setMaximum(len(view.forecast.run.tree.cuts))
        self.count.setValue(selection.cut)
        self.count.blockSignals(False)

    def select_automatically(self) -> None:
        """Go back to the automatic selection."""
        if self.view and self.view.forecast.selection is not self.view.forecast.run.automatic:
            self._controller.select(self.view.forecast.run.automatic)

    def keep_all(self) -> None:
        """Keep every network."""
        if self.view:
            self._controller.select(self.view.forecast.keep("all").selection)

    def _pick(self, members: Mask, modifiers: Qt.KeyboardModifier) -> None:
        branch = self._branch
        self._preview(None)
        if branch and not modifiers.value and np.array_equal(branch.selection.kept, members):
            self._controller.edit(forecast=branch)  # whose densities are ready
        else:
            select_members(self._controller, members, modifiers)

    def _open(self, members: Mask) -> None:
        assert self.view
        errors = np.where(members, self.view.forecast.run.members.full_mse, np.inf)
        self.member_opened.emit(int(errors.argmin()))

    def _open_current(self) -> None:
        assert self.view
        forecast = self.view.forecast
        if self.show_details.isChecked():
            self._open(forecast.clusters[self.details.table.currentRow()].members)
        else:
            self._open(forecast.selection.kept)

    def _cut(self, clusters: int, gesture: object = None) -> None:
        if self.view and clusters != self.view.forecast.selection.cut:
            self._controller.select(self.view.forecast.cut(clusters).selection, gesture)

    def _preview(self, members: Mask | None) -> None:
        assert self.view
        forecast = self.view.forecast
        branch = (
            None if members is None else forecast.selecting(forecast.selection.keeping(members))
        )
        if branch and (
            not branch.has_density or np.array_equal(branch.selection.kept, forecast.selection.kept)
        ):
            branch = None
        self._branch = branch
        self.model.preview(branch.model.kept if branch else None)
        self.outcome.preview(branch.outcome.kept if branch else None)

    def _drag_as_of(self, as_of: Moment, gesture: object, finished: bool) -> None:
        document = self._controller.document
        assert document
        assert self.view
        if not finished:
            self._controller.replay(as_of, gesture)
            return
        if as_of != self.view.forecast.run.origin.as_of:
            self._controller.edit(gesture, settings=document.settings.changed("as_of", as_of))
        else:
            self._controller.stop()
            self.history.gesture = None
            self.show_document(document, is_new_run=True)
        self._controller.end_replay()

    def _toggle_pane(self, toggle: QPushButton, is_shown: bool) -> None:
        for other in self.panes.keys() - {toggle} if is_shown else ():
            other.setChecked(False)
        stack = self._lower if toggle is self.show_dates else self._upper
        stack.setCurrentWidget(self.panes[toggle]) if is_shown else stack.setCurrentIndex(0)
        document = self._controller.document
        if is_shown and document and document.forecast:
            self.show_document(document)
            if toggle is self.show_details:
                self.details.table.setFocus()
        self._make_room()

    def _make_room(self) -> None:
        """In a narrow window, the cluster table needs the waterfall's room to cut no figure."""
        self._makeup.setVisible(self.width() >= WIDE or not self.show_details.isChecked())
