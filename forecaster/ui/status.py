"""The status bar: what is under way, or what the last run gave."""

from PySide6.QtWidgets import QProgressBar, QStatusBar

from forecaster.report.figures import counted
from forecaster.ui.controller import Controller
from forecaster.ui.loader import Loader
from forecaster.ui.text import Line


class Status(QStatusBar):
    def __init__(self, controller: Controller, loader: Loader) -> None:
        super().__init__(sizeGripEnabled=False)
        self._controller, self._loader = controller, loader
        self.text, self.bar = Line(role="muted"), QProgressBar(textVisible=False)
        self.text.setFixedSize(700, self.text.fontMetrics().height())
        self.bar.setFixedSize(180, 8)
        self.setContentsMargins(8, 0, 8, 0)
        self.addWidget(self.text)
        self.addPermanentWidget(self.bar)
        self.bar.hide()
        for each in (controller, loader):
            each.changed.connect(self._show)
            each.jobs.ticked.connect(self._show)

    def _show(self) -> None:
        controller, document, text = self._controller, self._controller.document, ""
        is_reading = self._loader.jobs.is_busy
        if is_reading or controller.activity:
            progress = (self._loader if is_reading else controller).jobs.progress
            text, left = progress.stage, progress.seconds_left
            text += "…" if left is None else f": about {max(1, round(left)):,} s left in this step"
            self.bar.setMaximum(progress.total)
            self.bar.setValue(progress.done)
        elif document and document.forecast and document.is_current:
            forecast, run = document.forecast, document.forecast.run
            used = run.fits.training
            text = (
                f"{counted(run.tree.members, 'network')}, {forecast.kept_count:,} kept, "
                f"{run.seconds:.2f} s  ·  {len(used.rows.target):,} rows in blocks of "
                f"{used.blocks.length:,}, weight decay {run.fits.problem.decay:g}"
            )
        self.bar.setVisible(is_reading or bool(controller.activity))
        if text != self.text.text():
            self.text.setText(text)
