import numpy as np
import pytest

from forecaster.data.findings import findings_of
from forecaster.data.series import Series

DATES = np.busday_offset("2022-01-03", np.arange(200))
WALK = np.round(4 + np.cumsum(np.random.default_rng(0).normal(0, 0.03, 200)), 3)


def found(values, dates=DATES):
    return [(f.kind, f.first, f.suggestion) for f in findings_of(Series("Rate", values, dates))]


def test_ordinary_series_have_none():
    assert found(WALK) == []
    assert found(np.repeat([0.25, 0, 0.5, 0.75], 50)) == []


@pytest.mark.parametrize(
    ("where", "change", "expected"),
    [
        (50, lambda v: v + 2, ("spike", 50, None)),
        (50, lambda v: v * 10, ("slip", 50, WALK[50])),
        (199, lambda v: v / 10, ("slip", 199, WALK[199])),
        (slice(50, 70), lambda v: v[0], ("stale", 50, None)),
        (slice(120, None), lambda v: v / 100, ("unit change", 120, None)),
    ],
)
def test_a_planted_fault_is_found_once(where, change, expected):
    values = WALK.copy()
    values[where] = change(values[where])
    assert found(values) == [expected]


def test_a_gap():
    assert found(WALK, DATES + 28 * (np.arange(200) > 80)) == [("gap", 80, None)]
