"""Linked quotes, the workbook that others link to, and a record across a change of model."""

from dataclasses import replace

import numpy as np
import openpyxl
import pytest

import forecaster
from forecaster.desk.track_record import track_record
from forecaster.desk.watchlist import Watch
from forecaster.desk.watchlist_status import row_statuses
from forecaster.project import morning
from forecaster.project.curves import with_link
from forecaster.project.watching import keeping, topic_for, with_watch
from forecaster.report.watchlist import words
from forecaster.report.watchlist.tables import WATCHLIST_COLUMNS, watchlist_row
from forecaster.workers import Workers
from tests.morning.desk import MONDAY, NIGHT, QUICK, SHORT
from tests.project.fixture import fitted


def named(path, name):
    book = openpyxl.load_workbook(path)
    ((sheet, cells),) = book.defined_names[name].destinations
    return book[sheet][cells]


def test_each_morning_takes_the_linked_quotes_and_rewrites_one_workbook(desk):
    def quote(level):
        file.write_text(f"Date,3M,6M\n{desk.now.date()},{level},{level}\n")

    file = desk.folder / "quotes.csv"
    quote(5.5)
    desk.document = with_link(desk.document, "SOFR", str(file), desk.now.date())
    for row in ((NIGHT, "0x3"), (NIGHT, "5M"), (SHORT, "3x6")):
        desk.watch(*row)
    desk.publish(MONDAY + 1)
    quote(5.75)
    found = forecaster.morning(desk.path)
    swap, level = (next(r for r in found["rows"] if r["term"] == t) for t in ("0x3", "5M"))
    assert (swap["forecast"]["mean"], swap["edge"]["source"]) == (pytest.approx(5.75), "curve")
    assert level["forecast"]["mean"] > 5  # from a last fixing near 4
    assert not any(row["edge"] and row["edge"]["is_clear"] for row in found["rows"])
    assert swap["forecast"]["forward"] == pytest.approx(5.75)
    book = desk.folder / "desk sheets" / "desk latest.xlsx"
    assert named(book, "SOFR_0x3.Forecast").value == pytest.approx(5.75)

    desk.publish(MONDAY + 3)
    file.unlink()
    found = forecaster.morning(desk.path)
    assert "SOFR curve keeps its earlier quotes" in found["failures"][0]
    assert "out of date" in found["warnings"][0]
    assert named(book, "SOFR_0x3.Market").value is None
    assert [cell.value for (cell,) in named(book, "Watchlist.Term")] == ["0x3", "5M", "3x6"]
    assert named(book, "Run_time").value == desk.now


def test_a_linked_file_moves_with_its_project(desk):
    (file := desk.folder / "quotes.csv").write_text(f"{desk.now.date()}\n3M,5.5\n")
    desk.document = with_link(desk.document, "SOFR", str(file), desk.now.date())
    desk.watch(NIGHT, "0x3")
    (moved := desk.folder / "moved").mkdir()
    for each in (file, desk.path, *desk.files):
        each.rename(moved / each.name)
    assert forecaster.morning(moved / desk.path.name)["failures"] == []


def test_a_weight_gives_a_view_and_stays_out_of_the_record(desk):
    for weight in (None, 1.0):
        for term in ("0x3", "1M"):
            desk.watch(NIGHT, term, network_weight=weight)
    after = morning.run_morning(desk.document, Workers()).after.desk
    rows = {s.watch: s for s in row_statuses(after.watchlist, after.archive, desk.now.date())}
    plain, level, weighed, weighed_level = (rows[each] for each in after.watchlist)
    assert (weighed.archived.quantiles, plain.view) == (plain.archived.quantiles, None)
    assert weighed.view != weighed.archived.mean
    assert (weighed_level.archived.quantiles, level.view) == (level.archived.quantiles, None)
    assert weighed_level.view != level.archived.centre
    cells = dict(zip(WATCHLIST_COLUMNS, watchlist_row(weighed_level), strict=True))
    assert cells["View"].value == weighed_level.view


@pytest.mark.parametrize("preset", ["recommended", "paper"])
def test_a_kept_selection_is_shown_as_a_view_and_the_models_forecast_is_archived(desk, preset):
    document = fitted(replace(desk.document, settings=replace(QUICK, preset=preset)))
    own = document.forecast
    outputs = own.run.members.outputs
    chosen = own.selecting(own.selection.keeping(outputs > np.median(outputs)))
    assert chosen.is_view
    document = replace(document, forecast=chosen)
    row = keeping(document, Watch(topic_for(document, document.series)), True)
    after = morning.run_morning(with_watch(document, row), Workers()).after.desk
    (status,) = row_statuses(after.watchlist, after.archive, desk.now.date())
    assert status.archived.centre == pytest.approx(own.outcome.kept.median, abs=1e-9)
    assert status.view == pytest.approx(chosen.outcome.kept.median, abs=1e-9)
    assert status.view > status.archived.centre + 1e-7


def test_networks_that_have_no_say_call_for_no_look(desk):
    desk.values[NIGHT][MONDAY + 1] += 0.5
    desk.publish(MONDAY + 1)

    def outside(**given):
        document = forecaster.watch(desk.document, NIGHT, "0x3", **given)
        return morning.run_morning(document, Workers()).after.desk.archive[0].visit.outside

    assert outside() > 0 == outside(quotes=f"{desk.now.date()}; 0x3=5.5")


def test_a_rows_record_is_split_where_the_model_changed(desk):
    def run(document, days):
        for day in days:
            desk.publish(MONDAY + day)
            document = morning.run_morning(document, Workers()).after
        return document

    desk.watch(SHORT)
    (ledger,) = (document := run(desk.document, range(2))).desk.archive
    assert ledger.entry(0).vintage
    older = {"has_baseline": np.zeros(2), "vintage": np.full(2, "NaT", "M8[D]")}
    document = replace(document, desk=replace(document.desk, archive=(ledger.with_columns(older),)))
    (later,) = run(document, range(2, 5)).desk.archive
    assert np.array_equal(later.quantiles[:2], ledger.quantiles)
    assert (track_record(later, earlier=True).count, track_record(later).count) == (2, 1)
    assert "The model changed on 27 Sep 2023" in words.track(later)
