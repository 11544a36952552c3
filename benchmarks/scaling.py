"""Threads, distances among 1,000 members, small and large jobs, and whole commands."""

import subprocess
import sys
import time

import numpy as np

from benchmarks.cases import CASES, SAMPLE, case
from forecaster.analysis.run import run
from forecaster.analysis.settings import Settings
from forecaster.analysis.workers import Workers
from forecaster.data.series import Series


def walk(length):
    return Series("Walk", np.random.default_rng(0).normal(size=length).cumsum(), None)


def command_seconds(*arguments):
    began = time.perf_counter()
    subprocess.run(
        [sys.executable, "-m", "forecaster", *arguments], check=True, capture_output=True
    )
    return time.perf_counter() - began


if __name__ == "__main__":
    job = case(*CASES[0])
    runs = {n: [run(*job, Workers(n)) for _ in range(7)] for n in (1, 2)}
    for name, seconds in (
        ("Fitting", lambda r: r.fits.bootstrap.seconds),
        ("Whole run", lambda r: r.seconds),
    ):
        one, two = (np.median([seconds(each) for each in runs[n]]) for n in (1, 2))
        print(f"{name}: {one:.3f} s on one thread, {two:.3f} s on two, {one / two:.2f} times")

    for activation in ("tanh", "logistic"):
        done = run(*case(*CASES[0], replicates=1000, activation=activation))
        print(f"1,000 {activation}: distances {done.tree.seconds:.2f} s, all {done.seconds:.2f} s")

    for name, each in {
        "150 values": (walk(150), Settings(horizon=3)),
        "Recommended preset": case(*CASES[0], preset="recommended"),
        "10-5-3-1": case(*CASES[0], network="10-5-3-1"),
        "30-20-10-1": case(*CASES[0], network="30-20-10-1", lag_step=1),
        "100,000 rows": (walk(100_000), Settings(horizon=5, window=100_000)),
        "100,000 rows, paper preset": (
            walk(100_000),
            Settings(horizon=5, window=100_000, preset="paper"),
        ),
    }.items():
        print(f"{name}: {run(*each).seconds:.2f} s", flush=True)

    for arguments in (["--help"], ["forecast", str(SAMPLE), "--column", "10-year"]):
        typical = np.median([command_seconds(*arguments) for _ in range(5)])
        print(f"forecaster {arguments[0]}: {typical:.2f} s")
