"""The form of a backtest: its stretch, its horizons and its rivals."""

from dataclasses import dataclass

from PySide6.QtWidgets import QCheckBox, QGridLayout, QWidget

from forecaster.data.recipe import Source
from forecaster.data.sources import title_of
from forecaster.errors import ForecasterError
from forecaster.evaluation.backtest import Backtest
from forecaster.evaluation.settings import BacktestSettings
from forecaster.models.textbook_rivals import TEXTBOOK_RIVALS
from forecaster.params.parameters import Parameters, parameter
from forecaster.params.validators import ListOf
from forecaster.settings.horizon import Horizon, HorizonValidator
from forecaster.ui.open_dialogs import ask_for_files
from forecaster.ui.widgets.fields import FormRows, button
from forecaster.ui.widgets.labels import ElidedLabel, Label, tooltip
from forecaster.ui.widgets.layouts import column, row
from forecaster.ui.widgets.parameter_fields import ParameterFields

RIVAL_HELPS = {
    "arima": "ARIMA(1,1,1), fitted to the same window.",
    "ets": "Exponential smoothing with a damped trend.",
    "var": "A vector autoregression of the series and its inputs, or else of other tenors.",
    "nelson-siegel": "The curve's level, slope and curvature, each forecast from its own past.",
}
FILE = 'Score anyone\'s past forecasts, from the columns "origin" and "forecast", or quantiles.'


@dataclass(frozen=True)
class Horizons(Parameters):
    """The horizons at which the models are compared."""

    horizons: tuple[Horizon, ...] | None = parameter(
        None,
        "Horizons",
        ListOf(HorizonValidator()),
        "One or several, such as 1M, 3M, 6M. Each has a leaderboard of its own.",
        unset="the forecast's",
    )


class BacktestForm(QWidget):
    """The fields of a backtest, over the button that runs it."""

    def __init__(self) -> None:
        super().__init__()
        self.plan = ParameterFields(self, BacktestSettings, is_in_document=False)
        self.horizons = ParameterFields(self, Horizons, is_in_document=False)
        self.fields = self.plan.fields | self.horizons.fields
        self.rivals = {name: QCheckBox(each.label) for name, each in TEXTBOOK_RIVALS.items()}
        self.files: list[Source] = []
        self.add_file, self._listed = button("Add a file…", FILE), ElidedLabel(role="muted")
        self.no_files = button("Clear", "Score no file in the next backtest.")
        self.problem = Label(role="error", scale=0.92, wrap=True)
        self.button = button("", "Test the settings, the ticked runs and the rivals at past dates.")
        boxes = QGridLayout()
        for at, (name, box) in enumerate(self.rivals.items()):
            box.setToolTip(tooltip(RIVAL_HELPS[name]))
            boxes.addWidget(box, *divmod(at, 2))
        rows = self.plan.add_rows(self.horizons.add_rows(FormRows()))
        files = row(self.add_file, (self._listed, 1), self.no_files)
        rivals = Label("Further rivals", bold=True), boxes, files
        self.setLayout(column(rows, *rivals, self.problem, self.button, spacing=5))
        self.horizons.show_value(Horizons())
        self.show_plan(None)

        self.add_file.clicked.connect(lambda: ask_for_files(self, self._add_files))
        self.no_files.clicked.connect(lambda: self._show_files([]))
        for fields in (self.plan, self.horizons):
            for signal in (fields.edited, fields.typed):
                signal.connect(lambda: self.show_error(None))

    @property
    def mistake(self) -> str:
        """Return why a field cannot be read, or nothing."""
        return self.horizons.mistake or self.plan.mistake

    @property
    def words(self) -> list[str]:
        """Return the rivals, as the command line takes them."""
        ticked = (name for name, box in self.rivals.items() if box.isChecked())
        return [*ticked, *(each.location for each in self.files)]

    def show_plan(self, backtest: Backtest | None) -> None:
        """Show what a backtest was asked for, or else the defaults."""
        self.plan.show_value(backtest.plan if backtest else BacktestSettings())
        self.horizons.show_value(Horizons())
        for fields in (self.plan, self.horizons):
            fields.discard()
        for name, box in self.rivals.items():
            box.setChecked(bool(backtest and any(each.name == name for each in backtest.added)))
        self._show_files([])

    def show_error(self, error: ForecasterError | None) -> None:
        """Show an error under the field that it names, or else over the button."""
        self.plan.show_error(error)
        self.problem.say(str(error) if error and error.setting not in self.plan.fields else "")

    def _add_files(self, chosen: list[Source]) -> None:
        self._show_files(list({each.location: each for each in (*self.files, *chosen)}.values()))

    def _show_files(self, files: list[Source]) -> None:
        self.files = files
        titles = ", ".join(map(title_of, files))
        self._listed.setText(f"{len(files)} files" if len(files) > 1 else titles)
        self._listed.setToolTip(tooltip(titles))
        self.no_files.setVisible(bool(files))
        self.show_error(None)
