"""Other libraries fitting 10-5-1 networks by least squares, without weight decay, on one core.

Each takes the rows, the resamples as row numbers and an iteration limit. It gives the seconds that
its fitting alone took, and its mean training error. Early stopping is switched off where it can be.
"""

import os
import subprocess
import tempfile
import time
import warnings
from pathlib import Path

import numpy as np

R_SCRIPT = """
library(nnet); set.seed(1)
rows <- as.matrix(read.table("rows")); resamples <- as.matrix(read.table("resamples")) + 1
fit <- function(i) nnet(rows[i, 1:10], rows[i, 11], size = 5, linout = TRUE, trace = FALSE,
                        maxit = ITERATIONS)
seconds <- system.time(fits <- apply(resamples, 1, fit))["user.self"]
cat(seconds, mean(sapply(fits, function(each) mean(each$residuals^2))))
"""


def nnet(inputs, target, resamples, iterations):
    script = R_SCRIPT.replace("ITERATIONS", str(iterations))
    with tempfile.TemporaryDirectory() as folder:
        np.savetxt(Path(folder) / "rows", np.column_stack([inputs, target]))
        np.savetxt(Path(folder) / "resamples", resamples, fmt="%d")
        printed = subprocess.check_output(["Rscript", "-e", script], cwd=folder, text=True)
    return tuple(map(float, printed.split()))


def scikit_learn(inputs, target, resamples, iterations):
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPRegressor

    warnings.simplefilter("ignore", ConvergenceWarning)
    settings = {"activation": "tanh", "solver": "lbfgs", "alpha": 0, "tol": 0}
    seconds, errors = 0, []
    for seed, drawn in enumerate(resamples):
        model = MLPRegressor(
            hidden_layer_sizes=(5,), max_iter=iterations, random_state=seed, **settings
        )
        x, y, began = inputs[drawn], target[drawn], time.process_time()
        model.fit(x, y)
        seconds += time.process_time() - began
        errors.append(np.mean((model.predict(x) - y) ** 2))
    return seconds, np.mean(errors)


def jax_optax(inputs, target, resamples, iterations):
    """In float32, with the members in `lax.map`. Compiling is not timed."""
    os.environ["XLA_FLAGS"] = "--xla_cpu_multi_thread_eigen=false intra_op_parallelism_threads=1"
    import jax
    import jax.numpy as jnp
    import optax

    columns, wanted = jnp.asarray(inputs.T, jnp.float32), jnp.asarray(target, jnp.float32)
    solver = optax.lbfgs()

    def fit(given):
        start, drawn = given
        x, y = columns[:, drawn], wanted[drawn]

        def error(w):
            hidden = jnp.tanh(w[:50].reshape(5, 10) @ x + w[50:55, None])
            return jnp.mean((w[55:60] @ hidden + w[60] - y) ** 2)

        def step(_, carried):
            w, state = carried
            value, slope = optax.value_and_grad_from_state(error)(w, state=state)
            move, state = solver.update(slope, state, w, value=value, grad=slope, value_fn=error)
            return w + move, state

        return error(jax.lax.fori_loop(0, iterations, step, (start, solver.init(start)))[0])

    starts = np.random.default_rng(0).uniform(-0.6, 0.6, (len(resamples), 61))  # Glorot's range
    given = jnp.asarray(starts, jnp.float32), jnp.asarray(resamples)
    compiled = jax.jit(lambda each: jax.lax.map(fit, each)).lower(given).compile()
    began = time.process_time()
    errors = compiled(given).block_until_ready()
    return time.process_time() - began, float(errors.mean())
