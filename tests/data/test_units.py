"""Units that are proposed, set, and changed midway."""

import io
from dataclasses import replace

import numpy as np
import openpyxl
import pytest

from forecaster.data.choices import Choices
from forecaster.data.dataset import open_dataset
from forecaster.data.reader import read
from forecaster.data.recipe import Edit, Recipe, Source

DAYS = np.busday_offset("2021-01-04", np.arange(250))
NOISE = np.random.default_rng(0).normal(size=250)
CYCLE = np.linspace(0.5, 5, 250) + 0.02 * NOISE  # in percent
FLOOR = (0.05 + 0.001 * NOISE).round(4)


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
        ({"A": FLOOR, "B": CYCLE.round(2)}, "percent", None),
        ({"A": (CYCLE / 100).round(4)}, "fraction", "as fractions"),
        ({"A": (0.05 + 0.0001 * NOISE).round(7)}, "fraction", "as fractions"),
        ({"A": FLOOR, "B": (CYCLE / 100).round(4)}, "fraction", "as fractions"),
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
