"""The Forecast page's settings, with the aids that stand among them."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QToolButton

from forecaster.errors import ForecasterError
from forecaster.features.design_matrix import network_of
from forecaster.features.lags import lags_of
from forecaster.project.document import Document
from forecaster.report.chart_data.inputs import autocorrelation_chart
from forecaster.settings.forecast import PARAMETERS, Settings
from forecaster.ui.forecast.input_pickers import InputPickers
from forecaster.ui.forecast.network_diagram import NetworkDiagram
from forecaster.ui.forecast.track_record import TrackRecord
from forecaster.ui.plots.plot import Plot
from forecaster.ui.widgets.fields import FormRows, SeriesPicker, SidePanel
from forecaster.ui.widgets.labels import Label
from forecaster.ui.widgets.layouts import STRETCH, add_to, panel
from forecaster.ui.widgets.parameter_fields import ParameterFields

UNDATED = {"as_of": "last value", "horizon": "1"}  # what these mean when empty, without dates
AUTOCORRELATION = (
    "Autocorrelation (ACF) and partial autocorrelation (PACF) of the one-step changes in the "
    "window. Chance alone mostly stays inside the band."
)


class SettingsFields(ParameterFields):
    """The fields of a forecast's settings, where the preset's values stand for those not set."""

    def defaults(self) -> Mapping[str, Any]:
        return {**super().defaults(), **self.value.preset_values}

    def shown(self) -> Settings:
        return self.value.with_preset_values()


class SettingsForm(SidePanel):
    """The series, the settings and their track record."""

    def __init__(self) -> None:
        super().__init__()
        self.parameters = parameters = SettingsFields(self, Settings, waits=True)
        self.fields, self.problems = parameters.fields, parameters.problems
        self._document: Document | None = None
        self.series, self.diagram = SeriesPicker(), NetworkDiagram()
        self.pickers = InputPickers(self)
        self.autocorrelation, self.track_record = Plot("Lags", AUTOCORRELATION), TrackRecord()
        self.series_problem = Label(role="error", scale=0.92, wrap=True)
        self.advanced = QToolButton(autoRaise=True, arrowType=Qt.ArrowType.RightArrow)
        self._lay_out()
        self.pickers.chosen.connect(parameters.choose)
        self.pickers.failed.connect(lambda error: self.problems["events"].say(str(error)))
        self.advanced.toggled.connect(self._unfold)
        parameters.typed.connect(self._reveal_problems)

    def _lay_out(self) -> None:
        self.autocorrelation.setFixedHeight(104)
        self.autocorrelation.axes["left"].setWidth(38)
        self.advanced.setCheckable(True)
        self.advanced.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        basic, advanced = FormRows(), FormRows()
        basic.add("Series", "The column to forecast.", self.series)
        basic.addRow(self.series_problem)
        for name, about in PARAMETERS.items():
            rows = advanced if about.advanced else basic
            self.parameters.add_rows(rows, name, beside=self.pickers.buttons.get(name))
            if name == "quotes":  # they are typed on the Desk page
                rows.setRowVisible(self.fields[name], False)
            if name == "lag_step":
                basic.addRow(self.diagram)
                basic.addRow(self.autocorrelation)
            if name == "inputs":
                basic.addRow(self.pickers.suggestion)
        self._more = panel(advanced)
        self._more.hide()
        add_to(self.column, basic, self.advanced, self._more, self.track_record, STRETCH)

    def _unfold(self, is_open: bool) -> None:
        self._more.setVisible(is_open)
        self.advanced.setArrowType(Qt.ArrowType.DownArrow if is_open else Qt.ArrowType.RightArrow)

    def show_document(self, document: Document, error: ForecasterError | None) -> None:
        """Show the document's series and settings, and a run's error under its setting."""
        before, self._document = self._document or document, document
        is_first, parameters = self.parameters.value is None, self.parameters
        parameters.show_value(document.settings)
        if is_other_series := is_first or before.series is not document.series:
            self.series.show_series(document.table, document.column)
            self.series.setToolTip(self.series.currentData(Qt.ItemDataRole.ToolTipRole))
            for name, undated in UNDATED.items():
                is_dated = document.series.dates is not None
                parameters.unset[name] = PARAMETERS[name].unset if is_dated else undated
            parameters.discard()
        run = document.forecast.run if document.forecast else None
        is_new_run = is_first or not before.forecast or before.forecast.run is not run
        is_other = is_other_series or before.settings != document.settings
        if is_other or is_new_run:
            self._describe(document)
        is_tested_anew = before.evaluation.backtests is not document.evaluation.backtests
        if is_other or is_tested_anew or before.forecast is not document.forecast:
            self.track_record.show_document(document)
        if is_first or error is not parameters.error:
            parameters.show_error(error)
            self.series_problem.say(str(error) if error and error.setting == "column" else "")
            self._reveal_problems()
        if run and is_new_run:
            self.autocorrelation.show_chart(autocorrelation_chart(run))
        self.autocorrelation.setVisible(bool(run and run.series is document.series))

    def _describe(self, document: Document) -> None:
        settings, usual = document.settings, Settings()
        advanced = (name for name, about in PARAMETERS.items() if about.advanced)
        changed = sum(getattr(settings, name) != getattr(usual, name) for name in advanced)
        self.advanced.setText(f"Advanced ({changed} changed)" if changed else "Advanced")
        self._show_as_used(document)
        self.pickers.show_document(document)
        self.fields["lag_step"].setEnabled(settings.lags is None)
        self.fields["expectation"].setEnabled(settings.uses_market)

    def _show_as_used(self, document: Document) -> None:
        """Draw the network and fill the empty fields as they were fitted, or else as set."""
        settings, has_baseline = document.settings, document.settings.uses_baseline
        unset = {name: PARAMETERS[name].unset for name in ("network", "window", "lags")}
        if document.forecast and document.is_current:
            fits = document.forecast.run.fits
            network, design = fits.training.network, fits.training.design
            lags, has_baseline = design.lags, bool(fits.baseline)
            used = {
                "network": (len(lags), *network.hidden, 1),
                "window": design.observations,
                "lags": lags,
            }
            unset = {name: PARAMETERS[name].validator.write(each) for name, each in used.items()}
        else:
            count = min(len(document.series.values), settings.window_for(1))
            network, lags = network_of(settings), lags_of(settings, count)
        self.diagram.show_network(network, lags)
        for name in ("network_weight", "use_curve"):
            self.fields[name].setEnabled(has_baseline)
        if not unset.items() <= self.parameters.unset.items():
            self.parameters.unset |= unset
            self.parameters.refresh()

    def _reveal_problems(self) -> None:
        if any(self.problems[name].text() for name, about in PARAMETERS.items() if about.advanced):
            self.advanced.setChecked(True)
