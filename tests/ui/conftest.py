import gc
import threading

import pytest

from forecaster.ui.app import configure
from forecaster.ui.self_test.offscreen_window import keep_preferences_in
from forecaster.ui.window import Window
from tests.ui.user import User


@pytest.fixture(scope="package")
def app(qapp):
    configure(qapp)
    yield qapp
    gc.enable()


@pytest.fixture
def user(app, tmp_path):
    """At a window with settings of its own. A thread that outlives the window fails the test."""
    keep_preferences_in(tmp_path)
    before = set(threading.enumerate())
    user = User(Window())
    yield user
    user.delete()
    gc.collect()
    for thread in set(threading.enumerate()) - before:
        thread.join(1)
    assert set(threading.enumerate()) <= before


@pytest.fixture
def paper(user):
    """With the 1993 example on the page."""
    user.open_example(1)
    return user
