"""Spreading a run's work over threads, with progress and a way to stop."""

import itertools
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np

from forecaster.errors import ForecasterError

MOST_THREADS = 256

Item = TypeVar("Item")
Result = TypeVar("Result")
Progress = Callable[[str, int, int], None]  # stage, done, total; called on any thread


class StoppedError(Exception):
    """The run was told to stop."""


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Workers:
    def __init__(self, threads: int | None = None, progress: Progress | None = None) -> None:
        if threads is not None and not 1 <= threads <= MOST_THREADS:
            raise ForecasterError(f"Threads must be from 1 to {MOST_THREADS}.", "threads")
        self.threads = threads or usable_cores()
        self.progress: Progress = progress or (lambda stage, done, total: None)
        self.stop_flag = np.zeros(1, np.bool_)  # an array, so that compiled loops can watch it

    def stop(self) -> None:
        self.stop_flag[0] = True

    def check(self) -> None:
        if self.stop_flag[0]:
            raise StoppedError

    def map(
        self, stage: str, function: Callable[[Item], Result], items: Sequence[Item]
    ) -> list[Result]:
        """Results in the items' order. Each thread takes the next item when it is free."""
        results: dict[int, Result] = {}
        tickets = itertools.count()

        def work() -> None:
            try:
                while not self.stop_flag[0] and (index := next(tickets)) < len(items):
                    results[index] = function(items[index])
                    self.progress(stage, len(results), len(items))
            except BaseException:
                self.stop()
                raise

        self.progress(stage, 0, len(items))
        with ThreadPoolExecutor(self.threads, "forecaster-fit") as pool:
            others = [pool.submit(work) for _ in range(min(self.threads, len(items)) - 1)]
            work()
        for other in others:
            other.result()
        self.check()
        return [results[index] for index in range(len(items))]
