"""2,000 seeded random actions through the window: python -m benchmarks.soak [SEED]

It fails on an exception, a stale figure, a page that was never compared, a thread that outlives
the window, or growing memory.
"""

import gc
import sys
import tempfile
import threading
import time
import traceback
from pathlib import Path

from PySide6.QtWidgets import QApplication

from forecaster.ui.app import configure
from forecaster.ui.self_test.offscreen_window import keep_preferences_in
from forecaster.ui.window import Window
from tests.ui.soak import PAGES, Soak
from tests.ui.user import User

ROUNDS, ACTIONS = 20, 100
MOST_GROWTH = 1.25  # of the resident memory, from the first half's peak to the second's


def megabytes():
    gc.collect()
    return int(Path("/proc/self/statm").read_text().split()[1]) * 4096 // 10**6


def main(folder, seed):
    keep_preferences_in(folder)
    configure(QApplication([]))
    user, errors, sizes = User(Window()), [], []
    soak = Soak(user, folder, seed)

    def report(*error):
        errors.append(error[1])
        print("After", soak.log[-5:], "".join(traceback.format_exception(*error)), flush=True)

    sys.excepthook = report
    for turn in range(ROUNDS):
        for _ in range(ACTIONS):
            soak.act()
        if not turn % 2:
            soak.fill_pages()
        soak.compare()
        sizes.append(megabytes())
    user.close()
    time.sleep(1)
    stray = threading.active_count() - 1
    print(f"{len(errors)} exceptions, {stray} stray threads, {ROUNDS} projects saved and opened")
    print("Compared:", ", ".join(f"{name} {soak.compared[name]}" for name in PAGES))
    print("Exported:", ", ".join(f"{name} {count}" for name, count in soak.exported.items()))
    print("Memory, MB:", *sizes)
    has_grown = max(sizes) > MOST_GROWTH * max(sizes[: ROUNDS // 2])
    return bool(errors or stray or has_grown or set(PAGES) - set(soak.compared))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(Path(scratch), int(sys.argv[1]) if sys.argv[1:] else 0))
