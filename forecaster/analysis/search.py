"""Comparing lags, lag steps, hidden sizes and presets on rolling origins."""

from collections.abc import Callable
from dataclasses import replace
from itertools import product

from forecaster.analysis.backtest import Backtest, Step
from forecaster.analysis.origin import locate, moment_of
from forecaster.analysis.plans import Grid, Plan
from forecaster.analysis.ranking import Candidate, Search
from forecaster.analysis.rows import StandstillError
from forecaster.analysis.run import training_for
from forecaster.analysis.settings import Settings
from forecaster.analysis.walk import Walker, origins_of, up_to_as_of, walk
from forecaster.analysis.workers import ONE_BLAS_THREAD, Workers
from forecaster.data.series import Series, Table
from forecaster.errors import ForecasterError

FINAL_SHARE = 0.3  # of the stretch, kept out of the choice
FINAL_ORIGINS = 60
REPLICATES = 10  # while choosing
MOST_CANDIDATES = 500


def stretches(
    series: Series, settings: Settings, origins: int, table: Table | None
) -> tuple[range, range]:
    """The origins that choose, and the final ones. All of the first have their outcome before."""
    whole = origins_of(series, settings, Plan(every=1), table)
    split = whole[int((1 - FINAL_SHARE) * len(whole))]
    # A tenor's number of observations varies a little from one origin to the next.
    choosing = range(whole[0], split - round(1.1 * locate(series, settings).horizon))
    if len(choosing) < 5:
        message = (
            "The history is too short to choose on and keep a final stretch. Use a shorter horizon."
        )
        raise ForecasterError(message, "horizon")
    final = range(split, whole[-1] + 1)
    return choosing[:: -(-len(choosing) // origins)], final[:: -(-len(final) // FINAL_ORIGINS)]


def _can_fit(series: Series, settings: Settings, table: Table | None, position: int) -> bool:
    smallest = Candidate("recommended", 1, 1, 1).applied_to(settings)
    try:
        training_for(series, replace(smallest, as_of=moment_of(series, position)), table)
    except ForecasterError as error:
        return isinstance(error, StandstillError)
    return True


def search(
    series: Series,
    settings: Settings,
    grid: Grid,
    workers: Workers | None = None,
    table: Table | None = None,
    report: Callable[[Search], None] = lambda partial: None,
) -> Search:
    workers = workers or Workers()
    series, settings = up_to_as_of(series, settings)
    positions, final = stretches(series, settings, grid.origins, table)
    candidates = [
        Candidate(*each)
        for each in product(grid.try_presets, grid.try_units, grid.try_lags, grid.try_steps)
    ]
    if len(candidates) > MOST_CANDIDATES:
        raise ForecasterError(
            f"That makes over {MOST_CANDIDATES} candidates. List fewer.", "try_lags"
        )
    walker, found = Walker(series, table, workers), Search(series, settings, grid, positions, {})
    # Origins that not even the smallest network can use, as in an input's gap, are left out.
    usable = [at for at in positions if _can_fit(series, settings, table, at)] or list(positions)
    done: dict[Candidate, dict[int, Step | None]] = {each: {} for each in candidates}
    ratios: dict[Candidate, float | None] = {}
    errors: list[ForecasterError] = []

    def attempt(task: tuple[Candidate, int]) -> None:
        candidate, position = task
        quick = replace(candidate.applied_to(settings), replicates=REPLICATES)
        steps = done[candidate]
        try:
            steps[position] = walker.step(quick, position, with_linear=False)
        except ForecasterError as error:
            steps[position] = None
            errors.append(error)
        if len(steps) == len(usable):
            made = tuple(step for at in usable if (step := steps[at]))
            tried = Backtest(series, quick, Plan(), positions, made)
            is_whole = len(made) == len(usable) and tried.scored
            ratios[candidate] = 1 - tried.scores["no_change"].gain if is_whole else None
            report(replace(found, ratios=dict(ratios)))

    with ONE_BLAS_THREAD:
        workers.map("Comparing candidates", attempt, list(product(candidates, usable)))
    found = replace(found, ratios={each: ratios[each] for each in candidates})
    if not found.ranking:
        raise errors[0] if errors else ForecasterError("No origin has an outcome.", "horizon")
    winner = found.ranking[0][0].applied_to(settings)
    return replace(found, final=walk(series, winner, Plan(), workers, table, positions=final))
