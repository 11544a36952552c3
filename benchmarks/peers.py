"""One core each, on the same resamples: how long we take to reach each peer's training error.

    python -m benchmarks.peers [FILE COLUMN HORIZON]...

Nobody has weight decay. A peer runs for 100 iterations, and for 1,000. We then find the least
iteration limit at which our members' mean training error is no higher than the peer's, and time our
fits with that limit. Our time includes drawing the resamples and starting weights; a peer's is its
fitting alone. Needs Rscript with nnet (Debian's r-cran-nnet), and the `benchmarks` extra.
"""

import os
import sys
import time
from bisect import bisect_left
from dataclasses import replace

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.cases import SAMPLE, case
from benchmarks.libraries import jax_optax, nnet, scikit_learn
from forecaster.features.history import history_of
from forecaster.models.ensemble.bootstrap import block_starts, fit_members
from forecaster.models.ensemble.run import plain_training
from forecaster.nn import warmup
from forecaster.nn.evaluation import outputs
from forecaster.workers import Workers

MEMBERS, MOST_ITERATIONS = 50, 4000


def ours(training, resamples, iterations, is_patient=True):
    """A patient fit does not end early, just as the peers' do not."""
    limited = replace(training, settings=replace(training.settings, iterations=iterations))
    began = time.process_time()
    problem = limited.problem(0.0)
    problem.tolerance *= not is_patient
    weights = fit_members(limited, problem, Workers(1))[0]
    seconds, rows = time.process_time() - began, training.design
    squares = (outputs(training.network, weights, rows.inputs) - rows.target) ** 2
    return seconds, np.take_along_axis(squares, resamples, axis=1).mean()


def compare(file, column, horizon):
    training = plain_training(
        history_of(*case(column, None, horizon, file=file, replicates=MEMBERS))
    )
    rows, every = training.design, np.arange(training.blocks.rows)
    counts = (training.blocks.counts(block_starts(training, member)) for member in range(MEMBERS))
    resamples = np.array([np.repeat(every, each) for each in counts])

    def report(name, seconds, error):
        return f"{name} {1000 * seconds / MEMBERS:.2f} ms a fit to {error:.5g}"

    usual = min(
        ours(training, resamples, training.settings.most_iterations, False) for _ in range(3)
    )
    print(f"{column}, horizon {horizon}, {len(every):,} rows:", report("our default", *usual))
    for peer in (nnet, scikit_learn, jax_optax):
        for iterations in (100, 1000):
            theirs, goal = peer(rows.inputs, rows.target, resamples, iterations)
            needed = 1 + bisect_left(
                range(1, MOST_ITERATIONS),
                True,
                key=lambda n, g=goal: ours(training, resamples, n)[1] <= g,
            )
            seconds, error = min(ours(training, resamples, needed) for _ in range(3))
            verdict = f"{theirs / seconds:.0f} times as fast" if error <= goal else "not reached"
            print(
                f"  {report(f'{peer.__name__}, {iterations}:', theirs, goal)};",
                f"{report('ours', seconds, error)} in {needed}: {verdict}",
                flush=True,
            )


if __name__ == "__main__":
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    warmup.load()
    given = sys.argv[1:] or [SAMPLE, "7-year", "21"]
    with threadpool_limits(1):
        for first in range(0, len(given), 3):
            compare(*given[first : first + 3])
