"""Where a forecast's members lie on its error surface, and what divides them."""

from functools import partial

import numpy as np

from forecaster.analysis.run import Run
from forecaster.analysis.surface.projection import project, relief_of
from forecaster.analysis.surface.results import MemberMap, Ridge
from forecaster.analysis.surface.task import task_for
from forecaster.analysis.surface.trial import Trial
from forecaster.analysis.workers import ONE_BLAS_THREAD, Workers
from forecaster.model.distance import Distances
from forecaster.model.landscape import Landscape

MARGIN = 1.2  # of the map, around the members
LINE = np.arange(-10, 111) / 100


def member_map(run: Run, workers: Workers) -> MemberMap:
    """Without alignment, the plane would show mostly which symmetry each fit happened on."""
    landscape, weights = task_for(Trial(), run).landscape, run.members.weights
    with ONE_BLAS_THREAD:
        errors = landscape.errors(landscape.network.centred(weights))
        best = int(run.members.full_mse.argmin())  # as for a cluster's best member
        aligned = Distances(landscape.network, weights).aligned_to(best, workers.stop_flag)
        plane = project(aligned, len(aligned), Trial(through="mean"))
        return MemberMap(best, errors, plane, relief_of(landscape, plane, MARGIN, workers))


def ridges(run: Run) -> "partial[Ridge]":
    """A function of two members."""
    return partial(_ridge, run, task_for(Trial(), run).landscape)


def _ridge(run: Run, landscape: Landscape, first: int, second: int) -> Ridge:
    bootstrap, network, pair = run.fits.bootstrap, landscape.network, [first, second]
    replaced = run.members.replaced[pair, None]
    fitted = np.where(replaced, bootstrap.restarted[pair], bootstrap.own[pair])
    as_fitted, aligned = (
        landscape.errors(start + LINE[:, None] * (end - start))
        for start, end in (network.centred(fitted), Distances(network, fitted).aligned_to(0))
    )
    return Ridge((first, second), LINE, as_fitted, aligned)
