"""The meetings beside the forecast, the curve and the contracts."""

import json
from dataclasses import replace
from datetime import date
from unittest.mock import Mock

import numpy as np
import pandas as pd
import pytest
import QuantLib as ql
from click.testing import CliRunner

import forecaster
from forecaster.api.arguments import read_arguments
from forecaster.cli.main import main
from forecaster.desk.curves import IndexCurve, quotes_for
from forecaster.desk.meetings import MeetingChoices
from forecaster.desk.pricing import ticket_pricing
from forecaster.desk.strip import pricer, strip
from forecaster.desk.ticket import Ticket
from forecaster.desk.valuation import value
from forecaster.errors import ForecasterError
from forecaster.features.history import history_of
from forecaster.features.todays_market import Priced, market_of
from forecaster.instruments.contract import contract_for
from forecaster.instruments.conventions import convention_for
from forecaster.instruments.quotes import quotes_from
from forecaster.instruments.terms import term_in
from forecaster.models.policy import outcome
from forecaster.models.policy.outcome import meeting_baseline
from forecaster.outlooks.outlook import make_outlook
from forecaster.outlooks.plan import Plan
from forecaster.outlooks.reconciling import MIDDLE
from forecaster.outlooks.rows import Row
from forecaster.project.storage.codec import decode, encode
from forecaster.project.storage.contents import ArrayPools, Contents
from forecaster.project.storage.schema import RUN
from forecaster.report.baseline_text import basis
from forecaster.report.own_odds_text import odds_left_out
from forecaster.settings.forecast import Settings
from forecaster.workers import Workers
from tests.instruments.test_contracts import theirs
from tests.meetings.bank import TENORS, history

TODAY, SEPTEMBER = date(2024, 9, 16), date(2024, 9, 18)
SWAPS = {"FOMC1": 4.95, "FOMC2": 4.6, "FOMC3": 4.3}
TYPED = ", ".join(f"{term}={rate}" for term, rate in SWAPS.items())
SOFR = pd.Series(5.33, pd.bdate_range(end=TODAY, periods=600), name="SOFR, %")
SOFR[:"2023-07-26"] = 5.08


@pytest.fixture(scope="module")
def past():
    return history("2019").rename(columns={"overnight": "SOFR"})


def baseline(series, others=None, **settings):
    own, _, table = read_arguments(series, {"market": others})
    found = meeting_baseline(history_of(own, Settings(**settings), table))
    return found and found[0]


def test_a_policy_rate_has_the_odds_of_the_meetings(past):
    odds = forecaster.meetings(past.policy, market=past[list(TENORS)])
    odds = odds[odds.date == "2024-11-07"]
    density = baseline(past.policy, past[list(TENORS)], horizon="2024-11-08").density()
    for move in (-50, -25, 0, 25, 50):
        above = density.chance_above(past.policy.iloc[-1] + move / 100)
        assert above == pytest.approx(odds.chance[odds.move > move].sum(), abs=0.02)


def test_an_overnight_rate_moves_across_a_meeting_and_is_narrow_before_it(past):
    cut = past.index[past.policy.diff() < 0][-2]
    others, days = past.drop(columns="SOFR"), (cut - pd.Timedelta(days=n) for n in (20, 3))
    before, across = (baseline(past.SOFR, others, as_of=day, horizon=5) for day in days)
    assert (before.meetings, across.meetings) == (0, 1)
    assert np.ptp(before.density().interval()) < 0.08
    assert across.density().interval()[0] < across.start - 0.2


def test_nothing_later_counts_and_other_series_keep_their_baseline(past):
    spoilt = past.copy()
    spoilt["2023-06-02":] += 1
    one, other = (
        baseline(f.SOFR, f.drop(columns="SOFR"), as_of="2023-06-01") for f in (past, spoilt)
    )
    assert np.array_equal(one.moves, other.moves)
    assert not baseline(past.policy, horizon="1Y")  # nothing prices so far ahead
    assert not baseline(past["3m"], past.drop(columns="3m"))
    assert not baseline(past.SOFR.rename("SARON"), past.drop(columns="SOFR"))
    assert not baseline(past.SOFR.rename("overnight") + 5, past.drop(columns="SOFR"))
    assert not baseline(past.SOFR.resample("W-FRI").last())


def test_series_that_begin_after_the_as_of_date_are_passed_over(past):
    found = baseline(past.SOFR, past.drop(columns="SOFR")["2024":], as_of="2023-06-01")
    assert np.array_equal(found.moves, baseline(past.SOFR, as_of="2023-06-01").moves)


def test_a_rate_that_has_just_fallen_to_zero_stays_near_it(past):
    frame = past[["policy", "SOFR"]].copy()
    frame["2024-08-01":], frame["2024-09-13":] = (1.0, 0.15), (0.125, 0.1)
    assert baseline(frame.SOFR, frame[["policy"]], horizon=120).density().interval()[0] >= 0


def test_quotes_give_the_odds_the_forecast_and_a_contract_one_mean():
    odds = forecaster.meetings(SOFR, quotes=TYPED)
    assert "SOFR quotes of 16 Sep 2024" in odds.attrs["basis"]
    first = odds[odds.date == "2024-09-18"].set_index("move")
    # 4.95 % compounded over 50 days is 4.934 % a night, or 39.6 bp below 5.33.
    assert first.market_chance[-50] == pytest.approx(39.6 / 25 - 1, abs=0.01)
    found = forecaster.forecast(SOFR, quotes=TYPED, horizon="2024-10-01", replicates=10)
    assert basis(found.run).startswith("The baseline is the odds at 1 FOMC meeting, from the day's")
    assert found.outcome.kept.mean == pytest.approx(4.934, abs=0.005)
    assert found.outcome.kept.chance_above(4.95) == pytest.approx(
        first.chance.loc[-25:].sum(), abs=0.02
    )
    with pytest.raises(ForecasterError, match="overnight index of FOMC"):
        forecaster.meetings(SOFR, quotes="3M=3", index="SONIA")


def test_a_meeting_dated_swap_has_the_odds_of_its_meeting():
    own, settings, table = read_arguments(SOFR, {"as_of": TODAY})
    ticket = Ticket(term="FOMC1", side="sell", bid=4.95)
    found = value(None, ticket_pricing(table, own, settings, ticket), ticket)
    odds = forecaster.meetings(SOFR, quotes="FOMC1=4.95")
    odds = odds[odds.date == "2024-09-18"].set_index("move").chance
    assert found.outcome.mean == pytest.approx(4.95)
    assert found.chance_of_profit == pytest.approx(odds.loc[:-50].sum(), abs=0.04)
    assert found.outcome.chance_above(4.91) - found.outcome.chance_above(5.03) < 0.05


def test_the_model_carries_on_where_the_quotes_end(past):
    means = [
        forecaster.forecast(
            past.policy, quotes=quotes, horizon=day, replicates=10
        ).outcome.kept.mean
        for quotes in [f"FOMC1={past.policy.iloc[-1] - 0.5}"]
        for day in ("2024-11-01", "2024-12-02")
    ]
    assert means[1] < means[0] < past.policy.iloc[-1] - 0.3


def test_a_rate_takes_its_banks_quotes_and_never_another_banks(past):
    curves = (IndexCurve("FEDFUNDS", quotes := quotes_from(TYPED)),)
    level = past.policy.iloc[-1]
    for values, expected in ((past.SOFR, quotes), (level + 0.001 * past.SOFR.sample(frac=1), None)):
        overnight = pd.Series(values.to_numpy(), past.index, name="Overnight")
        own, _, table = read_arguments(overnight, {"market": past[["policy"]]})
        assert quotes_for(curves, own, Settings(), table) == expected
    assert not baseline(past.policy.rename("Riksbank deposit facility").shift(9, "B"), horizon="3M")


def test_the_command_takes_quotes(tmp_path):
    SOFR.to_csv(tmp_path / "rates.csv")
    done = CliRunner().invoke(
        main, ["meetings", str(tmp_path / "rates.csv"), "--quotes", TYPED, "--json"]
    )
    assert json.loads(done.stdout)["meetings"][0]["priced_rate"] == pytest.approx(4.934, abs=0.002)


def test_own_odds_are_a_view_and_leave_the_models_figures():
    own, settings, table = read_arguments(SOFR, {"as_of": TODAY})
    ticket, quotes = Ticket(term="FOMC1", side="sell", strip="FOMC1, FOMC3"), quotes_from(TYPED)
    choices = MeetingChoices().with_view("FOMC", {SEPTEMBER: {-50: 0.8, -25: 0.2}})
    pricing = ticket_pricing(table, own, settings, ticket)
    plain, viewed = (
        value(None, pricing, ticket, quotes, each) for each in (MeetingChoices(), choices)
    )
    assert not plain.view
    assert (viewed.rate, viewed.edge, viewed.is_clear) == (4.95, 0, False)
    assert viewed.value_at_risk == plain.value_at_risk
    night = 5.33 - 0.45
    assert viewed.view.rate == pytest.approx(720 * ((1 + night / 36e3) ** 50 - 1), abs=0.003)
    assert viewed.view.chance_of_profit == pytest.approx(0.8, abs=0.02)

    typed = value(None, pricing, replace(ticket, bid=5.1), meetings=choices)
    assert typed.view.rate == pytest.approx(viewed.view.rate, abs=0.003)  # whatever is priced

    def too_short(_):
        raise ForecasterError("Too short.", "horizon")

    near, far = strip(ticket, pricer(table, own, settings), too_short, lambda _: quotes, choices)
    assert near.view == pytest.approx(viewed.view.rate)
    assert far.view - far.rate < near.view - near.rate  # a larger cut makes later ones likelier
    other = MeetingChoices().with_view("ECB", {SEPTEMBER: {-50: 1.0}})
    assert not value(None, pricing, ticket, quotes, other).view


@pytest.mark.parametrize(
    ("index", "term", "start", "end"),
    [
        ("SOFR", "FOMC1", "2024-09-19", "2024-11-08"),
        ("FEDFUNDS", "fomc dec 24", "2024-12-19", "2025-01-30"),
        ("SOFR", "FOMC-Jun25", "2025-06-20", "2025-07-31"),  # after a holiday
        ("ESTR", "ECB2", "2024-10-23", "2024-12-18"),
        ("SONIA", "MPC1", "2024-09-19", "2024-11-07"),
    ],
)
def test_a_meeting_dated_swap_runs_from_one_decision_to_the_next(index, term, start, end):
    contract = contract_for(convention_for(index), term_in(term), TODAY)
    assert (str(contract.start_date), str(contract.end_date)) == (start, end)
    assert term_in(str(contract.term)) == contract.term


@pytest.mark.parametrize(
    ("index", "term"), [("SONIA", "FOMC1"), ("EURIBOR", "ECB1"), ("SOFR", "FOMC-Oct24")]
)
def test_a_meeting_that_the_index_does_not_have_is_refused(index, term):
    with pytest.raises(ForecasterError, match=term):
        contract_for(convention_for(index), term_in(term), TODAY)


def test_a_curve_steps_at_the_meetings_as_quantlibs_of_dated_swaps_does():
    own, settings, table = read_arguments(SOFR, {})
    market = market_of(own, table, settings, sofr := convention_for("SOFR"))

    def price(term, quotes):
        return market.price(contract_for(sofr, term_in(term), TODAY), quotes_from(quotes)).rate

    def dates(term):
        contract = contract_for(sofr, term_in(term), TODAY)
        return theirs(contract.start_date), theirs(contract.end_date)

    swaps = {"2024-09-16..2024-09-19": 5.331, **SWAPS}
    with ql.SavedSettings():
        ql.Settings.instance().evaluationDate = theirs(TODAY)
        helpers = [
            ql.OISRateHelper.forDates(*dates(t), r / 100, ql.Sofr()) for t, r in swaps.items()
        ]
        curve = ql.PiecewiseLogLinearDiscount(theirs(TODAY), helpers, ql.Actual365Fixed())
        for term in ("0x1", "0x3", "1x4", "2x3"):
            expected = 100 * curve.forwardRate(*dates(term), ql.Actual360(), ql.Simple).rate()
            assert price(term, TYPED) == pytest.approx(expected, abs=2e-4), term
    quotes = quotes_from("1M=4.97, 3M=4.79, 6M=4.42, 1Y=3.85, 5Y=3.2")
    repriced = [each.rate_on(market.curve(quotes)) for each in market.pillars(quotes)]
    assert repriced == pytest.approx([each.rate for each in quotes.items], abs=1e-4)
    weeks = ("2024-10-01..2024-10-08", "2024-10-29..2024-11-05", "2024-11-12..2024-11-19")
    early, late, after = (price(each, str(quotes)) for each in weeks)
    assert abs(late - early) < 0.005 < 0.2 < late - after


def test_the_outlook_leaves_the_odds_at_the_meetings_as_they_are(past):
    *_, table = read_arguments(past.policy, {"market": past.drop(columns="policy")})
    dates = date(2024, 2, 15), date(2024, 3, 19), date(2024, 3, 22), date(2024, 8, 30)
    plan = Plan(tuple(map(Row.of, ("policy", "SOFR", "1y"))), dates)
    settings = Settings(as_of="2024-02-02", replicates=10)
    curve = make_outlook(table, settings, plan, (), Workers(1)).curve
    own = curve.of_cells("quantiles")
    assert own[0, 0, MIDDLE] == own[1, 0, MIDDLE] != own[2, 0, MIDDLE]  # a step on 21 March
    assert np.array_equal(curve.paths.quantiles[:, :2], own[:, :2])
    assert not np.allclose(curve.paths.quantiles[:, 2], own[:, 2])


def test_a_forecast_says_when_it_leaves_out_odds_that_bear_on_it(past):
    def said(series, bank="FOMC", day=SEPTEMBER, **given):
        found = forecaster.forecast(series, replicates=10, **{"horizon": "1M", **given})
        return odds_left_out(MeetingChoices().with_view(bank, {day: {-50: 1}}), [found.run])

    assert "Your odds for the FOMC meetings are not in" in said(past.policy)
    assert said(past.SOFR, horizon="1x4") == said(past.policy)
    assert not said(past.policy, day=date(2024, 11, 7))
    assert not said(past.policy, "ECB")
    assert not said(past["1y"])


def test_one_forecast_learns_the_evidence_and_prices_the_quotes_once(past, monkeypatch):
    spies = {name: Mock(wraps=getattr(outcome, name)) for name in ("Evidence", "quoted_odds")}
    for name, spy in spies.items():
        monkeypatch.setattr(outcome, name, spy)
    found = forecaster.forecast(past.policy, quotes="FOMC1=4", horizon="6M", replicates=10)
    assert found.run.priced.meetings == 4  # of which the quote prices the first
    assert (spies["Evidence"].of.call_count, spies["quoted_odds"].call_count) == (1, 1)


@pytest.mark.parametrize("name", ["Fed funds target", "Federal Funds Range - Upper Limit"])
def test_a_target_that_names_its_index_is_no_overnight_rate(past, name):
    frame = past.rename(columns={"policy": name, "SOFR": "EFFR"})
    named = baseline(frame[name], frame.drop(columns=name))
    plain = baseline(past.policy, past.drop(columns="policy"))
    assert np.array_equal(named.moves, plain.moves)
    assert 4 * named.moves == pytest.approx(np.round(4 * named.moves))
    beside = baseline(frame.EFFR, frame.drop(columns="EFFR"))
    assert np.array_equal(beside.moves, baseline(past.SOFR, past.drop(columns="SOFR")).moves)


@pytest.mark.parametrize(("horizon", "kind"), [("1M", outcome.MeetingOutcome), ("1x4", Priced)])
def test_a_run_is_stored_with_either_start_from_the_quotes(horizon, kind):
    run = forecaster.forecast(SOFR, quotes=TYPED, horizon=horizon, replicates=10).run
    written = encode(run, RUN.type)
    stored = decode(Contents(written.body, ArrayPools(written.arrays.joined())), RUN.type)
    assert type(stored.priced) is type(run.priced) is kind
    assert stored.outcome.interval() == run.outcome.interval()


def test_the_outlook_leaves_a_quoted_forward_as_it_is(past):
    rates = past[["3m", "6m"]].set_axis(["Euribor 3M, %", "Euribor 6M, %"], axis=1)
    own, _, table = read_arguments(rates.iloc[:, 0], {"market": rates.iloc[:, 1:]})
    quotes = {own.name: quotes_from("0x3=5.3 3x6=4.9 6x9=4.5")}
    plan = Plan(tuple(map(Row.of, rates)), (date(2024, 5, 2),))
    settings = Settings(as_of="2024-02-02", replicates=10)
    figures = make_outlook(table, settings, plan, (), Workers(1), quotes).figures
    assert [figures.model[0, 0], figures.forward[0, 0]] == pytest.approx([4.9, 4.9], abs=0.01)
