"""Work off the GUI thread. A worker never touches a Qt object: a timer collects what it made."""

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from copy import copy
from dataclasses import dataclass
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from forecaster.errors import ForecasterError
from forecaster.workers import Workers

Result = TypeVar("Result")
Callback = Callable[..., None]
POLL_MS = 5


@dataclass
class Progress:
    """How far a job has got, which workers write and the GUI thread reads."""

    stage: str = "Reading"
    done: int = 0
    total: int = 0
    began: float = 0.0

    def report(self, stage: str, done: int, total: int) -> None:
        """Note that so many of a stage's parts are done."""
        if not done:
            self.began = time.monotonic()
        self.stage, self.done, self.total = stage, done, total

    @property
    def seconds_left(self) -> float | None:
        """Return the time left in this stage, once it has run long enough to tell."""
        spent, done = time.monotonic() - self.began, self.done
        return spent * (self.total - done) / done if done and spent > 0.5 else None


class Jobs(QObject):
    """One job at a time, and the latest wins: a job that is superseded reports nothing."""

    progressed = Signal()

    def __init__(self, parent: QObject, lanes: int = 1) -> None:
        super().__init__(parent)
        self.progress, self.is_closed = Progress(), False
        self._pool = ThreadPoolExecutor(lanes, "forecaster-job")
        self._job: tuple[Future[Any], Workers, Callback, Callback] | None = None
        self._timer = QTimer(self, interval=POLL_MS)
        self._timer.timeout.connect(self._collect)

    @property
    def is_busy(self) -> bool:
        """Return whether a job is under way."""
        return self._job is not None

    def start(
        self,
        work: Callable[[Workers], Result],
        done: Callable[[Result], None],
        failed: Callable[[ForecasterError], None] = lambda error: None,
    ) -> None:
        """Start work in place of any other. `done` or `failed` is called on the GUI thread."""
        self.stop()
        self.progress = Progress()
        workers = Workers(progress=self.progress.report)
        self._job = self._pool.submit(work, workers), workers, done, failed
        self._timer.start()

    def stop(self) -> None:
        """Stop the job, which then reports nothing."""
        if self._job:
            self._job[0].cancel()
            self._job[1].stop()
        self._job = None
        self._timer.stop()

    def close(self, wait: bool = True) -> None:
        """Stop the job, and end the thread."""
        self.stop()
        self.is_closed = True
        self._pool.shutdown(wait)

    def _collect(self) -> None:
        if not self._job or not self._job[0].done():
            self.progressed.emit()
            return
        future, _, done, failed = self._job
        self.stop()
        error = future.exception()
        if error is None:
            done(future.result())
        elif isinstance(error, ForecasterError):
            failed(copy(error))  # without the traceback, which holds all that the job worked on
        else:
            failed(ForecasterError(f"Something unexpected went wrong: {error!r}"))
            raise error
