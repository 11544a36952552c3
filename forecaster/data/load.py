"""The ways in: a file, or a pandas series."""

from pathlib import Path

import numpy as np
import pandas as pd

from forecaster.data.series import Series, Table


def load(source: str | Path) -> Table:
    """Every series in a file."""
    frame = pd.read_csv(source, index_col=0, parse_dates=True, na_values=[".", "ND"])
    return Table(tuple(from_pandas(frame[name]) for name in frame))


def from_pandas(series: "pd.Series[float]") -> Series:
    """A pandas series, without its missing values and in order of date."""
    series = series.dropna().sort_index()
    dated = isinstance(series.index, pd.DatetimeIndex)
    dates = series.index.to_numpy().astype("datetime64[D]") if dated else None
    return Series(str(series.name or "Series"), series.to_numpy(np.float64), dates, "percent")
