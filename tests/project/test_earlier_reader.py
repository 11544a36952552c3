"""A project whose sources the first release named, chose and cleaned otherwise.

That release wrote `format-1-sources.forecaster` from `write_sources(folder, 0)`, with a row for
each of `WATCHED` and one morning run.
"""

import shutil
from datetime import datetime, time

import numpy as np
import pytest

import forecaster
from forecaster.data.dataset import open_dataset
from forecaster.data.recipe import Recipe, Source
from forecaster.project import morning
from forecaster.workers import Workers
from tests.data.refreshing import refresh
from tests.data.test_workbook import xlsx
from tests.project.fixture import FOLDER

DAYS = np.busday_offset("2022-01-03", np.arange(140)).tolist()
WALK = (3 + np.random.default_rng(0).normal(0, 0.02, 140).cumsum()).round(2).tolist()
WATCHED = {"Bill": "percent", "AB.C02": "percent", "3": "percent", "Real": "percent"}


def write_sources(folder, more):
    rows = list(zip(DAYS, WALK, strict=True))[: 120 + more]
    later = np.busday_offset("2023-01-02", np.arange(20 + 40 * more)).tolist()
    head = [["Date", "Bill"]]
    (folder / "sheets.xlsx").write_bytes(xlsx(Old=head + rows, New=head + [[d, 9] for d in later]))
    texts = {
        "codes.csv": [",30 days,90 days\nUnit,%,%\nSeries Id,AB.C01,AB.C02"]
        + [f"{day},{x},{x + 1:.2f}" for day, x in rows],
        "numbered.csv": ["Date,Bids,Yield\n1,2,3"]
        + [f"{day},{900 + at},{x * (at >= 20)}" for at, (day, x) in enumerate(rows)],
        "real.csv": ["Date,Real"] + [f"{day},{x / 70 - 0.08:.7f}" for day, x in rows],
    }
    for name, lines in texts.items():
        (folder / name).write_text("\n".join(lines) + "\n")
    return [folder / name for name in ("sheets.xlsx", *texts)]


@pytest.fixture
def project(tmp_path):
    write_sources(tmp_path, 0)
    return shutil.copy(FOLDER / "format-1-sources.forecaster", tmp_path / "desk.forecaster")


def names_and_units(dataset):
    return {each.name: each.unit for each in dataset.table.series}


def test_a_refresh_keeps_the_sheet_the_names_and_the_units(project, tmp_path):
    saved = forecaster.open_project(project).document.dataset
    anew = open_dataset(Recipe(tuple(Source(str(path)) for path in write_sources(tmp_path, 0))))
    assert not WATCHED.items() - names_and_units(saved).items()
    assert WATCHED.items() & names_and_units(anew).items() == {("Bill", "percent")}
    assert anew.readings[0].guessed.sheet == "New"
    assert len(saved.table.pick("3").values) == 120

    write_sources(tmp_path, 3)
    for fresh in (refresh(saved).dataset, open_dataset(saved.recipe)):
        assert names_and_units(fresh) == names_and_units(saved)
        assert fresh.table.pick("Bill").values.tolist() == WALK[:123]
        assert fresh.table.pick("3").values.tolist() == WALK[20:123]
        assert "small enough to be fractions" in fresh.table.pick("Real").doubts[0]


def test_morning_runs_carry_on_each_rows_history(project, tmp_path, monkeypatch):
    for more in (1, 2):
        write_sources(tmp_path, more)
        now = datetime.combine(DAYS[120 + more], time(7))
        monkeypatch.setattr(morning, "clock", lambda now=now: now)
        done = morning.run_and_save(project, Workers(1))
        assert not any(each.visit.problem for each in done.after.desk.archive)
    document = forecaster.open_project(project).document
    assert [row.topic.series for row in document.desk.watchlist] == list(WATCHED)
    assert [(each.topic, len(each)) for each in document.desk.archive] == [
        (row.topic, 3) for row in document.desk.watchlist
    ]
    assert document.dataset.readings[0].guessed.sheet == "Old"
