"""One core each, on the same 100 resamples: how long we take to reach each peer's training error.

A peer runs with its own defaults. We then find the least iteration limit at which our members'
mean training error is no higher than the peer's, and time our fits with that limit. Our time
includes drawing the resamples and starting weights; a peer's is its fitting alone.
Needs Rscript with nnet (Debian's r-cran-nnet).
"""

import subprocess
import tempfile
import time
import warnings
from bisect import bisect_left
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPRegressor
from threadpoolctl import threadpool_limits

from benchmarks.cases import CASES, case
from forecaster.analysis.bootstrap import block_starts, fit_members
from forecaster.analysis.run import training_for
from forecaster.analysis.workers import Workers
from forecaster.model import warmup
from forecaster.model.evaluation import outputs

R_SCRIPT = """
library(nnet); set.seed(1)
rows <- as.matrix(read.table("rows")); resamples <- as.matrix(read.table("resamples")) + 1
fit <- function(i) nnet(rows[i, 1:10], rows[i, 11], size = 5, linout = TRUE, trace = FALSE)
seconds <- system.time(fits <- apply(resamples, 1, fit))["elapsed"]
cat(seconds, mean(sapply(fits, function(each) mean(each$residuals^2))))
"""


def nnet(rows, resamples):
    with tempfile.TemporaryDirectory() as folder:
        np.savetxt(Path(folder) / "rows", np.column_stack([rows.inputs, rows.target]))
        np.savetxt(Path(folder) / "resamples", resamples, fmt="%d")
        printed = subprocess.check_output(["Rscript", "-e", R_SCRIPT], cwd=folder, text=True)
    return tuple(map(float, printed.split()))


def scikit_learn(rows, resamples):
    warnings.simplefilter("ignore", ConvergenceWarning)
    seconds, errors = 0, []
    for seed, drawn in enumerate(resamples):
        model = MLPRegressor(
            hidden_layer_sizes=(5,), activation="tanh", solver="lbfgs", random_state=seed
        )
        inputs, target = rows.inputs[drawn], rows.target[drawn]
        began = time.perf_counter()
        model.fit(inputs, target)
        seconds += time.perf_counter() - began
        errors.append(np.mean((model.predict(inputs) - target) ** 2))
    return seconds, np.mean(errors)


def ours(training, resamples, iterations):
    limited = replace(training, settings=replace(training.settings, iterations=iterations))
    began = time.perf_counter()
    fits = fit_members(limited, limited.problem(training.settings.weight_decay), Workers(1))
    seconds, rows = time.perf_counter() - began, training.rows
    squares = (
        outputs(training.network, np.array([w for w, _ in fits]), rows.inputs) - rows.target
    ) ** 2
    return seconds, np.take_along_axis(squares, resamples, axis=1).mean()


def compare(column, as_of, horizon):
    training = training_for(*case(column, as_of, horizon))[1]
    every = np.arange(training.blocks.rows)
    counts = (training.blocks.counts(block_starts(training, member)) for member in range(100))
    resamples = np.array([np.repeat(every, each) for each in counts])
    most = training.settings.iterations
    seconds, error = min(ours(training, resamples, most) for _ in range(3))
    print(f"{column}, horizon {horizon}: our default takes {seconds:.3f} s to error {error:.5f}")
    for peer in (nnet, scikit_learn):
        theirs, goal = peer(training.rows, resamples)
        needed = 1 + bisect_left(
            range(1, most), True, key=lambda n, goal=goal: ours(training, resamples, n)[1] <= goal
        )
        seconds, error = min(ours(training, resamples, needed) for _ in range(3))
        print(
            f"  {peer.__name__:12} {theirs:6.2f} s to {goal:.5f}; ours {seconds:.3f} s to "
            f"{error:.5f} in {needed} iterations: {theirs / seconds:.0f} times as fast"
        )


if __name__ == "__main__":
    warmup.load()
    with threadpool_limits(1):
        for each in CASES:
            compare(*each)
