"""Joint paths against the closed forms of Gaussian walks."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from forecaster.data.series import Series
from forecaster.models.distributions import SCORES
from forecaster.outlooks.barriers import daily_paths, touch_odds
from forecaster.outlooks.dependence import Dependence, dependence_of
from forecaster.outlooks.paths import Copula, JointPaths
from forecaster.outlooks.reconciling import MIDDLE, Reconciler, shifted

DAYS, SPOT, SIGMA = np.array([60.0, 240.0]), np.array([3.0, 4.0]), np.array([0.04, 0.06])
CORRELATION = np.array([[1, 0.8], [0.8, 1]])
DAILY = CORRELATION * np.outer(SIGMA, SIGMA)
COVARIANCE = np.kron(np.minimum.outer(DAYS, DAYS), DAILY)  # of the cells, date by date
SIZES = np.sqrt(DAYS)[:, None] * SIGMA
WALK = Dependence(DAYS, np.array([CORRELATION] * 2), SIZES, np.full(2, 0.5), 1e6, DAILY)
PATHS = JointPaths(SPOT, SPOT[:, None] + SIZES[..., None] * SCORES, Copula(WALK))
STEPS = DAYS.astype(int)


def walks(count, covariance=DAILY):
    random = np.random.default_rng(1)
    levels = random.multivariate_normal(0 * SPOT, covariance, count).cumsum(axis=0)
    dates = np.datetime64("2000-01-01") + np.arange(count)
    return [Series(str(at), each, dates) for at, each in enumerate(levels.T)]


def test_the_draws_have_the_walks_covariance():
    draws = PATHS.sample(np.eye(2), 40_000).reshape(-1, 4)
    assert draws.mean(axis=0) == pytest.approx(np.tile(SPOT, 2))
    assert np.cov(draws.T) == pytest.approx(COVARIANCE, rel=0.04)


def test_a_scenario_has_the_gaussian_conditional_density():
    known, free, moves = [0, 2], [1, 3], np.array([0.3, -0.5])
    slopes = np.linalg.solve(COVARIANCE[np.ix_(known, known)], COVARIANCE[np.ix_(known, free)]).T
    left = COVARIANCE[np.ix_(free, free)] - slopes @ COVARIANCE[np.ix_(known, free)]
    truth = stats.norm(SPOT[1] + slopes @ moves, np.sqrt(np.diag(left)))
    given = PATHS.given({(0, 0): 3.3}).given({(1, 0): 2.5})
    shares = np.array([0.05, 0.5, 0.95])
    assert given.quantile(shares)[:, 1] == pytest.approx(truth.ppf(shares[:, None]).T, abs=1e-3)
    draws = given.sample(np.eye(2), 40_000)
    assert (draws[:, :, 0] == [3.3, 2.5]).all()
    assert np.cov(draws[:, :, 1].T) == pytest.approx(left, rel=0.04)
    assert given.share_below((0, 0), 3.3) == pytest.approx(stats.norm.cdf(0.3 / SIZES[0, 0]), 1e-3)


def test_with_heavy_tails_the_cells_keep_their_own_densities_and_scenarios_are_calibrated():
    heavy = replace(PATHS, copula=Copula(replace(WALK, degrees=6)))
    draws = heavy.sample(np.eye(2), 200_000)[:, 1]
    assert stats.kstest(draws[:, 1], stats.norm(SPOT[1], SIZES[1, 1]).cdf).statistic < 0.005
    near = draws[np.abs(draws[:, 0] - 4.2) < 0.05, 1]
    given, shares = heavy.given({(1, 0): 4.2}), [0.1, 0.5, 0.9]
    assert given.quantile(shares)[1, 1] == pytest.approx(np.quantile(near, shares), abs=0.06)
    drawn = np.quantile(given.sample(np.eye(2), 40_000)[:, 1, 1], shares)
    assert given.quantile(shares)[1, 1] == pytest.approx(drawn, abs=0.02)


def test_touch_odds_match_the_reflection_principle_and_the_gamblers_ruin():
    spread = np.array([-1.0, 1.0])
    daily, sigma = daily_paths(PATHS, spread, STEPS, 10_000), np.sqrt(spread @ DAILY @ spread)
    overshoot = 0.5826 * sigma  # Broadie, Glasserman and Kou's, for looking once a day
    once = 2 * stats.norm.sf((0.5 + overshoot) / (sigma * np.sqrt(240)))
    assert touch_odds(daily, upper=1.5) == pytest.approx((0, once), abs=0.015)
    odds = touch_odds(daily, 0.9, 1.2)
    assert odds.lower == pytest.approx((0.2 + overshoot) / (0.3 + 2 * overshoot), abs=0.015)
    assert odds.neither == pytest.approx(0, abs=0.001)


def test_in_a_scenario_touch_odds_are_the_brownian_bridges():
    given = PATHS.given({(0, 0): 3.1})
    daily = daily_paths(given, np.array([1.0, 0]), STEPS[:1], 10_000)
    level = 0.25 + 0.5826 * SIGMA[0]
    exact = np.exp(-2 * level * (level - 0.1) / SIZES[0, 0] ** 2)
    assert touch_odds(daily, upper=3.25).upper == pytest.approx(exact, abs=0.015)


def test_the_dependence_of_a_walk_is_found_from_its_past():
    found = dependence_of(walks(4000), DAYS)
    assert found.across[:, 0, 1] == pytest.approx(0.8, abs=0.08)
    assert found.persistence == pytest.approx(0.5, abs=0.05)
    assert found.daily == pytest.approx(DAILY, rel=0.4)
    assert found.degrees > 30


def test_a_series_that_begins_late_or_stands_still_leaves_the_others_as_they_are():
    first, second = walks(3000)
    late, flat = second.part(slice(-300, None)), replace(first, values=0 * first.values)
    found = dependence_of([first, second, late, flat], DAYS)
    assert found.across[0, 0, 1] == pytest.approx(0.8, abs=0.1)
    assert found.across[0, 3] == pytest.approx([0, 0, 0, 1], abs=1e-6)
    assert np.isfinite(found.root()).all()


def reconciled(centres, dependence=WALK, forwards=np.nan, is_smooth=False):
    """Take and give the moves from spot, in standard deviations."""
    quantiles = PATHS.quantiles + (SIZES * centres)[..., None]
    marks = np.full(2, is_smooth), np.full((2, 2), False)
    reconciler = Reconciler(SPOT, dependence, SPOT + SIZES * forwards, *marks)
    return (shifted(quantiles, reconciler.shifts(quantiles))[..., MIDDLE] - SPOT) / SIZES


KEPT = (0.2 / 0.6) / (1.8 / 2.2)  # of a twist: the eigenvalues are 0.2 and 1.8, and the noise 0.4


def test_reconciling_damps_only_shapes_in_which_the_curve_does_not_move():
    assert reconciled([0.3, 0.3])[0] == pytest.approx([0.3, 0.3])
    assert reconciled([0.3, -0.3])[0] == pytest.approx([0.3 * KEPT, -0.3 * KEPT])
    apart = replace(WALK, across=np.array([np.eye(2)] * 2))
    assert reconciled([0.3, -0.3], apart, [1, np.nan])[0] == pytest.approx([0.3, -0.3])


def test_the_forwards_lend_their_shape_and_never_their_level():
    assert reconciled([0.3, 0.3], forwards=[-1, -1])[0] == pytest.approx([0.3, 0.3])
    twist = 0.75 * 0.4 * (1 - KEPT)
    assert reconciled([0, 0], forwards=[0.4, -0.4])[0] == pytest.approx([twist, -twist])
    assert abs(reconciled([0, 0], forwards=[0.4, np.nan])).max() < twist / 4


def test_a_zigzag_is_smoothed_along_the_dates_and_a_steady_drift_is_kept():
    steady = np.c_[[0.2, 0.4]] * [1, 1]  # four times the days, and twice the deviation
    assert reconciled(steady, is_smooth=True) == pytest.approx(steady)
    zigzag = np.c_[[-0.3, 0.4]] * [1, 1]
    assert reconciled(zigzag) == pytest.approx(zigzag)
    assert (np.diff(reconciled(zigzag, is_smooth=True), axis=0) < 0.35).all()


def test_a_rate_that_is_set_in_steps_stays_on_them():
    shifts = np.linspace(-0.5, 0.5, 37)[:, None]
    moved = shifted(np.tile(np.round(2 * SCORES) / 4, (37, 1, 1)), shifts)
    assert 4 * moved == pytest.approx(np.round(4 * moved), abs=1e-9)
    assert moved[[0, -1], 0, MIDDLE] == pytest.approx([-0.25, 0.25])
