"""Today's curve against QuantLib's, and quotes as users type them."""

from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd
import pytest
import QuantLib as ql

import forecaster
from forecaster.data.load import from_pandas
from forecaster.data.series import Table
from forecaster.errors import ForecasterError
from forecaster.features.todays_market import market_of
from forecaster.instruments.contract import contract_for, fixed_rate
from forecaster.instruments.conventions import convention_for
from forecaster.instruments.quote_cells import levels_in
from forecaster.instruments.quote_files import read_quotes
from forecaster.instruments.quotes import quotes_from
from forecaster.instruments.terms import term_in
from forecaster.settings.forecast import Settings
from tests.desk.test_ticket import LAST, rates
from tests.instruments.test_contracts import theirs

TODAY = date.fromisoformat(LAST)


def market(series, index, *others):
    """Without steps at the meetings, which QuantLib's curves do not know."""
    own = from_pandas(series)
    table = Table((own, *map(from_pandas, others)))
    return replace(market_of(own, table, Settings(), convention_for(index)), steps=())


def price(of, term, quotes=""):
    return of.price(contract_for(of.convention, term_in(term), TODAY), quotes_from(quotes))


def their_rate(helpers, of, term, day_count):
    contract = contract_for(of.convention, term_in(term), TODAY)
    curve = ql.PiecewiseLogLinearDiscount(theirs(LAST), helpers, ql.Actual365Fixed())
    start, end = theirs(contract.start_date), theirs(contract.end_date)
    return 100 * curve.forwardRate(start, end, day_count, ql.Simple).rate()


@pytest.fixture(autouse=True)
def their_today():
    with ql.SavedSettings():
        ql.Settings.instance().evaluationDate = theirs(LAST)
        yield


@pytest.mark.parametrize(
    ("name", "index"), [("SOFR", ql.Sofr), ("SONIA", ql.Sonia), ("ESTR", ql.Estr)]
)
def test_a_curve_of_swaps_agrees(name, index):
    swaps = {"1M": 3.7, "3M": 3.95, "6M": 4.2, "1Y": 4.1, "2Y": 3.6, "3Y": 3.3, "5Y": 3.1}
    ours, typed = market(rates(name, name), name), " ".join(f"{k}={v}" for k, v in swaps.items())
    lag = ours.convention.lag
    helpers = [ql.OISRateHelper(lag, ql.Period(k), v / 100, index()) for k, v in swaps.items()]
    for term in ("0x3", "1x4", "4x7", "9x12", "15x18", "30x33", "48x54", "U23"):
        expected = their_rate(helpers, ours, term, index().dayCounter())
        assert price(ours, term, typed).rate == pytest.approx(expected, abs=1e-4), term


def test_a_curve_of_a_deposit_fras_and_a_future_agrees():
    ours, index = market(rates("Euribor 3M"), "EURIBOR"), ql.Euribor3M()
    helpers = [
        ql.DepositRateHelper(0.0363, index),
        ql.FraRateHelper(0.039, 3, index),
        ql.FraRateHelper(0.0405, 6, index),
        ql.FuturesRateHelper(96.05, ql.Date(20, 12, 2023), index),
    ]
    for term in ("1x4", "5x8", "8x11", "U23"):
        expected = their_rate(helpers, ours, term, ql.Actual360())
        found = price(ours, term, "3x6 3.9; 6x9 4.05; ERZ3 96.05")
        assert (found.rate, found.source) == (pytest.approx(expected, abs=1e-4), "curve"), term


def test_futures_that_have_begun_are_repriced_with_their_fixings():
    fixings = rates("SOFR", "SOFR")
    ours, index = market(fixings, "SOFR"), ql.Sofr()
    strip = {(3, ql.Monthly): 96.33, (4, ql.Monthly): 96.2, (5, ql.Monthly): 96.05}
    strip[6, ql.Quarterly] = 95.9
    try:
        for day, rate in fixings["2023-02":].items():
            index.addFixing(theirs(day), rate / 100)
        helpers = [ql.SofrFutureRateHelper(p, m, 2023, kind) for (m, kind), p in strip.items()]
        expected = their_rate(helpers, ours, "0x2", ql.Actual360())
    finally:
        index.clearFixings()
    typed = "SR1H3 96.33, SR1J3 96.2, SR1K3 96.05, SR3M3 95.9"
    assert price(ours, "0x2", typed).rate == pytest.approx(expected, abs=0.003)
    quotes = quotes_from(typed)
    repriced = [100 - each.rate_on(ours.curve(quotes)) for each in ours.pillars(quotes)]
    assert repriced == pytest.approx(list(strip.values()), abs=1e-6)


def test_tenors_are_read_as_deposits_discounts_or_zero_rates():
    def forward(index, short, long, quotes=""):
        ours = market(rates(f"{index} 3M", index, short), index, rates(f"{index} 6M", index, long))
        contract = contract_for(ours.convention, term_in("3x6"), TODAY)
        spot = contract_for(ours.convention, term_in("0x3"), TODAY)
        return price(ours, "3x6", quotes).rate, spot.days, contract.days

    rate, near, days = forward("EURIBOR", 3.0, 3.2)
    assert (1 + 3 * near / 36e3) * (1 + rate * days / 36e3) == pytest.approx(
        1 + 3.2 * (near + days) / 36e3
    )
    rate, near, days = forward("TBILL", 5.0, 5.2)
    assert (1 - 5 * near / 36e3) * (1 - rate * days / 36e3) == pytest.approx(
        1 - 5.2 * (near + days) / 36e3
    )
    rate, near, days = forward("WIBOR", 3.0, 3.2, "zero 3M 4 6M 4")
    assert 1 + rate * days / 36500 == pytest.approx(np.exp(4 * days / 36500))


@pytest.mark.parametrize(("code", "index"), [("SR1G3", "SOFR"), ("ZQG23", "FEDFUNDS")])
def test_a_one_month_future_averages_its_calendar_days(code, index):
    fixings, terms = rates(index, index), {"term": code, "trade_date": "2023-01-10"}
    contract = contract_for(convention_for(index), term_in(code), date(2023, 1, 10))
    mean = fixings.asfreq("D", method="ffill")["2023-02"].mean()
    assert fixed_rate(from_pandas(fixings), contract) == pytest.approx(mean, abs=1e-5)
    found = forecaster.fra(**terms, side="pay", lots=10, strike=96.0, fixing=4.01)
    assert (found["index"], found["currency"], found["start_date"]) == (index, "USD", "2023-02-01")
    assert found["settlement"] == pytest.approx(10 * 41.67, abs=0.05)


def test_a_code_names_its_index_and_only_futures_have_lots():
    found = forecaster.fra(term="sr3u3", trade_date=LAST, lots=4, strike=95)
    assert (found["start_date"], found["end_date"]) == ("2023-09-20", "2023-12-20")
    assert found["basis_point_value"] == pytest.approx(100)
    with pytest.raises(ForecasterError, match="on SOFR, not on SONIA"):
        forecaster.fra(index="SONIA", term="SR3U3")
    with pytest.raises(ForecasterError, match="Only futures"):
        forecaster.fra(index="SONIA", lots=4, strike=4)


@pytest.mark.parametrize(
    "text",
    [
        "3x6=3.25,1Y=3.5,SR3U3=96.4",
        "3X6 3,25; 1 yr 3,5; sr3u3 96,4",
        "Closing quotes\n\nTerm\tBid\tAsk\nFRA 3x6\t3.24\t3.26\n"
        "1 Year\t3.5%\t\nSR3U3 Comdty\t96.39\t96.41",
        "3x6\t1Y\t2Y\tSR3U3\n3.25\t3.5\t\t96.4",
        "3 x 6: 3.24/3.26\n1y 3.5\nSR3U3,96.4",
        "Term\tMaturity\tTicker\tMid\tLast\tChg\n3Mx6M\t01/02/2024\tA\t3.25\t3.3\t3.1\n"
        "TN\t\tB\t3\t3\t0\n1Y\t2024-03-16\tC\t#N/A N/A\t3.5\t0\nSR3U3\t\tD\t\t96.4\t-0.02",
        "Term\tRate\t\tTerm\tRate\n3x6\t3.25\t\t1Y\t3.5\nSR3U3\t96.4\t\t\t",
        '"3x6","3,25"\n1Y 3.49-3.51\t\nSR3U3 96.395/405',
        "3x6;6x9;1Y;SR3U3\n3,25;;3,5;96,4",
    ],
)
def test_quotes_read_alike_however_they_are_typed(text):
    assert str(quotes_from(text)) == "3x6=3.25; 1Y=3.5; SR3U3=96.4"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("3x6 96.4", "price"),
        ("3x6 3.1 3x6 3.2", "two values"),
        ("soon 3.1", "soon"),
        ("3.1", "term"),
        ("soon", "soon"),
        ("3x6 3.2/12.2", "a bid and an offer"),
        ("01/06/2022\n3x6 3.2", "year first"),
        ("1M 2022-07-05 1.08\n3M 2022-09-05 1.44", "Maturity"),
        ("1M 3M 6M\n1.08 1.9", "each of the 3"),
    ],
)
def test_unreadable_quotes_say_why(text, said):
    with pytest.raises(ForecasterError, match=said):
        Settings(quotes=text)


@pytest.mark.parametrize("day", ["14 March 2023", "14-Mar-23", "Mar 14, 2023", "3/14/2023"])
def test_pasted_quotes_keep_their_date(day):
    for text in (f"Close of {day}\n3M 3.2\n6M 3.3", f"3M 6M\n{day} 3.2 3.3"):
        assert str(quotes_from(text)) == "2023-03-14; 3M=3.2; 6M=3.3"


@pytest.mark.parametrize(
    ("text", "offer"),
    [
        *(("3.20/22", 3.22), ("3.2/22", 3.22), ("3,98/02", 4.02), ("3.95/4", 4)),
        *(("-0.57/56", -0.56), ("97.105/11", 97.11), ("97.995/005", 98.005), ("0.00/02", 0.02)),
    ],
)
def test_an_offer_may_give_only_its_last_digits(text, offer):
    assert levels_in(text)[1] == offer


@pytest.mark.parametrize("lines", ["1M     1.08\n3x6 2.35/37", "1M,1.08\n3x6,2.35/37"])
def test_a_file_may_be_written_as_quotes_are_typed(tmp_path, lines):
    (path := tmp_path / "quotes.txt").write_text(f"2023-03-14\n{lines}\n")
    assert str(read_quotes(str(path), "SOFR", TODAY)) == "2023-03-14; 1M=1.08; 3x6=2.36"
    path.unlink()
    with pytest.raises(ForecasterError, match=r"no such file: quotes\.txt"):
        read_quotes(str(path), "SOFR", TODAY)


def test_a_dealers_sheet_gives_its_own_index(tmp_path):
    (path := tmp_path / "quotes.csv").write_text(
        "Date;Currency;Index;Tenor;Maturity;Bid;Ask;Change\n"
        "14.03.2023;USD;SOFR;OIS 3M;16.06.2023;0,20;0,22;0,01\n"
        "14.03.2023;USD;SOFR;SOFR 6M;18.09.2023;0,30;0,32;0,01\n"
        "14.03.2023;USD;FEDFUNDS;3M;16.06.2023;0,25;0,27;0,01\n"
    )
    assert str(read_quotes(str(path), "SOFR", TODAY)) == "2023-03-14; 3M=0.21; 6M=0.31"


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_a_file_gives_its_latest_quotes_that_are_not_in_the_future(tmp_path, suffix):
    days = pd.to_datetime(["2023-03-13", "2023-03-14", "2023-03-15"]).rename("Date")
    frame = pd.DataFrame({"3M": [3.1, 3.2, 3.3], "SR3U3": [96.1, 96.2, 96.3]}, days)
    path = tmp_path / f"quotes.{suffix}"
    frame.to_csv(path) if suffix == "csv" else frame.to_excel(path)
    assert str(read_quotes(str(path), "SOFR", TODAY)) == "2023-03-14; 3M=3.2; SR3U3=96.2"
    assert str(read_quotes(str(path), "SONIA", TODAY)) == "2023-03-14; 3M=3.2"


def test_a_typed_quote_replaces_the_datas_own_of_the_day_before():
    days = pd.bdate_range(end=TODAY, periods=300)
    own = market(pd.Series(3.0, days, name="SOFR, %"), "SOFR")
    own = replace(own, columns=quotes_from("6M=3.0 1Y=3.0 2Y=3.0").items)
    typed = replace(quotes_from("6M=3.1 1Y=3.1"), day=(days[-1] + pd.offsets.BDay()).date())
    assert [each.quote.rate for each in own.pillars(typed)] == [3.1, 3.1, 3.0]
    assert np.ptp(own.curve(typed).forwards) < 0.3


@pytest.mark.parametrize(("name", "index"), [("Euribor 3M", "EURIBOR"), ("SARON", "SARON")])
def test_the_rate_slopes_towards_a_lone_far_quote(name, index):
    own = market(pd.Series(4.0, pd.bdate_range(end=TODAY, periods=300), name=f"{name}, %"), index)
    path = [price(own, f"{n}x{n + 3}", "2Y=3.0").rate for n in (1, 3, 6, 12, 21)]
    assert 3.6 < path[0] < 4
    assert path == sorted(path, reverse=True)
    (pillar,) = own.pillars(quotes_from("2Y=3.0"))
    assert pillar.rate_on(own.curve(quotes_from("2Y=3.0"))) == pytest.approx(3.0, abs=1e-6)
