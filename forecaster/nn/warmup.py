"""Getting the compiled code ready. Run as a program, this fills the per-user cache."""

from __future__ import annotations

import signal
import subprocess
import sys
from functools import cache
from typing import Literal, get_args

import numpy as np

from forecaster import nn
from forecaster.nn.cache import read_entry, write_entry
from forecaster.nn.graph import Loss, graph_of
from forecaster.nn.network import Network

Stage = Literal["forecast", "surface"]  # in the order of need
# A frozen build has no Python to start, so its main script answers to these itself.
CHILD_ARGUMENTS = ["-P", "-m", "forecaster.nn.warmup"]


def _distances() -> None:
    nn.Distances(Network(1, (1,)), np.ones((2, 4))).after(0)


def _fits() -> None:
    network, inputs = Network(2, (2,)), np.eye(2)
    weights = np.ones((2, network.size))
    nn.Problem(network, inputs, np.ones(2), 0.0).fit(weights[0], np.ones(2, np.int64), 1)
    nn.outputs(network, weights, inputs)


def _head_start() -> None:
    graph, _ = graph_of(Network(1, (1,)), Loss())
    table, factors = np.ones((1, 2), np.float32), np.zeros((1, 256), np.float32)
    nn.give_head_start(
        graph, table, np.ones((1, 1), np.int64), np.ones(4), np.ones((1, 4)), factors
    )


def _surface() -> None:
    nn.shade(np.empty((0, 0, 5)), np.empty((0, 3)), 1, 1, 1, 1)
    for classes in (0, 1):  # each has its own build of the kernel
        network, once = Network(2, (2,), classes=classes), np.ones(2, np.int64)
        landscape = nn.Landscape(network, np.eye(2), np.zeros((2, 1)), once, Loss())
        course = nn.Course(landscape, 1, None, np.random.default_rng(0), np.zeros(1, np.bool_))
        for trainer in nn.TRAINERS.values():
            next(trainer(course, np.ones(network.size)), None)


@cache
def load(stage: Stage = "forecast") -> None:
    """Call each of its compiled functions once, which reads it from the cache or compiles it."""
    for part in {"forecast": (_fits, _distances, _head_start), "surface": (_surface,)}[stage]:
        part()


def is_compiled(stage: Stage) -> bool:
    """Return whether the cache has been filled for this stage."""
    return read_entry(stage) is not None


def compile_in_child() -> subprocess.Popen[bytes] | None:
    """Compiling holds the GIL for seconds, so a window leaves it to another process."""
    if all(map(is_compiled, get_args(Stage))):
        return None
    if not write_entry("writable", b""):  # a child could not hand its code over
        return None
    return _child()


def _child(*arguments: str) -> subprocess.Popen[bytes]:
    command = [sys.executable, *CHILD_ARGUMENTS, *arguments]
    return subprocess.Popen(command, stdin=subprocess.DEVNULL)


def main(arguments: list[str]) -> None:
    """The first forecast waits for the fits and for the rest, so each gets a core."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # so that Ctrl+C prints no traceback
    if arguments:
        _distances()
        _head_start()
        return
    if not is_compiled("forecast"):
        with _child("rest"):
            _fits()
    for stage in get_args(Stage):
        load(stage)
        write_entry(stage, b"")


if __name__ == "__main__":
    main(sys.argv[1:])
