"""Files as editors and spreadsheets save them, against those that stop halfway."""

import pytest

from forecaster.data.dataset import open_dataset
from forecaster.data.recipe import Recipe, Source
from forecaster.data.refresh import refresh, refresh_each

HEADER = "Date,Short,Long\n"
ROWS = [f"2023-03-{day:02d},{2 + day / 100:g},{3 + day / 100:g}\n" for day in range(10, 25)]
OLDEST_FIRST, NEWEST_FIRST = HEADER + "".join(ROWS), HEADER + "".join(ROWS[::-1])


@pytest.mark.parametrize(
    ("before", "after", "is_taken"),
    [
        (OLDEST_FIRST, OLDEST_FIRST + "2023-03-25,2.25,3.25", True),
        (OLDEST_FIRST, OLDEST_FIRST + "2023-03-25,2.3,3.25", True),
        (OLDEST_FIRST, (OLDEST_FIRST + "2023-03-25,2.25,3.25").replace("\n", "\r\n"), True),
        (OLDEST_FIRST[:-1], OLDEST_FIRST + "2023-03-25,2.3,3.3", True),
        (NEWEST_FIRST, HEADER + "2023-03-25,2.25,3.25\n" + "".join(ROWS[::-1])[:-1], True),
        (OLDEST_FIRST, OLDEST_FIRST + "2023-03-25,2.3,3.2", False),
    ],
)
def test_a_lost_line_break_is_not_enough(tmp_path, before, after, is_taken):
    path = tmp_path / "rates.csv"
    path.write_bytes(before.encode())
    dataset = open_dataset(Recipe((Source(str(path)),)))
    path.write_bytes(after.encode())
    assert refresh(dataset).changes[0].added == ("2023-03-25",)
    unattended = refresh_each(dataset, {})
    assert (bool(unattended.changes), not unattended.failures) == (is_taken, is_taken)
