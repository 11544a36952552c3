"""All that was known at an origin. A model is given nothing else."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import numpy as np

from forecaster.data.outliers import doubts_of, last_jump, without_spikes
from forecaster.data.series import Series, Table, series_named
from forecaster.data.tenors import other_tenors
from forecaster.features.origin import Origin, locate
from forecaster.settings.forecast import Settings
from forecaster.workers import Workers

Result = TypeVar("Result")


@dataclass(frozen=True, eq=False)
class History:
    series: Series  # ends at the origin
    table: Table | None  # the other series, likewise
    settings: Settings
    origin: Origin
    workers: Workers
    _shared: dict[object, Any] = field(default_factory=dict)

    @property
    def window(self) -> int:
        """Return how many of the latest observations are to be fitted, at most."""
        return self.settings.window_for(self.origin.horizon)

    def shared(self, compute: Callable[..., Result], *given: Hashable) -> Result:
        """Return `compute(self, *given)`, worked out once for all the models that need it."""
        if (key := (compute, given)) not in self._shared:
            self._shared[key] = compute(self, *given)
        return self._shared[key]


def history_of(
    series: Series, settings: Settings, table: Table | None = None, workers: Workers | None = None
) -> History:
    """Cut a series and its companions at the as-of date, and take out their spikes."""
    origin = locate(series, settings)
    own, used = without_spikes(series.up_to(origin.position)), companions(series, settings, table)
    own_move = abs(np.diff(own.values[-2:]).sum())
    is_quoted = settings.uses_market and settings.expectation != "deposits"  # a price is a price

    def known(each: Series) -> Series:
        if each.name == series.name:
            return own
        if each.dates is not None and own.dates is not None:
            each = each.part(slice(np.searchsorted(each.dates, own.dates[-1], "right")))
        elif len(each.values) == len(series.values):  # undated ones go together only then
            each = each.up_to(origin.position)
        if each.name not in used or len(each.values) < 2:
            return each
        each = without_spikes(each)
        # A jump that the series itself does not share is likelier a mistake than news.
        if abs(last_jump(each)) > 3 * own_move and not is_quoted:
            return replace(each, values=np.append(each.values[:-1], each.values[-2]))
        return each

    cut = table and replace(table, series=tuple(map(known, table.series)))
    return History(own, cut, settings, origin, workers or Workers())


def companions(series: Series, settings: Settings, table: Table | None) -> dict[str, Series]:
    """Return the other series that a forecast with these settings may use, by name."""
    found = [series_named(table, series, each.name, "inputs") for each in settings.inputs]
    found += [series_named(table, series, name, "market") for name in settings.market]
    implies_market = settings.uses_market and not settings.market
    if implies_market or (settings.uses_baseline and settings.use_curve):
        found += other_tenors(table, series)
    return {each.name: each for each in found}


def doubts_of_others(
    series: Series, origin: Origin, settings: Settings, table: Table | None
) -> Iterator[tuple[str, str]]:
    """Yield each companion's name with each doubt about it, as it stood at the origin."""
    for name, each in companions(series, settings, table).items():
        count = origin.position + 1
        if each.dates is not None and series.dates is not None:
            count = int(np.searchsorted(each.dates, series.dates[origin.position], "right"))
        for doubt in doubts_of(each.part(slice(count))) if count > 1 else ():
            yield name, doubt.partition(" The forecast starts")[0]
