"""Seeded random actions through the window. The suite takes a few, and benchmarks/soak.py 2,000.

Now and then a report is exported, and the project is saved and opened in a new window, which has
never shown anything else. Any figure on which the two differ is stale, or was not saved.
"""

import random
import re
import shutil
import time
from collections import Counter

import numpy as np
import pandas as pd
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QDialog,
    QHeaderView,
    QLabel,
    QLineEdit,
    QMessageBox,
    QTabBar,
)

from forecaster.report.watchlist.tables import watchlist_text
from forecaster.report.writers import FORMATS
from forecaster.ui.desk.curve import PAUSE_MS
from forecaster.ui.plots.plot import Plot
from forecaster.ui.window import Window
from tests.ui.user import User

KEYS = [
    *["Ctrl+Z"] * 3,
    *("Ctrl+Y", "Ctrl+D", "Ctrl+K", "Ctrl+0", "Ctrl+C", "Ctrl+Shift+R", "Ctrl+Shift+N"),
    *("F5", "F5", "Esc", "Esc", "Down", "Tab", "Shift+Up"),
]
TEXTS = [
    *(" ", " ", "x", "0", "1", "2", "3", "5", "12", "20", "300", "0,5", "-1", "1e-3", "3.2"),
    *("1M", "3x6", "1x4", "IMM1", "3-2-1", "4-3-2-1", "4-3", "1,2", "6-m", "2005-01-03", "10m"),
    *("2s10s", "10y - 2y", "pay", "SR3U3", "40"),
]
QUOTES = ["1x4 3.1\n3x6 3.2", "6M 3.3\n2Y 3.5/3.6", "3M 0.8", "soon 3", ""]
DESK_TABS = "Ticket", "Curve", "Meetings", "Positions", "Watchlist", "Archive"
PAGES = "Forecast", "Outlook", "Models", "Error surface", "Data", *DESK_TABS
PAUSES = (0, 0, 0, 0.02, 0.2)  # seconds, so that runs both finish and are overtaken
MODIFIERS = list(Qt.KeyboardModifier)[:4]


def write_files(folder):
    """Daily, stepped, monthly and undated series, and one whose dates are ambiguous."""
    rng, days = np.random.default_rng(0), pd.bdate_range("2002-01-01", periods=900)
    walk = pd.Series(3 + rng.normal(0, 0.03, 900).cumsum(), days).round(3)
    tables = {
        "daily": pd.DataFrame({"Euribor 3M": walk, "Euribor 6M": walk + 0.1}),
        "overnight": pd.DataFrame({"Fed funds rate": (4 * walk).round() / 4, "3m": walk}),
        "steps": (4 * walk).round().div(4).rename("Policy rate"),
        "monthly": pd.Series(
            walk.values[:150], pd.date_range("1995-01-01", periods=150, freq="MS")
        ),
    }
    for name, table in tables.items():
        table.to_csv(folder / f"{name}.csv")
    walk.to_csv(folder / "undated.csv", index=False)
    (folder / "unclear.csv").write_text(
        "".join(f"{n:02}/{n % 7 + 1:02}/20{n:02},{n}\n" for n in range(1, 12))
    )
    return sorted(folder.glob("*.csv"))


def figures_on(user, name):
    """What a page or a desk's tab shows as current, once its work is done. Nothing if covered."""
    window = user.window
    if name in DESK_TABS:
        window.desk.setCurrentIndex(DESK_TABS.index(name))
    user.go_to("Desk" if name in DESK_TABS else name)
    user.settle(600)
    results, training, ticket = user.results, window.surface.training, window.desk.ticket
    if name == "Forecast" and not user.page.stale_overlay.message:
        parts = [results.verdict, results.headline.range]
        return [each.text() for each in parts], list(results.model.cells())[:3]
    if (
        name == "Error surface"
        and training.isVisible()
        and not window.surface.stale_overlay.message
    ):
        return [each.text() for each in (training.title, training.outcome, training.plane)]
    if name == "Outlook" and window.outlook.outlook:
        return window.outlook.outlook.figures.model.round(9).tolist()
    if name == "Models":  # whichever stretch the user was looking at, the same one is compared
        window.models.testing.forget()
        window.models.refresh()
        if backtest := user.controller.document.current_backtest:
            window.models.board.follow()
            window.models.board.go_to(backtest)
            window.models.restyle()
            return list(window.models.board.table.cells())
    if name == "Data":
        return window.data.series.summary.text()
    if name == "Ticket" and not ticket.forecasts.is_stopped:
        labels = ticket.summary.findChildren(QLabel)
        texts = [each.text() for each in (ticket.title, ticket.dates, *labels) if each.isVisible()]
        return (
            None
            if ticket.form.parameters.unapplied
            else [t for t in texts if re.search("[0-9]", t)]
        )
    return _tables_on(window.desk, name)


def _tables_on(desk, name):
    if name == "Curve" and not desk.curve.index.currentIndex():  # the user picked no other index
        return desk.curve.state.text(), list(desk.curve.table.cells())
    if name == "Meetings" and desk.meetings.odds:
        return desk.meetings.headline.text(), list(desk.meetings.path.cells())
    if name == "Positions" and desk.positions.cases:
        return [[*map(str, row)] for row in desk.positions.totals.cells()]
    if name == "Watchlist" and desk.watchlist.table.statuses:
        return watchlist_text(desk.watchlist.table.statuses)
    if name == "Archive" and desk.archive.topics.count():
        return [desk.archive.topics.itemText(at) for at in range(desk.archive.topics.count())]
    return None


def _is_in_reach(widget):
    return widget.isEnabled() and widget.visibleRegion().contains(widget.rect().center())


class Soak:
    def __init__(self, user, folder, seed):
        self.user, self.rng, self.files = user, random.Random(seed), write_files(folder)
        self.folder, self.log, self.compared, self.exported = folder, [], Counter(), Counter()
        self._weights = {
            self.open: 3,
            self.turn_page: 10,
            self.press_keys: 14,
            self.type: 20,
            self.click_button: 13,
            self.pick: 8,
            self.click_cell: 6,
            self.work_plot: 25,
            self.work_desk: 3,
            self.change_theme: 1,
        }
        user.open_example(0)

    def act(self):
        (action,) = self.rng.choices(list(self._weights), self._weights.values())
        self.log.append((action.__name__, action()))
        self._answer_dialogs()
        until = time.monotonic() + self.rng.choice(PAUSES)
        self.user.wait(lambda: time.monotonic() > until)

    def fill_pages(self):
        """Give the pages whose work chance seldom lets finish something to compare."""
        user, window = self.user, self.user.window
        self._come_to_rest()
        user.go_to("Models")
        if window.models.isVisible():
            window.models.form.show_plan(None)
            user.type(window.models.form.fields["every"], "100")
            user.keys("F5")
            user.settle(600)
        window.surface.tabs.setCurrentIndex(0)
        user.go_to("Desk")
        window.desk.setCurrentWidget(positions := window.desk.positions)
        if positions.isVisible() and not user.controller.document.desk.positions:
            for field in positions.form.findChildren(QLineEdit):
                field.clear()
            user.click(positions.form.add)
        user.keys("F5")
        user.settle(600)

    def _come_to_rest(self):
        user = self.user
        user.keys("Esc")  # a backtest may take minutes
        user.form.parameters.discard()
        user.go_to("Forecast")  # leaving a field applies it, which may raise a question
        user.settle(600)
        self._answer_dialogs()
        user.window.loader.stop()

    def compare(self):
        """With a new window on the same document."""
        user = self.user
        self._come_to_rest()
        shown = {name: figures_on(user, name) for name in PAGES}
        self._export()
        self._activate()
        assert user.window.commands["save_as"].isEnabled(), self.log[-20:]
        user.keys("Ctrl+Shift+S")
        user.save_as(project := self.folder / "soak.forecaster")
        user.settle(600)
        if user.controller.document.desk.watchlist:
            user.window.commands["morning"].trigger()
            user.settle(600)
            self._answer_dialogs()
            shown = {name: figures_on(user, name) for name in PAGES}
        fresh = User(Window())
        fresh.drop(shutil.copy(project, self.folder / "copy.forecaster"))
        for name, figures in shown.items():
            if figures:
                assert figures == figures_on(fresh, name), (name, self.log[-20:])
                self.compared[name] += 1
        fresh.delete()
        self._activate()
        user.go_to("Forecast")

    def _activate(self):
        """A display grants this only after a while, and until then no shortcut works."""
        self.user.window.activateWindow()
        self.user.wait(lambda: QApplication.activeWindow() is self.user.window)

    def _export(self):
        user, window = self.user, self.user.window
        if user.page.is_current and user.forecast.has_density:
            self._export_from("Forecast", window.export)
        user.go_to("Outlook")
        user.settle(600)
        if window.outlook.outlook:
            self._export_from("Outlook", window.outlook.export)

    def _export_from(self, page, dialog):
        user, suffix = self.user, self.rng.choice(list(FORMATS))
        user.go_to(page)
        user.keys("Ctrl+E")
        dialog.form.format.setCurrentText(FORMATS[suffix])
        user.wait(lambda: dialog.preview.pages, 600)
        user.click_button(dialog, "Export")
        user.save_as(report := self.folder / f"{page}-{len(self.log)}{suffix}")
        user.wait(lambda: not dialog.writes.is_busy, 600)
        assert report.exists(), dialog.problem.text()
        dialog.close()
        self._activate()
        self.exported[page] += 1

    def _answer_dialogs(self):
        while popup := QApplication.activePopupWidget():
            popup.close()
        for dialog in self.user.window.findChildren(QDialog):
            if isinstance(dialog, QMessageBox) and dialog.isVisible():
                going_on = [
                    b for b in dialog.buttons() if not b.text().replace("&", "").startswith("Save")
                ]
                self.rng.choice(going_on).click()
            elif dialog.isVisible():
                dialog.reject()
        self.user.window.activateWindow()

    def _any(self, kind, is_wanted=lambda widget: True):
        page = self.user.window.pages[
            self.user.window.tabs.tabText(self.user.window.tabs.currentIndex())
        ]
        found = [w for w in page.findChildren(kind) if _is_in_reach(w)]
        return self.rng.choice(list(filter(is_wanted, found)) or [None])

    def _point(self, widget):
        return QPoint(*(self.rng.randrange(max(side, 1)) for side in widget.size().toTuple()))

    def open(self):
        chosen = self.rng.choice([*self.files, *self.user.window.examples.actions()])
        self.user.drop(chosen, wait=False) if chosen in self.files else chosen.trigger()
        return chosen

    def turn_page(self):
        tabs = self.rng.choice([self.user.window.tabs, self._any(QTabBar) or self.user.window.tabs])
        index = self.rng.choice([0, *range(tabs.count())])
        self.user.click(tabs, tabs.tabRect(index).center())
        return tabs.tabText(index)

    def press_keys(self):
        self.user.keys(keys := self.rng.choice(KEYS))
        return keys

    def type(self):
        if field := self._any(QLineEdit):
            self.user.type(field, text := self.rng.choice(TEXTS), enter=self.rng.random() < 0.8)
            return field.toolTip()[4:40], text
        return None

    def click_button(self):
        """Not one with a menu, which would wait for its answer, nor one that starts a viewer."""
        viewer = self.user.window.desk.watchlist.sheet

        def is_wanted(button):
            return button is not viewer and not getattr(button, "menu", bool)()

        if button := self._any(QAbstractButton, is_wanted):
            text = button.text()
            self.user.click(button)
            return text
        return None

    def pick(self):
        if choices := self._any(QComboBox, QComboBox.count):
            self.user.pick(choices, text := choices.itemText(self.rng.randrange(choices.count())))
            return text
        return None

    def click_cell(self):
        if view := self._any(QAbstractItemView, lambda each: not isinstance(each, QHeaderView)):
            click = self.rng.choice([self.user.click, self.user.double_click])
            click(view.viewport(), self._point(view.viewport()))
        return view and view.accessibleName()

    def work_plot(self):
        if not (plot := self._any(Plot)):
            return None
        user, point = self.user, self._point(plot)
        gesture = self.rng.choice(["move", "click", "double", "drag", "scroll", "copy"])
        if gesture == "move":
            user.move(plot, point)
        elif gesture == "click":
            user.click(plot, point, self.rng.choice(MODIFIERS))
        elif gesture == "double":
            user.double_click(plot, point)
        elif gesture == "drag":
            user.drag(plot, point, self._point(plot))
        elif gesture == "scroll":
            turned, still = QPoint(0, self.rng.choice([-2400, 2400])), Qt.ScrollPhase.NoScrollPhase
            rest = Qt.MouseButton.NoButton, MODIFIERS[0], still, False
            wheel = QWheelEvent(QPointF(point), QPointF(point), QPoint(), turned, *rest)
            QApplication.sendEvent(plot.viewport(), wheel)
        elif plot.is_filled:
            list(plot.cells())
        return plot.title, gesture

    def work_desk(self):
        """What chance alone would seldom do: quote a curve, take a position, or watch a row."""
        user, desk = self.user, self.user.window.desk
        user.go_to("Desk")
        desk.setCurrentWidget(tab := self.rng.choice([desk.curve, desk.positions, desk.watchlist]))
        if tab is desk.curve and tab.isVisible():
            tab.text.setPlainText(self.rng.choice(QUOTES))
            until = time.monotonic() + 1.2 * PAUSE_MS / 1000
            user.wait(lambda: time.monotonic() > until)
        elif tab.isVisible():
            user.click(tab.form.add if tab is desk.positions else tab.add)
        return desk.tabText(desk.currentIndex())

    def change_theme(self):
        self.user.window.set_theme(self.rng.choice(["Light", "Dark"]))
