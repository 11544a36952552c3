"""Today's curve for one index, and the price that it gives any contract. Rates are in percent."""

from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np

from forecaster.data.calendar import MONTH, day_of
from forecaster.data.series import Series
from forecaster.errors import ForecasterError
from forecaster.instruments.contract import (
    Contract,
    accrual,
    contract_for,
    first_open_day,
    in_percent,
)
from forecaster.instruments.conventions import Convention
from forecaster.instruments.curve import NEAR, DiscountCurve, bootstrap
from forecaster.instruments.market_columns import TenorCurves
from forecaster.instruments.periods import (
    LONGEST_DEPOSIT,
    QuotedPeriod,
    Quoting,
    fixing_period,
    spot_period,
    usual_quoting,
)
from forecaster.instruments.quotes import NO_QUOTES, MarketQuote, Quotes
from forecaster.instruments.terms import Months, Tenor, is_future, without_trade_date

FARTHEST = 25.0  # percent between a quote's rate and the series', beyond which it is a slip
SAME_TRADE = 4  # days, which span a long weekend
LONGEST_IMPLIED = 60  # months, as no contract ends later
# Quotes are far apart where the later ends over so many times as far off, and so many days later.
FAR_TIMES, FAR_DAYS, PIECES = 4, 120, 12
# A quote of the contract's own, today's quoted curve, a column of quotes, the file's tenors, or
# none of these: an estimate beyond the quotes or in a gap between them.
Source = Literal["typed", "curve", "data", "implied", "estimated"]
QUOTED = ("typed", "curve", "data")  # the sources that can be dealt at


class Price(NamedTuple):
    """The market's rate for a contract."""

    rate: float
    source: Source
    slack: float = 0.0  # how far it may be off for lying between or beyond the quotes
    rests_on_quotes: bool = True  # or on the file's tenors alone, which hold a term premium

    @property
    def market(self) -> float | None:
        """Return the rate, unless it is only an estimate that nothing quotes or implies."""
        return None if self.source == "estimated" else self.rate


class Pillar(NamedTuple):
    """A quote on a curve. Of a period that has begun, the curve has the part still to fix."""

    quote: MarketQuote
    period: QuotedPeriod
    accrued: float = 0.0
    share: float = 1.0

    def rate_on(self, curve: DiscountCurve) -> float:
        """Return the whole period's rate by a curve."""
        return self.accrued + self.share * float(curve.rate(self.period)[0])


def is_hundredfold(large: float, small: float) -> bool:
    """Return whether the ratio is near 100. Between rates under 1 %, any ratio may be real."""
    return large > 1 and 0.7 * large < 100 * small < 1.3 * large


def is_far(rate: float, level: float) -> bool:
    """Return whether a quote's rate must be a slip, or in another unit, beside a series' level."""
    return abs(rate - level) > FARTHEST or is_hundredfold(level, rate)


@dataclass(frozen=True, eq=False)
class Market:
    """What the data says of an index on its last day. Quotes go on top of that."""

    convention: Convention
    fixings: Series  # up to the as-of date
    months: float  # the tenor of a term index's fixings; 0 for an overnight one
    tenors: TenorCurves | None = None
    columns: tuple[MarketQuote, ...] = ()  # the data's own quotes of that day
    steps: tuple[date, ...] = ()  # on which decisions take effect, and a quoted curve steps

    @cached_property
    def as_of(self) -> date:
        assert self.fixings.dates is not None
        return day_of(self.fixings.dates[-1])

    @property
    def last(self) -> float:
        return float(self.fixings.values[-1]) * in_percent(self.fixings)

    @cached_property
    def implied_pillars(self) -> list[Pillar]:
        """Return the file's tenors of the day, if there is one besides the series."""
        if not self.tenors:
            return []
        day, found = np.array([self.as_of], "M8[D]"), []
        for months, rate in self.tenors.rates(day, LONGEST_IMPLIED).items():
            name = Tenor(round(months * MONTH), "D") if months % 1 else Tenor(int(months), "M")
            if np.isfinite(rate[0]):
                quote = MarketQuote(name, float(rate[0]))
                found.append(Pillar(quote, self.tenors.period(day, months)))
        return found if len(found) > (not self.convention.overnight) else []

    @cached_property
    def implied(self) -> DiscountCurve | None:
        """Return the curve that the file's tenors imply, if they imply one."""
        pillars = self.implied_pillars
        curve = self._solved(pillars, [each.quote.rate for each in pillars]) if pillars else None
        return curve if curve and np.isfinite(curve.forwards).all() else None

    def pillars(self, quotes: Quotes) -> list[Pillar]:
        """Return the quotes that bear on the fixings, with the data's own for other periods.

        Left out are those that have fixed, and a term index's contracts on another tenor.
        """
        found: dict[tuple[np.datetime64, np.datetime64], Pillar] = {}
        dated = [(each, NO_QUOTES) for each in self.columns] + [(q, quotes) for q in quotes.items]
        for quote, given in dated:
            if is_far(quote.rate, self.last):
                if given is NO_QUOTES:
                    continue
                message = f"The quote {quote} is far from {self.last:.2f} %. Give it in percent."
                raise ForecasterError(message, "quotes")
            if pillar := self._pillar(quote, given.day or self.as_of, given.quoting):
                start, end = pillar.period.start[0], pillar.period.end[0]
                if given is not NO_QUOTES:  # the data's quote of the day before would make a spike
                    found = {
                        at: each
                        for at, each in found.items()
                        if each.quote in quotes.items
                        or max(abs(at[0] - start), abs(at[1] - end)) >= NEAR
                    }
                found[start, end] = pillar
        return sorted(found.values(), key=lambda each: each.period.end[0])

    def _pillar(self, quote: MarketQuote, day: date, quoting: Quoting | None) -> Pillar | None:
        quoting = quoting or usual_quoting(self.convention)
        if isinstance(quote.instrument, Tenor):
            return Pillar(quote, _spot_period(self.convention, quote.instrument, day, quoting))
        contract = _contract(self.convention, quote.instrument, day)
        is_deposit = contract.rolls and (contract.start_date - day).days < NEAR
        is_other = self.months and abs(contract.days / MONTH - self.months) > 0.5
        if (is_other or contract.fixing_date <= self.as_of) and (
            not is_deposit or is_future(contract.term)
        ):
            return None
        return self._of_contract(contract, quote)

    def _of_contract(self, contract: Contract, quote: MarketQuote) -> Pillar:
        quoting = self.tenors.quoting if self.tenors else usual_quoting(self.convention)
        if not contract.is_compounded or contract.rolls or contract.start_date > self.as_of:
            return Pillar(quote, _period(contract, contract.start_date, quoting))
        period = _period(contract, first_open_day(contract, self.as_of), quoting)
        accrued, share = accrual(self.fixings, contract)
        return Pillar(quote, period, accrued * in_percent(self.fixings), share)

    def _with_fixing(self, pillars: list[Pillar]) -> list[Pillar]:
        """Put a term index's own fixing first, unless a quote says as much."""
        if not self.months:
            return pillars
        quoting = self.tenors.quoting if self.tenors else None
        whole = not self.months % 1
        tenor = Tenor(int(self.months), "M") if whole else Tenor(round(self.months * MONTH), "D")
        own = self._pillar(MarketQuote(tenor, self.last), self.as_of, quoting)
        assert own
        is_told = any(abs(each.period.end[0] - own.period.end[0]) < NEAR for each in pillars)
        return pillars if is_told else [own, *pillars]

    def _solved(
        self, pillars: list[Pillar], rates: list[float], steps: tuple[date, ...] = ()
    ) -> DiscountCurve:
        rest = tuple((r - p.accrued) / p.share for p, r in zip(pillars, rates, strict=True))
        anchor = None if self.months else self.last * 365 / self.convention.basis
        return _bootstrap(self.as_of, tuple(each.period for each in pillars), rest, anchor, steps)

    def _steps(self, pillars: list[Pillar]) -> tuple[date, ...]:
        """Return the bank's steps or, without any, even ones between quotes that are far apart.

        A flat forward there would have the rate leap to the far quote's level straight away.
        """
        ends = sorted((day_of(each.period.end[0]) - self.as_of).days for each in pillars)
        return self.steps or tuple(
            self.as_of + timedelta(near + (far - near) * piece // PIECES)
            for near, far in pairwise(ends if self.months else [0, *ends])
            if far > max(FAR_TIMES * near, near + FAR_DAYS)
            for piece in range(1, PIECES)
        )

    def curve(self, quotes: Quotes = NO_QUOTES) -> DiscountCurve | None:
        """Return the curve that reprices the quotes or, without any, the file's tenors."""
        pillars = self.pillars(quotes)
        return self._quoted(self._with_fixing(pillars)) if pillars else self.implied

    def _quoted(self, pillars: list[Pillar]) -> DiscountCurve:
        curve = self._solved(pillars, [each.quote.rate for each in pillars], self._steps(pillars))
        if not np.isfinite(curve.forwards).all():
            raise ForecasterError("No curve fits these quotes. Check them for a slip.", "quotes")
        return curve

    def price(self, contract: Contract, quotes: Quotes = NO_QUOTES) -> Price | None:
        """Return a contract's price, if there is any curve.

        Where the quotes do not cover its period, the file's tenors give the shape and the quotes
        the level.
        """
        own = self._of_contract(contract, MarketQuote(contract.term, 0))
        if not (pillars := self.pillars(quotes)):
            if not (implied := self.implied):
                return None
            return Price(own.rate_on(implied), self._by_tenors(own), _slack(implied, own), False)
        source: Source = "curve" if any(p.quote in quotes.items for p in pillars) else "data"
        # A quote's name means the same contract only on about the day on which it was quoted.
        is_named_alike = abs((contract.trade_date - (quotes.day or self.as_of)).days) <= SAME_TRADE
        for each in pillars:
            is_same = np.array_equal(each.period.dates, own.period.dates)
            is_same |= is_named_alike and _is_its_tenor(each.quote, contract)
            is_same &= each.period.formula == own.period.formula
            is_named = each.quote.instrument == without_trade_date(contract.term)
            if is_same or (is_named and (is_named_alike or is_future(contract.term))):
                return Price(each.quote.rate, source if each.quote in quotes.items else "data")
        pillars = self._with_fixing(pillars)
        curve = self._quoted(pillars)
        # Knowing the days of the steps does not tell how the quotes share out among them.
        slack = _slack(self._solved(pillars, [each.quote.rate for each in pillars]), own)
        if _covers(pillars, own.period):
            return Price(own.rate_on(curve), source, slack)
        if not (implied := self.implied):
            return Price(own.rate_on(curve), "estimated", slack)
        rates = [each.rate_on(implied) for each in pillars]
        alike = self._solved(pillars, rates, self._steps(pillars))
        rate = own.rate_on(implied) + own.rate_on(curve) - own.rate_on(alike)
        return Price(rate, self._by_tenors(own), _slack(implied, own))

    def reaches(self, contract: Contract, quotes: Quotes) -> bool:
        """Return whether some quote ends no earlier than a contract."""
        last = np.datetime64(contract.end_date) - NEAR
        return any(each.period.end[0] >= last for each in self.pillars(quotes))

    def _by_tenors(self, own: Pillar) -> Source:
        return "implied" if _covers(self.implied_pillars, own.period) else "estimated"


def _is_its_tenor(quote: MarketQuote, contract: Contract) -> bool:
    """Return whether a quote is the swap from spot that a contract is, as 3M is the 0x3."""
    months = quote.instrument.months if isinstance(quote.instrument, Tenor) else None
    is_one_period = contract.is_compounded and months and months <= LONGEST_DEPOSIT
    return bool(months and is_one_period and contract.term == Months(0, months))


def _slack(curve: DiscountCurve, own: Pillar) -> float:
    return own.share * curve.slack(own.period)


def _covers(pillars: list[Pillar], period: QuotedPeriod) -> bool:
    """Return whether the quotes' periods, joined, leave no more than a few days of this one."""
    reached = period.start[0]
    for start, end in sorted((each.period.start[0], each.period.end[0]) for each in pillars):
        reached = max(reached, end) if start <= reached + NEAR else reached
    return bool(reached > period.start[0] and reached >= period.end[0] - NEAR)


# All the contracts of a desk ask for the same periods and curves, and again at each keystroke.
_contract = lru_cache(maxsize=512)(contract_for)


@lru_cache(maxsize=512)
def _spot_period(convention: Convention, tenor: Tenor, day: date, quoting: Quoting) -> QuotedPeriod:
    months = tenor.months or tenor.count * (7 if tenor.unit == "W" else 1) / MONTH
    return spot_period(convention, np.array([day], "M8[D]"), months, quoting)


@lru_cache(maxsize=512)
def _period(contract: Contract, start: date, quoting: Quoting) -> QuotedPeriod:
    first, last = np.array([[start], [contract.end_date]], "M8[D]")
    return fixing_period(contract.convention, first, last, quoting, contract.is_averaged)


@lru_cache(maxsize=32)
def _bootstrap(
    as_of: date,
    periods: tuple[QuotedPeriod, ...],
    rates: tuple[float, ...],
    anchor: float | None,
    steps: tuple[date, ...],
) -> DiscountCurve:
    origin = np.array([as_of], "M8[D]")
    return bootstrap(origin, periods, np.array([rates]), np.array([anchor], float), steps)
