"""The evidence for a row of the leaderboard, as two tabs."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QWidget

from forecaster.evaluation.backtest import Backtest
from forecaster.report import backtest_text
from forecaster.report.chart_data.backtest import coverage_chart, gain_chart, pit_histogram
from forecaster.report.formatting import NumberFormat
from forecaster.ui.models.ranges_plot import RangesPlot
from forecaster.ui.plots.plot import Plot
from forecaster.ui.result_table import LEFT, ResultTable, fit_columns
from forecaster.ui.widgets.layouts import column, splitter

GAIN = (
    "Each rival's CRPS less the picked model's, summed over the origins. Where a line rises, the "
    "picked model did better."
)
COVERAGE = (
    "The share of outcomes that each central range held, against the share that it claims. Under "
    "the diagonal, ranges were too narrow."
)
PIT = (
    "At which percentile of its forecast each outcome fell (the probability integral transform). "
    "Level is right; tall ends mean too narrow, and a slope means a bias."
)


class VerdictTab(QWidget):
    """The answer to each question about a model, beside when it gained on each rival."""

    def __init__(self) -> None:
        super().__init__()
        self.table, self.gain = (
            ResultTable("Verdict"),
            Plot("Cumulative CRPS gain", GAIN, key_rows=3),
        )
        self.table.horizontalHeader().hide()
        self.table.setWordWrap(True)
        self.table.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.table.horizontalHeader().sectionResized.connect(self._fit_rows)
        self.setLayout(column(splitter("verdict", False, {self.table: 57, self.gain: 43})))

    def show_backtest(self, backtest: Backtest) -> None:
        """Show the evidence on a backtest's first model."""
        rows = [["Question", "Answer", "Detail"], *map(list, backtest_text.judgements(backtest))]
        self.table.show_rows(rows, lambda: rows)
        header = self.table.horizontalHeader()
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header.setSectionResizeMode(2, QHeaderView.ResizeMode.Stretch)
        fit_columns(self.table, range(2), 170)
        for at in range(self.table.rowCount()):
            for place in (1, 2):
                self.table.cell(at, place).setTextAlignment(LEFT)
        self._fit_rows()
        self.gain.show_chart(gain_chart(backtest, NumberFormat.for_backtest(backtest)))

    def _fit_rows(self) -> None:
        self.table.resizeRowsToContents()


class RangesTab(QWidget):
    """A model's ranges over the series, and how well they held."""

    def __init__(self) -> None:
        super().__init__()
        self.ranges = RangesPlot()
        self.coverage, self.pit = Plot("Coverage", COVERAGE), Plot("PIT histogram", PIT)
        shares: dict[QWidget, int] = {self.ranges: 58, self.coverage: 21, self.pit: 21}
        self.setLayout(column(splitter("ranges", False, shares)))

    def show_backtest(self, backtest: Backtest) -> None:
        """Show the evidence on a backtest's first model."""
        self.ranges.show_backtest(backtest, NumberFormat.for_backtest(backtest))
        for plot, chart in ((self.coverage, coverage_chart), (self.pit, pit_histogram)):
            plot.setVisible(not backtest.models[0].is_point)
            plot.show_chart(chart(backtest))
