"""Recipes, and refreshing them."""

from dataclasses import replace

import pytest

from forecaster.data.choices import Choices, Question
from forecaster.data.dataset import open_dataset
from forecaster.data.recipe import Edit, Recipe, Sampling, Source, Spread
from forecaster.errors import ForecasterError
from tests.data.refreshing import refresh

EARLY = Source("early", text="Date,Short,Long\n2023-01-30,1.1,2\n2023-01-31,1.2,2.5\n")
LATE = Source(
    "late", text="Date\tLong\tShort\n2023-02-01\t3\t1.3\n2023-02-06\t3.5\t\n", append=True
)
ROWS = "Date,Rate\n" + "".join(f"{day:02}/03/2023,2.{day:02}\n" for day in range(10, 20))


def observed(series):
    return {str(day)[5:]: value for day, value in zip(series.dates, series.values, strict=True)}


def test_append_matches_series_by_name():
    table = open_dataset(Recipe((EARLY, LATE))).table
    assert observed(table.pick("Short")) == {"01-30": 1.1, "01-31": 1.2, "02-01": 1.3}
    assert list(table.pick("Long").values) == [2, 2.5, 3, 3.5]


def test_an_overlap_that_disagrees_is_asked_about():
    again = Source("again", text="Date,Long\n2023-01-31,2.6\n", append=True)
    with pytest.raises(Question, match=r"2023-01-31 has 2\.5 and 2\.6") as asked:
        open_dataset(Recipe((EARLY, again)))
    assert asked.value.source == 1
    table = open_dataset(Recipe((EARLY, replace(again, choices=Choices(repeats="last"))))).table
    assert list(table.pick("Long").values) == [2, 2.6]


def test_join_keeps_equal_names_apart():
    dataset = open_dataset(Recipe((EARLY, replace(LATE, append=False))))
    assert [s.name for s in dataset.table.series] == [
        "Short",
        "Long",
        "Long (late)",
        "Short (late)",
    ]
    assert dataset.cell_of("Long (late)", "2023-02-06") == (1, 2, 1)


def test_a_spread_uses_corrected_values_on_shared_dates():
    edits = (
        Edit("Long", "2023-01-30"),
        Edit("Short", "2023-01-31", 1.0),
        Edit("Short", "2023-02-06", 2.0),
    )
    table = open_dataset(
        Recipe((EARLY, LATE), edits=edits, spreads=(Spread("long", "short"),))
    ).table
    assert observed(table.pick("Long - Short")) == {"01-31": 1.5, "02-01": 1.7, "02-06": 1.5}


def test_a_spread_converts_stated_units():
    units = (("Long", "percent"), ("Short", "basis points"))
    table = open_dataset(Recipe((EARLY,), units, spreads=(Spread("Long", "Short", "Gap"),))).table
    assert list(table.pick("Gap").values) == [1.989, 2.488]


@pytest.mark.parametrize(
    ("sampling", "expected"),
    [
        (Sampling(start="2023-01-31", end="2023-02-01"), {"01-31": 2.5, "02-01": 3}),
        (Sampling(frequency="monthly"), {"01-31": 2.5, "02-06": 3.5}),
        (Sampling(frequency="weekly", aggregate="mean"), {"02-01": 2.5, "02-06": 3.5}),
    ],
)
def test_sampling(sampling, expected):
    assert (
        observed(open_dataset(Recipe((EARLY, LATE), sampling=sampling)).table.pick("Long"))
        == expected
    )


@pytest.fixture
def path(tmp_path):
    (path := tmp_path / "rates.csv").write_text(ROWS)
    return path


def test_a_changed_recipe_does_not_go_back_to_the_file(path):
    dataset = open_dataset(Recipe((Source(str(path)),)))
    path.unlink()
    changed = dataset.with_recipe(replace(dataset.recipe, edits=(Edit("Rate", "2023-03-10"),)))
    assert len(changed.table.pick(None).values) == 9
    assert changed.with_recipe(dataset.recipe).table.pick(None).values[0] == 2.1


def test_refresh_reports_new_and_revised_values(path):
    dataset = open_dataset(Recipe((Source(str(path)),), edits=(Edit("Rate", "2023-03-10"),)))
    assert refresh(dataset).changes == ()
    path.write_text(ROWS.replace("2.19", "2.5") + "20/03/2023,2.6\n")
    (change,) = refresh(dataset).changes
    assert (change.added, change.revised) == (("2023-03-20",), (("2023-03-19", 2.19, 2.5),))
    assert change.removed == ()
    assert "from 2.19 to 2.5" in str(change)


def test_refresh_remembers_the_order_of_day_and_month(path):
    path.write_text("31/03/2023,1\n01/04/2023,2\n")
    dataset = open_dataset(Recipe((Source(str(path)),)))
    path.write_text("01/04/2023,2\n02/04/2023,3\n")
    assert refresh(dataset).changes[0].added == ("2023-04-02",)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (None, "no such file"),
        ("", "empty. Download or save it again"),
        (ROWS + "20/03/2023,2.", "half-written"),
        (ROWS.rsplit("\n", 2)[0] + "\n", "half-written"),
        ("Date,Rate\n20/03/2023,2.20\n19/03/2023,2.19\n", "half-written"),
        (ROWS.replace("Rate", "Volume"), "changed shape"),
        (ROWS.replace(",2.", ",0.02"), "changed in unit.* 0.01 times"),
        (ROWS.replace(",2.", ",2") + "20/03/2023,220\n", "changed in unit.* 100 times"),
    ],
)
def test_refresh_refuses_a_bad_source(path, text, cause):
    dataset = open_dataset(Recipe((Source(str(path)),)))
    path.unlink() if text is None else path.write_text(text)
    with pytest.raises(ForecasterError, match=cause):
        refresh(dataset)
