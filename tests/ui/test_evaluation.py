import shutil

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit

from forecaster.models.distributions import LEVELS
from forecaster.report.content import Chart, flattened
from forecaster.report.pages import build_report
from forecaster.report.pages.context import ReportContext
from forecaster.ui.plots.plot import Plot
from tests.project.fixture import FOLDER


@pytest.fixture
def quick(user):
    """With the Treasury example at few replicates."""
    user.open_example(0)
    user.type(user.form.fields["replicates"], "10")
    user.settle()
    return user


def point_at_every_plot(user, page):
    for plot in filter(Plot.isVisible, page.findChildren(Plot)):
        user.move(plot)
        header, *rows = plot.cells()
        assert {len(row) for row in rows} == {len(header)}


def rows_of(page):
    header, *rows = page.board.table.cells()
    return {row[0].partition(": ")[0]: dict(zip(header, row, strict=True)) for row in rows}


def click_row(user, page, label):
    table = page.board.table
    at = next(
        at for at, each in enumerate(page.board.shown.entries) if each.label.startswith(label)
    )
    table.scrollToItem(table.item(at, 0))
    user.click(table.viewport(), table.visualItemRect(table.item(at, 0)).center())


def open_tab(user, page, name):
    at = next(at for at in range(page.tabs.count()) if page.tabs.tabText(at) == name)
    user.click(page.tabs, page.tabs.tabRect(at).center())


def backtest(user, every):
    user.go_to("Models")
    user.type(user.window.models.form.fields["every"], every)
    user.settle(120)
    return user.controller.document.current_backtest


def test_a_backtest_becomes_the_record_and_its_origins_open(quick):
    page, track_record = quick.window.models, quick.form.track_record
    assert track_record.text.text() == "Not backtested."
    done = backtest(quick, "1Y")
    assert rows_of(page)["Current settings"]["CRPS"] == done.scores["kept"].crps
    assert page.evidence is done
    assert "All networks" not in rows_of(page)
    point_at_every_plot(quick, page)
    open_tab(quick, page, "Ranges")
    point_at_every_plot(quick, page)

    result, ranges = done.scored[10], page.ranges.ranges
    due = float(np.datetime64(result.outcome.moment, "D").astype(int))
    quick.click(ranges, quick.point(ranges, due, result.outcome.value))
    quick.settle()
    assert quick.page.isVisible()
    assert np.array_equal(quick.forecast.outcome.kept.quantile(LEVELS), result.quantiles["kept"])
    assert track_record.text.text().startswith("Ranges held: ")
    for keys in ("Ctrl+Z", "Ctrl+Z", "Ctrl+Y"):
        quick.keys(keys)
    assert quick.controller.document.current_backtest is done

    quick.type(quick.form.fields["horizon"], "1M")
    assert track_record.text.text() == "Not backtested."
    quick.go_to("Models")
    assert rows_of(page)["Current settings"]["CRPS"] == ""
    quick.pick(page.board.topics, "3M")
    assert rows_of(page)["Current settings"]["CRPS"] == done.scores["kept"].crps


def test_runs_are_ranked_on_common_origins_applied_and_removed(quick):
    page, controller = quick.window.models, quick.controller
    quick.keys("Ctrl+M")
    quick.type(page.runs.name, "<b>Usual")
    usual = controller.document.settings
    controller.edit(settings=usual.with_changes({"network": "3-2-1", "window": 400}))
    quick.type(page.form.fields["horizons"], "1M, 3M", enter=False)
    short = backtest(quick, "4Y")
    tests = controller.document.evaluation.backtests
    assert [str(each.horizon) for each in tests] == ["1M", "1M", "3M", "3M"]
    assert tests[3].positions == short.positions
    rows = rows_of(page)
    assert rows["<b>Usual"]["CRPS"] == tests[3].scores["kept"].crps != short.scores["kept"].crps
    whole = [each["CRPS"] for each in rows.values() if each["Origins"] == len(short.scored)]
    assert whole == sorted(whole)

    click_row(quick, page, "No change")
    assert not page.board.apply.isEnabled()
    assert page.verdict.table.item(page.verdict.table.rowCount() - 1, 0).text().endswith("settings")
    click_row(quick, page, "<b>Usual")
    quick.click(page.board.apply)
    assert quick.page.isVisible()
    assert controller.document.settings.window == usual.window
    assert controller.document.current_backtest is tests[3]

    quick.go_to("Models")
    quick.click(page.board.remove)
    assert rows_of(page)["<b>Usual"]["CRPS"] == ""
    quick.keys("Ctrl+Z")
    assert controller.document.evaluation.backtests == tests
    quick.keys("Ctrl+Y")
    assert controller.document.evaluation.backtests == tests[:3]


def test_neither_other_settings_nor_apply_nor_a_rerun_moves_a_row(quick):
    page, controller = quick.window.models, quick.controller
    backtest(quick, "4Y")
    rivals = {name: rows_of(page)[name]["CRPS"] for name in ("No change", "Linear")}
    controller.edit(settings=controller.document.settings.with_changes({"window": 400}))
    backtest(quick, "4Y")
    assert {name: rows_of(page)[name]["CRPS"] for name in rivals} == rivals
    assert rows_of(page)["Linear"]["Model"].startswith("Linear: as for 10-5-1")
    before = [row[1:] for row in page.board.table.cells()]

    click_row(quick, page, "Baseline alone")
    quick.click(page.board.apply)
    quick.settle()
    assert "Baseline alone" in quick.form.track_record.text.text()
    backtest(quick, "4Y")
    assert [row[1:] for row in page.board.table.cells()] == before
    (current,) = (each for each in page.board.shown.entries if each.is_current)
    assert current.label.startswith("Baseline alone")


def test_rivals_join_a_backtest_without_its_being_run_again(quick, tmp_path):
    page, first = quick.window.models, backtest(quick, "4Y")
    quick.click(page.form.rivals["var"], QPoint(8, 8))
    quick.keys("F5")
    quick.settle(120)
    (done,) = quick.controller.document.evaluation.backtests
    assert done.results[0].quantiles["kept"] is first.results[0].quantiles["kept"]
    assert rows_of(page)["VAR"]["CRPS"] == done.scores["var"].crps

    lines = [f"{each.origin.as_of},{each.outcome.value + 0.01}" for each in done.scored[1:]]
    (tmp_path / "Desk.csv").write_text("\n".join(["origin,forecast", *lines]))
    quick.click(page.form.add_file)
    dialog = page.form.findChild(QFileDialog)
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(tmp_path / "Desk.csv"))
    quick.click_button(dialog, "Open")
    quick.type(page.form.fields["horizons"], "1M, 3M")
    quick.settle()
    assert "does not say how far it looks" in page.form.problem.text()
    quick.type(page.form.fields["horizons"], "3M", enter=False)
    quick.click(page.form.button)
    quick.settle(120)
    desk = rows_of(page)["Desk"]
    assert (desk["Bias"], desk["Origins"]) == (pytest.approx(0.01), len(lines))
    click_row(quick, page, "Desk")
    assert page.verdict.table.item(0, 2).text() == "it gives no range"
    open_tab(quick, page, "Ranges")
    point_at_every_plot(quick, page)


@pytest.mark.parametrize("name", ["format-1", "format-2"])
def test_what_a_project_stored_shows_on_the_page(user, tmp_path, name):
    user.drop(shutil.copy(FOLDER / f"{name}.forecaster", tmp_path))
    user.go_to("Models")
    page, evaluation = user.window.models, user.controller.document.evaluation
    assert rows_of(page)["Current settings"]["CRPS"] == evaluation.backtest.scores["kept"].crps
    assert page.runs.list.count() == len(evaluation.runs) > 0
    open_tab(user, page, "Search")
    heat = page.search.heat
    user.click(heat, user.point(heat, 0.5, 0.5))
    assert page.board.entry.candidate == heat.current == next(iter(evaluation.search.ratios))
    skills = {label: each["Skill"] for label, each in rows_of(page).items()}
    for candidate, ratio in evaluation.search.ranking:
        assert skills[str(candidate)] == pytest.approx(1 - ratio)
    user.pick(page.board.stretches, page.board.stretches.itemText(0))
    assert page.board.shown.base is evaluation.search.final


def test_the_offer_starts_a_backtest_that_fills_in_and_can_be_stopped(quick):
    page = quick.window.models
    quick.click(quick.form.track_record.button)
    quick.wait(lambda: page.title.text().startswith("So far"))
    quick.click(quick.tool("stop"))
    assert not page.jobs.is_busy
    assert page.title.text().startswith("Stopped early")
    assert quick.controller.document.evaluation.backtest is None
    assert "at only" in page.board.verdict.text()
    assert not page.verdict.table.horizontalScrollBar().maximum()
    quick.click(page.board.remove)
    assert page.evidence is None

    quick.keys("F5")
    quick.go_to("Forecast")
    quick.type(quick.form.fields["horizon"], "1M")
    assert page.jobs.is_busy
    quick.open_example(2)
    assert not page.jobs.is_busy


@pytest.mark.parametrize(
    ("field", "text", "advice"),
    [
        ("every", "often", "whole number"),
        ("first", "2017-03-28", "Start earlier"),
        ("try_lags", "3, x", "Lags"),
    ],
)
def test_a_plans_problem_stands_under_its_field(quick, field, text, advice):
    page = quick.window.models
    quick.go_to("Models")
    open_tab(quick, page, "Search")
    form = page.search.grid if field in page.search.fields else page.form.plan
    quick.type(form.fields[field], text)
    quick.settle()
    assert form.problems[field].isVisible()
    assert advice in form.problems[field].text()


def test_the_page_and_the_report_chart_the_same_numbers(quick):
    page, done = quick.window.models, backtest(quick, "400")
    open_tab(quick, page, "Ranges")
    report = build_report(ReportContext.of(quick.controller.document), ["backtest", "outlook"])
    blocks = flattened(block for section in report.sections for block in section.blocks)
    printed = {each.title: each for each in blocks if isinstance(each, Chart)}
    quick.go_to("Forecast")
    quick.click(quick.results.show_inputs)
    for plot in (page.verdict.gain, page.ranges.pit, quick.results.influence):
        assert printed[plot.title].keys == plot.keys
        assert printed[plot.title].table.rows == list(plot.cells())

    gain = done.scores["no_change"].crps - done.scores["kept"].crps
    assert list(page.verdict.gain.cells())[-1][1] == pytest.approx(100 * gain * len(done.scored))


def test_a_searched_candidate_is_applied_with_a_click(quick):
    page, tab = quick.window.models, quick.window.models.search
    quick.go_to("Models")
    open_tab(quick, page, "Search")
    typed = {"try_lags": "3, 4", "try_steps": "2", "try_units": "2", "try_presets": "recommended"}
    for name, text in typed.items():
        quick.type(tab.fields[name], text, enter=False)
    quick.type(tab.fields["origins"], "5")
    quick.settle(120)
    assert "final stretch" in tab.verdict.text()
    assert rows_of(page)["Current settings"]["Origins"] == 5
    point_at_every_plot(quick, page)

    quick.click(tab.heat, quick.point(tab.heat, 1.5, 0.5))
    quick.click(page.board.apply)
    quick.settle()
    assert quick.forecast.run.fits.training.design.lags == (2, 4, 6, 8)
    assert quick.form.fields["network"].text() == "4-2-1"


def test_the_suggested_tenor_and_a_file_of_events_become_inputs(quick, tmp_path):
    pickers = quick.form.pickers
    assert not pickers.suggestion.isVisible()  # the baseline has that tenor already
    quick.controller.edit(settings=quick.controller.document.settings.changed("use_curve", False))
    quick.settle()
    assert "3-year" in pickers.suggestion.text()
    quick.click(pickers.suggestion)
    days = pd.date_range("2005-01-12", "2018", freq="42D")
    days.to_frame(name="Meeting").to_csv(tmp_path / "meetings.csv", index=False)
    quick.click(pickers.buttons["events"])
    dialog = quick.form.findChild(QFileDialog)
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(tmp_path / "meetings.csv"))
    quick.click_button(dialog, "Open")
    quick.settle()
    quick.click(quick.results.show_inputs)

    names = [key.text.partition(":")[0][:6] for key in quick.results.influence.keys]
    assert names == ["2-year", "3-year", "Events"]
    assert not pickers.suggestion.isVisible()
    point_at_every_plot(quick, quick.page)


def test_the_fan_follows_the_forecast_and_its_table_copies(user):
    seen = []
    user.controller.changed.connect(
        lambda: user.results.view and seen.append(len(user.results.view.fan_points))
    )
    user.open_example(0)
    user.settle()
    assert seen[0] == 0 < seen[-1]

    user.click(user.results.show_dates)
    user.results.dates.fan.actions()[0].trigger()
    assert "\n2017-04-28\tmonth end\t" in QApplication.clipboard().text()
