from tests.ui.soak import Soak


def test_random_actions_raise_nothing_and_leave_no_stale_figure(user, tmp_path):
    soak = Soak(user, tmp_path, seed=0)
    for _ in range(2):
        for _ in range(50):
            soak.act()
        soak.compare()
    assert soak.compared
