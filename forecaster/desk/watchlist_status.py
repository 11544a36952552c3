"""How each row stands today: its latest forecast, its edge, and why it may need a look."""

import math
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from typing import NamedTuple

import numpy as np

from forecaster.data.series import IN_PERCENT
from forecaster.desk.archive import Archive, Entry, Ledger, Visit, by_topic
from forecaster.desk.watchlist import Quote, Watch
from forecaster.instruments.contract import BASIS_POINT
from forecaster.instruments.market import Price, Source
from forecaster.models.priced import Anchor

# The most urgent first.
FLAGS = (
    "failed",
    "voided",
    "held back",
    "stale data",
    "check the data",
    "outcome outside",
    "no outcome",
    "inputs outside",
    "no forward",
    "old quote",
    "revised",
    "not run today",
    "over",
)
RECENT = timedelta(7)  # for which a missing outcome is flagged; the track record always has it


class Edge(NamedTuple):
    market: float  # in percent: of a bid and offer, the nearer, or between them their middle
    source: Source
    points: float  # the model's mean less that, in basis points; zero between a bid and offer
    is_clear: bool  # whether the model has earned it, and it passes the model's own uncertainty
    premium: float = 0.0  # the usual one, in basis points
    networks: float = 0.0  # likewise
    view: float = 0.0  # how far the user's rate lies from the model's, likewise


@dataclass(frozen=True, eq=False)
class RowStatus:
    """A watchlist row with its ledger, as it stands on one day."""

    watch: Watch
    ledger: Ledger | None
    today: date

    @property
    def visit(self) -> Visit | None:
        return self.ledger.visit if self.ledger else None

    @cached_property
    def entry(self) -> Entry | None:
        """Return the latest run's forecast. No older one stands in if it failed or was voided."""
        entry = self.visit.entry if self.visit else None
        is_archived = entry and self.ledger and self.ledger.position_of(entry.as_of) is not None
        return entry if is_archived else None

    def _archived(self, back: int) -> Entry | None:
        """Return the archive's entry for the same as-of date, or the one so many before it."""
        at = self.ledger.position_of(self.entry.as_of) if self.ledger and self.entry else None
        return (
            self.ledger.entry(at - back) if self.ledger and at is not None and at >= back else None
        )

    @cached_property
    def archived(self) -> Entry | None:
        return self._archived(0)

    @cached_property
    def previous(self) -> Entry | None:
        return self._archived(1)

    @property
    def doubts(self) -> list[str]:
        """Return every doubt about the row's data, whether or not it calls for a look today."""
        visit = self.visit
        return list(dict.fromkeys((*visit.doubts, *visit.reading_doubts))) if visit else []

    @property
    def change(self) -> float | None:
        return self.entry.centre - self.previous.centre if self.entry and self.previous else None

    @property
    def is_of_today(self) -> bool:
        return bool(self.visit and self.visit.time.date() == self.today)

    @property
    def todays_quote(self) -> Quote | None:
        """Return the typed quote, which counts only on its own day and against that day's run."""
        return self.watch.quote_on(self.today) if self.is_of_today else None

    @cached_property
    def anchor(self) -> Anchor | None:
        """Return what a contract's figures rest on, with any quote that was typed since the run."""
        anchor, quote = self.visit.anchor if self.visit else None, self.todays_quote
        return anchor._replace(price=Price(quote.middle, "typed")) if anchor and quote else anchor

    @cached_property
    def shown(self) -> Entry | None:
        """Return the latest forecast, starting from today's typed quote if there is one."""
        if self.entry and self.anchor and self.todays_quote:
            return self.entry.around(self.anchor, IN_PERCENT[self.watch.topic.unit])
        return self.entry

    @cached_property
    def edge(self) -> Edge | None:
        """Return the model's edge over the market. What was archived without its parts has none."""
        entry, visit, anchor, quote = self.shown, self.visit, self.anchor, self.todays_quote
        if not (entry and visit and self.watch.topic.ticket):
            return None
        percent = IN_PERCENT[self.watch.topic.unit]
        rate, price = percent * entry.mean, anchor.price if anchor else None
        if not price and not math.isnan(entry.forward):
            price = Price(percent * entry.forward, "implied" if visit.is_implied else "data")
        if quote:
            price = Price(min(max(rate, quote.low), quote.high), "typed")
        if not price or price.market is None:
            return None
        is_between = quote and quote.low < rate < quote.high
        market = quote.middle if quote and is_between else price.rate  # never the model's own rate
        edge = Edge(market, price.source, (rate - price.rate) / BASIS_POINT, False)
        if not anchor or not anchor.price:
            return edge
        parts = anchor.parts.premium, anchor.parts.networks, anchor.leaning.view
        is_clear = not is_between and anchor.is_clear_of(price.rate)
        return Edge(*edge[:3], is_clear, *(each / BASIS_POINT for each in parts))

    @property
    def view(self) -> float | None:
        """Return the forecast by the user's view, if they have one, in the series' units."""
        if not (self.shown and self.visit):
            return None
        if self.anchor and self.anchor.leaning.view:
            return self.shown.mean + self.anchor.leaning.view / IN_PERCENT[self.watch.topic.unit]
        return self.visit.view

    @property
    def is_revised(self) -> bool:
        """Return whether the forecast differs from the archived one, and not by a quote alone."""
        new, old = self.entry, self.archived
        if not new or not old or new.quantiles == old.quantiles:
            return False
        return new.last_value != old.last_value or not (new.from_quotes or old.from_quotes)

    @cached_property
    def newly_scored(self) -> list[Entry]:
        """Return the entries that were scored on the day of the latest run."""
        if not (ledger := self.ledger):
            return []
        is_new = ledger.days["scored"] == np.datetime64(ledger.visit.time.date())
        return [ledger.entry(at) for at in np.flatnonzero(is_new).tolist()]

    @cached_property
    def missing_days(self) -> list[date]:
        """Return the days that lack an outcome, if recent or since the previous forecast."""
        if not (ledger := self.ledger) or not ledger.data_end:
            return []
        since = ledger.data_end - RECENT
        if self.previous:
            since = min(since, self.previous.as_of)
        days = np.unique(ledger.days["target_date"][ledger.lacks_outcome]).tolist()
        return [each for each in days if each > since or self.is_over]

    @property
    def is_over(self) -> bool:
        return bool(self.visit and self.visit.is_over)

    @property
    def needs_look(self) -> bool:
        return any(flag != "over" for flag in self.flags)

    @cached_property
    def flags(self) -> list[str]:
        """Return the reasons to look at the row, the most urgent first."""
        visit, entry, quote, previous = self.visit, self.entry, self.watch.quote, self.previous
        had_forward = previous and not math.isnan(previous.forward)
        expects_forward = had_forward or self.watch.topic.settings.uses_market
        found = {
            "failed": visit and visit.problem,
            "voided": visit and visit.entry and not entry,
            "held back": visit and visit.held_back,
            "stale data": visit and visit.stale_from and visit.stale_from <= visit.time.date(),
            "check the data": visit and visit.doubts,
            "outcome outside": not all(each.held for each in self.newly_scored),
            "no outcome": self.missing_days,
            "inputs outside": visit and visit.outside,
            "no forward": entry and expects_forward and math.isnan(entry.forward) and not self.edge,
            "old quote": quote and quote.typed != self.today and not self.is_over,
            "revised": self.is_revised,
            "not run today": not (self.is_of_today or self.is_over),
            "over": self.is_over,
        }
        return [flag for flag in FLAGS if found[flag]]


def row_statuses(watchlist: tuple[Watch, ...], archive: Archive, today: date) -> list[RowStatus]:
    """Return each row's status. Those that need a look come first, and those that are over last."""
    ledgers = by_topic(archive)
    found = [RowStatus(each, ledgers.get(each.topic), today) for each in watchlist]
    return sorted(found, key=_urgency)


def _urgency(row: RowStatus) -> tuple[bool, list[int]]:
    return row.is_over and not row.needs_look, [*map(FLAGS.index, row.flags), len(FLAGS)]
