from datetime import date

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QLineEdit

import forecaster
from forecaster.desk.curves import IndexCurve
from forecaster.desk.positions import CurveTrade
from forecaster.desk.ticket import Ticket
from forecaster.desk.watchlist import Watch
from forecaster.instruments.quotes import quotes_from
from forecaster.outlooks.rows import Row
from forecaster.project.curves import with_curve
from forecaster.project.morning import run_morning
from forecaster.project.storage.file import open_project, write_project
from forecaster.project.watching import topic_for, with_watch
from forecaster.settings.forecast import Settings
from forecaster.workers import Workers
from tests.meetings.bank import history


def show_meetings(user):
    user.go_to("Desk")
    desk = user.window.desk
    user.click(desk.tabBar(), desk.tabBar().tabRect(desk.indexOf(desk.meetings)).center())
    user.settle()
    return desk.meetings


@pytest.fixture
def tab(user, tmp_path):
    history("2021").to_csv(tmp_path / "rates.csv")
    user.drop(tmp_path / "rates.csv")
    return show_meetings(user)


def row(table, at):
    titles = (table.horizontalHeaderItem(n).text() for n in range(1, table.columnCount()))
    return {title: text for n, title in enumerate(titles, 1) if (text := table.item(at, n).text())}


def select(user, table, at, title):
    titles = [table.horizontalHeaderItem(n).text() for n in range(table.columnCount())]
    user.click(table.viewport(), table.visualItemRect(table.item(at, titles.index(title))).center())


def type_in(user, table, at, title, text):
    select(user, table, at, title)
    QTest.keyClick(table, Qt.Key.Key_F2)
    user.type(table.findChildren(QLineEdit)[-1], text)
    for _ in range(2):  # the commit and then the edit are queued
        QApplication.processEvents()


def test_a_file_fills_the_tab_and_a_typed_view_is_saved_and_undone(user, tab, tmp_path):
    assert tab.headline.text().startswith("FOMC, 18 Sep 2024: the market gives")
    assert tab.market.rowCount() == tab.path.rowCount() == 8
    assert sum(map(int, row(tab.market, 0).values())) == 100
    model = row(tab.view, 0)

    type_in(user, tab.view, 0, "+75", "100")
    assert row(tab.view, 0) == {"+75": "100"}
    assert tab.headline.text().endswith("your view gives > 99\xa0% to a hike of 75 bp.")
    assert "your view" in [key.text for key in tab.plot.keys]
    type_in(user, tab.view, 0, "0", "lots")
    assert "number from 0 to 100" in tab.problem.text()
    assert row(tab.view, 0) == {"+75": "100"}
    type_in(user, tab.view, 0, "-25", "40 %")
    assert row(tab.view, 0) == {"-25": "40", "+75": "60"}
    assert not tab.problem.isVisible()

    forecaster.save_project(user.controller.document, tmp_path / "view.forecaster")
    saved = open_project(tmp_path / "view.forecaster").document.desk.meetings
    assert saved.view_of("FOMC") == {date(2024, 9, 18): {-25: 0.4, 75: 0.6}}
    user.click(tab.clear)
    assert row(tab.view, 0) == model
    user.keys("Ctrl+Z")
    assert row(tab.view, 0) == {"-25": "40", "+75": "60"}


def test_rows_are_pasted_and_another_bank_is_given_its_dates(user, tab):
    select(user, tab.view, 0, "-50")
    QGuiApplication.clipboard().setText("30\t70\r\n\t25%\t75%\r\n")
    user.keys("Ctrl+V")
    QApplication.processEvents()
    assert [row(tab.view, at) for at in (0, 1)] == [
        {"-50": "30", "-25": "70"},
        {"-25": "25", "0": "75"},
    ]

    user.type(tab.bank.lineEdit(), "Riksbank")
    user.settle()
    assert "give its dates" in tab.problem.text()
    assert not tab.results.isVisible()
    user.type(tab.dates, "2024-09-25, 2024-11-07")
    user.settle()
    assert tab.headline.text().startswith("RIKSBANK, 25 Sep 2024")
    assert tab.odds.view is None
    assert tab.model.item(2, 0).text() == "19 Dec 2024 (est.)"
    assert "estimates" in tab.cautions.text()
    user.pick(tab.bank, "from the data")
    user.settle()
    assert row(tab.view, 0) == {"-50": "30", "-25": "70"}
    assert not tab.dates.text()


def test_the_tab_says_what_the_data_lacks(paper):
    tab = show_meetings(paper)
    assert "No series is a policy rate" in tab.problem.text()
    assert not tab.results.isVisible()


def test_quotes_feed_the_tab_and_a_view_revalues_the_ticket_and_the_watchlist(user, tmp_path):
    history("2021")[["overnight", "policy"]].rename(columns={"overnight": "SOFR"}).to_csv(
        tmp_path / "rates.csv"
    )
    user.drop(tmp_path / "rates.csv")
    controller, tab = user.controller, show_meetings(user)
    controller.edit(settings=Settings(replicates=10), ticket=Ticket(term="FOMC1", strip="FOMC2"))
    document, level = controller.document, tab.odds.rate.level - 0.07
    for day, priced in (("2024-09-13", -0.1), ("2024-09-16", -0.15)):
        curve = IndexCurve("SOFR", quotes_from(f"{day}; FOMC1={level + priced:.3f}"))
        document = with_curve(document, curve, date.today())
    document = with_watch(document, Watch(topic_for(document, document.series, "FOMC1")))
    controller.replace(run_morning(document, Workers()).after)
    user.settle()
    assert "SOFR quotes of 16 Sep 2024" in tab.basis.text()
    assert tab.odds.market.rates[0] - tab.odds.market.before[0] == pytest.approx(-0.05, abs=0.002)
    assert 55 < int(row(tab.market, 0)["-25"]) < 75

    type_in(user, tab.view, 0, "-50", "100")
    (ledger,) = controller.document.desk.archive
    assert ledger.visit.anchor.leaning.view == pytest.approx(-0.34, abs=0.03)
    assert ledger.visit.entry.mean == pytest.approx(level - 0.15)
    desk = user.window.desk
    desk.setCurrentWidget(desk.ticket)
    user.settle()
    said = " ".join(each.text() for each in desk.ticket.summary.findChildren(QLabel))
    assert "No recommendation" in said
    assert "By your view it is 3" in said
    write_project(controller.document, tmp_path / "desk.forecaster")
    saved, _ = open_project(tmp_path / "desk.forecaster")
    assert saved.desk.curves == controller.document.desk.curves
    assert saved.forecast.outcome.kept.mean == controller.document.forecast.outcome.kept.mean


def test_pages_that_do_without_a_view_say_so(user, tab):
    window, controller, note = user.window, user.controller, "not in the model's figures"
    trade = CurveTrade(Row.of("policy"), 1e3, 4.0, date(2024, 12, 31))
    controller.edit(settings=Settings(replicates=10), positions=(trade,))

    def said():
        user.go_to("Forecast")
        user.settle()
        found = [note in window.page.results.note.text()]
        user.go_to("Outlook")
        user.settle()
        found.append(note in window.outlook.caution.text())
        user.go_to("Desk")
        window.desk.setCurrentWidget(window.desk.positions)
        user.settle()
        return [*found, note in window.desk.positions.caution.text()]

    assert said() == [False] * 3
    type_in(user, show_meetings(user).view, 0, "+75", "100")
    assert said() == [True] * 3
    user.click(show_meetings(user).clear)
    assert said() == [False] * 3
