"""The settings of a backtest and of a model search."""

from dataclasses import dataclass
from datetime import date

from forecaster.analysis.declaration import Checked, setting
from forecaster.analysis.kinds import Choice, Flag, Moment, Several, Whole
from forecaster.analysis.settings import DECLARED, PRESETS

ORIGINS = 250  # of a backtest, unless the plan says how far apart they are


@dataclass(frozen=True)
class Plan(Checked):
    first: date | int | None = setting(
        None,
        "From",
        Moment(),
        "The first origin.",
        unset="a full window",
        option="from",
    )
    last: date | int | None = setting(
        None, "To", Moment(), "The last origin, at the latest.", unset="last outcome", option="to"
    )
    every: int | None = setting(
        None,
        "Every",
        Whole(1, 100_000),
        "Observations from one origin to the next.",
        unset=f"for {ORIGINS} origins",
    )
    growing: bool = setting(
        False, "Growing", Flag(), "Fit on all history up to each origin, not on a rolling window."
    )


@dataclass(frozen=True)
class Grid(Checked):
    try_lags: tuple[int, ...] = setting(
        (5, 10, 20), "Lags", Several(Whole(1, 100)), "Numbers of lags to compare."
    )
    try_steps: tuple[int | str, ...] = setting(
        ("widening", 1, 3), "Lag steps", Several(DECLARED["lag_step"].kind), "Lag steps to compare."
    )
    try_units: tuple[int, ...] = setting(
        (2, 5), "Hidden units", Several(Whole(1, 50)), "Sizes of the hidden layer to compare."
    )
    try_presets: tuple[str, ...] = setting(
        tuple(PRESETS), "Presets", Several(Choice(tuple(PRESETS))), "Presets to compare."
    )
    origins: int = setting(
        24, "Origins", Whole(5, 2000), "At how many past dates each candidate is refitted."
    )
