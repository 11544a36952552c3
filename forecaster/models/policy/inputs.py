"""Finding a bank, its rate and the market's tenors among a table's series."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from forecaster.data.series import IN_PERCENT, Series, Table
from forecaster.data.tenors import days_of, other_tenors
from forecaster.data.units import has_doubtful_unit
from forecaster.errors import ForecasterError
from forecaster.instruments import index_names
from forecaster.instruments.conventions import named_in
from forecaster.instruments.meetings import Bank, bank_named_in, banks
from forecaster.models.policy.premia import TenorQuotes
from forecaster.models.policy.rate import PolicyRate, is_administered, percent_up_to

SHORTEST, LONGEST = 6, 740  # days, of the tenors that count
FARTHEST = 8.0  # percent, by which a tenor may usually differ from the policy rate
FEWEST_MOVES, ON_CALENDAR = 3, 0.7  # to tell a bank by the days of its moves, and their share
OFF_CALENDAR = 0.25
TARGET_NAMES = ("policy", "target", "upper", "lower")
POLICY_NAMES = (
    *(*TARGET_NAMES, "bank rate", "base rate", "cash rate", "key rate", "deposit facility"),
    *("main refinancing", "dfedtar", "fdtr", "ecbdfr", "ecbmrrfr", "iudbedr"),
)
OVERNIGHT_NAMES = ("federal funds", "fed funds", "fedfunds", "rifspff", "effr")


@dataclass(frozen=True, eq=False)
class PolicySeries:
    """The series that bear on a bank's meetings."""

    rate: Series  # the policy rate or, without one, the overnight rate
    overnight: Series | None = None
    tenors: tuple[Series, ...] = ()

    @property
    def are_swaps(self) -> bool:
        """Return whether the tenors are named as swaps on an overnight rate."""
        return all(map(_is_overnight_swap, self.tenors))


def _is_overnight_swap(series: Series) -> bool:
    series = replace(series, labels=(*series.labels, series.joined_from))
    if index_names.has_name(series, ["ois", "overnight index swap"]):
        return True
    index = named_in(series) if index_names.has_name(series, ["swap"]) else None
    return bool(index and index.overnight)


def _is_dated_rate(series: Series) -> bool:
    return series.dates is not None and series.unit in IN_PERCENT and len(series.values) > 0


def is_policy_rate(series: Series) -> bool:
    """Return whether a series has no tenor, and is set in steps."""
    if not _is_dated_rate(series) or series.dates is None or (days_of(series) or 0) >= SHORTEST:
        return False
    days, rates = series.dates.astype(np.int64), series.values * IN_PERCENT[series.unit]
    return is_administered(days, rates)


def is_overnight_rate(series: Series) -> bool:
    """Return whether a series is named as an overnight rate, and not as its average or target."""
    if not _is_dated_rate(series):
        return False
    if (index := named_in(series)) and index.overnight:
        is_target = index_names.has_name(series, TARGET_NAMES) and is_policy_rate(series)
        return not (is_target or index_names.is_derived(series, index.names or (index.name,)))
    is_named = days_of(series) == 1 or index_names.has_name(series, OVERNIGHT_NAMES)
    return is_named and (days_of(series) or 1) == 1 and not is_policy_rate(series)


def policy_series(
    table: Table, chosen: Series, market: Sequence[Series] = (), is_wanted: bool = False
) -> PolicySeries:
    """Return the series for the meetings, with the chosen one wherever it fits.

    The tenors are the `market` or else the table's fullest curve, swaps before all others. If the
    chosen series `is_wanted`, it needs no name to pass for an overnight rate.
    """
    every = [chosen, *(each for each in table.series if each is not chosen)]
    named = (s for s in every if s is chosen or index_names.has_name(s, POLICY_NAMES))
    overnight = next(filter(is_overnight_rate, every), None)
    policy = next((each for each in named if each is not overnight and is_policy_rate(each)), None)
    if is_wanted and not policy and not overnight and _is_dated_rate(chosen):
        overnight = None if days_of(chosen) else chosen
    if not (rate := policy or overnight):
        raise ForecasterError(
            "No series is a policy rate or an overnight rate. Add one to the data or, if the "
            "chosen series is one, choose its bank.",
            "column",
        )
    return PolicySeries(rate, overnight, checked_tenors(market) if market else _curve(table))


def checked_tenors(market: Sequence[Series]) -> tuple[Series, ...]:
    """Return those of the user's market that are short enough to tell of the meetings."""
    for each in market:
        if not days_of(each):
            message = f'The name of {each.name} gives no tenor. Call it "3m", for example.'
            raise ForecasterError(message, "market")
    return tuple(filter(_is_tenor, market))


def _is_tenor(series: Series) -> bool:
    return series.dates is not None and SHORTEST <= (days_of(series) or 0) <= LONGEST


def _curve(table: Table) -> tuple[Series, ...]:
    """Return the fullest curve, leaving out averages of past fixings."""
    short = [
        each
        for each in filter(_is_tenor, table.series)
        if each.unit in IN_PERCENT
        and not index_names.has_name(each, ("average", "avg", "compounded"))
    ]
    curves = [(each, *other_tenors(Table(tuple(short)), each)) for each in short[:100]]
    return max(curves, key=lambda c: (PolicySeries(c[0], None, c).are_swaps, len(c)), default=())


def bank_of(found: PolicySeries, titles: Sequence[str] = ()) -> Bank | None:
    """Return the bank that the rate's name or moves point to, or else the other names."""
    files = (replace(found.rate, name=title, labels=()) for title in titles)
    others = [found.overnight, *files, *found.tenors]
    named = (bank_named_in(each) for each in others if each)
    return (
        bank_named_in(found.rate) or _bank_by_moves(found.rate) or next(filter(None, named), None)
    )


def bank_setting(series: Series) -> Bank | None:
    """Return the bank whose policy rate a series is, by its name or the days of its moves."""
    return bank_of(PolicySeries(series)) if is_policy_rate(series) else None


def _share_on_calendar(series: Series, bank: Bank) -> float | None:
    """Return the share of a policy rate's latest moves that came with a bank's decisions."""
    if not is_policy_rate(series) or series.dates is None:
        return None
    moved = series.dates[1:][np.diff(series.values) != 0][-30:]
    if len(moved) < FEWEST_MOVES:
        return None
    first, last = moved[0].item(), moved[-1].item()
    days = [day for each in bank.meetings(first, last, last) for day in each[:2]]
    return float(np.isin(moved, np.array(days, "M8[D]")).mean())


def is_off_calendar(series: Series, bank: Bank) -> bool:
    """Return whether a policy rate has hardly ever moved when a bank's decisions took effect."""
    share = _share_on_calendar(series, bank)
    return share is not None and share < OFF_CALENDAR


def _bank_by_moves(series: Series) -> Bank | None:
    """Return the one bank whose decisions took effect when a policy rate moved."""
    if not is_policy_rate(series):
        return None
    shares = [(_share_on_calendar(series, bank) or 0, bank) for bank in banks().values()]
    share, bank = max(shares, key=lambda each: each[0])
    return bank if share >= ON_CALENDAR else None


def tenor_quotes(series: Series, rate: PolicyRate) -> TenorQuotes | None:
    """Return a tenor's quotes up to the as-of date, if it has any."""
    is_doubtful = series.unit not in IN_PERCENT or has_doubtful_unit(series)
    days, rates = percent_up_to(
        replace(series, unit="percent") if is_doubtful else series, rate.as_of
    )
    if not len(days):
        return None
    near = rates[-250:], rate.at(days[-250:])
    if is_doubtful:  # the policy rate's level settles the unit
        rates = rates * min((1, 100), key=lambda factor: np.abs(factor * near[0] - near[1]).sum())
    if (apart := np.median(np.abs(rates[-250:] - near[1]))) > max(FARTHEST, rate.level):
        message = f"{series.name} lies {apart:.0f} percentage points from the policy rate."
        raise ForecasterError(f"{message} Check that it is a rate, and its unit.", "market")
    length = round(days_of(series) or 0)
    years = min(length / 365, 1)  # a longer one pays yearly
    return TenorQuotes(
        series.name, length, days, 100 * np.log1p(np.maximum(rates, -50) / 100 * years) / years
    )
