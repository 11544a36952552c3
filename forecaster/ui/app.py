"""Starting the application."""

import ctypes
import gc
import os
import signal
import sys
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from forecaster.data.recipe import Source
from forecaster.errors import ForecasterError
from forecaster.resources import resource
from forecaster.ui.widgets.labels import load_fallback_font
from forecaster.ui.window import Window

COLLECT_MS = 500
M_ARENA_MAX = -8  # as in malloc.h
ENDING_SIGNALS = ("SIGTERM", "SIGHUP", "SIGBREAK")


def configure(app: QApplication) -> None:
    """Set up the application's name, style, fonts and use of memory."""
    app.setOrganizationName("forecaster")  # the folder that also has conventions.toml
    app.setApplicationName("Forecaster")
    app.setStyle("Fusion")
    load_fallback_font()
    app.setWindowIcon(QIcon(str(resource("icon.svg"))))
    # Each call into Qt may have to win the GIL back from a worker, so keep its turns short.
    sys.setswitchinterval(0.0002)
    # A collection on a worker's thread could destroy Qt objects there, so only this one collects.
    gc.disable()
    timer = QTimer(app, interval=COLLECT_MS)
    timer.timeout.connect(_collect)
    timer.start()
    _share_one_heap()


def _share_one_heap() -> None:
    """Let any job reuse what another has freed.

    By itself, glibc gives each thread a heap that stays about as large as its largest job.
    """
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(M_ARENA_MAX, 1)


def _collect() -> None:
    counts, limits = gc.get_count(), gc.get_threshold()
    if counts[0] > limits[0]:
        gc.collect(sum(count > limit for count, limit in zip(counts[1:], limits[1:], strict=True)))


def _end(window: Window, number: int, frame: object) -> None:
    """Close the window from the event loop, as a signal may arrive in the middle of an edit."""

    def end() -> None:
        window.terminate()
        QApplication.exit(128 + number)

    QTimer.singleShot(0, window, end)


def launch(file: str | None) -> int:
    """Open the window, on a file if one is given, and return the exit status once it closes."""
    displays = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform == "linux" and not any(map(os.environ.get, displays)):
        raise ForecasterError("There is no display for the window. See forecaster --help.")
    app = QApplication(sys.argv[:1])
    configure(app)
    window = Window()
    sys.excepthook = window.autosave.report
    signal.signal(signal.SIGINT, lambda *_: window.close())
    for number in (each for each in signal.Signals if each.name in ENDING_SIGNALS):
        # One that is ignored, as under nohup, stays so.
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, partial(_end, window))
    app.commitDataRequest.connect(lambda _: window.keep_work())  # the user is logging out
    window.show()
    if file:
        window.open([Source(file)])
    return app.exec()
