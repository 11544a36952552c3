"""Every setting of a forecast, declared once. Forms, options and checks derive from this."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date
from typing import Any, Literal, cast

from forecaster.errors import ForecasterError
from forecaster.instruments.quotes import Quotes, QuotesValidator
from forecaster.params.parameters import Parameters, parameter, parameters_of
from forecaster.params.validators import (
    Choice,
    DateOrPosition,
    Days,
    Flag,
    Float,
    IndexName,
    Input,
    Inputs,
    Integer,
    Lags,
    Names,
    NetworkShape,
    Validator,
    WeightDecay,
)
from forecaster.settings.horizon import Horizon, HorizonValidator
from forecaster.settings.target import Target

MOST_OBSERVATIONS = 1_000_000
USUAL_NETWORK, USUAL_WINDOW = (10, 5, 1), 1500
HORIZONS_IN_A_WINDOW = 12
PRESETS: dict[str, dict[str, Any]] = {
    "recommended": {
        "baseline": True,
        "lag_step": "widening",
        "target": Target.CHANGE,
        "lagged": "changes",
        "direct": True,
        "error": "robust",
        "weight_decay": "auto",
        "wrap": True,
        "error_scale": "learnt",
    },
    "paper": {
        "baseline": False,
        "lag_step": 3,
        "target": Target.LEVEL,
        "lagged": "levels",
        "direct": False,
        "error": "squared",
        "weight_decay": 1e-5,
        "wrap": False,
        "error_scale": "volatility",
    },
}


def _advanced(default: Any, label: str, validator: Validator, help: str, **more: Any) -> Any:
    return parameter(default, label, validator, help, advanced=True, **more)


@dataclass(frozen=True)
class Settings(Parameters):
    """None leaves a field to the preset or the data."""

    as_of: date | int | None = parameter(
        None,
        "As of",
        DateOrPosition(),
        "Use nothing dated later than this; for an undated series, give an observation's number.",
        unset="last date",
    )
    horizon: Horizon | None = parameter(
        None,
        "Horizon",
        HorizonValidator(),
        "How far ahead to forecast: observations (63), a tenor (3M), a date, or to the fixing of a "
        "contract (3x6, IMM1).",
        unset="3M",
    )
    preset: str = parameter(
        "recommended",
        "Preset",
        Choice(tuple(PRESETS)),
        "Recommended fits the networks to what a baseline misses; paper fits them alone, to "
        "levels, by least squares.",
    )
    network: tuple[int, ...] | None = parameter(
        None,
        "Network",
        NetworkShape(),
        "The number of lags, of units in each hidden layer, and 1. Unless it is set, a short "
        "history gets a smaller one.",
        unset="10-5-1",
    )
    lag_step: int | str | None = parameter(
        None,
        "Lag step",
        Integer(1, 10_000, "widening"),
        "Observations between one lag and the next; widening lags grow by a constant factor.",
    )
    replicates: int = parameter(
        100,
        "Replicates",
        Integer(10, 5000),
        "How many networks to fit, each to its own resample of the history.",
    )
    inputs: tuple[Input, ...] = parameter(
        (),
        "More inputs",
        Inputs(),
        "Other series that the networks see, such as the next tenor; NAME@0,5,21 gives one its own "
        "lags.",
        unset="none",
        option="input",
    )
    events: tuple[date, ...] = parameter(
        (),
        "Events",
        Days(),
        "Scheduled dates, such as central-bank meetings; the networks see how many lie inside the "
        "horizon.",
        unset="none",
    )
    quotes: Quotes | None = parameter(
        None,
        "Quotes",
        QuotesValidator(),
        "The day's swaps, futures, FRAs or deposits of the series' index, as in 0x3=1.44, "
        "SR3U3=94.6, 2Y=3.9; the forecast starts from the curve that they make.",
        unset="none",
        refits=False,
    )
    baseline: bool | None = _advanced(
        None,
        "Baseline",
        Flag(),
        "Start from what rates in this state usually do, and fit the networks to the rest.",
    )
    network_weight: float | None = _advanced(
        None,
        "Network weight",
        Float(0, 1),
        "The networks' say in the outcome, from 0 to 1. It is a fifth, or more if they earn it.",
        unset="as earned",
        refits=False,
    )
    use_curve: bool = _advanced(
        True,
        "Other tenors",
        Flag(),
        "Let the baseline see the file's other tenors.",
        option="curve",
    )
    window: int | None = _advanced(
        None,
        "Window",
        Integer(20, MOST_OBSERVATIONS),
        "Fit on this many of the latest observations, counted before lagging. Unless it is set, "
        "it is 1,500, or twelve horizons if that is more.",
        unset="auto",
    )
    lags: tuple[int, ...] | None = _advanced(
        None,
        "Listed lags",
        Lags(),
        "Observations back from the as-of date; these replace the network's first number and the "
        "lag step.",
        unset="evenly spaced",
    )
    activation: Literal["tanh", "logistic"] = _advanced(
        "tanh", "Activation", Choice(("tanh", "logistic")), "The hidden units' transfer function."
    )
    target: Target | None = _advanced(
        None,
        "Target",
        Choice(tuple(Target)),
        "What the networks predict: the change divided by current volatility, the level, or the "
        "gap between the fixing and what the market expected.",
    )
    expectation: str = _advanced(
        "deposits",
        "Expectation",
        Choice(("deposits", "quotes", "futures")),
        "For the gap: whether the market's rate is implied by deposit rates, quoted as a forward, "
        "or 100 less a futures price.",
    )
    market: tuple[str, ...] = _advanced(
        (),
        "Market",
        Names(),
        "For the gap: the series with the quotes, the futures prices or the deposit rates.",
        unset="other tenors",
    )
    index: str | None = _advanced(
        None,
        "Index",
        IndexName(),
        "Whose conventions date a contract, such as EURIBOR or SOFR.",
        unset="by the series",
    )
    lagged: str | None = _advanced(
        None,
        "Lagged as",
        Choice(("changes", "levels")),
        "What the networks see: the change since each lag, over volatility, or its level.",
    )
    direct: bool | None = _advanced(
        None, "Direct links", Flag(), "Also connect each input straight to the output."
    )
    error: str | None = _advanced(
        None,
        "Error",
        Choice(("robust", "squared")),
        "Robust (Huber's) error lets a large miss count less than its square.",
    )
    weight_decay: float | str | None = _advanced(
        None,
        "Weight decay",
        WeightDecay(),
        "Penalty on the squared weights; auto lightens it only where that does clearly better.",
    )
    error_scale: str | None = _advanced(
        None,
        "Error scale",
        Choice(("learnt", "volatility")),
        "Past errors are rescaled to today by volatility alone, or also by what has foretold their "
        "size.",
    )
    count_events: bool = _advanced(
        True, "Count events", Flag(), "Use the events as an input; otherwise only mark them."
    )
    iterations: int | None = _advanced(
        None,
        "Iterations",
        Integer(1, 100_000),
        "The most steps of one fit; by default 1,000, or 600 with several hidden layers.",
        unset="auto",
    )
    block_length: int | None = _advanced(
        None,
        "Block length",
        Integer(1, 500_000),
        "Consecutive rows that are resampled together; by default at least the horizon.",
        unset="auto",
    )
    wrap: bool | None = _advanced(
        None,
        "Wrap blocks",
        Flag(),
        "Let blocks run from the newest row round to the oldest, so that all are drawn as often.",
    )
    seed: int = _advanced(
        0, "Seed", Integer(0, 2**31 - 1), "Fixes the resamples and the starting weights."
    )
    linkage: Literal["ward", "complete", "average", "single"] | None = _advanced(
        None,
        "Linkage",
        Choice(("ward", "complete", "average", "single")),
        "Ward's joins the clusters that add the least spread. The others go by their farthest, "
        "average or nearest members.",
        refits=False,
    )
    stuck: str = _advanced(
        "drop",
        "Stuck fits",
        Choice(("drop", "replace")),
        "Drop clusters of stuck fits, or replace each stuck fit by its restart from the best one.",
        refits=False,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.market and self.target is None:
            object.__setattr__(self, "target", Target.GAP)
        if self.market and not self.uses_market:
            raise ForecasterError("A market is for the gap target. Use that, or none.", "market")

    @property
    def uses_market(self) -> bool:
        """Return whether the target is the gap to the market's rate."""
        return self.target is Target.GAP

    @property
    def full_target(self) -> Target:
        """Return the target, which is the preset's unless the user has chosen one."""
        return self.target or self.preset_values["target"]

    @property
    def uses_baseline(self) -> bool:
        """Return whether the networks are fitted to a baseline's errors. Those are of changes."""
        wanted = self.preset_values["baseline"] if self.baseline is None else self.baseline
        return wanted and self.full_target is Target.CHANGE

    @property
    def as_of_day(self) -> date | None:
        """Return the as-of date, if one is set and it is a date."""
        return self.as_of if isinstance(self.as_of, date) else None

    @property
    def shape(self) -> tuple[int, ...]:
        """Return the network, as it is for a history that is long enough."""
        return self.network or USUAL_NETWORK

    @property
    def most_iterations(self) -> int:
        """Return the limit of one fit. A deep network gets fewer steps, as each costs more."""
        return self.iterations or (600 if len(self.shape) > 3 else 1000)

    def window_for(self, horizon: int) -> int:
        """Return the window for a horizon of so many observations."""
        grows = self.preset != "paper"
        return self.window or max(USUAL_WINDOW, grows * HORIZONS_IN_A_WINDOW * horizon)

    @property
    def preset_values(self) -> dict[str, Any]:
        """Return the preset's values. In both, a gap is forecast from past gaps as they are."""
        values = PRESETS[self.preset] | ({"lagged": "levels"} if self.uses_market else {})
        if self.baseline:
            values["target"] = Target.CHANGE
        elif self.target not in (None, Target.CHANGE):
            values["baseline"] = False
        # Ward's gives even clusters of views. The paper's sets a few stuck fits apart.
        has_views = values["baseline"] if self.baseline is None else self.baseline
        values["linkage"] = "ward" if has_views else "complete"
        return values

    def with_preset_values(self) -> "Settings":
        preset = self.preset_values
        return replace(self, **{k: v for k, v in preset.items() if getattr(self, k) is None})

    def with_preset(self, preset: str) -> "Settings":
        """With all its own values. The gap is no preset's, and stays."""
        plain: dict[str, Any] = dict.fromkeys(PRESETS[preset])
        plain["target"] = Target.GAP if self.uses_market else None
        return replace(self, preset=preset, **plain)

    def without_quotes(self) -> "Settings":
        return replace(self, quotes=None) if self.quotes else self

    def without_gap(self) -> "Settings":
        return self.changed("target", None) if self.uses_market else self

    def changed(self, name: str, value: Any) -> "Settings":
        """Another preset brings all its own values. Setting one of those again is no override."""
        leaves_gap = name == "target" and value != Target.GAP
        old = replace(self, market=()) if leaves_gap else self
        if name == "market" and value:
            old = replace(self, target=Target.GAP)
        new = replace(old, **{name: value})
        if name == "lags" and new.lags:
            return replace(new, network=(len(new.lags), *new.shape[1:]))
        if name == "network" and new.lags and new.network and len(new.lags) != new.network[0]:
            message = f"There are {len(new.lags)} listed lags. Begin with that, or empty the list."
            raise ForecasterError(message, name)
        preset = new.preset_values
        if new.preset != self.preset:
            return new.with_preset(new.preset)
        if name in preset and getattr(new, name) == preset[name]:
            return replace(new, **{name: cast(Any, None)})
        return new

    def with_changes(self, changes: Mapping[str, Any]) -> "Settings":
        """The preset goes first, since it resets the settings that it has values for."""
        settings = self
        for name in sorted(changes, key=lambda name: name != "preset"):
            settings = settings.changed(name, changes[name])
        return settings


PARAMETERS = parameters_of(Settings)
