"""What was typed for one day or one series does not pass for another's."""

import numpy as np
import pytest

DAYS = np.busday_offset("2022-01-03", np.arange(402))
RATES = 3 + np.random.default_rng(0).normal(0, 0.02, (402, 2)).cumsum(axis=0)


def write(path, rows):
    lines = (f"{day},{a:.3f},{b:.3f}\n" for day, (a, b) in zip(DAYS[:rows], RATES, strict=False))
    path.write_text("Date,Euribor 3M,Euribor 6M\n" + "".join(lines))


def refresh(user):
    user.keys("Ctrl+Shift+R")
    user.wait(lambda: not user.window.loader.jobs.is_busy)


@pytest.fixture
def source(user, tmp_path):
    write(path := tmp_path / "rates.csv", 400)
    user.drop(path)
    return path


def test_a_later_day_clears_the_quotes_and_says_which(user, source):
    user.go_to("Desk")
    fields, report = user.window.desk.ticket.form.fields, user.window.report
    user.type(fields["bid"], "3.1")
    user.type(fields["strip"], "1x4=3.05")
    refresh(user)
    assert fields["bid"].text() == "3.1"

    write(source, 401)
    refresh(user)
    assert (fields["bid"].text(), fields["strip"].text()) == ("", "1x4")
    assert "quotes are cleared: bid 3.1, 1x4=3.05." in report.text()
    user.keys("Ctrl+Z")
    assert (fields["bid"].text(), report.text()) == ("3.1", "")

    user.type(fields["trade_date"], str(DAYS[399]))
    refresh(user)
    assert (len(user.controller.document.series.values), fields["bid"].text()) == (401, "3.1")


def test_a_reports_words_stay_with_their_series(user, source):
    user.controller.edit(report_title="Three months", comment="Rich.")
    user.pick(user.form.series, "Euribor 6M")
    assert (
        user.controller.document.commentary.report_title,
        user.controller.document.commentary.comment,
    ) == ("", "")
    assert '"Euribor 3M", and are cleared' in user.window.report.text()
    user.pick(user.form.series, "Euribor 3M")
    assert (user.controller.document.commentary.comment, user.window.report.text()) == ("Rich.", "")


def test_the_hinted_trade_is_one_that_the_data_allows(user, source):
    user.go_to("Desk")
    user.window.desk.setCurrentWidget(tab := user.window.desk.positions)
    user.click(tab.form.add)
    (trade,) = user.controller.document.desk.positions
    assert trade.entry == pytest.approx(100 * np.diff(RATES[399].round(3))[0])
