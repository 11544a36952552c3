"""The track record of the present settings, or the offer to compute it."""

from PySide6.QtWidgets import QPushButton, QWidget

from forecaster.project.document import Document
from forecaster.report import backtest_text
from forecaster.report.forecast_text import is_baseline_alone, is_users
from forecaster.report.pages.context import backtest_of_model
from forecaster.ui.widgets.labels import Label, tooltip
from forecaster.ui.widgets.layouts import column


class TrackRecord(QWidget):
    """The backtest's verdict in a few lines, over a button that leads to it."""

    def __init__(self) -> None:
        super().__init__()
        self.text, self.button = Label(scale=0.92, wrap=True), QPushButton()
        self.text.holds_height = True
        self._shown: object = self
        heading = Label("Track record", bold=True)
        self.setLayout(column(heading, self.text, self.button, margins=(0, 4, 0, 0), spacing=4))

    def show_document(self, document: Document) -> None:
        """Show the verdict of the model's backtest, if it is of the present settings."""
        forecast, backtest = document.forecast, backtest_of_model(document)
        is_view = bool(forecast and document.is_current and is_users(forecast))
        is_bare = bool(forecast and is_view and is_baseline_alone(forecast))
        if (backtest, is_view, is_bare) == self._shown:
            return
        self._shown = backtest, is_view, is_bare
        self.button.setText("See the backtest" if backtest else "Backtest these settings")
        if not backtest:
            self.text.say("Your view has none." if is_view and not is_bare else "Not backtested.")
            self.text.setToolTip("")
            return
        yours = "Yours is the backtest's Baseline alone." if is_bare else "Your view has none."
        lines = [f"{yours} The model's:"] * is_view
        lines += [f"{each.question}: {each.answer}." for each in backtest_text.judgements(backtest)]
        caveats = backtest_text.caveats(backtest, document.evaluation.search)
        self.text.say("\n".join(lines + ["With a caveat."] * bool(caveats)))
        self.text.setToolTip(tooltip(" ".join([f"{backtest_text.extent(backtest)}.", *caveats])))
