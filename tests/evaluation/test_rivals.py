import json
import threading
import time

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from scipy import stats
from statsmodels.api import OLS, add_constant
from statsmodels.tsa.api import VAR
from statsmodels.tsa.arima.model import ARIMA
from statsmodels.tsa.exponential_smoothing.ets import ETSModel

import forecaster
from forecaster import ForecasterError
from forecaster.api.arguments import read_arguments
from forecaster.cli.main import main
from forecaster.data.load import load
from forecaster.evaluation.child_processes import map_in_children
from forecaster.evaluation.named_rivals import rivals_named
from forecaster.features.history import history_of
from forecaster.models.distributions import LEVELS
from forecaster.models.textbook_rivals import TEXTBOOK_RIVALS
from forecaster.report.backtest_text import caveats
from forecaster.report.pages.reproduce_command import backtest_command
from forecaster.settings.forecast import Settings
from forecaster.workers import StoppedError, Workers

pytestmark = pytest.mark.filterwarnings("ignore:::statsmodels")
DAYS, MONTHS = pd.bdate_range("2015-01-05", periods=400), np.array([3, 12, 24, 60, 120])
WINDOW, STEPS, ORIGIN = 250, 5, 349
QUICK = {"horizon": STEPS, "window": WINDOW, "replicates": 10}
SLOPE = (1 - np.exp(-0.0609 * MONTHS)) / (0.0609 * MONTHS)
LOADINGS = np.c_[np.ones(5), SLOPE, SLOPE - np.exp(-0.0609 * MONTHS)]
RNG = np.random.default_rng(0)
FACTORS = np.array([4, -1, 0]) + RNG.normal(0, 0.03, (400, 3)).cumsum(axis=0)
CURVE = pd.DataFrame(
    FACTORS @ LOADINGS.T + RNG.normal(0, 0.005, (400, 5)), DAYS, ["3M", "1Y", "2Y", "5Y", "10Y"]
).round(4)
RATE = CURVE["2Y"]


def oracle(name):
    """The mean and the variance, straight from statsmodels."""
    rows = CURVE.iloc[ORIGIN + 1 - WINDOW : ORIGIN + 1].reset_index(drop=True)
    if name == "arima":
        found = ARIMA(rows["2Y"], order=(1, 1, 1)).fit().get_forecast(STEPS)
    elif name == "ets":
        fitted = ETSModel(rows["2Y"], trend="add", damped_trend=True).fit(disp=False)
        found = fitted.get_prediction(WINDOW, WINDOW + STEPS - 1)
    elif name == "var":
        values = rows[["2Y", "3M", "5Y", "10Y"]].to_numpy()
        fitted = VAR(values).fit(5, ic="bic")
        return fitted.forecast(values, STEPS)[-1, 0], fitted.mse(STEPS)[-1, 0, 0]
    else:
        factors = np.array([OLS(day, LOADINGS).fit().params for day in rows.to_numpy()])
        fits = [OLS(f[STEPS:], add_constant(f[:-STEPS])).fit() for f in factors.T]
        ahead = [each.params @ [1, f] for each, f in zip(fits, factors[-1], strict=True)]
        errors = rows["2Y"][STEPS:] - LOADINGS[2] @ [each.fittedvalues for each in fits]
        return LOADINGS[2] @ ahead, np.mean(errors**2)
    return np.asarray(found.predicted_mean)[-1], np.asarray(found.var_pred_mean)[-1]


def test_the_command_scores_what_statsmodels_forecasts_from_the_same_rows(tmp_path):
    """The file goes on after the origin, and the oracle's rows do not."""
    CURVE.to_csv(path := tmp_path / "curve.csv")
    day, actual = str(DAYS[ORIGIN].date()), RATE.iloc[ORIGIN + STEPS]
    words = ["backtest", str(path), "--column", "2Y", "--from", day, "--to", day, "--json"]
    words += [f"--{key}={value}" for key, value in QUICK.items()]
    words += ["--rival", "ARIMA", "--rival", "ets,var", "--rival", "nelson-siegel"]
    scores = json.loads(CliRunner().invoke(main, words).stdout)["scores"]
    assert {"no_change", "baseline"} < scores.keys()
    for name in TEXTBOOK_RIVALS:
        mean, variance = oracle(name)
        assert scores[name]["bias"] + actual == pytest.approx(mean, abs=1e-6)
        width = 2 * stats.norm.ppf(0.95) * np.sqrt(variance)
        assert scores[name]["width"][2] == pytest.approx(width, rel=1e-4)


@pytest.mark.parametrize("rival", TEXTBOOK_RIVALS.values(), ids=TEXTBOOK_RIVALS)
def test_later_values_change_nothing(rival, tmp_path):
    found = []
    for factor in (1, 3):
        later = np.where(np.arange(400) > ORIGIN, factor, 1)
        CURVE.mul(later, axis=0).to_csv(path := tmp_path / f"{factor}.csv")
        table, settings = load(path), Settings(as_of=DAYS[ORIGIN].date(), **QUICK)
        history = history_of(table.pick("2Y"), settings, table)
        found.append(rival.fit(history).predict(history).quantile(LEVELS))
    assert np.array_equal(*found)


def test_a_rival_that_cannot_be_fitted_says_why():
    done = forecaster.backtest(RATE, rivals=["var"], every=100, **QUICK)
    assert "var" not in done.scores
    assert "VAR is not scored. It needs an input" in caveats(done)[-1]
    with pytest.raises(ForecasterError, match='nelson-siegel or a file, not "garch"'):
        forecaster.backtest(RATE, rivals="garch")


def test_stop_ends_a_child_in_the_middle_of_its_work():
    workers = Workers(1)
    threading.Timer(0.1, workers.stop).start()
    with pytest.raises(StoppedError):
        map_in_children("", time.sleep, [3600], workers)


AT = range(300, 380, 10)


def scored(tmp_path, text, **more):
    (path := tmp_path / "desk.csv").write_text(text)
    return forecaster.backtest(RATE, rivals=path, **QUICK, **more)


@pytest.mark.parametrize(
    ("header", "line"),
    [
        ("origin,forecast", lambda day, value: f"{day:%Y-%m-%d},{value}"),
        ("Our calls\n\nOrigin;Forecast", lambda d, v: f"{d:%d.%m.%Y};{str(v).replace('.', ',')}\n"),
        ("note\tFORECAST\t origin", lambda day, value: f"x\t{value}%\t{day:%d %b %Y}"),
    ],
)
def test_a_file_of_point_forecasts_is_scored_at_its_own_origins(tmp_path, header, line):
    lines = [line(DAYS[at], round(RATE.iloc[at + STEPS] + 0.02, 4)) for at in reversed(AT)]
    done = scored(tmp_path, "\n".join([header, *lines]))
    desk = done.scores["desk"]
    assert done.positions == tuple(AT)
    assert (desk.mae, desk.bias, desk.coverage) == (pytest.approx(0.02), pytest.approx(0.02), ())
    assert desk.gain == pytest.approx(1 - done.scores["kept"].mae / 0.02)
    assert "rivals=['desk.csv']" in backtest_command(done, None).text
    assert "Beat desk" in done.summary()


def test_a_few_quantiles_make_a_density_and_our_own_rows_tie_with_us(tmp_path):
    normals = [stats.norm(RATE.iloc[at], 0.1) for at in AT]
    table = pd.DataFrame([each.ppf([0.05, 0.5, 0.95]) for each in normals], DAYS[AT])
    done = scored(tmp_path, table.to_csv(index_label="origin", header=["q05", "q50", "q95"]))
    assert np.allclose(done.quantiles("desk"), [each.ppf(LEVELS) for each in normals])

    own = done.to_frame().query("model == 'kept'").drop(columns="model")
    again = scored(tmp_path, own.to_csv(index=False))
    assert again.scores["desk"].crps == pytest.approx(done.scores["kept"].crps)


def test_a_forecast_from_a_weekend_counts_for_the_friday_and_never_for_a_later_day(tmp_path):
    done = scored(tmp_path, "origin,forecast\n2016-03-06,3.5\n2016-03-15,3.5\n2030-01-01,3.5")
    assert [str(each.origin.as_of) for each in done.scored] == ["2016-03-04", "2016-03-15"]
    assert "Of its 3 forecasts, 1 " in caveats(done)[-1]


def test_a_column_of_horizons_picks_the_forecasts_that_are_scored(tmp_path):
    lines = [f"{DAYS[at].date()},{each}" for at in AT for each in ("1Y,4", "1w,3.5")]
    assert set(scored(tmp_path, "\n".join(["As of,Horizon,Mean", *lines])).means("desk")) == {3.5}
    done = scored(tmp_path, "\n".join(["origin,horizon,forecast", *lines[::2]]))
    assert "desk is not scored" in caveats(done)[-1]
    assert "is for 1Y" in caveats(done)[-1]


@pytest.mark.parametrize(
    ("header", "ahead"),
    [
        ("Target", lambda at, weeks: DAYS[at + 5 * weeks].date()),
        ("Horizon (weeks)", lambda _, weeks: weeks),
        ("horizon_weeks", lambda _, weeks: weeks),
    ],
)
def test_other_names_for_the_horizon_pick_the_forecasts_too(tmp_path, header, ahead):
    lines = [f"{DAYS[at].date()},{ahead(at, n)},{3 + n / 2}" for at in AT for n in (2, 1)]
    done = scored(tmp_path, "\n".join([f"Origin,{header},Forecast", *lines]))
    assert set(done.means("desk")) == {3.5}


def read(tmp_path, text, series):
    (path := tmp_path / "desk.csv").write_text(text)
    return rivals_named([str(path)], read_arguments(series, {})[0])[0]


def test_a_forecast_never_counts_for_a_day_a_month_before_it_was_made(tmp_path):
    (position,) = read(tmp_path, "origin,forecast\nMar 2016,3.5", RATE).rows
    assert DAYS[position] == pd.Timestamp("2016-03-31")
    for frequency, expected in (("ME", [1, 3]), ("MS", [1, 4])):
        months = pd.Series(
            RATE.to_numpy(), pd.date_range("2010-01-01", periods=400, freq=frequency)
        )
        found = read(tmp_path, "origin,forecast\n2010-02-26,3.5\n2010-05-03,3.5", months)
        assert list(found.rows) == expected


@pytest.mark.parametrize("header", ["5%,95 %", "0.05,0.95", "P5,Q 95"])
def test_quantiles_are_known_by_their_usual_headers_and_may_be_left_empty(tmp_path, header):
    text = f"Origin date,Forecast,{header}\n2016-03-01,3.5"
    ((row,),) = read(tmp_path, f"{text},3,4", RATE).rows.values()
    assert row.forecast.quantile([0.05, 0.95]) == pytest.approx([3, 4])
    assert read(tmp_path, f"{text},,", RATE).is_point


def test_rivals_are_named_as_on_the_page():
    series = read_arguments(RATE, {})[0]
    found = rivals_named(["Nelson Siegel", "ARIMA, no change", "ets var"], series)
    assert [each.name for each in found] == ["nelson-siegel", "arima", "ets", "var"]
    with pytest.raises(ForecasterError, match='not "garch"'):
        rivals_named(["arima,garch"], series)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("date,value\n2016-03-01,3", 'needs the column "origin"'),
        ("origin,forecast\n2016-03-01,high\n2016-03-02,3", "row 2 is no number"),
        ("origin,forecast\n2001-03-01,3", "None of its origins"),
        ("origin,forecast\n2016-03-01,3\n2016-03-01,4", "different forecasts"),
        ("origin,Q1,Q2,Q3,Q4\n2016-03-01,3,3.1,3.2,3.3", "below q50 and one above"),
        ("origin,horizon,forecast\n2016-03-01,soon,3", 'horizon "soon" in row 2 must be'),
        (f"origin,forecast,q05,q95\n{DAYS[300].date()},{100 * RATE.iloc[300]},1,9", "series' unit"),
        (f"origin,forecast\n{DAYS[300].date()},{100 - RATE.iloc[300]}", "futures' prices"),
        ("origin,q05,q95\n2016-03-01,4,3", "higher quantile has a lower value"),
        (f"origin,forecast\n{DAYS[300].date()},{RATE.iloc[300] / 100}", "series' unit"),
    ],
)
def test_a_bad_file_names_the_cause(tmp_path, text, cause):
    with pytest.raises(ForecasterError, match=cause):
        scored(tmp_path, text)
