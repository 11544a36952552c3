from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import signal

import forecaster
from forecaster.evaluation import metrics
from forecaster.evaluation.leaderboard import TrackRecord, standings
from forecaster.report.backtest_text import caveats
from forecaster.report.leaderboard_text import against_the_best
from forecaster.settings.forecast import Settings

DAYS = pd.bdate_range("2010-01-04", periods=900)
WALK = pd.Series(3 + np.random.default_rng(0).normal(0, 0.03, 900).cumsum(), DAYS)


def losses(rng, models, origins, overlap):
    """Of equally good models, whose outcomes overlap."""
    shocks = rng.normal(size=(models + 1, origins + overlap - 1)) / np.sqrt(overlap)
    actual, *noise = signal.fftconvolve(shocks, np.ones((1, overlap)), "valid")
    return np.abs(actual - 0.3 * np.array(noise))


@pytest.mark.parametrize(("models", "origins", "overlap"), [(8, 250, 5), (36, 24, 1)])
def test_equally_good_models_are_seldom_called_worse_however_many(models, origins, overlap):
    rng = np.random.default_rng(0)
    found = [
        metrics.confidence_set(losses(rng, models, origins, overlap), overlap) for _ in range(150)
    ]
    assert np.mean(np.min(found, axis=1) < 0.05) < 0.1


def test_a_worse_model_is_found_and_two_models_get_the_plain_test():
    found = losses(np.random.default_rng(0), 6, 250, 1)
    pair = metrics.confidence_set(found[:2], 1)
    assert pair.min() == pytest.approx(metrics.p_value(found[0] - found[1], 1), abs=0.03)
    found[4] += 0.15
    assert np.flatnonzero(metrics.confidence_set(found, 1) < 0.05).tolist() == [4]


def test_a_model_with_a_few_huge_misses_is_not_said_to_match_the_best():
    done = forecaster.backtest(WALK, horizon=5, replicates=10, every=30)
    first, *rest = done.results
    wild = replace(first, quantiles=first.quantiles | {"linear": first.quantiles["linear"] + 5})
    done = replace(done, results=(wild, *rest))
    records = tuple(TrackRecord(done, each) for each in (done.models[0], *done.rivals))
    _, found = standings(records[0], records)
    linear = found[[each.model.name for each in records].index("linear")]
    assert linear.scores.best_p > 0.05
    assert against_the_best(linear).startswith("far behind")


def test_every_takes_a_tenor():
    plan = {"first": "2012-01-01", "last": "2012-12-31", "every": "3m"}
    done = forecaster.backtest(WALK, horizon=5, replicates=10, **plan)
    days = [str(each.origin.as_of) for each in done.results]
    assert days == ["2012-01-02", "2012-04-02", "2012-07-02", "2012-10-01"]


def test_a_spike_that_goes_unscored_is_named():
    spiked = WALK.copy()
    spiked["2012-06-08"] = 36.3
    done = forecaster.backtest(
        spiked, horizon=5, replicates=10, first="2012-05-31", last="2012-06-04", every=1
    )
    assert len(done.scored) == 2
    assert (
        caveats(done)[-1]
        == "1 origin went unscored, as the outcome is a spike: 36.3 on 8 Jun 2012."
    )


def test_a_crisis_that_decides_the_scores_is_named():
    crisis = WALK + 20 * np.exp(-(((np.arange(900) - 700) / 6) ** 2))
    calm, wild = (
        forecaster.backtest(each, horizon=5, replicates=10, every=8) for each in (WALK, crisis)
    )
    assert not caveats(calm)
    assert "2012, make" in caveats(wild)[-1]


def test_a_large_search_drops_the_first_rounds_worst_and_keeps_the_current_settings(monkeypatch):
    monkeypatch.setattr("forecaster.evaluation.search.FINAL_ORIGINS", 3)
    monkeypatch.setattr("forecaster.evaluation.search.FEWEST_FINALISTS", 2)
    monkeypatch.setattr("forecaster.evaluation.search.FEWEST_FOR_ROUNDS", 6)
    grid = {"try_lags": "1, 2, 8", "try_steps": 1, "try_units": 3, "origins": 6}
    own = {"preset": "paper", "network": "8-3-1", "lag_step": 1, "window": 150}
    found = forecaster.search(WALK, horizon=5, replicates=10, **grid, **own)
    monkeypatch.setattr("forecaster.evaluation.search.FEWEST_FOR_ROUNDS", 7)
    full = forecaster.search(WALK, horizon=5, replicates=10, **grid, **own)

    benchmark = full.trials.losses("no_change")[::3].sum()
    early = {each: full.trials.losses(str(each))[::3].sum() / benchmark for each in full.ratios}
    order = sorted(early, key=early.get)
    leaders = (next(c for c in order if c.preset == each) for each in ("paper", "recommended"))
    finalists = {*order[:2], *leaders, full.candidate_for(full.settings)}
    assert dict(found.ranking) == {each: full.ratios[each] for each in finalists}
    assert found.dropped == pytest.approx({c: r for c, r in early.items() if c not in finalists})
    record = forecaster.record(found)
    assert (len(record["dropped"]), record["unfitted"]) == (6 - len(finalists), [])
    assert "Best of 6 at 6 origins (" in record["verdict"]
    assert "Beat the settings before the search: too few" in record["verdict"]
    assert not full.dropped


def test_a_search_scores_as_a_backtest_does_and_knows_the_defaults_among_its_candidates(
    monkeypatch,
):
    monkeypatch.setattr("forecaster.evaluation.search.FINAL_ORIGINS", 3)
    grid = {"try_lags": 10, "try_steps": "widening", "try_units": "2, 5", "origins": 5}
    found = forecaster.search(WALK, horizon=5, replicates=10, **grid)
    at = DAYS[found.positions[-1]]
    for candidate in found.ratios:
        shape = {"network": f"10-{candidate.units}-1", "preset": candidate.preset}
        alone = forecaster.backtest(
            WALK, horizon=5, replicates=10, lag_step="widening", first=at, last=at, **shape
        )
        assert np.array_equal(found.trials.quantiles(str(candidate))[-1], alone.quantiles()[0])

    default = Settings(horizon=5, replicates=10)
    written_out = replace(default, network=(10, 5, 1), window=1500)
    for settings in (default, written_out):
        assert str(found.candidate_for(settings)) == "10-5-1, widening lags, recommended"
        assert found.is_for(found.series, settings)
        assert found.chose(settings)
    assert not found.is_for(found.series, replace(default, window=500))
    assert not found.chose(replace(default, network=(10, 3, 1)))
