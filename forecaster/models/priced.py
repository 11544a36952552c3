"""The outcome around a price, and the parts by which a model or a view departs from that.

Rates are in percent.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
import scipy

from forecaster.arrays import Floats
from forecaster.features.design_matrix import DesignMatrix
from forecaster.features.history import History
from forecaster.features.price_errors import PriceRisk
from forecaster.features.todays_market import Priced, quoted_price
from forecaster.instruments.conventions import named_in
from forecaster.instruments.market import QUOTED, Price
from forecaster.models.baseline.outcome import earned_weight
from forecaster.models.baseline.pooled import Shape
from forecaster.models.distributions import (
    SCORES,
    OutcomeDensity,
    QuantileDensity,
    normal_levels,
)
from forecaster.models.fitting.cross_validation import Validated
from forecaster.models.policy.inputs import bank_setting, is_overnight_rate
from forecaster.models.policy.outcome import MeetingOutcome, evidence_at, odds_by_quotes, outcome_by

DEGREES = 4  # of freedom, of Student's t
MARGIN = 0.25  # below the floor, that the 5 % quantile may reach


class Earned(NamedTuple):
    """The shares of a gap's forecast that have beaten the market's past rates out of sample."""

    premium: float = 0.0
    networks: float = 0.0


NOTHING_EARNED = Earned()


class Leaning(NamedTuple):
    """How far a forecast would depart from a price, whatever that price is."""

    believed: float | None = None  # the mean by a model that has seen the implied forward
    premium: float = 0.0  # the usual gap to the quotes, as far as it is earned
    networks: float = 0.0  # likewise
    on_quotes: bool = False  # whether it met rates that could be dealt at, or only implied ones
    view: float = 0.0  # the user's
    uncertainty: tuple[float, float] = (0.0, 0.0)  # the model's 90 % interval, about its mean
    reach: float | None = None  # half the 90 % range of its errors, where they are a quote's
    by_odds: float = 0.0  # the part of the view that the user's odds at the meetings give

    def with_odds(self, shift: float) -> "Leaning":
        """Return it with this as the effect of the user's odds, in place of any earlier one."""
        return self._replace(view=self.view - self.by_odds + shift, by_odds=shift)


class Parts(NamedTuple):
    """A price and the model's departures from it, which add up to its mean."""

    price: float
    premium: float
    networks: float
    is_earned: bool  # whether they have been earned against rates that could be dealt at

    @property
    def mean(self) -> float:
        return self.price + self.premium + self.networks


class Anchor(NamedTuple):
    """All that a contract's figures rest on. Another price takes no new fit."""

    price: Price | None
    risk: PriceRisk
    leaning: Leaning
    moves: tuple[float, ...] = ()  # from the mean at `normal_levels`, where the meetings give them

    @property
    def parts(self) -> Parts:
        """Return the departures that hold for this kind of price.

        What was learnt about implied forwards says nothing of a quote. Nor is it an edge, since
        nobody deals at them.
        """
        price, leaning = self.price, self.leaning
        assert price
        if price.rests_on_quotes or leaning.on_quotes:
            earned = (leaning.premium, leaning.networks) if leaning.on_quotes else (0.0, 0.0)
            return Parts(price.rate, *earned, price.source in QUOTED and any(earned))
        if leaning.believed is None:
            return Parts(price.rate, 0.0, 0.0, False)
        return Parts(price.rate, leaning.believed - price.rate, leaning.networks, False)

    def outcome(self) -> OutcomeDensity:
        """Return the model's outcome."""
        assert self.price
        if self.moves:
            return QuantileDensity(self.parts.mean, np.array(self.moves))
        return outcome_around(self.price, self.risk, self.parts.mean, reach=self.leaning.reach)

    def is_clear_of(self, quote: float) -> bool:
        """Return whether the model has earned an edge that passes a quote and its own doubt."""
        if not self.price or not (parts := self.parts).is_earned:
            return False
        low, high = (parts.mean + each for each in self.leaning.uncertainty)
        return quote < low if parts.mean > parts.price else quote > high


@cache
def _standard_moves() -> Floats:
    """Return the quantiles of a move whose 90 % range is from -1 to 1."""
    return scipy.special.stdtrit(DEGREES, normal_levels()) / scipy.special.stdtrit(DEGREES, 0.95)


def outcome_around(
    price: Price, risk: PriceRisk, mean: float, percent: float = 1.0, reach: float | None = None
) -> OutcomeDensity:
    """Return the outcome's density, with this mean, in units of so many percent.

    Every priced contract and forecast gets its distribution here. `reach` is half the 90 % range,
    where a history of quotes gives one.
    """
    reach = float(np.hypot(reach or risk.reach(price.rate), price.slack))
    room = max(mean - risk.accrued - risk.share * risk.floor, 0)
    floor = Shape(0, 0, 0, 0, 0, max(room, reach / 2), risk.share * MARGIN)
    moves = floor.move(reach * _standard_moves(), SCORES)
    return QuantileDensity(mean / percent, (moves - QuantileDensity(0, moves).mean) / percent)


def start_from_quotes(history: History) -> Priced | MeetingOutcome | None:
    """Return the price that the settings' quotes give the outcome, or else its meetings' odds."""
    if not history.settings.quotes:
        return None
    odds = odds_by_quotes(history)
    is_whole = odds and np.isfinite(odds.market.rates).all()
    if not is_whole and _takes_a_price(history) and (price := quoted_price(history)):
        return price
    return outcome_by(odds, history) if odds else None


def _takes_a_price(history: History) -> bool:
    """Return whether the quotes are of the series itself, and not only of its bank's index."""
    series, settings = history.series, history.settings
    if not history.origin.contract and bank_setting(series) and not is_overnight_rate(series):
        return False
    return bool(settings.index or named_in(series) or not history.shared(evidence_at))


def quoted_density(start: Priced | MeetingOutcome, view: float, percent: float) -> OutcomeDensity:
    """Return the outcome by the quotes and a view, in units of so many percent."""
    if isinstance(start, MeetingOutcome):
        return start.density(view / percent)
    return outcome_around(*start, start.price.rate + view, percent)


def earned_against_market(design: DesignMatrix, held_out: Validated) -> Earned:
    """Judge a gap's usual premium and its networks, each on gaps that it had not seen."""
    gaps, rows = design.gaps, np.arange(len(design.target) - design.horizon)
    so_far = np.cumsum(gaps)[rows] / (rows + 1)  # as known a horizon later
    premium = earned_weight(gaps[design.horizon :], so_far, design.horizon, least=0)
    rest = design.target[held_out.rows]
    networks = earned_weight(rest, held_out.forecasts, design.horizon, least=0)
    return Earned(premium, networks)
