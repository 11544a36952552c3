"""The result of a model search."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from forecaster.analysis.backtest import Backtest
from forecaster.analysis.plans import Grid
from forecaster.analysis.settings import Settings
from forecaster.data.series import Series


class Candidate(NamedTuple):
    preset: str
    units: int
    lags: int
    lag_step: int | str

    def applied_to(self, settings: Settings) -> Settings:
        """With the preset's own values, so that all candidates start alike."""
        plain = settings.with_preset(self.preset)
        shaped = replace(plain, network=(self.lags, self.units, 1), lags=None)
        return shaped.changed("lag_step", self.lag_step)

    def __str__(self) -> str:
        step = (
            f"step {self.lag_step}" if isinstance(self.lag_step, int) else f"{self.lag_step} lags"
        )
        return f"{self.lags}-{self.units}-1, {step}, {self.preset}"


@dataclass(frozen=True, eq=False)
class Search:
    series: Series
    settings: Settings  # that the candidates vary
    plan: Grid
    positions: range  # of the origins that choose
    ratios: dict[Candidate, float | None]  # CRPS over no change's; None where the data is too short
    final: Backtest | None = None  # of the winner, on a stretch that played no part in choosing it

    @property
    def ranking(self) -> list[tuple[Candidate, float]]:
        """Of those that are equal to three decimals, the smaller network comes first."""
        scored = [(each, ratio) for each, ratio in self.ratios.items() if ratio is not None]
        return sorted(scored, key=lambda pair: (round(pair[1], 3), pair[0].lags * pair[0].units))

    def is_for(self, series: Series, settings: Settings) -> bool:
        """Applying a candidate does not outdate the search."""
        settings = replace(settings, as_of=None)
        applied = (each.applied_to(self.settings) for each in self.ratios)
        return series is self.series and (settings == self.settings or settings in applied)

    def chose(self, settings: Settings) -> bool:
        """Whether these settings are a candidate's, in all that the search varied."""
        (lags, *hidden, _), step = settings.network, settings.with_preset_values().lag_step
        return (settings.preset, *hidden, lags, step) in self.ratios
