"""Series are called what a person reads off the sheet, and are found by it."""

import pytest

from forecaster.data.choices import Question
from forecaster.data.dataset import open_dataset
from forecaster.data.recipe import Recipe, Source
from forecaster.errors import ForecasterError
from tests.data.refreshing import refresh
from tests.data.test_layouts import A, B, C, contents, table_of

STACKED = """,,,Retail,,
,Share,,Price,Short,
,Comp.,Real,Index,Interest,Real
Date,P,Level,RPI,Rate,Level"""
HEADERS = {
    STACKED: [
        "Share Comp. P",
        "Real Level",
        "Retail Price Index RPI",
        "Short Interest Rate",
        "Real Level (2)",
    ],
    ",Deposit,Lending\nDate,facility,rate": ["Deposit facility", "Lending rate"],
    "Date,Bids,,Cut-off yield\n,Number,Value,\n1,2,3,4": [
        "Bids Number",
        "Bids Value",
        "Cut-off yield",
    ],
    "Date,Bill,Bond\n(1),(2),(3)": ["Bill", "Bond"],
    ",Bills,Bills\n,30 days,60 days\nNotes,,\nUnit,%pa,%pa\nSeries Id,AB.C01,AB.C02": [
        "30 days",
        "60 days",
    ],
    ",Bills\n,30 days\nUnit,%pa\nSeries Id,AB.C01": ["30 days"],
    ",Bills,,Bonds,\nDate,3m,6m,2y,5y": ["3m", "6m", "2y", "5y"],
    "Table,Market rates\nItem,Call rate\nUnit,%\nTransform,Raw data": ["Call rate"],
    "years:,0.49999998,0.58333331,0.99999996": ["0.5 years", "0.58 years", "1 year"],
}


def under(header):
    width = header.split("\n")[-1].count(",")
    cells = "".join(f",{at}.5" for at in range(1, width + 1))
    return table_of(f"{header}\n{A}{cells}\n{B}{cells}\n")


@pytest.mark.parametrize("header", HEADERS)
def test_the_name_is_the_one_that_a_person_reads(header):
    assert [series.name for series in under(header).series] == HEADERS[header]


@pytest.mark.parametrize(
    ("header", "column", "value"),
    [
        (STACKED, "Short Rate", 4.5),
        (STACKED, "Short Level", 5.5),
        (STACKED, "interest rate", 4.5),
        (",Bills,,Bonds,\nDate,3m,6m,2y,5y", "Bills 6m", 2.5),
        ("Date,Bill,Bond\n1,2,3", "3", 2.5),
        ("Date,0.49999998,0.58333331", "0.5", 1.5),
        ("Date,0.49999998,0.58333331", "0.58", 2.5),
        ("years:,0.49999998,0.58333331", "0.49999998", 1.5),
        (",Real,Nominal\nDate,Yield,Real", "Real", 2.5),
        ("Date,1 Yr,10 Yr", "1", 1.5),
    ],
)
def test_a_series_answers_to_its_header(header, column, value):
    assert under(header).pick(column).values[0] == value


def test_a_number_never_picks_another():
    with pytest.raises(ForecasterError, match="No series"):
        under("Date,0.25,0.58333").pick("0.5")


@pytest.mark.parametrize(
    "cells",
    [
        ["2006-NOV", "DIC", "ENE", "Febrero 2007"],
        ["2006 Nov", "Dec", "2007 Jan", "Feb"],
        ["2006,", "Nov", "Dec", "2007,", "Jan", "Feb"],
        ["Feb", "2007 Jan", "Dec", "Nov"],
    ],
)
def test_a_month_takes_the_year_of_its_neighbours(cells):
    values = iter([4, 3, 2, 1] if cells[0] == "Feb" else [1, 2, 3, 4])
    lines = [cell if "," in cell else f"{cell},{next(values)}" for cell in cells]
    months = {"2006-11-01": 1, "2006-12-01": 2, "2007-01-01": 3, "2007-02-01": 4}
    assert contents(table_of("\n".join([",Rate", *lines, ""]))) == {"Rate": months}


def test_so_does_a_quarter():
    dates = table_of("Period,Rate\n2019 Q3,1\nQ4,2\n2020 Q1,3\nQ2,4\n").pick(None).dates
    assert [str(day)[:7] for day in dates] == ["2019-07", "2019-10", "2020-01", "2020-04"]


def test_the_unit_in_a_title_holds_for_high_rates_and_dates_across():
    text = '"Lending rate, percent per annum"\n\nCountry,2019,2020,2021\nHigh,44.5,48.3,49\n'
    table = table_of(text + "Share index,4400,4800,4900\n")
    assert [(s.unit, s.unit_stated) for s in table.series] == [("percent", True), ("none", False)]


CONFLICT = f"Date,Issue,Rate\n{A},11,2.5\n{A},12,2.5\n{B},13,2.75\n"


def test_a_conflict_in_one_series_blocks_that_alone():
    table = open_dataset(Recipe((Source("r", text=CONFLICT),))).table
    assert table.pick("Rate").values.tolist() == [2.5, 2.75]
    assert '"Issue" repeats dates' in table.warnings[0]
    with pytest.raises(Question, match="11 and 12"):
        table.pick("Issue")
    with pytest.raises(ForecasterError, match="There are 2 series"):
        table.pick(None)


def test_nor_does_an_unclear_decimal_mark_or_an_overlap():
    assert table_of(f"Date;Rate;Bids\n{A};2;998\n{B};3;1,002").pick("Rate").values[1] == 3
    first = Source("a", text=f"Date,X,Y\n{A},1,2\n")
    second = Source("b", append=True, text=f"Date,X,Y\n{A},1,5\n{B},3,4\n")
    assert contents(open_dataset(Recipe((first, second))).table) == {"X": {A: 1, B: 3}}


def test_a_refresh_names_a_new_conflict_in_a_series_in_use(tmp_path):
    (path := tmp_path / "r.csv").write_text(CONFLICT)
    dataset = open_dataset(Recipe((Source(str(path)),)))
    path.write_text(CONFLICT.replace("12", "11") + f"{C},14,3\n{C},14,3.1\n")
    with pytest.raises(ForecasterError, match=r"3 and 3\.1"):
        refresh(dataset)
