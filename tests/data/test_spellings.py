"""Rarer ways to write dates, numbers and names."""

import pytest

from forecaster.data.choices import Choices
from forecaster.data.reading.reader import read

DAYS = [f"2023-03-{day}" for day in range(13, 20)]


def table_of(lines):
    return read("".join(f"{line}\n" for line in lines).encode(), Choices()).table


def observed(series):
    return dict(zip(map(str, series.dates), series.values, strict=True))


@pytest.mark.parametrize("tenors", [("ON", "1M", "3M"), ("1", "3", "6")])
def test_a_date_on_the_first_row_of_each_group(tenors):
    lines = [
        f"{'' if j else day},{tenor},{i}.{j}5"
        for i, day in enumerate(DAYS)
        for j, tenor in enumerate(tenors)
    ]
    table = table_of(["Date,Tenor,Rate", *lines])
    assert tuple(series.name for series in table.series) == tenors
    assert observed(table.series[2]) == {day: i + 0.25 for i, day in enumerate(DAYS)}
    assert not table.warnings


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["3.94 b", "3.95", "4 b", "3.97 ep", ": c"], [3.94, 3.95, 4, 3.97]),
        (["▲0.05", "0.01", "△ 0.02"], [-0.05, 0.01, -0.02]),
        (["▲0.05", "▼0.01"], [0.05, -0.01]),
    ],
)
def test_flags_and_triangles(cells, values):
    lines = map(",".join, zip(DAYS, cells, strict=False))
    series = table_of(["Date,Rate", *lines]).pick("Rate")
    assert (list(series.values), series.warnings) == (values, ())


@pytest.mark.parametrize("form", ["{} {}/03/2023", "{} {} mars 2023", "{} 2023-03-{}"])
@pytest.mark.parametrize(
    "weekdays", ["lun. mar. mer. jeu. ven. sam. dim.", "mån tis ons tors fre lör sön"]
)
def test_short_weekdays(form, weekdays):
    lines = [f"{form.format(name, day)};2,5" for day, name in enumerate(weekdays.split(), 13)]
    assert observed(table_of(["Date;Taux", *lines]).pick("Taux")) == dict.fromkeys(DAYS, 2.5)


@pytest.mark.parametrize("header", [[], ["Month,Rate"], ["Month,Policy rate"]])
def test_months_beside_whole_numbers(header):
    series = table_of([*header, "Mar 2023,1", "Apr 2023,2", "May 2023,12"]).pick(None)
    assert observed(series) == {"2023-03-01": 1, "2023-04-01": 2, "2023-05-01": 12}


@pytest.mark.parametrize(("title", "name"), [("Call rate", "Call rate"), ("Call rate" * 9, "X.1")])
def test_a_short_title_names_a_series_and_its_code_still_picks_it(title, name):
    long = ["KEY,TIME_PERIOD,OBS_VALUE,TITLE", *(f"X.1,{day},2.5,{title}" for day in DAYS)]
    wide = [f"Title,{title},Bills", "Series ID,X.1,X.2", *(f"{day},2.5,3.5" for day in DAYS)]
    for table in map(table_of, (long, wide)):
        assert table.pick("X.1").name == table.pick(title).name == name


def test_two_groups_whose_rows_are_named_in_two_columns():
    group = "{},EUR,ON,1.1\n,EUR,1W,1.2\n,USD,ON,1.3\n,USD,1W,1.4"
    table = table_of(["Date,Currency,Tenor,Rate", *map(group.format, DAYS[:2])])
    assert observed(table.pick("USD 1W")) == dict.fromkeys(DAYS[:2], 1.4)
