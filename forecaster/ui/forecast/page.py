"""The Forecast page: the settings beside their results, which grey out when they do not match."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QWidget

from forecaster.ui.controller import Controller
from forecaster.ui.forecast.form import Form
from forecaster.ui.forecast.results import Results
from forecaster.ui.text import scaled_font
from forecaster.ui.theme import theme, tint


class Veil(QWidget):
    """Covers results that are out of date, and says why."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setFont(scaled_font(1.15))
        self.message, self._is_opaque = "", True

    def cover(self, message: str, is_opaque: bool) -> None:
        self.message, self._is_opaque = message, is_opaque
        self.setAccessibleName(message)
        self.setVisible(bool(message))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
        room = QRect(self.width() // 2 - 260, 0, 520, self.height())
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), tint(theme().window, 1 if self._is_opaque else 0.72))
            painter.setPen(theme().line)
            painter.setBrush(tint(theme().panel, 1))
            painter.drawRect(
                painter.boundingRect(room, flags, self.message).adjusted(-18, -12, 18, 12)
            )
            painter.setPen(theme().text)
            painter.drawText(room, flags, self.message)


class ForecastPage(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self.form, self.results = Form(), Results(controller)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self.form)
        layout.addWidget(self.results, 1)
        self.veil = Veil(self)

        self.form.settings_edited.connect(lambda settings: controller.edit(settings=settings))
        self.form.column_picked.connect(controller.pick_column)
        self.form.typed.connect(self._show_staleness)
        self.results.setting_chosen.connect(self.form.choose)
        controller.changed.connect(self._show)

    @property
    def is_current(self) -> bool:
        document = self._controller.document
        return bool(document and document.is_current and not self.form.is_unsettled)

    def restyle(self) -> None:
        if (document := self._controller.document) and document.forecast:
            self.results.show_document(document, anew=True)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.veil.setGeometry(self.rect().adjusted(self.form.width(), 0, 0, 0))

    def _show(self) -> None:
        if document := self._controller.document:
            self.form.show_document(document, self._controller.error)
            if document.forecast:
                self.results.show_document(document)
            self._show_staleness()

    def _show_staleness(self) -> None:
        controller, document = self._controller, self._controller.document
        if self.is_current:
            message = ""
        elif self.form.is_unsettled:
            message = "Out of date: a setting is being changed."
        elif controller.error:
            message = str(controller.error)
        elif controller.activity:
            message = "Fitting the networks…"
        else:
            message = "Press Run to forecast with these settings."
        if message != self.veil.message or message:
            self.veil.cover(message, is_opaque=not (document and document.forecast))
            self.results.setEnabled(not message)
