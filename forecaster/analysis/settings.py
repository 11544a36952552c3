"""Every setting of a forecast, declared once. Forms, options and checks derive from this."""

from dataclasses import dataclass, field, fields, replace
from datetime import date
from typing import Any, Literal, cast

from forecaster.analysis.kinds import Choice, Decay, Flag, Horizon, Kind, Lags, Origin, Shape, Whole
from forecaster.errors import ForecasterError

PRESETS: dict[str, dict[str, Any]] = {
    "recommended": {
        "target": "change",
        "lagged": "changes",
        "direct": True,
        "error": "robust",
        "weight_decay": "auto",
        "wrap": True,
    },
    "paper": {
        "target": "level",
        "lagged": "levels",
        "direct": False,
        "error": "squared",
        "weight_decay": 1e-5,
        "wrap": False,
    },
}


@dataclass(frozen=True)
class Declaration:
    label: str
    kind: Kind
    help: str
    unset: str = ""  # what None stands for, where the preset does not say
    advanced: bool = False
    refits: bool = True  # whether a change makes other networks


def _setting(default: Any, label: str, kind: Kind, help: str, **more: Any) -> Any:
    return field(default=default, metadata={"declared": Declaration(label, kind, help, **more)})


def _advanced(default: Any, label: str, kind: Kind, help: str, **more: Any) -> Any:
    return _setting(default, label, kind, help, advanced=True, **more)


@dataclass(frozen=True)
class Settings:
    """Each field also takes its value as text. None leaves it to the preset or the data."""

    as_of: date | int | None = _setting(
        None,
        "As of",
        Origin(),
        "Use nothing dated later than this; for an undated series, give an observation's number.",
        unset="last date",
    )
    horizon: int | str | date | None = _setting(
        None,
        "Horizon",
        Horizon(),
        "How far ahead to forecast: observations (63), a tenor (3M) or a date.",
        unset="3M",
    )
    preset: str = _setting(
        "recommended",
        "Preset",
        Choice(tuple(PRESETS)),
        "Recommended fits scaled changes, robustly and with shrinkage; paper fits levels by least "
        "squares.",
    )
    network: tuple[int, ...] = _setting(
        (10, 5, 1), "Network", Shape(), "The number of lags, of units in each hidden layer, and 1."
    )
    lag_step: int = _setting(
        3, "Lag step", Whole(1, 10_000), "Observations between one lag and the next."
    )
    replicates: int = _setting(
        100,
        "Replicates",
        Whole(10, 5000),
        "How many networks to fit, each to its own resample of the history.",
    )
    window: int = _advanced(
        1500,
        "Window",
        Whole(20, 1_000_000),
        "Fit on this many of the latest observations, counted before lagging.",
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
    target: str | None = _advanced(
        None,
        "Target",
        Choice(("change", "level")),
        "What the networks predict: the change divided by current volatility, or the level.",
    )
    lagged: str | None = _advanced(
        None,
        "Inputs",
        Choice(("changes", "levels")),
        "What they see: the change since each lag, divided by current volatility, or its level.",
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
        Decay(),
        "Penalty on the squared weights; auto chooses it by cross-validation.",
    )
    iterations: int = _advanced(
        600, "Iterations", Whole(1, 100_000), "The most steps that one fit may take."
    )
    block_length: int | None = _advanced(
        None,
        "Block length",
        Whole(1, 500_000),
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
        0, "Seed", Whole(0, 2**31 - 1), "Fixes the resamples and the starting weights."
    )
    linkage: Literal["complete", "average", "single"] = _advanced(
        "complete",
        "Linkage",
        Choice(("complete", "average", "single")),
        "Whether two clusters are as far apart as their farthest, average or nearest members.",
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
        for each in fields(self):
            value, declared = getattr(self, each.name), DECLARED[each.name]
            try:
                checked = each.default if value is None else declared.kind.read(value)
            except ValueError as problem:
                message = f'{declared.label} {problem}, not "{str(value)[:40]}".'
                raise ForecasterError(message, each.name) from None
            object.__setattr__(self, each.name, checked)

    def with_preset_values(self) -> "Settings":
        preset = PRESETS[self.preset]
        return replace(self, **{k: v for k, v in preset.items() if getattr(self, k) is None})

    def changed(self, name: str, value: Any) -> "Settings":
        """Another preset brings all its own values. Setting one of those again is no override."""
        new = replace(self, **{name: value})
        preset = PRESETS[new.preset]
        if new.preset != self.preset:
            return replace(new, **dict.fromkeys(preset, cast(Any, None)))
        if name in preset and getattr(new, name) == preset[name]:
            return replace(new, **{name: cast(Any, None)})
        return new

    def fits_alike(self, other: "Settings") -> bool:
        refitting = (name for name, declared in DECLARED.items() if declared.refits)
        return all(getattr(self, name) == getattr(other, name) for name in refitting)


DECLARED: dict[str, Declaration] = {f.name: f.metadata["declared"] for f in fields(Settings)}
