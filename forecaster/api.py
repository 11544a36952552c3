"""The Python interface."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from forecaster.analysis.forecast import Forecast
from forecaster.analysis.run import run
from forecaster.analysis.settings import DECLARED, Settings
from forecaster.analysis.workers import Workers
from forecaster.data.load import from_pandas
from forecaster.data.series import Series
from forecaster.errors import ForecasterError
from forecaster.report.record import record

__all__ = ["Forecast", "forecast", "record"]


def forecast(
    series: "pd.Series[float] | Series",
    *,
    keep: str | Iterable[int] = "auto",
    threads: int | None = None,
    **settings: Any,
) -> Forecast:
    """Bootstrap, cluster and select networks for a series.

    `settings` are the options of `forecaster forecast`, such as `horizon="3M"` or `lag_step=5`.
    Raises ForecasterError, with what to change, for input that cannot be forecast.
    """
    if unknown := [name for name in settings if name not in DECLARED]:
        raise ForecasterError(f"{unknown[0]} is no setting. They are: {', '.join(DECLARED)}.")
    checked, workers = Settings(**settings), Workers(threads)
    done = run(series if isinstance(series, Series) else from_pandas(series), checked, workers)
    return Forecast(done, done.automatic).keep(keep)
