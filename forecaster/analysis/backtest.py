"""A walk forward through history: what was forecast at each origin, and how that turned out."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from forecaster.analysis.origin import Origin, Outcome
from forecaster.analysis.plans import Plan
from forecaster.analysis.scores import Scores, crps, score
from forecaster.analysis.settings import Settings
from forecaster.data.series import Series
from forecaster.model.network import Floats

MODELS = {
    "kept": "Kept networks",
    "all": "All networks",
    "linear": "Linear",
    "no_change": "No change",
    "forward": "Forward",
    "adjusted": "Forward + mean error",
}


@dataclass(frozen=True, eq=False)
class Step:
    origin: Origin
    outcome: Outcome | None
    quantiles: dict[str, Floats]  # by model
    means: dict[str, float]
    is_linear: bool = True
    dropped: bool = False  # whether the selection left any member out
    stood_still: bool = False  # nothing could be fitted, so every model is no change


@dataclass(frozen=True, eq=False)
class Backtest:
    series: Series
    settings: Settings
    plan: Plan
    positions: range  # of all origins that were planned
    steps: tuple[Step, ...]  # those done, in order
    skipped: tuple[str, ...] = ()  # why each origin that could not be forecast was left out

    def settings_at(self, origin: Origin) -> Settings:
        window = origin.position + 1 if self.plan.growing else self.settings.window
        return replace(self.settings, as_of=origin.as_of, window=window)

    def is_for(self, series: Series, settings: Settings) -> bool:
        """The as-of date does not matter, nor the window if this one grew."""
        window = self.settings.window if self.plan.growing else settings.window
        return (
            series is self.series and replace(settings, as_of=None, window=window) == self.settings
        )

    @property
    def has_market(self) -> bool:
        """Whether the forward is among the rivals. Its mean is then the market's rate."""
        return self.settings.target == "gap"

    @cached_property
    def scored(self) -> list[Step]:
        return [step for step in self.steps if step.outcome]

    @cached_property
    def actual(self) -> Floats:
        return np.array([step.outcome.value for step in self.scored if step.outcome])

    def quantiles(self, model: str) -> Floats:
        return np.array([step.quantiles[model] for step in self.scored])

    def losses(self, model: str) -> Floats:
        return crps(self.quantiles(model), self.actual)

    @cached_property
    def overlap(self) -> float:
        """The horizon, in origins."""
        horizon = np.mean([step.origin.horizon for step in self.scored])
        return max(1.0, float(horizon) / self.positions.step)

    @property
    def independent(self) -> int:
        return int(len(self.scored) / self.overlap)

    @cached_property
    def scores(self) -> dict[str, Scores]:
        ours, found = self.quantiles("kept"), {}
        last = np.array([step.means["no_change"] for step in self.scored])
        for model in self.scored[0].quantiles:
            means = np.array([step.means[model] for step in self.scored])
            found[model] = score(
                self.quantiles(model), means, ours, last, self.actual, self.overlap
            )
        return found
