"""The outcome of a policy or an overnight rate, by the odds at its bank's meetings."""

from contextlib import suppress
from dataclasses import replace
from datetime import date
from typing import NamedTuple, cast

import numpy as np

from forecaster.arrays import Floats
from forecaster.data.calendar import calendar_of
from forecaster.data.series import Series, Table
from forecaster.data.tenors import is_spread
from forecaster.errors import ForecasterError
from forecaster.features.history import History
from forecaster.features.origin import Origin
from forecaster.instruments.contract import Contract, accrual, first_open_day, in_percent
from forecaster.instruments.conventions import convention_for, named_in
from forecaster.instruments.meetings import Bank, bank_named_in, bank_of_index
from forecaster.models.distributions import SCORES, QuantileDensity, normal_levels
from forecaster.models.policy.inputs import (
    PolicySeries,
    bank_of,
    is_off_calendar,
    is_overnight_rate,
    is_policy_rate,
    policy_series,
)
from forecaster.models.policy.odds import Evidence, MeetingOdds, meeting_odds
from forecaster.models.policy.paths import PATHS, rate_paths
from forecaster.models.policy.quoted import fixings_of, quoted_odds
from forecaster.models.policy.rate import percent_up_to
from forecaster.settings.forecast import Settings

CLOSE = 0.6  # percent, within which an overnight rate usually keeps to its policy rate
# Days. With no market, the pooled baseline does as well beyond them, and for a compounded rate.
FARTHEST_UNPRICED = 190
AROUND = 10  # fixings on each side of a move
MOST_DRIFT = 0.2  # steps in a month, beside whole ones
LEAST_SPREAD = 0.005  # percent, of an outcome that is all but certain


class MeetingOutcome(NamedTuple):
    """What the odds give the outcome, in the series' units."""

    bank: str
    meetings: int  # that take effect in time to move it
    start: float
    moves: Floats  # from the start, at `normal_levels`
    spread: float  # their standard deviation, which is never quite zero

    def density(self, view: float = 0.0) -> QuantileDensity:
        """Return the density, leaning by a view. That moves the odds, and leaves steps whole."""
        spacing = SCORES[1] - SCORES[0]
        places = np.arange(len(SCORES)) + round(view / self.spread / spacing)
        return QuantileDensity(self.start, self.moves[np.clip(places, 0, len(SCORES) - 1)])


def own_series(series: Series, table: Table | None, as_of: date, bank: Bank | None) -> PolicySeries:
    """Return a policy or overnight rate with the table's series, but for those of other banks."""
    others = (s for s in (table.series if table else ()) if s.name != series.name and len(s.values))
    fitting = Table((series, *(each for each in others if _may_be_of(each, bank))))
    if not is_overnight_rate(series) and is_policy_rate(series):
        return policy_series(fitting, series)
    found = policy_series(fitting, series, is_wanted=True)
    is_near = _is_policy_of(found.rate, series, bank, as_of)
    return PolicySeries(found.rate if is_near else series, series, found.tenors)


def overnight_evidence(series: Series, table: Table | None, as_of: date, bank: Bank) -> Evidence:
    """Return the evidence for a series that stands for a bank's overnight index."""
    return Evidence.of(own_series(series, table, as_of, bank), bank, as_of)


def _may_be_of(series: Series, bank: Bank | None) -> bool:
    named = bank_named_in(series)
    return not bank or (named.name == bank.name if named else not named_in(series))


def _is_policy_of(policy: Series, overnight: Series, bank: Bank | None, as_of: date) -> bool:
    """Return whether an overnight rate has lately kept close to a rate that is not another's."""
    (set_on, levels), (days, rates) = (percent_up_to(s, as_of) for s in (policy, overnight))
    if not len(set_on) or (set_on[-1] < days[-1] - 7 and policy.change_dates is None):
        return False
    apart = rates[-250:] - levels[np.maximum(np.searchsorted(set_on, days[-250:], "right") - 1, 0)]
    own = bank_of(PolicySeries(policy))
    return bool(np.median(np.abs(apart)) < CLOSE) and not (own and bank and own.name != bank.name)


def _follows(overnight: Series, policy: Series, as_of: date) -> bool:
    """Return whether an overnight rate went along with most of a policy rate's latest moves."""
    (set_on, levels), (days, rates) = (percent_up_to(s, as_of) for s in (policy, overnight))
    moves, shares = np.diff(levels), []
    for move, at in zip(moves, np.searchsorted(days, set_on[1:]), strict=True):
        if move and AROUND <= at < len(days):
            shares.append((np.median(rates[at:][:AROUND]) - np.median(rates[:at][-AROUND:])) / move)
    return bool(shares) and bool(np.median(shares[-12:]) > 0.6)


def bank_behind(series: Series, table: Table | None, as_of: date) -> Bank | None:
    """Return the bank that a series or its policy rate points to. Tenors do not.

    Another country's rate may have a like name, or lie close by, so its moves must fit too.
    """
    if (bank := bank_of(PolicySeries(series))) or named_in(series):
        return None if bank and is_off_calendar(series, bank) else bank
    if not is_overnight_rate(series):
        return None
    policy = own_series(series, table, as_of, None).rate
    is_led = policy is not series and _follows(series, policy, as_of)
    return bank_of(PolicySeries(policy)) if is_led else None


def bank_at(series: Series, table: Table | None, settings: Settings, origin: Origin) -> Bank | None:
    """Return the bank of a dated forecast: that of its index, or else the one behind its series."""
    index = origin.contract.convention.name if origin.contract else settings.index
    return bank_of_index(index) if index else bank_behind(series, table, cast(date, origin.as_of))


def _shows_the_policy(evidence: Evidence) -> bool:
    """Return whether there is a policy rate, or an overnight rate that can stand in for it.

    That must move by whole steps, and not have had a cut that its median does not show yet.
    """
    rate, spread = evidence.rate, evidence.spread
    has_fallen = -spread.noise[-1] > max(0.7 * rate.step, 5 * np.median(np.abs(spread.noise)))
    return rate.is_administered or not (has_fallen or spread.drift > MOST_DRIFT * rate.step)


def evidence_at(history: History) -> Evidence | None:
    """Return the evidence for a daily policy or overnight rate, if its bank is beyond doubt."""
    series, settings, origin = history.series, history.settings, history.origin
    if not isinstance(as_of := origin.as_of, date) or settings.events:
        return None
    if origin.contract and not origin.is_compounded:
        return None
    if not (is_overnight_rate(series) or is_policy_rate(series)) or is_spread(series):
        return None
    if calendar_of(series.dates).business_days > 1.5:
        return None
    with suppress(ForecasterError):  # the data may be unfit for the calendar
        bank = bank_at(series, history.table, settings, origin)
        if bank and bank.decisions[0] <= as_of:
            found = own_series(series, history.table, as_of, bank)
            found = found if settings.use_curve else replace(found, tenors=())
            return Evidence.of(found, bank, as_of)
    return None


def contract_fixings(
    odds: MeetingOdds, known: Series, contract: Contract, count: int = PATHS
) -> Floats:
    """Return what an overnight contract fixes at on each path, in percent."""
    as_of, convention = odds.rate.as_of, contract.convention
    paths = rate_paths(odds, count=count, open_days=convention.fixing_days)
    period = max(first_open_day(contract, as_of), as_of), contract.end_date
    rest = (
        paths.average(*period)
        if contract.is_averaged
        else paths.compounded(*period, convention.basis)
    )
    accrued, share = accrual(known, contract)
    return accrued * in_percent(known) + share * rest


def last_day(history: History) -> date:
    """Return the day up to which the odds are needed."""
    origin = history.origin
    return origin.contract.end_date if origin.contract else cast(date, origin.target_date)


def outcome_by(odds: MeetingOdds, history: History) -> MeetingOutcome:
    """Return the outcome that some odds give a history's series, or its contract."""
    series, origin, percent = history.series, history.origin, in_percent(history.series)
    if origin.contract:
        rates = contract_fixings(odds, series, origin.contract)
    else:
        paths = rate_paths(odds)
        is_set = odds.evidence.series.overnight is not series
        rates = paths.policy_on(odds.until) if is_set else paths.on(odds.until)
    start, spread = float(series.values[-1]), max(float(rates.std()), LEAST_SPREAD)
    moves = np.quantile(rates, normal_levels(), method="inverted_cdf") / percent - start
    count = sum(each.effective <= cast(date, origin.target_date) for each in odds.meetings)
    return MeetingOutcome(odds.rate.bank.name, count, start, moves.round(12), spread / percent)


def meeting_baseline(history: History) -> tuple[MeetingOutcome, tuple[str, ...]] | None:
    """Return the outcome by the meetings and the tenors that it rests on, where they give one."""
    if not (evidence := history.shared(evidence_at)) or not _shows_the_policy(evidence):
        return None
    is_far = (last_day(history) - evidence.rate.as_of).days > FARTHEST_UNPRICED
    if not evidence.market and (is_far or history.origin.contract):
        return None
    try:
        outcome = outcome_by(meeting_odds(evidence, last_day(history)), history)
    except ForecasterError:  # beyond the five years that they cover
        return None
    tenors = evidence.market.tenors if evidence.market else ()
    return outcome, tuple(each.name for each in tenors)


def odds_by_quotes(history: History) -> MeetingOdds | None:
    """Return the odds up to a date by the settings' quotes, if they price its first meeting.

    The model carries on where the quotes end.
    """
    settings, origin, quotes = history.settings, history.origin, history.settings.quotes
    if not quotes or not settings.uses_baseline or origin.contract:
        return None
    evidence = history.shared(evidence_at)
    if not evidence or not quotes.count_at(evidence.rate.as_of, settings.as_of_day):
        return None
    named = named_in(history.series)
    name = settings.index or (named.name if named else evidence.rate.bank.index)
    if not name or not (index := convention_for(name)).overnight:
        return None
    fixings = None if is_overnight_rate(history.series) else fixings_of(index, history.table)
    try:
        odds = quoted_odds(evidence, last_day(history), index, quotes, fixings=fixings)
    except ForecasterError as error:
        if error.setting != "until":  # beyond the five years that the odds cover
            raise
        return None
    return odds if odds.market.quoted and np.isfinite(odds.market.rates[0]) else None
