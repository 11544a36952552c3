"""One date of a fan chart."""

from collections.abc import Sequence
from dataclasses import dataclass

from forecaster.analysis.forecast import Forecast
from forecaster.analysis.origin import Origin
from forecaster.analysis.scores import LEVELS
from forecaster.model.network import Floats


@dataclass(frozen=True, eq=False)
class Rib:
    origin: Origin
    quantiles: Floats  # at LEVELS
    occasion: str  # such as "month end", or nothing


def with_main(forecast: Forecast, ribs: Sequence[Rib]) -> list[Rib]:
    """In order of date, with the forecast itself as the user has selected it."""
    if forecast.has_density:
        ribs = [*ribs, Rib(forecast.run.origin, forecast.outcome.kept.quantile(LEVELS), "horizon")]
    return sorted(ribs, key=lambda rib: rib.origin.horizon)
