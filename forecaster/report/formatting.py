"""How a series' levels and differences are written."""

import math
from dataclasses import dataclass
from datetime import date
from typing import Self

from forecaster.data.series import IN_PERCENT, Series
from forecaster.evaluation.backtest import Backtest
from forecaster.features.origin import Moment
from forecaster.models.ensemble.run import Run

NONE = "\N{EN DASH}"  # stands where there is no number


@dataclass(frozen=True)
class NumberFormat:
    """The unit and the decimals in which a series is shown."""

    factor: float  # from the series' values to the levels shown
    unit: str
    decimals: int

    @classmethod
    def as_in_file(cls, spread: float) -> Self:
        """Return a format in the file's own unit, for an outcome with this spread."""
        return cls(1.0, "", _decimals(spread, 3))

    @classmethod
    def for_reading(cls, series: Series, spread: float) -> Self:
        """Return a format with rates in percent, and large amounts in millions or billions."""
        if factor := IN_PERCENT.get(series.unit):
            return cls(factor, "%", max(2, min(_decimals(factor * spread, 2), 4)))
        size = abs(series.values[-1]) + spread
        factor, unit = (1e-9, "bn") if size >= 1e9 else (1e-6, "m") if size >= 1e6 else (1.0, "")
        return cls(factor, unit, _decimals(factor * spread, 2))

    @classmethod
    def for_run(cls, run: Run) -> Self:
        """Return the format in which a run's forecast is shown."""
        return cls.for_reading(run.series, run.outcome.standard_deviation)

    @classmethod
    def for_backtest(cls, backtest: Backtest) -> Self:
        """Return the format in which a backtest's scores are shown."""
        return cls.for_reading(backtest.series, backtest.scores[backtest.models[0].name].rmse)

    @property
    def difference_unit(self) -> str:
        """Return the unit of a difference, which is basis points for a rate."""
        return "bp" if self.unit == "%" else self.unit

    @property
    def difference_factor(self) -> float:
        """Return the factor from the series' values to the differences shown."""
        return self.factor * (100 if self.unit == "%" else 1)

    def titled(self, title: str, of_differences: bool = False) -> str:
        """Return a title with the unit after it."""
        return f"{title}, {self.difference_unit if of_differences else self.unit}".rstrip(", ")

    def rounded(self, value: float) -> float:
        """Return the nearest value that is written in full."""
        return round(self.factor * value, self.decimals) / self.factor

    def number(self, value: float, extra: int = 0) -> str:
        """Write a level without its unit, and with `extra` decimals."""
        return f"{self.factor * value:z.{self.decimals + extra}f}"

    def level(self, value: float, extra: int = 0) -> str:
        """Write a level with its unit."""
        return f"{self.number(value, extra)}\N{NO-BREAK SPACE}{self.unit}".strip()

    def range(self, low: float, high: float, extra: int = 0) -> str:
        """Write a range of levels."""
        return f"{self.number(low, extra)} to {self.level(high, extra)}"

    def difference(self, value: float) -> str:
        """Write a difference with its unit."""
        decimals = self.decimals + (-1 if self.unit == "%" else 1)
        number = f"{self.difference_factor * value:z.{decimals}f}"
        return f"{number}\N{NO-BREAK SPACE}{self.difference_unit}".strip()

    def move(self, value: float) -> str:
        """Write a difference with its sign. From 10 bp on, a rate's is in whole basis points."""
        size = self.difference(abs(value))
        if self.unit == "%" and abs(self.difference_factor * value) >= 9.95:
            size = f"{abs(self.difference_factor * value):.0f}\N{NO-BREAK SPACE}bp"
        return size if size == self.difference(0) else f"{'+' if value > 0 else '-'}{size}"


def _decimals(spread: float, digits: int) -> int:
    """Return enough decimals to show this many digits of the spread."""
    return min(max(digits - 1 - math.floor(math.log10(spread or 1)), 0), 12)


def day(moment: Moment) -> str:
    """Write a date, or the number of an undated observation."""
    if isinstance(moment, date):
        return f"{moment.day} {_MONTHS[moment.month - 1]} {moment.year}"
    return f"observation {moment:,}"


def on(moment: Moment) -> str:
    """Write a date or an observation with its preposition."""
    return f"{'on' if isinstance(moment, date) else 'at'} {day(moment)}"


def chance(probability: float) -> str:
    """Write a probability in whole percent, as the history cannot vouch for finer odds."""
    whole = round(100 * probability)
    return f"{'< 1' if whole < 1 else '> 99' if whole > 99 else whole}\N{NO-BREAK SPACE}%"


def percent(share: float) -> str:
    """Write a share in whole percent."""
    return f"{100 * share:.0f}\N{NO-BREAK SPACE}%"


def listed(items: list[str]) -> str:
    """Join words with commas and a last "and"."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def counted(count: int, noun: str) -> str:
    """Write a count with its noun, in the singular or the plural."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


# strftime would follow the system's language, in the middle of an English sentence.
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
