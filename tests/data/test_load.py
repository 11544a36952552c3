from datetime import date

import numpy as np
import pandas as pd
import pytest

from forecaster.data.load import from_pandas
from forecaster.errors import ForecasterError

DAYS = ["2023-03-16", "2023-03-15", "2023-03-14"]


@pytest.mark.parametrize(
    "index",
    [
        pd.DatetimeIndex(DAYS),
        pd.DatetimeIndex(DAYS, tz="Asia/Tokyo"),
        pd.PeriodIndex(DAYS, freq="D"),
        [date.fromisoformat(day) for day in DAYS],
        DAYS,
        [day.replace("-", "") for day in DAYS],
    ],
)
def test_any_index_of_dates(index):
    series = from_pandas(pd.Series([3, None, 2.5], index, name="Rate"))
    assert list(map(str, series.dates)) == ["2023-03-14", "2023-03-16"]
    assert (series.name, list(series.values), series.unit) == ("Rate", [2.5, 3], "percent")


def test_a_plain_index_is_undated():
    series = from_pandas(pd.Series([3, pd.NA, 2], dtype="Int64"))
    assert (series.dates, list(series.values)) == (None, [3, 2])


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (pd.Series([1, np.inf]), "infinite"),
        (pd.Series([1, "high"]), "'high' at 1"),
        (pd.Series([np.nan]), "no numbers"),
        (pd.Series([1, 2], [DAYS[0]] * 2), "different values"),
        (pd.Series([1, 2], [DAYS[0], "soon"]), "'soon', not a date"),
        (pd.DataFrame({"a": [1]}), "not a DataFrame"),
    ],
)
def test_bad_input(given, cause):
    with pytest.raises(ForecasterError, match=cause):
        from_pandas(given)
