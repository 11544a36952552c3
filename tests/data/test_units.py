"""Units that are proposed, set, and changed midway."""

import io
from dataclasses import replace

import numpy as np
import openpyxl
import pytest

from forecaster.data.choices import Choices
from forecaster.data.dataset import open_dataset
from forecaster.data.findings import findings_of
from forecaster.data.reading.reader import read
from forecaster.data.recipe import Edit, Recipe, Source
from forecaster.data.units import first_rate
from forecaster.project import corrections
from tests.data.refreshing import refresh

DAYS = np.busday_offset("2021-01-04", np.arange(250))
NOISE = np.random.default_rng(0).normal(size=250)
CYCLE = np.linspace(0.5, 5, 250) + 0.02 * NOISE  # in percent
FLOOR = (0.05 + 0.001 * NOISE).round(4)
HIGH = (0.06 * CYCLE).round(4)  # fractions of a rate that reaches 30 %


def text_of(**columns):
    rows = [("Date", *columns), *zip(DAYS, *columns.values(), strict=False)]
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def recipe_of(**columns):
    return Recipe((Source("rates", text=text_of(**columns)),))


def first_of(recipe):
    return open_dataset(recipe).table.series[0]


@pytest.mark.parametrize(
    ("columns", "unit", "warning"),
    [
        ({"A": (0.08 + 0.001 * NOISE).round(3)}, "percent", "small enough"),
        ({"A": FLOOR}, "percent", "small enough"),
        ({"A": np.append(FLOOR[:240], [0.1947] * 10)}, "percent", "small enough"),
        ({"A": np.linspace(0.07, 0.13, 250).round(5)}, "percent", "small enough"),
        ({"A": FLOOR, "B": CYCLE.round(2)}, "percent", None),
        ({"A": (CYCLE / 100).round(4)}, "fraction", "as fractions"),
        ({"A": (0.05 + 0.0001 * NOISE).round(7)}, "fraction", "as fractions"),
        ({"A": FLOOR, "B": (CYCLE / 100).round(4)}, "fraction", "as fractions"),
        ({"A": HIGH}, "percent", "small enough"),
        ({"A": HIGH, "B": (CYCLE / 100).round(4)}, "fraction", "as fractions"),
        ({"A": HIGH, "B": CYCLE.round(2)}, "percent", None),
        ({"91-Day Bill": (25 + 3 * CYCLE).round(2)}, "percent", None),
        ({"on": (10 * CYCLE).round(2)}, "percent", None),
        ({"91-Day Bill": (100 - CYCLE).round(2)}, "none", None),
        ({"Volume-weighted mean rate": CYCLE.round(3)}, "percent", None),
        ({"Rate on loans up to 1 million": CYCLE.round(2)}, "percent", None),
        ({"Overnight rate - Number of banks": (5 * CYCLE).round()}, "none", None),
        ({"Overnight rate - Volume": (200 * CYCLE).round(1)}, "none", None),
        ({"Spread": (100 * CYCLE).round()}, "basis points", "as basis points"),
    ],
)
def test_a_doubtful_unit_has_a_warning_until_it_is_set(columns, unit, warning):
    recipe = recipe_of(**columns)
    series = first_of(recipe)
    assert (series.unit, series.unit_stated) == (unit, False)
    assert [warning in each for each in series.warnings] == ([True] if warning else [])
    assert first_of(replace(recipe, units=((series.name, unit),))).warnings == ()


@pytest.mark.parametrize(
    ("shown", "unit"),
    [("0.00%", "fraction"), ("0.000%", "fraction"), ('0.0000"%"', "percent"), ("0.00", "percent")],
)
def test_a_cell_shown_in_percent_is_a_fraction(shown, unit):
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Date", "Rate (%)"])
    book.active.append([DAYS[0].item(), 0.0325])
    book.active["B2"].number_format = shown
    book.save(content)
    series = read(content.getvalue(), Choices()).table.pick(None)
    assert (series.values[0], series.unit, len(series.warnings)) == (0.0325, unit, 1)


def test_the_proposed_unit_follows_corrected_values():
    recipe = replace(recipe_of(A=[0.025125, 2.52]), edits=(Edit("A", "2021-01-05", 0.0252),))
    assert first_of(recipe).unit == "fraction"


def remedied(recipe):
    series = first_of(recipe)
    (finding,) = (each for each in findings_of(series) if each.kind == "unit change")
    return corrections.remedy(recipe, series, finding).applied()


@pytest.mark.parametrize(
    ("heading", "factors", "wanted"),
    [
        ("Rate (%)", (0.01, 1, 1), 1),
        ("Rate (%)", (1, 100, 100), 1),
        ("Rate (%)", (100, 1, 100), 1),
        ("Rate (%)", (1, 100, 1), 1),
        ("Rate (bp)", (1, 100, 100), 100),
        ("Rate", (0.01, 1, 1), 1),
    ],
)
def test_the_side_that_disagrees_with_the_unit_is_rescaled(heading, factors, wanted):
    true = CYCLE.round(2)
    recipe = remedied(recipe_of(**{heading: (true * np.repeat(factors, [100, 75, 75])).round(4)}))
    assert first_of(recipe).values.tolist() == (wanted * true).round(2).tolist()
    assert not recipe.edits


def test_a_rescale_takes_in_corrections_and_refreshed_rows(tmp_path):
    written = (CYCLE.round(2) * np.repeat([1, 100], 125)).round(2)
    (path := tmp_path / "rates.csv").write_text(text_of(Rate=written[:-1]))
    edits = (Edit("Rate", str(DAYS[200]), 411),)
    dataset = open_dataset(remedied(Recipe((Source(str(path)),), edits=edits)))
    path.write_text(text_of(Rate=written))
    values = refresh(dataset).dataset.table.pick(None).values
    assert (values[200], values[-1]) == (4.11, CYCLE.round(2)[-1])
    assert corrections.without_rescale(dataset.recipe, *dataset.recipe.rescales).edits == edits


def test_no_rate_stays_near_zero_for_decades():
    text = "".join(f"{year}-06-30,{value}\n" for year, value in enumerate(FLOOR[:20], 1990))
    assert read(text.encode(), Choices()).table.pick(None).unit == "fraction"


@pytest.mark.parametrize(
    "before",
    [
        {"Issue No": 1000 + 2 * np.arange(250)},
        {"Issue": 1 + np.arange(250) % 12},
        {"Amount": CYCLE.round(1), "Bid to cover": CYCLE.round(2)},
        {"Increase": [25, 10] * 125},
        {},
    ],
)
def test_the_first_rate_is_found_among_other_columns(before):
    table = open_dataset(recipe_of(**before, Short=CYCLE.round(2), Rate=CYCLE.round(3))).table
    assert table.series[first_rate(table)].name == "Short"
