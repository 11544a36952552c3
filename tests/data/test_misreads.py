"""Files from which values could vanish, or come out wrong, without a word."""

import numpy as np
import pytest

from forecaster.data.choices import Choices, SourceError
from forecaster.data.dataset import open_dataset
from forecaster.data.findings import findings_of
from forecaster.data.reading.reader import read
from forecaster.data.recipe import Edit, Recipe, Sampling, Source
from forecaster.data.series import Series
from tests.data.refreshing import refresh

DAYS = np.busday_offset("2023-03-13", np.arange(10)).tolist()


def table_of(header, line, **choices):
    text = header + "".join(f"{line(day)}\n" for day in DAYS)
    return read(text.encode(), Choices(**choices)).table


@pytest.mark.parametrize(
    "spell",
    [
        lambda day: f"{day.strftime('%a')[:2]} {day:%m/%d/%y}",
        lambda day: f"{day:%YM%mD%d}",
        lambda day: np.datetime64(day, "s").astype(int) - 9 * 3600,
    ],
)
def test_every_day_keeps_its_date(spell):
    series = table_of("Time\tLast fix\n", lambda day: f"{spell(day)}\t2.5").pick("Last fix")
    assert series.dates.tolist() == DAYS


def test_a_row_that_has_slipped_sideways_is_reported():
    table = table_of("Date,Rate\n", lambda day: f"{'x,' * (day.day == 15)}{day},2.5")
    assert "row 4" in table.warnings[0]


def test_an_undated_first_row_is_no_header():
    table = table_of("Date,Rate\nToday,2.55\n", lambda day: f"{day},2.5")
    assert table.pick(None).name == "Rate"
    assert "Today" in table.warnings[0]


def test_a_holiday_starts_no_other_table():
    table = table_of("Date,Rate\n", lambda day: "Holiday,shut" if day.day == 15 else f"{day},2.5")
    assert len(table.pick("Rate").values) == 9


@pytest.mark.parametrize("bid", ["", "2"])
def test_a_name_spans_from_an_empty_column(bid):
    table = table_of("Date,1W,,1M,\n,Bid,Ask,Bid,Ask\n", lambda day: f"{day},{bid},2.5,,2.75")
    assert table.pick("1M Ask").values[0] == 2.75


def test_one_percent_sign_does_not_state_the_unit():
    table = table_of("Date,Rate\n", lambda day: f"{day},{'2.5%' if day.day == 15 else 0.025}")
    assert not table.pick(None).unit_stated


def test_a_unit_that_changes_back_is_one_finding():
    values = np.repeat([2.5, 0.025, 2.5], 6) * np.linspace(1, 1.1, 18)
    assert [(f.first, f.last) for f in findings_of(Series("Rate", values, None))] == [(6, 11)]


def test_a_renamed_column_is_named_on_appending():
    first = Source("a", text="Date,A,B\n2023-03-13,1,2\n")
    second = Source("b", append=True, text="Date,A,C\n2023-03-14,1,2\n")
    series = open_dataset(Recipe((first, second))).table.pick("C")
    assert '"B" is not continued' in series.warnings[0]


def test_an_error_tells_which_source_it_is_in():
    good, bad = Source("a", text="2023-03-13,1.5\n"), Source("b", text="Date,Rate\n")
    with pytest.raises(SourceError) as caught:
        open_dataset(Recipe((good, bad, good)))
    assert caught.value.source == 1


def test_edits_and_sampling_do_not_distort_a_refresh(tmp_path):
    path = tmp_path / "rates.csv"
    path.write_text("Date,Rate\n2023-03-13,25\n2023-03-14,2.5\n")
    edits, weekly = (Edit("Rate", "2023-03-13", 2.5),), Sampling(frequency="weekly")
    dataset = open_dataset(Recipe((Source(str(path)),), edits=edits, sampling=weekly))
    path.write_text("Date,Rate\n2023-03-13,2.4\n2023-03-14,2.5\n2023-03-15,2.6\n")
    (change,) = refresh(dataset).changes
    assert change.revised == (("2023-03-13", 25, 2.4),)
    assert (change.added, change.removed) == (("2023-03-15",), ())


@pytest.mark.parametrize("years", [range(2001, 2004), range(1998, 2016)])
def test_fiscal_years_are_not_months(years):
    text = "Year,Rate\n" + "".join(f"{year}/{(year + 1) % 100:02},2.5\n" for year in years)
    table = read(text.encode(), Choices()).table
    assert list(map(str, table.pick(None).dates)) == [f"{year}-01-01" for year in years]
    assert "fiscal years" in table.warnings[0]


def test_months_are_not_fiscal_years():
    table = read(b"Month,Rate\n2001/02,2.5\n2001/03,2.6\n", Choices()).table
    assert list(map(str, table.pick(None).dates)) == ["2001-02-01", "2001-03-01"]


def test_a_second_column_of_dates_is_named_only_where_it_differs():
    header = "Value date,Fixing date,Rate\n"
    table = table_of(header, lambda day: f"{day},{np.busday_offset(day, -2)},2.5")
    assert table.pick(None).dates.tolist() == DAYS
    assert '"Value date". Those in "Fixing date" differ, first in row 2' in table.warnings[0]
    assert not table_of(header, lambda day: f"{day},{day:%d.%m.%Y},2.5").warnings


def test_numbers_below_many_remarks_do_not_vanish():
    def cell(day):
        return f"not fixed on {day:%A}" if day.day < 22 else 3.5

    table = table_of("Date,Old,New\n", lambda day: f"{day},2.5,{cell(day)}")
    assert 'in "New" were left out: 3' in table.warnings[0]
    named = table_of("Date,Old,New\n", lambda day: f"{day},2.5,{cell(day)}", value_columns="New")
    alone = table_of("Date,New\n", lambda day: f"{day},{cell(day)}")
    assert list(named.pick("New").values) == list(alone.pick("New").values) == [3.5] * 3
