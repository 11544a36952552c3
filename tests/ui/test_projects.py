import errno
import os
import shutil
import sys
from dataclasses import replace

import pytest
from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QMessageBox

from forecaster.data.choices import Choices
from forecaster.data.reading.reader import read
from forecaster.project import saved_sources as readings
from forecaster.project.storage.autosave import leftovers
from forecaster.project.storage.file import open_project, save_project
from forecaster.ui.compiled_code import CompiledCode
from forecaster.ui.window import Window
from tests.project.fixture import FOLDER, NAME, rates_text
from tests.ui.user import User


@pytest.fixture
def path(tmp_path):
    return shutil.copy(FOLDER / "format-1.forecaster", tmp_path / "work.forecaster")


@pytest.fixture
def opened(user, path):
    user.window.save_controller.watch_timer.stop()
    user.drop(path)
    return user


def write_note(user, text):
    QTest.keyClick(user.window.notes.editor, Qt.Key.Key_End, Qt.KeyboardModifier.ControlModifier)
    QTest.keyClicks(user.window.notes.editor, text)


def change_on_disk(user, path):
    document, stamp = open_project(path)
    save_project(replace(document, notes="theirs"), path, stamp)


def autosaves(tmp_path):
    return list(tmp_path.glob("state/autosave/*.forecaster"))


def test_a_project_fills_every_page_without_fitting(user, path, monkeypatch):
    monkeypatch.delattr(CompiledCode, "run")
    monkeypatch.delattr("forecaster.ui.controller.fan")
    user.drop(path)
    window = user.window
    assert user.results.headline.title.text().startswith(NAME)
    assert (user.forecast.kept_count, user.page.stale_overlay.isVisible()) == (9, False)
    assert user.results.view.fan_points
    assert window.notes.isVisible()
    assert window.notes.editor.toPlainText() == "Two\nlines, 金利."
    assert window.minimumSizeHint().width() <= 1366
    user.go_to("Models")
    assert window.models.evidence is user.controller.document.current_backtest
    assert window.models.form.fields["every"].text() == "20"
    user.go_to("Data")
    user.settle()
    assert window.data.table.model().rowCount() == 161
    assert (window.windowTitle(), window.status.saved.text()) == (
        "work \N{EN DASH} Forecaster",
        "Saved",
    )
    assert window.recent.actions()[0].text() == str(path)
    assert window.close()


def test_only_edited_work_asks_on_closing(paper, tmp_path):
    paper.settle()
    assert not paper.window.save_controller.is_unsaved
    paper.keys("Ctrl+K")
    assert not paper.window.close()
    paper.answer_if_asked("Cancel")
    assert paper.window.isVisible()
    paper.window.close()
    paper.answer_if_asked("Save")
    paper.save_as(tmp_path / "May 21.5")
    paper.window.activateWindow()
    paper.settle()
    assert not paper.window.isVisible()
    assert open_project(tmp_path / "May 21.5.forecaster").document.forecast.kept_count == 100


def test_other_data_never_replaces_the_project(opened, path, tmp_path):
    (other := tmp_path / "other.csv").write_text(rates_text(400), "utf-8")
    write_note(opened, "!")
    opened.drop(other)
    opened.answer_if_asked("Cancel")
    assert opened.controller.document.notes.endswith("!")
    opened.drop(other)
    opened.answer_if_asked("Save")
    opened.settle()
    assert opened.controller.document.title == "other.csv"
    opened.keys("Ctrl+S")
    opened.shown(QFileDialog).reject()
    assert open_project(path).document.notes.endswith("!")
    opened.window.commands["undo"].trigger()
    assert opened.window.windowTitle().startswith("work ")


def test_notes_are_undone_and_leave_a_run_alone(opened):
    opened.type(opened.form.fields["replicates"], "2000")
    progress = opened.controller.jobs.progress
    write_note(opened, "abc")
    assert opened.controller.jobs.progress is progress
    opened.window.notes.editor.setFocus()
    opened.keys("Ctrl+Z")
    assert opened.window.notes.editor.toPlainText() == "Two\nlines, 金利."
    opened.keys("Ctrl+Z")
    assert not opened.window.save_controller.is_unsaved


def test_a_change_on_disk_is_loaded_if_nothing_is_unsaved(opened, path):
    change_on_disk(opened, path)
    opened.window.save_controller.watch_timer.start(20)
    opened.wait(lambda: opened.controller.document.notes == "theirs")
    assert "reloaded" in opened.window.report.text()
    assert not opened.window.save_controller.is_unsaved


@pytest.mark.parametrize(("choice", "end"), [("Load theirs", "theirs"), ("Overwrite", "mine")])
def test_changes_on_both_sides_are_the_users_to_settle(opened, path, choice, end):
    write_note(opened, "mine")
    change_on_disk(opened, path)
    notice = opened.window.save_controller.notice
    opened.keys("Ctrl+S") if end == "mine" else opened.window.save_controller.watch_timer.start(20)
    opened.wait(notice.isVisible)
    assert open_project(path).document.notes == "theirs"
    opened.click_button(notice, choice)
    opened.wait(lambda: not notice.isVisible())
    assert opened.controller.document.notes == open_project(path).document.notes
    assert opened.controller.document.notes.endswith(end)


def test_a_save_that_fails_keeps_the_window_open(opened, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "")

    monkeypatch.setattr(os, "fsync", full)
    write_note(opened, "!")
    opened.window.close()
    opened.answer_if_asked("Save")
    opened.settle()
    assert "disk is full" in opened.window.save_controller.notice.text.text()
    assert opened.window.isVisible()
    assert opened.window.save_controller.is_unsaved


def test_a_damaged_project_leaves_the_work_as_it_was(opened, path, tmp_path):
    before = opened.controller.document
    (bad := tmp_path / "bad.forecaster").write_bytes(path.read_bytes()[:5000])
    opened.drop(bad)
    assert "damaged" in opened.window.problem.text()
    assert opened.controller.document is before


def test_autosaved_work_is_recovered_into_its_project(opened, path, tmp_path, app):
    opened.window.autosave.timer.setInterval(10)
    write_note(opened, "lost?")
    opened.wait(lambda: autosaves(tmp_path))
    (kept,) = autosaves(tmp_path)
    shutil.copy(kept, kept.with_stem("crashed"))
    opened.close()

    second = User(Window())
    second.wait(second.window.autosave.offer.isVisible)
    second.click_button(second.window.autosave.offer, "Recover")
    second.settle()
    assert second.window.windowTitle().startswith("work*")
    assert (leftovers(), len(autosaves(tmp_path))) == ([], 1)
    second.keys("Ctrl+S")
    second.settle()
    assert open_project(path).document.notes.endswith("lost?")
    assert autosaves(tmp_path) == []
    second.close()
    second.window.deleteLater()
    app.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def test_an_unexpected_error_is_logged_and_the_work_kept(opened, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", opened.window.autosave.report)
    write_note(opened, "!")
    QTimer.singleShot(0, lambda: 1 / 0)
    opened.wait(opened.window.autosave.notice.isVisible)
    opened.settle()
    log = tmp_path / "state/log/errors.log"
    assert str(log) in opened.window.autosave.notice.text.text()
    assert "ZeroDivisionError" in log.read_text()
    assert open_project(*autosaves(tmp_path)).document.notes.endswith("!")
    assert not opened.shown(QMessageBox)


def test_runs_are_named_overlaid_and_returned_to(opened):
    page, current = opened.window.models.runs, opened.forecast
    opened.keys("Ctrl+M")
    opened.type(page.name, "Paper")
    assert "another name" in page.problem.text()
    opened.type(page.name, "=Mine <b>")
    rows = {label: cells for label, *cells in page.table.cells()}
    assert rows[""] == ["Paper", "=Mine <b>"]
    assert rows["Preset"] == ["paper", "recommended"]
    assert float(rows["Median"][1].split()[0]) == pytest.approx(current.outcome.kept.median, 1e-2)
    assert "Seed" not in rows
    assert page.outcome.cells()[0][1:] == rows[""]
    page.list.item(0).setText("Paper, with a horizon of 3M")
    assert page.outcome.keys[0].text == "Paper, wi…on of 3M"

    page.list.setCurrentRow(0)
    QTest.keyClick(page.list, Qt.Key.Key_Space)
    assert [each.name for each in page.model.entries] == ["=Mine <b>"]
    opened.window.loader.refuse("An old message.")
    opened.click(page.back)
    assert opened.page.isVisible()
    assert not opened.window.problem.isVisible()
    assert opened.forecast is opened.controller.document.evaluation.runs[0].forecast
    opened.keys("Ctrl+Z")
    assert opened.forecast is current
    opened.go_to("Models")
    opened.click(page.remove)
    assert [each.name for each in opened.controller.document.evaluation.runs] == ["=Mine <b>"]


def test_the_data_page_works_where_the_source_now_reads_otherwise(user, path, monkeypatch):
    monkeypatch.setattr(readings, "read", lambda *_: read(b"Other\n1\n2\n3\n", Choices()))
    user.drop(path)
    user.go_to("Data")
    user.settle()
    page = user.window.data
    assert "otherwise" in page.table.model().index(0, 0).data()
    user.click(page.plot, user.point(page.plot, page.plot.times[80], page.plot.levels[80]))
    user.click(page.findings.exclude)
    user.settle()
    assert (user.controller.document.series.name, len(page.plot.series.values)) == (NAME, 159)
