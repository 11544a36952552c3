"""Works the window as a person does, through mouse and key events. The benchmarks use it too."""

import time

from PySide6.QtCore import QEvent, QEventLoop, QMimeData, QPoint, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QFileDialog,
    QLineEdit,
    QMessageBox,
    QStyle,
)

from forecaster.ui.jobs import Jobs

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


class User:
    def __init__(self, window, size=(1366, 740)):
        self.window, self.controller = window, window.controller
        self.page, self.form, self.results = window.page, window.page.form, window.page.results
        window.resize(*size)
        window.show()
        window.activateWindow()
        QTest.qWaitForWindowExposed(window)

    @property
    def forecast(self):
        """The one on the page."""
        return self.results.view.forecast

    def wait(self, condition, seconds=30):
        """In a real event loop, which lets go of the GIL while it is idle."""
        deadline, loop, timer = time.monotonic() + seconds, QEventLoop(), QTimer(interval=1)
        timer.timeout.connect(lambda: (condition() or time.monotonic() > deadline) and loop.quit())
        timer.start()
        loop.exec()
        timer.stop()
        assert time.monotonic() <= deadline or condition()
        QApplication.processEvents()

    def wait_for_forecast(self):
        reading = self.window.loader.jobs
        self.wait(
            lambda: self.page.is_current and not (self.controller.activity or reading.is_busy)
        )

    def open_example(self, index):
        if self.window.start.isVisible():
            self.click(self.window.start.cards[index])
        else:
            self.window.examples.actions()[index].trigger()
            self.wait(lambda: not self.window.loader.jobs.is_busy)
            self.answer_if_asked("Discard")
        self.wait_for_forecast()

    def go_to(self, name):
        """By the page's shortcut, wherever its tab stands."""
        self.keys(self.window.commands[name].shortcut())

    def shown(self, kind):
        return next((each for each in self.window.findChildren(kind) if each.isVisible()), None)

    def answer_if_asked(self, text):
        if question := self.shown(QMessageBox):
            self.click_button(question, text)
            self.window.activateWindow()
            QApplication.processEvents()

    def close(self):
        """Without saving."""
        self.window.close()
        self.wait(lambda: not self.window.save_controller.jobs.is_busy)
        self.answer_if_asked("Discard")

    def delete(self):
        """Close the window, and destroy it at once."""
        self.close()
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def drop(self, *paths, wait=True):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        rest = Qt.DropAction.CopyAction, data, LEFT, PLAIN
        QApplication.sendEvent(self.window, QDragEnterEvent(QPoint(400, 300), *rest))
        QApplication.sendEvent(self.window, QDropEvent(QPointF(400, 300), *rest))
        if wait:
            self.settle()

    def settle(self, seconds=30):
        jobs = self.window.findChildren(Jobs)
        waiting = self.controller.fan_timer.isActive
        self.wait(lambda: not waiting() and not any(each.is_busy for each in jobs), seconds)

    def _where(self, widget, point):
        place = widget.mapTo(self.window, widget.rect().center() if point is None else point)
        return self.window.windowHandle(), place

    def move(self, widget, point=None):
        QTest.mouseMove(*self._where(widget, point))
        QApplication.processEvents()

    def _button(self, action, widget, point, modifiers=PLAIN):
        handle, place = self._where(widget, point)
        action(handle, LEFT, modifiers, place)
        QApplication.processEvents()

    def click(self, widget, point=None, modifiers=PLAIN):
        self._button(QTest.mouseClick, widget, point, modifiers)

    def double_click(self, widget, point=None):
        self._button(QTest.mouseDClick, widget, point)

    def press(self, widget, point):
        self._button(QTest.mousePress, widget, point)

    def release(self, widget, point):
        self._button(QTest.mouseRelease, widget, point)

    def drag(self, widget, start, end):
        self.press(widget, start)
        for step in range(1, 6):
            self.move(widget, start + (end - start) * (step / 5))
        self.release(widget, end)

    def keys(self, sequence):
        QTest.keySequence(self.window.windowHandle(), sequence)
        QApplication.processEvents()

    def type(self, field, text, enter=True):
        field.setFocus()
        field.selectAll()
        QTest.keyClicks(field, text)
        if enter:
            QTest.keyClick(field, Qt.Key.Key_Return)

    def pick(self, choices, text):
        choices.showPopup()
        row = choices.model().index(choices.findText(text), 0)
        choices.view().setCurrentIndex(row)
        QTest.keyClick(choices.view(), Qt.Key.Key_Return)
        self.window.activateWindow()  # as a window manager would, once the list has closed
        QApplication.processEvents()

    def click_button(self, dialog, text):
        buttons = [each for each in dialog.findChildren(QAbstractButton) if not each.isHidden()]
        button = next(each for each in buttons if each.text().replace("&", "").startswith(text))
        QTest.mouseClick(button, LEFT)
        QApplication.processEvents()

    def save_as(self, path):
        """In the file dialog that is open."""
        dialog = self.shown(QFileDialog)
        dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        self.click_button(dialog, "Save")

    def tool(self, name):
        action = self.window.commands[name]
        return next(each for each in action.associatedObjects() if each.inherits("QToolButton"))

    def point(self, plot, x, y):
        canvas = plot.canvas()
        return QPoint(round(canvas.x(x)), round(canvas.y(y)))

    def branch(self, node):
        """A point on the bar of a merge."""
        places = self.results.dendrogram.places
        return self.point(self.results.dendrogram, places.x[node], places.y[node])

    def weight_at(self, weight):
        """The middle of the slider's handle, at this weight."""
        slider = self.results.weight.slider
        handle = slider.style().pixelMetric(QStyle.PixelMetric.PM_SliderLength, None, slider)
        x = handle // 2 + round(weight * (slider.width() - handle))
        return QPoint(x, slider.height() // 2)

    def cut_grip(self, clusters):
        tree = self.results.dendrogram
        return self.point(tree, 1.08 * tree.tree.members, tree.places.height_of_cut(clusters))
