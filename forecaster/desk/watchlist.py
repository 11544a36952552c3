"""What a desk watches: a row for each series and contract, or series and horizon."""

from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from forecaster.data.series import Unit
from forecaster.desk.ticket import Ticket
from forecaster.models.ensemble.fitted import FittedEnsemble
from forecaster.settings.forecast import Settings
from forecaster.settings.horizon import USUAL_HORIZON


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
        return str(self.ticket.term if self.ticket else self.settings.horizon or USUAL_HORIZON)


class Quote(NamedTuple):
    """A typed bid and offer, as rates in percent, for a future too."""

    low: float
    high: float
    typed: date

    @property
    def middle(self) -> float:
        return (self.low + self.high) / 2


@dataclass(frozen=True)
class Watch:
    """One row of the watchlist."""

    topic: Topic
    keeps: bool = False  # its networks and selection; otherwise it refits
    networks: FittedEnsemble | None = None  # where it keeps them, from its first fit
    quote: Quote | None = None

    def quote_on(self, day: date) -> Quote | None:
        """Return its quote if that was typed on a day, as it counts on no other."""
        return self.quote if self.quote and self.quote.typed == day else None
