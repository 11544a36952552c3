"""Dates and amounts against QuantLib, on every trade date from 2015 to 2024."""

from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd
import pytest
import QuantLib as ql

import forecaster
from forecaster.data.series import Series
from forecaster.desk.ticket import Ticket
from forecaster.errors import ForecasterError
from forecaster.instruments import conventions
from forecaster.instruments.compounding import compounded
from forecaster.instruments.contract import contract_for, fixed_rate
from forecaster.instruments.conventions import convention_for
from forecaster.instruments.schedule import schedule
from forecaster.instruments.terms import Future, Months, NextFuture

DAYS = np.arange("2015", "2026", dtype="M8[D]")
TRADES = DAYS[np.datetime64("2025") > DAYS]
BONDS = ql.UnitedStates(ql.UnitedStates.GovernmentBond)
NEW_YORK = ql.UnitedStates(ql.UnitedStates.LiborImpact)
TERM_RATES = {
    "EURIBOR": ql.Euribor,
    "PRIBOR": ql.Pribor,
    "WIBOR": ql.Wibor,
    "BBSW": ql.Bbsw,
    "JIBAR": ql.Jibar,
    "USD": ql.USDLibor,
    "TREASURY": lambda tenor: stand_in(tenor, ql.Actual365Fixed()),
    "TBILL": lambda tenor: stand_in(tenor, ql.Actual360()),
}
OVERNIGHT = {"SOFR": ql.Sofr, "SONIA": ql.Sonia, "ESTR": ql.Estr, "CORRA": ql.Corra}
OVERNIGHT |= {"FEDFUNDS": ql.FedFunds, "SARON": ql.Saron, "TONA": ql.Tonar, "ZARONIA": ql.Zaronia}
# Holidays that QuantLib lacks, and that it alone has. docs/conventions.md lists them.
LACKING = {
    "WIBOR": ["2018-11-12", "2025-12-24"],
    "JIBAR": ["2016-12-27", "2019-05-08"],
    "ZARONIA": ["2016-12-27", "2019-05-08"],
    "USD": ["2021-07-05"],
}
SURPLUS = {"USD": ["2017-11-10", "2021-12-24", "2021-12-31", "2023-11-10"]}


def stand_in(tenor, day_count):
    return ql.IborIndex(
        "Bill", tenor, 0, ql.USDCurrency(), BONDS, ql.ModifiedFollowing, False, day_count
    )


def theirs(day):
    return ql.Date(int(np.datetime64(day, "D").astype(int)) + 25569)


def serials(days):
    return (days.astype(int) + 25569).tolist()


def index_of(name, months=3):
    return (
        OVERNIGHT[name]() if name in OVERNIGHT else TERM_RATES[name](ql.Period(months, ql.Months))
    )


def payment_calendar(name):
    calendar = index_of(name).fixingCalendar()
    return ql.JointCalendar(calendar, NEW_YORK) if name == "USD" else calendar


@pytest.fixture(autouse=True)
def own_file(tmp_path, monkeypatch):
    monkeypatch.setattr(conventions, "own_file", lambda: tmp_path / "conventions.toml")
    return tmp_path / "conventions.toml"


@pytest.fixture
def taught(name):
    """QuantLib, with our holidays."""
    calendar = NEW_YORK if name == "USD" else index_of(name).fixingCalendar()
    for day in LACKING.get(name, ()):
        calendar.addHoliday(theirs(day))
    for day in SURPLUS.get(name, ()):
        calendar.removeHoliday(theirs(day))
    yield
    calendar.resetAddedAndRemovedHolidays()


def test_the_worked_values():
    terms = {"term": "3x6", "trade_date": "2006-05-23", "strike": 3.2, "fixing": 4.2}
    found = forecaster.fra(index="euribor", notional="100m", **terms)
    dates = [found[key] for key in ("fixing_date", "start_date", "end_date", "days")]
    assert dates == ["2006-08-23", "2006-08-25", "2006-11-27", 94]
    assert found["settlement"] == pytest.approx(258_278.66, abs=0.005)
    euribor = convention_for("EURIBOR")
    aussie = contract_for(replace(euribor, discounting="yield"), Months(3, 6), date(2006, 5, 23))
    assert aussie.settlement(1e8, 3.2, 4.2) == pytest.approx(256_138.48, abs=0.005)


@pytest.mark.parametrize("name", [*TERM_RATES, *OVERNIGHT])
def test_the_calendars_differ_only_on_the_listed_days(name):
    calendar = payment_calendar(name)
    is_open = np.array([calendar.isBusinessDay(theirs(day)) for day in DAYS])
    ours = np.is_busday(DAYS, busdaycal=convention_for(name).payment_days)
    assert DAYS[is_open & ~ours].astype(str).tolist() == LACKING.get(name, [])
    assert DAYS[ours & ~is_open].astype(str).tolist() == SURPLUS.get(name, [])


@pytest.mark.parametrize("name", TERM_RATES)
def test_fra_dates_agree_on_every_trade_date(name, taught):
    calendar = payment_calendar(name)
    for start, end in [(1, 4), (3, 6), (9, 12), (6, 12)]:
        index, expected = index_of(name, end - start), []
        rolls = index.businessDayConvention(), index.endOfMonth()
        for trade in TRADES:
            spot = index.valueDate(index.fixingCalendar().adjust(theirs(trade)))
            begins = calendar.advance(spot, start, ql.Months, *rolls)
            days = (
                spot,
                index.fixingDate(begins),
                begins,
                calendar.advance(spot, end, ql.Months, *rolls),
            )
            expected.append([day.serialNumber() for day in days])
        ours = schedule(convention_for(name), Months(start, end), TRADES)
        assert np.transpose([serials(days) for days in ours]).tolist() == expected


@pytest.mark.parametrize("name", ["EURIBOR", "PRIBOR", "BBSW"])
def test_an_fra_ends_where_quantlibs_helper_does(name):
    trades = TRADES[np.is_busday(TRADES, busdaycal=convention_for(name).fixing_days)]
    helper, expected = ql.FraRateHelper(0.03, 3, index_of(name)), []
    for trade in trades:
        ql.Settings.instance().evaluationDate = theirs(trade)
        expected.append(
            [helper.earliestDate().serialNumber(), helper.maturityDate().serialNumber()]
        )
    ours = schedule(convention_for(name), Months(3, 6), trades)
    assert np.transpose([serials(ours.start), serials(ours.end)]).tolist() == expected
    assert forecaster.fra(index="EURIBOR", trade_date="2026-12-23")["end_date"] == "2027-06-28"


@pytest.mark.parametrize(("name", "lag"), [("SOFR", 2), ("ESTR", 1), ("CORRA", 1), ("SONIA", 0)])
def test_a_swap_pays_after_its_lag_and_a_future_does_not(name, lag):
    convention = convention_for(name)
    for trade in TRADES[::23].tolist():
        swap = contract_for(convention, Months(1, 4), trade)
        period = ql.Schedule(
            [theirs(swap.start_date), theirs(swap.end_date)], payment_calendar(name)
        )
        (coupon,) = ql.OvernightLeg([1.0], period, index_of(name), paymentLag=lag)
        assert theirs(swap.payment_date) == coupon.date()
    future = contract_for(convention, Future(2024, 6), date(2024, 1, 2))
    assert future.payment_date == future.end_date


@pytest.mark.parametrize(
    ("index", "last_trade", "ended"),
    [("JIBAR", "2026-09-30", "2026-12-31"), ("USD", "2023-03-29", "2023-06-30")],
)
def test_no_contract_fixes_after_its_index_has_ended(index, last_trade, ended):
    assert forecaster.fra(index=index, trade_date=last_trade)["fixing_date"] <= ended
    with pytest.raises(ForecasterError, match=f"last fixing on {ended}"):
        forecaster.fra(index=index, trade_date=last_trade, term="4x7")


def bill_price(discount, days):
    return 1 - discount / 100 * days / 360


def test_a_bills_money_follows_its_price():
    bills = convention_for("TBILL")
    contract = contract_for(bills, Months(3, 6), date(2024, 1, 2))
    sold_and_bought_back = bill_price(5.0, contract.days) - bill_price(5.5, contract.days)
    assert contract.settlement(1e8, 5.0, 5.5) == pytest.approx(1e8 * sold_and_bought_back)


@pytest.mark.parametrize("name", [name for name in TERM_RATES if name != "TBILL"])
def test_settlements_agree(name, taught):
    index, rng = index_of(name), np.random.default_rng(0)
    curve = ql.YieldTermStructureHandle(ql.FlatForward(0, ql.NullCalendar(), 0, ql.Actual360()))
    convention = replace(convention_for(name), discounting="standard")  # QuantLib has no other
    ql.Settings.instance().includeReferenceDateEvents = True  # or one that starts today has expired
    for trade in TRADES[::29].tolist():
        contract = contract_for(convention, Months(3, 6), trade)
        strike, fixing = rng.uniform(-1, 9, 2)
        ql.Settings.instance().evaluationDate = theirs(contract.fixing_date)
        start, end = theirs(contract.start_date), theirs(contract.end_date)
        growth = 1 + fixing / 100 * index.dayCounter().yearFraction(start, end)
        today = ql.Settings.instance().evaluationDate
        flat = ql.FlatForward(today, np.log(growth) * 360 / (end - start), ql.Actual360())
        projected = index.clone(ql.YieldTermStructureHandle(flat))
        agreement = ql.ForwardRateAgreement(
            projected, start, end, ql.Position.Long, strike / 100, 1e8, curve
        )
        assert contract.settlement(1e8, strike, fixing) == pytest.approx(agreement.amount())


@pytest.mark.parametrize("name", OVERNIGHT)
def test_swap_dates_and_compounded_rates_agree_on_every_trade_date(name, taught):
    index, convention = index_of(name), convention_for(name)
    calendar, days = (
        index.fixingCalendar(),
        DAYS[np.is_busday(DAYS, busdaycal=convention.fixing_days)],
    )
    rates = 3 + np.cumsum(np.random.default_rng(0).normal(0, 0.04, len(days)))
    series = Series(name, rates, days, "percent")
    index.addFixings([theirs(day) for day in days], (rates / 100).tolist(), True)
    ql.Settings.instance().evaluationDate = theirs("2026-06-01")
    ours, rolls = schedule(convention, Months(1, 4), TRADES), (ql.ModifiedFollowing, True)
    rates = compounded(days, rates / 100, ours.start, ours.end, convention.basis)
    for trade, start, end, rate in zip(TRADES, ours.start, ours.end, rates, strict=True):
        spot = calendar.advance(calendar.adjust(theirs(trade)), convention.lag, ql.Days)
        assert theirs(start) == calendar.advance(spot, 1, ql.Months, *rolls)
        assert theirs(end) == calendar.advance(spot, 4, ql.Months, *rolls)
        coupon = ql.OvernightIndexedCoupon(theirs(end), 1, theirs(start), theirs(end), index)
        assert abs(rate - coupon.rate()) < 1e-12

    for year, month in [
        (y, m) for y in range(2016, 2025) for m in (3, 6, 9, 12) if convention.futures
    ]:
        future = contract_for(convention, Future(year, month), date(2015, 6, 1))
        start, end = theirs(future.start_date), theirs(future.end_date)
        assert start == ql.IMM.nextDate(ql.Date(1, month, year))
        assert end == ql.IMM.nextDate(start)
        if calendar.isBusinessDay(start) and calendar.isBusinessDay(end):
            coupon = ql.OvernightIndexedCoupon(end, 1, start, end, index)
            assert fixed_rate(series, future) == pytest.approx(100 * coupon.rate(), abs=1e-10)
    index.clearFixings()


def test_a_period_that_starts_on_a_holiday_begins_with_the_rate_before():
    days = np.arange("2024-06-17", "2024-10", dtype="M8[D]")
    days = days[np.is_busday(days, busdaycal=convention_for("SOFR").fixing_days)]
    rates = np.where(days == np.datetime64("2024-06-18"), 9.1, 0)
    future = contract_for(convention_for("SOFR"), Future(2024, 6), date(2024, 1, 2))
    series = Series("SOFR", rates, days, "percent")
    assert fixed_rate(series, future) == pytest.approx(9.1 / 91)
    assert fixed_rate(series.part(slice(40)), future) is None
    holed = replace(
        series, values=np.delete(rates, range(9, 19)), dates=np.delete(days, range(9, 19))
    )
    assert fixed_rate(holed, future) is None


def test_futures_roll_when_they_fix_and_pay_25_a_basis_point():
    euribor = convention_for("EURIBOR")
    before, after = (contract_for(euribor, NextFuture(1), date(2024, 3, day)) for day in (15, 18))
    assert (before.fixing_date, after.fixing_date) == (date(2024, 3, 18), date(2024, 6, 17))
    found = forecaster.fra(index="SOFR", term="Mar25", notional="1m", strike=96, fixing=3.99)
    assert (found["start_date"], found["end_date"]) == ("2025-03-19", "2025-06-18")
    assert found["settlement"] == pytest.approx(25)


def test_holidays_can_be_added_and_removed(own_file):
    def end(**more):
        return forecaster.fra(index="EURIBOR", trade_date="2006-05-23", **more)["end_date"]

    assert end(holidays="2006-11-27") == "2006-11-28"
    assert end(end_date="2006-11-24") == "2006-11-24"
    own_file.write_text("[euribor]\nholidays = [2006-11-27, 2006-11-28]")
    assert end() == "2006-11-29"
    assert end(open_days="2006-11-28") == "2006-11-28"


def test_a_user_can_define_an_index(own_file):
    own_file.write_text('[NIBOR]\nlag = 2\nbasis = 360\ncalendars = ["NO"]')
    assert forecaster.fra(index="nibor", trade_date="2024-04-15", term="1x4")["start_date"] == (
        "2024-05-21"  # after Constitution Day, a weekend and Whit Monday
    )
    fixings = pd.Series(1.0, pd.bdate_range("2024", periods=5))
    assert convention_for(None, Series("Nibor 3M", fixings.to_numpy(), None)).name == "NIBOR"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[X", "Correct"),
        ("lag = 2", "must stand under"),
        ("[X]\nlag = 2", "lacks basis, calendars"),
        ("[EURIBOR]\nbasis = 366", "360 or 365"),
        ("[JIBAR]\nended = 2030", "a date"),
        ("[EURIBOR]\nholiday = []", "none of"),
        ('[EURIBOR]\nholidays = ["2024-01-02"]', "without quotes"),
        ('[EURIBOR]\ncalendars = ["Atlantis"]', "no calendar"),
    ],
)
def test_a_faulty_convention_is_named(own_file, text, words):
    own_file.write_text(text)
    with pytest.raises(ForecasterError, match=words):
        forecaster.fra(index="EURIBOR")


def test_a_ticket_reads_what_traders_type():
    typed = Ticket(term="3 X 6", notional="2,5m", bid="3,25%", strip="1x4,3x6=3,2,6x9 = 3.4; imm1")
    assert (str(typed.term), typed.notional, typed.quote) == ("3x6", 2.5e6, 3.25)
    assert [str(leg) for leg in typed.strip] == ["1x4", "3x6=3.2", "6x9=3.4", "IMM1"]
    assert Ticket(notional="2,500,000").notional == 2.5e6
    assert replace(typed, side="sell").strip == typed.strip
    for wrong in ({"term": "6x3"}, {"notional": "-1"}, {"notional": "nan"}, {"bid": "inf"}):
        with pytest.raises(ForecasterError):
            Ticket(**wrong)
