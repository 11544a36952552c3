"""The status bar: what is under way, or what the last run gave."""

from PySide6.QtWidgets import QProgressBar, QStatusBar, QWidget

from forecaster.report.formatting import counted
from forecaster.ui.controller import Controller
from forecaster.ui.jobs import Jobs
from forecaster.ui.widgets.labels import ElidedLabel, Label


class StatusBar(QStatusBar):
    """The progress of the first busy job, or else on the Forecast page a line about its run."""

    def __init__(self, controller: Controller, others: list[Jobs], forecast_page: QWidget) -> None:
        super().__init__(sizeGripEnabled=False)
        self._controller, self._others, self._page = controller, others, forecast_page
        self.text, self.bar = ElidedLabel(role="muted"), QProgressBar(textVisible=False)
        self.saved = Label(role="muted")
        self.text.setFixedSize(700, self.text.fontMetrics().height())
        self.bar.setFixedSize(180, 8)
        self.setContentsMargins(8, 0, 8, 0)
        self.addWidget(self.text)
        self.addPermanentWidget(self.bar)
        self.addPermanentWidget(self.saved)
        self.bar.hide()
        for jobs in (controller.jobs, *others):
            jobs.progressed.connect(self.show_state)

    def show_state(self) -> None:
        """Bring the text and the progress bar up to date."""
        controller, document, text = self._controller, self._controller.document, ""
        busy = [controller.jobs] if controller.activity else []
        busy += [each for each in self._others if each.is_busy]
        if busy:
            progress = busy[0].progress
            text, left = progress.stage, progress.seconds_left
            text += "…" if left is None else f": about {max(1, round(left)):,} s left in this step"
            self.bar.setMaximum(progress.total)
            self.bar.setValue(progress.done)
        elif self._page.isVisible() and document and document.forecast and document.is_current:
            forecast, run = document.forecast, document.forecast.run
            used = run.fits.training
            text = (
                f"{counted(run.tree.members, 'network')}, {forecast.kept_count:,} kept, "
                f"{run.seconds:.2f} s  ·  {len(used.design.target):,} rows in blocks of "
                f"{used.blocks.length:,}, weight decay {run.fits.problem.decay:g}"
            )
        self.bar.setVisible(bool(busy))
        if text != self.text.text():
            self.text.setText(text)
