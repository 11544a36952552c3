"""Makes the pictures in the docs: make pictures"""

import tempfile
from pathlib import Path

from PySide6.QtWidgets import QApplication

from forecaster.ui.app import configure
from forecaster.ui.self_test.bench import keep_preferences_in
from forecaster.ui.window import Window
from tests.ui.user import User

FOLDER = Path("docs/pictures")


def main():
    user = User(Window())

    def save(name):
        user.move(user.window.status)
        user.settle(seconds=600)
        user.window.grab().save(str(FOLDER / f"{name}.png"))

    user.open_example(0)
    save("forecast")
    user.go_to("Data")
    save("data")
    user.window.set_theme("Dark")
    user.open_example(2)
    user.keys("Ctrl+D")
    save("details")
    user.window.set_theme("Light")
    user.open_example(1)
    user.click(user.form.record.button)
    save("backtest")
    user.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        keep_preferences_in(scratch)
        configure(QApplication([]))
        main()
