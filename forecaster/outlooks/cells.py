"""Each cell's own forecast, which is the Forecast page's for that series and date."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date

import numpy as np

from forecaster.arrays import Floats
from forecaster.data.series import Table
from forecaster.errors import ForecasterError
from forecaster.instruments.quotes import Quotes
from forecaster.models.distributions import SCORES, normal_levels
from forecaster.models.ensemble.diagnostics import forward_of, quoted_forward
from forecaster.models.ensemble.forecast import Forecast
from forecaster.models.ensemble.run import Run, run
from forecaster.nn import warmup
from forecaster.outlooks.plan import CellSelection
from forecaster.settings.forecast import Settings
from forecaster.workers import ONE_BLAS_THREAD, Workers

Key = tuple[str, date]  # a series' name and a date
SeriesQuotes = Mapping[str, Quotes]  # the day's quotes of each series' index, by its name


@dataclass(frozen=True, eq=False)
class Cell:
    """What an outlook takes from one forecast, in the series' units."""

    forecast: Forecast
    quantiles: Floats  # at `normal_levels`
    model_quantiles: Floats  # without any view or weight of the user's
    baseline_quantiles: Floats  # without the networks; all at spot where there is no baseline
    forward: float  # NaN where the curve implies none

    @classmethod
    def of(cls, forecast: Forecast) -> "Cell":
        """Return the figures of a forecast."""
        fitted, outcome = forecast.run, forecast.outcome.kept
        baseline, without = fitted.baseline_outcome, np.full(len(SCORES), fitted.last_value)
        forward = forward_of(fitted)
        return cls(
            forecast,
            outcome.quantile(normal_levels()),
            forecast.of_model.outcome.kept.quantile(normal_levels()),
            baseline.quantile(normal_levels()) if baseline else without,
            np.nan if forward is None else forward,
        )

    @property
    def is_held(self) -> bool:
        """Return whether it comes from the day's quotes, or from the odds at a bank's meetings."""
        return bool(self.forecast.run.meetings) or quoted_forward(self.forecast.run) is not None

    @property
    def is_smooth(self) -> bool:
        """Return whether it comes from the pooled model, which knows nothing of single dates."""
        baseline = self.forecast.run.fits.baseline
        is_pooled = bool(baseline and baseline.vintage) and not self.is_held
        return is_pooled and not self.forecast.settings.quotes


def has_networks(fitted: Run, outputs: Floats) -> bool:
    """Return whether a run's networks are those that gave these outputs."""
    own = fitted.members.outputs
    return own.shape == outputs.shape and np.allclose(own, outputs, rtol=1e-9, atol=0)


def _shared(settings: Settings) -> Settings:
    """Return the settings that hold for every cell, and that take fitting."""
    return replace(settings.without_gap(), horizon=None, network_weight=None, quotes=None)


class CellFits:
    """The fits for one table and one set of settings. Each cell is fitted once.

    One thread may fit while another reads what is ready.
    """

    def __init__(self, table: Table, settings: Settings, quotes: SeriesQuotes) -> None:
        self.table, self.settings, self.quotes = table, _shared(settings), quotes
        self.ready: dict[Key, Cell] = {}

    def is_for(self, table: Table, settings: Settings, quotes: SeriesQuotes) -> bool:
        """Return whether these fits hold for a table, settings and quotes."""
        return table is self.table and (_shared(settings), quotes) == (self.settings, self.quotes)

    def fit(self, keys: Sequence[Key], workers: Workers) -> None:
        """Fit the cells that are not ready yet."""

        def fit_one(key: Key) -> None:
            series = self.table.pick(key[0])
            try:
                inputs = [i for i in self.settings.inputs if self.table.pick(i.name) is not series]
                settings = replace(
                    self.settings,
                    horizon=key[1],
                    inputs=tuple(inputs),
                    quotes=self.quotes.get(key[0]),
                )
                fitted = run(series, settings, workers.alone(), table=self.table)
            except ForecasterError as error:
                raise ForecasterError(f"{key[0]} for {key[1]}: {error}", error.setting) from None
            self.ready[key] = Cell.of(Forecast.automatic(fitted))

        if missing := [key for key in keys if key not in self.ready]:
            warmup.load()
            with ONE_BLAS_THREAD:
                workers.map("Forecasting the outlook", fit_one, missing)

    def cell(self, key: Key, selections: Iterable[CellSelection], weight: float | None) -> Cell:
        """Return a fitted cell with the user's weight, and any selection of its networks."""
        cell = self.ready[key]
        fitted = cell.forecast.run
        chosen = (s for s in selections if has_networks(fitted, s.outputs))
        selection = next((each.selection for each in chosen), fitted.automatic)
        if selection is fitted.automatic and weight is None:
            return cell
        return Cell.of(Forecast(fitted, selection, weight))
