"""Projects that the first release saved.

It wrote `format-1-desk.forecaster` beside `euribor.csv`, two random walks of 315 business days,
with `Settings(horizon=2, replicates=12, iterations=30)`:

1. Forecast Euribor 3M, keep `networks:2-8,10,12`, and watch that with its networks kept.
2. Watch the gap of its 3x6, with networks kept, and Euribor 6M at 1W, refitted.
3. Run seven mornings, each with one more row. Quote the 3x6 before the second and the last.
4. Keep `networks:1-6,11` of the refitted forecast.

`format-1-desk.figures.json` has that release's figures, and those of its morning after `next_row`.
"""

import hashlib
import json
import shutil
from datetime import date, datetime

import grimp
import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import forecaster
from forecaster.cli.main import main
from forecaster.project import morning
from forecaster.project.storage.file import open_project, save_project
from forecaster.workers import Workers
from tests.project.fixture import FOLDER
from tests.project.test_format import assert_equal, rewritten
from tests.project.test_schema import body_of

FROZEN = {
    "format-1": "8af10e7bc3a213d15280c05d5e05d72f30703477de2cbae41865e2c06a5c155a",
    "format-1-desk": "f5981c9521f16b36825f0c4807f56fa1ffff68dfd5b594ec5e40bd8485240d27",
    "format-1-sources": "01e0fff45598b183db8e799e91cd3245d40fcc61cfbd51c2b1f2a981a99d2bd1",
    "format-2": "e80fdb9468c569f449330b26f038d1303b39c55829b636e85f8335f87a4cbcef",
}
EXPECTED = json.loads((FOLDER / "format-1-desk.figures.json").read_text())


@pytest.fixture
def project(path):
    return shutil.copy(FOLDER / "format-1-desk.forecaster", path)


def kept(selection):
    return (np.flatnonzero(selection.kept) + 1).tolist()


@pytest.mark.parametrize("name", FROZEN)
def test_a_released_fixture_is_frozen_and_survives_a_save(name, path):
    stored = FOLDER / f"{name}.forecaster"
    assert hashlib.sha256(stored.read_bytes()).hexdigest() == FROZEN[name]
    document = open_project(stored).document
    save_project(document, path)
    found = open_project(path).document
    for part in ("table", "settings", "forecast", "evaluation", "desk", "surface"):
        assert_equal(getattr(document, part), getattr(found, part))


def test_a_desk_opens_with_its_figures_selections_and_notes(project):
    document = open_project(project).document
    (named,), rows = document.evaluation.runs, document.desk.watchlist
    for name, forecast in {"outcome": document.forecast, "named": named.forecast}.items():
        found = forecast.outcome.kept.quantile([0.05, 0.5, 0.95])
        assert found == pytest.approx(EXPECTED[name], rel=1e-12)
    assert document.is_current
    assert document.notes == "Kept 9 of 12.\nCheck on Friday."
    assert kept(document.forecast.selection) == [1, 2, 3, 4, 5, 6, 11]
    assert kept(rows[0].networks.selection) == [2, 3, 4, 5, 6, 7, 8, 10, 12]
    assert rows[0].networks.selection.is_manual
    assert rows[1].quote == (2.70, 2.72, date(2023, 9, 26))


def test_a_desk_opens_with_its_archive(project):
    columns, *rows = EXPECTED["archive"]
    found, expected = forecaster.archive(project), pd.DataFrame(rows, columns=columns)
    for name in expected.columns.drop("time"):
        column = expected[name].astype(found[name].dtype)
        pd.testing.assert_series_equal(found[name], column, rtol=1e-12, atol=0)
    assert found["outcome"].count() == 7
    assert found["quoted"].equals(found["issued"].where(found["quote"].notna()))
    assert open_project(project).document.desk.archive[1].figures["quote_edits"].sum() == 2


def test_a_desks_morning_run_goes_on(project, monkeypatch):
    before = open_project(project).document
    rates = before.dataset.contents[0] + EXPECTED["next_row"].encode()
    project.with_name("euribor.csv").write_bytes(rates)
    monkeypatch.setattr(morning, "clock", lambda: datetime(2023, 9, 27, 7))
    morning.run_and_save(project, Workers(1))
    after = open_project(project).document.desk
    assert [each.topic for each in after.archive] == [row.topic for row in after.watchlist]
    assert [(len(each), each.is_scored.sum()) for each in after.archive] == [(8, 6), (8, 0), (8, 3)]
    for old, new in zip(before.desk.archive, after.archive, strict=True):
        assert np.array_equal(new.quantiles[:-1], old.quantiles)
    kept, contract, _ = after.archive
    assert kept.quantiles[-1] == pytest.approx(EXPECTED["next_morning"][0], rel=1e-6)
    assert contract.visit.anchor.price.rate == contract.entry(-1).forward
    assert [each.is_of_latest_model.sum() for each in after.archive] == [8, 1, 1]


def test_settings_that_were_never_chosen_are_not_written_out(project, tmp_path):
    save_project(open_project(project).document, saved := tmp_path / "saved.forecaster")
    body = body_of(saved)
    owners = [body, *body["shared"]["runs"], body["watchlist"][0]["topic"]]
    for owner in (*owners, body["archive"][0]["topic"]):
        assert owner["settings"] == {"horizon": 2, "replicates": 12, "iterations": 30}
    assert body["shared"]["fits"][0]["training"]["settings"]["window"] == 1500


def test_an_origin_that_stood_still_loses_its_stand_ins(path):
    shutil.copy(FOLDER / "format-1.forecaster", path)
    rewritten(path, "document.json", lambda b: b["records"]["Step"][0].update(stood_still=True))
    save_project(open_project(path).document, path, overwrite=True)
    backtest = open_project(path).document.current_backtest
    assert [set(each.means) for each in backtest.results[:2]] == [
        {"no_change"},
        {"no_change", "kept", "all", "linear"},
    ]
    assert backtest.losses("linear")[0] == backtest.losses("no_change")[0]


def test_the_migrations_know_no_class_in_memory():
    graph, storage = grimp.build_graph("forecaster", cache_dir=None), "forecaster.project.storage"
    assert graph.find_upstream_modules(f"{storage}.migrations") == {f"{storage}.contents"}


def test_a_stored_forecast_says_that_it_has_no_baseline_until_one_is_asked_for(project):
    stored, anew = (
        json.loads(CliRunner().invoke(main, ["forecast", str(project), "--json", *more]).stdout)
        for more in ([], ["--baseline"])
    )
    assert (stored["baseline"], stored["settings"]["baseline"]) == (None, False)
    assert "earlier release" in stored["basis"]
    assert anew["baseline"]["vintage"]
