"""Makes the pictures in the docs: make pictures"""

import tempfile
import time
from pathlib import Path

import pandas as pd
from PySide6.QtWidgets import QApplication

from forecaster.desk import clock
from forecaster.project import morning
from forecaster.resources import resource
from forecaster.ui.app import configure
from forecaster.ui.self_test.offscreen_window import keep_preferences_in
from forecaster.ui.window import Window
from tests.meetings.bank import history
from tests.ui.user import User

FOLDER = Path("docs/pictures")
MORNINGS = -32, -26, -20, -14, -8, -2, -1  # how much of the sample each run has


def mornings(user, folder):
    """Runs a watchlist on the sample as that grows, with the clock on each next morning."""
    sample = pd.read_csv(resource("samples/us-treasury-yields.csv"), index_col=0, parse_dates=True)
    window, path, tab = user.window, folder / "Treasury.csv", user.window.desk.watchlist
    window.file_watcher.timer.stop()
    sample.iloc[: MORNINGS[0]].to_csv(path)
    user.drop(path)
    user.answer_if_asked("Discard")
    user.settle()
    user.go_to("Desk")
    window.desk.setCurrentWidget(tab)
    for at in range(tab.series.count()):
        user.pick(tab.series, name := tab.series.itemText(at))
        user.type(tab.terms, "1x4, 3x6, 1W" if "3-month" in name else "1W, 3M")
    user.keys("Ctrl+S")
    user.save_as(folder / "Desk.forecaster")
    window.activateWindow()
    user.settle()
    for end in MORNINGS:
        sample.iloc[:end].to_csv(path)
        now = (sample.index[end] + pd.Timedelta(hours=7)).to_pydatetime()
        morning.clock, clock.today = lambda now=now: now, now.date
        user.click(tab.run)
        user.settle(seconds=600)
    tab.table.setCurrentCell(0, 0)


def main(scratch):
    user = User(window := Window(), (1366, 768))

    def save(name, shown=window):
        user.move(window.status)
        user.settle(seconds=600)
        until = time.monotonic() + 0.4  # a surface is drawn finely once it rests
        user.wait(lambda: time.monotonic() > until)
        shown.grab().save(str(FOLDER / f"{name}.png"))

    user.open_example(0)
    save("forecast")
    user.go_to("Data")
    save("data")
    user.go_to("Forecast")
    user.keys("Ctrl+E")
    user.wait(lambda: window.export.preview.pages)
    save("export", window.export)
    window.export.preview.pages[0].pixmap().save(str(FOLDER / "report.png"))
    user.click_button(window.export, "Close")
    window.activateWindow()
    user.open_example(3)
    user.go_to("Outlook")
    save("outlook")
    user.open_example(1)
    user.go_to("Desk")
    user.type(window.desk.ticket.form.fields["bid"], "3.28")
    user.type(window.desk.ticket.form.fields["offer"], "3.31")
    save("ticket")

    user.go_to("Forecast")
    run, member_bars = user.forecast.run, user.results.member_bars
    user.click(
        member_bars, user.point(member_bars, run.tree.slots[run.members.excess.argmax()] + 0.5, 0.8)
    )
    user.settle(seconds=600)
    user.wait(lambda: not window.surface.training.player.isActive())
    save("surface")
    user.click(window.surface.tabs, window.surface.tabs.tabRect(1).center())
    save("members")

    window.set_theme("Dark")
    user.open_example(2)
    user.click(user.results.show_details)
    save("details")
    window.set_theme("Light")
    user.open_example(0)
    user.go_to("Models")
    for box in window.models.form.rivals.values():
        box.setChecked(True)
    user.click(window.models.form.button)
    save("models")
    history("2021").to_csv(generated := Path(scratch) / "generated rates.csv")
    user.drop(generated)
    user.answer_if_asked("Discard")
    user.settle()
    user.go_to("Desk")
    window.desk.setCurrentWidget(window.desk.meetings)
    save("meetings")
    mornings(user, Path(scratch))
    save("morning")
    user.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        keep_preferences_in(scratch)
        configure(QApplication([]))
        main(scratch)
