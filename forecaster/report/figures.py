"""How a series' levels and differences are written."""

from __future__ import annotations

import math
from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING

from forecaster.analysis.origin import Moment
from forecaster.data.series import IN_PERCENT

if TYPE_CHECKING:
    from forecaster.analysis.run import Run


@dataclass(frozen=True)
class Figures:
    factor: float  # from the series' values to the levels shown
    unit: str
    decimals: int

    @classmethod
    def as_in_file(cls, run: Run) -> Figures:
        return cls(1.0, "", _decimals(run.outcome.standard_deviation, 3))

    @classmethod
    def for_reading(cls, run: Run) -> Figures:
        """Rates in percent, whatever the file's unit."""
        factor = IN_PERCENT.get(run.series.unit)
        decimals = _decimals((factor or 1) * run.outcome.standard_deviation, 2)
        return cls(factor, "%", max(2, min(decimals, 4))) if factor else cls(1.0, "", decimals)

    def rounded(self, value: float) -> float:
        """The nearest value that is written in full."""
        return round(self.factor * value, self.decimals) / self.factor

    def number(self, value: float, extra: int = 0) -> str:
        return f"{self.factor * value:z.{self.decimals + extra}f}"

    def level(self, value: float, extra: int = 0) -> str:
        return f"{self.number(value, extra)}\N{NO-BREAK SPACE}{self.unit}".strip()

    def range(self, low: float, high: float, extra: int = 0) -> str:
        return f"{self.number(low, extra)} to {self.level(high, extra)}"

    def difference(self, value: float) -> str:
        if self.unit:
            return f"{100 * self.factor * value:z.{self.decimals - 1}f}\N{NO-BREAK SPACE}bp"
        return self.number(value, 1)


def _decimals(spread: float, digits: int) -> int:
    """Enough to show this many digits of the spread."""
    return min(max(digits - 1 - math.floor(math.log10(spread or 1)), 0), 12)


def day(moment: Moment) -> str:
    if isinstance(moment, date):
        return f"{moment.day} {_MONTHS[moment.month - 1]} {moment.year}"
    return f"observation {moment:,}"


def on(moment: Moment) -> str:
    return f"{'on' if isinstance(moment, date) else 'at'} {day(moment)}"


def chance(probability: float) -> str:
    """The history cannot vouch for finer odds than one in a hundred."""
    percent = round(100 * probability)
    return f"{'< 1' if percent < 1 else '> 99' if percent > 99 else percent}\N{NO-BREAK SPACE}%"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


# strftime would follow the system's language, in the middle of an English sentence.
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
