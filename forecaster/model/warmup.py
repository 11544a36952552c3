"""Getting the compiled code ready. Run as a program, this fills the per-user cache."""

import subprocess
import sys
from functools import cache

from forecaster.model.cache import cache_folder

_DONE = "complete"


@cache
def load() -> None:
    """Call each compiled function once, which reads it from the cache or compiles it."""
    import numpy as np

    from forecaster.model.distance import Distances
    from forecaster.model.evaluation import jacobian, outputs
    from forecaster.model.fitting import Problem
    from forecaster.model.network import Network

    network, inputs = Network(2, (2,)), np.eye(2)
    weights = np.ones((2, network.size))
    Problem(network, inputs, np.ones(2), 0.0).fit(weights[0], np.ones(2, np.int64), 1)
    outputs(network, weights, inputs)
    jacobian(network, weights[0], inputs)
    Distances(network, weights).after(0)


def compile_in_child() -> "subprocess.Popen[bytes] | None":
    """Compiling holds the GIL for seconds, so a window leaves it to another process."""
    if (cache_folder() / _DONE).exists():
        return None
    return subprocess.Popen([sys.executable, "-P", "-m", __name__], stdin=subprocess.DEVNULL)


if __name__ == "__main__":
    load()
    (cache_folder() / _DONE).touch()
