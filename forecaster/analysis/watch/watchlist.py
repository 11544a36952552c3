"""What a desk watches: a row for each series and contract, or series and horizon."""

from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from forecaster.analysis.desk.ticket import Ticket
from forecaster.analysis.selection import Selection
from forecaster.analysis.settings import Settings
from forecaster.data.series import Unit
from forecaster.model.network import Floats, Network


@dataclass(frozen=True)
class Topic:
    """What is forecast, and how. The archive files by it, so no edit can mix two histories."""

    series: str
    source: str  # its title, as a series of another file may come to have the same name
    unit: Unit
    settings: Settings  # without an as-of date
    ticket: Ticket | None  # with only what dates the contract

    @property
    def term(self) -> str:
        return self.ticket.term if self.ticket else str(self.settings.horizon or "3M")


class Quote(NamedTuple):
    """As rates in percent, for a future too."""

    low: float
    high: float
    typed: date

    @property
    def middle(self) -> float:
        return (self.low + self.high) / 2


class Pace(NamedTuple):
    """What the size of an error, and the chance of no move, went with on one day."""

    horizon: int
    size: float
    frequency: float  # of moves, in a series of steps


@dataclass(frozen=True, eq=False)
class Networks:
    """As much of a run as it takes to forecast from other inputs."""

    fitted: date  # its as-of date
    target: str
    network: Network
    weights: Floats  # [member, weight]
    selection: Selection
    lags: tuple[int, ...]
    columns: tuple[tuple[str, str], ...]
    usual_spreads: dict[str, float]
    input_mean: Floats
    input_scale: Floats
    input_range: Floats  # [low or high, column], scaled
    target_mean: float
    target_scale: float
    errors: Floats
    standstill: float  # the chance of no move
    pace: Pace


@dataclass(frozen=True)
class Watch:
    topic: Topic
    keeps: bool = False  # its networks and selection; otherwise it refits
    networks: Networks | None = None  # where it keeps them, from its first fit
    quote: Quote | None = None
