import gc
import weakref

from forecaster.ui.window import Window
from tests.ui.soak import Soak
from tests.ui.user import User


def test_random_actions_raise_nothing_and_leave_no_stale_figure(user, tmp_path):
    soak = Soak(user, tmp_path, seed=0)
    for _ in range(100):
        soak.act()
    soak.compare()
    assert soak.compared


def test_a_closed_window_is_freed(app, paper):
    paper.go_to("Desk")
    paper.type(paper.window.desk.ticket.form.fields["term"], "IMM1")
    paper.type(paper.window.desk.ticket.form.fields["trade_date"], "1950-01-03")
    paper.settle()
    assert paper.window.desk.ticket.form.parameters.error
    before = len(app.allWidgets())

    def work_in_another():
        other = User(Window())
        other.open_example(1)
        for page in ("Models", "Data", "Desk"):
            other.go_to(page)
        paper.controller.changed.emit()  # the error that it keeps is raised under this frame
        other.delete()
        return weakref.ref(other.window), weakref.ref(other.controller.document)

    left = work_in_another()
    gc.collect()
    assert [each() is None for each in left] == [True, True]
    assert len(app.allWidgets()) == before
