"""The short ways in: a file or link, or a pandas series."""

from datetime import date
from decimal import Decimal
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from forecaster.data.choices import Choices
from forecaster.data.cleaning import Values, clean
from forecaster.data.dataset import open_dataset
from forecaster.data.grid import grid_of, printable
from forecaster.data.reading.dates import read_dates
from forecaster.data.recipe import Recipe, Source
from forecaster.data.series import Dates, Series, Table
from forecaster.data.spelling import Kind
from forecaster.data.units import evident_unit, stated_unit, with_proposal, with_unit
from forecaster.errors import ForecasterError

if TYPE_CHECKING:
    import pandas as pd


def load(source: str | Path, choices: Choices | None = None) -> Table:
    """Every series in a file, at an https link, or of `fred:ID`."""
    return open_dataset(Recipe((Source(str(source), choices or Choices()),))).table


def from_pandas(series: "pd.Series[Any]", choices: Choices | None = None) -> Series:
    """Cleaned like a column of a file. An index without dates gives an undated series."""
    import pandas as pd

    if not isinstance(series, pd.Series):
        raise ForecasterError(f"Give one pandas Series, not a {type(series).__name__}.")
    choices = choices or Choices()
    name = "Series" if series.name is None else printable(str(series.name))
    series = series.dropna()
    if series.empty:
        raise ForecasterError(f'"{name}" holds no numbers.')
    cleaned = clean(name, _values(series, name), _dates(series.index, choices), choices)
    if not len(cleaned.values):
        raise ForecasterError(f'"{name}" holds only zeros.', "zeros")
    made = Series(name, cleaned.values, cleaned.dates, warnings=cleaned.warnings)
    stated: Any = choices.unit or stated_unit([name])
    return with_unit(made, stated) if stated else with_proposal(made, evident_unit(made))


def _values(series: "pd.Series[Any]", name: str) -> Values:
    if series.dtype.kind not in "iuf":
        for label, value in series.items():
            if isinstance(value, bool) or not isinstance(value, Real | Decimal):
                raise ForecasterError(f'"{name}" holds {value!r} at {label}, not a number.')
    values = series.to_numpy(np.float64)
    if np.isinf(values).any():
        raise ForecasterError(f'"{name}" is infinite at {series.index[np.isinf(values)][0]}.')
    return values


def _dates(index: "pd.Index[Any]", choices: Choices) -> Dates | None:
    import pandas as pd

    if isinstance(index, pd.MultiIndex):
        raise ForecasterError("The index has several levels. Keep only the dates in it.")
    if isinstance(index, pd.PeriodIndex):
        index = index.to_timestamp()
    if isinstance(index, pd.DatetimeIndex):
        dates = index.tz_localize(None).to_numpy().astype("datetime64[D]")  # the local date
    elif index.dtype.kind in "iuf":
        return None
    else:
        texts = [label.isoformat() if isinstance(label, date) else str(label) for label in index]
        if all(len(text) == 8 and text.isdecimal() for text in texts):
            texts = [f"{text} 0:00" for text in texts]  # 20240131 alone would be a number
        grid = grid_of([[printable(text)] for text in texts])
        if not (grid.kind == Kind.DATE).any():
            return None
        dates = read_dates(grid, np.arange(len(texts)), 0, choices.date_order).dates
    if np.isnat(dates).any():
        raise ForecasterError(f"The index holds {index[np.isnat(dates)][0]!r}, not a date.")
    return dates
