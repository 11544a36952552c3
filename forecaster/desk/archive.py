"""Each forecast as it was issued. A ledger forgets nothing, and holds columns to stay small."""

import math
from dataclasses import dataclass, field, fields, replace
from datetime import date, datetime, time, timedelta
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray

from forecaster.arrays import Floats, Mask
from forecaster.data.series import Dates
from forecaster.desk.watchlist import Topic
from forecaster.features.origin import slack_days
from forecaster.models.priced import Anchor

PERCENTS = (1, 5, 10, 25, 40, 50, 60, 75, 90, 95, 99)
LOW, MEDIAN, HIGH = (PERCENTS.index(each) for each in (5, 50, 95))


@dataclass(frozen=True)
class Entry:
    """One issued forecast, in the series' units. NaN stands for a figure that it lacks."""

    as_of: date
    issued: date
    issued_second: float  # of that day, local time
    fitted: date  # the as-of date of its networks' fit
    target_date: date
    horizon: float  # observations
    by_date: float  # 1 if the date was asked for, 0 if the observations were
    last_value: float
    mean: float
    quantiles: tuple[float, ...]  # of the outcome, at PERCENTS
    model_low: float
    model_high: float
    start_date: date | None = None  # of a contract's period
    end_date: date | None = None
    basis: float = math.nan  # if the outcome is the rate compounded over that
    forward: float = math.nan  # the market's rate, by the day's curve or else the data
    quote: float = math.nan  # the middle of the last one typed on the day `quoted`
    outcome_date: date | None = None
    scored: date | None = None
    outcome: float = math.nan  # as it stood on the day that it was scored
    revised: float = math.nan  # what the data has made of it since, if anything else
    quoted: date | None = None
    quote_edits: float = 0.0  # of two copies of the archive, the one with more has the later quote
    has_baseline: float = 0.0  # 1 if it starts from a baseline or a price, 0 if it is the networks'
    vintage: date | None = None  # of the baseline's weights
    from_quotes: float = 0.0  # 1 if it starts from typed or linked quotes

    @property
    def centre(self) -> float:
        """Return the mean for a contract, as on the ticket, and otherwise the median."""
        return self.mean if self.start_date else self.quantiles[MEDIAN]

    def around(self, anchor: Anchor, percent: float) -> "Entry":
        """Return it as it is when it starts from a price. One of its units is so many percent."""
        assert anchor.price
        mean, (low, high) = anchor.parts.mean, anchor.leaning.uncertainty
        quantiles = anchor.outcome().quantile(np.array(PERCENTS) / 100) / percent
        return replace(
            self,
            mean=mean / percent,
            quantiles=tuple(quantiles.tolist()),
            model_low=(mean + low) / percent,
            model_high=(mean + high) / percent,
            has_baseline=1.0,
            from_quotes=float(anchor.price.source in ("typed", "curve")),
        )

    @property
    def held(self) -> bool | None:
        """Return whether the 90 % range held, once there is an outcome."""
        if not self.outcome_date:
            return None
        return self.quantiles[LOW] <= self.outcome <= self.quantiles[HIGH]


DAYS = tuple(each.name for each in fields(Entry) if each.type in (date, date | None))
FIGURES = tuple(each.name for each in fields(Entry) if each.type is float)
OF_OUTCOME = ("outcome_date", "scored", "outcome", "revised")
OF_QUOTE = ("quote", "quoted", "quote_edits")
Part = Literal["forecast", "outcome"]


@dataclass(frozen=True, eq=False)
class Voided:
    """The record of a forecast or an outcome that was withdrawn, with its entry as it stood."""

    part: Part
    entry: Entry
    time: datetime
    reason: str

    @property
    def key(self) -> tuple[object, ...]:
        """Return what tells this record from others, in any copy of the archive."""
        return self.time, self.entry.as_of, self.part, self.entry.quantiles, str(self.entry.outcome)


@dataclass(frozen=True)
class Visit:
    """What a morning run made of a row. On revised data, `entry` is not the archived one."""

    time: datetime
    entry: Entry | None = None
    problem: str = ""  # why there is none
    is_over: bool = False  # its date has passed, which is no failure
    outside: int = 0  # inputs outside the training range
    stale_from: date | None = None  # when its data will count as stale
    is_implied: bool = False  # whether the forward comes from deposit rates
    doubts: tuple[str, ...] = ()  # about the data, where they are new or about its latest values
    reading_doubts: tuple[str, ...] = ()  # all that reading its data has raised, new or not
    held_back: tuple[str, ...] = ()  # a sentence on the recent observations that it did without
    anchor: Anchor | None = None  # of a contract, so that a later quote needs no new run
    view: float | None = None  # of any other row: the median by the user's selection or weight


@dataclass(frozen=True, eq=False)
class Ledger:
    """One topic's entries, oldest first, and at most one for an as-of date."""

    topic: Topic
    visit: Visit  # the latest
    days: dict[str, Dates] = field(default_factory=lambda: {n: np.empty(0, "M8[D]") for n in DAYS})
    figures: dict[str, Floats] = field(default_factory=lambda: {n: np.empty(0) for n in FIGURES})
    quantiles: Floats = field(default_factory=lambda: np.empty((0, len(PERCENTS))))
    data_end: date | None = None  # the series' last date, when the entries were last scored
    voided: tuple[Voided, ...] = ()  # oldest first; the columns have none of it

    @classmethod
    def of(cls, topic: Topic, visit: Visit) -> Self:
        """Return a ledger with just this visit, and its entry if it has one."""
        if not (entry := visit.entry):
            return cls(topic, visit)
        days = {name: np.array([getattr(entry, name)], "M8[D]") for name in DAYS}
        figures = {name: np.array([getattr(entry, name)], np.float64) for name in FIGURES}
        return cls(topic, visit, days, figures, np.array([entry.quantiles]))

    def __len__(self) -> int:
        return len(self.quantiles)

    def __bool__(self) -> bool:
        return True

    @property
    def columns(self) -> dict[str, NDArray[Any]]:
        return {**self.days, **self.figures, "quantiles": self.quantiles}

    @property
    def is_scored(self) -> Mask:
        return ~np.isnat(self.days["outcome_date"])

    @property
    def is_of_latest_model(self) -> Mask:
        """Return which entries were made as the latest was: with a baseline, or without."""
        has_baseline = self.figures["has_baseline"]
        return has_baseline == has_baseline[-1:]

    @property
    def lacks_outcome(self) -> Mask:
        """Return which entries' day the data has passed without giving them an outcome."""
        if not self.data_end:
            return np.zeros(len(self), np.bool_)
        latest = due = self.days["target_date"]
        if not self.topic.ticket:  # only a contract is bound to the very day
            latest = due + slack_days((due - self.days["as_of"]).astype(int))
        return ~self.is_scored & (latest <= np.datetime64(self.data_end))

    def entry(self, at: int) -> Entry:
        cells = {name: column[at].tolist() for name, column in self.columns.items()}
        cells["quantiles"] = tuple(cells["quantiles"])
        return Entry(**cells)

    def position_of(self, as_of: date) -> int | None:
        """Return where the entry for an as-of date stands, if there is one."""
        return next(iter(np.flatnonzero(self.days["as_of"] == np.datetime64(as_of)).tolist()), None)

    def with_quote(self, quote: float, day: date) -> Self:
        """Return the ledger with a day's quote, or with NaN none, beside that day's forecast.

        Where the data stands still for days, the entry keeps the quote of the first such day.
        """
        shown = self.visit.entry if self.visit.time.date() == day else None
        if not shown or (at := self.position_of(shown.as_of)) is None:
            return self
        entry = self.entry(at)
        is_free = entry.quoted == day or math.isnan(entry.quote)
        is_same = np.array_equal(entry.quote, quote, equal_nan=True)
        if is_same or not is_free or entry.target_date != shown.target_date:
            return self
        columns = {name: self.columns[name].copy() for name in OF_QUOTE}
        columns["quote"][at], columns["quoted"][at] = quote, None if math.isnan(quote) else day
        columns["quote_edits"][at] += 1
        return self.with_columns(columns)

    def with_voided(self, records: tuple[Voided, ...] = ()) -> Self:
        """Return the ledger with these records too, and without all that its records withdraw."""
        known = {each.key: each for each in (*records, *self.voided)}
        if not known:
            return self
        is_withdrawn = {part: np.zeros(len(self), np.bool_) for part in ("forecast", "outcome")}
        for record in known.values():
            is_withdrawn[record.part] |= self._withdrawn_by(record)
        columns = self.columns
        for name in OF_OUTCOME:
            blank = np.datetime64("NaT") if name in DAYS else np.nan
            columns[name] = np.where(is_withdrawn["outcome"], blank, columns[name])
        kept = {name: each[~is_withdrawn["forecast"]] for name, each in columns.items()}
        return replace(self, voided=tuple(known[key] for key in sorted(known))).with_columns(kept)

    def _withdrawn_by(self, record: Voided) -> Mask:
        """Return the entries that came from the same bad value, in whichever copy of the archive.

        A voided outcome is never scored again, but a forecast may be issued again afterwards.
        """
        entry, figures = record.entry, self.figures
        is_its_day = self.days["as_of"] == np.datetime64(entry.as_of)
        if record.part == "outcome":
            return is_its_day & np.isclose(figures["outcome"], entry.outcome, 1e-10, 1e-12)
        days_later = (self.days["issued"] - np.datetime64(record.time.date())).astype(np.int64)
        seconds = days_later * timedelta(1).total_seconds() + figures["issued_second"]
        is_itself = (self.days["issued"] == np.datetime64(entry.issued)) & (
            figures["issued_second"] == entry.issued_second
        )
        is_earlier = seconds < second_of_day(record.time)
        return is_its_day & (figures["last_value"] == entry.last_value) & (is_earlier | is_itself)

    def with_columns(self, changed: dict[str, NDArray[Any]]) -> Self:
        found = self.columns | changed
        days, figures = ({name: found[name] for name in names} for names in (DAYS, FIGURES))
        return replace(self, days=days, figures=figures, quantiles=found["quantiles"])


Archive = tuple[Ledger, ...]


def second_of_day(moment: datetime) -> float:
    return (moment - datetime.combine(moment.date(), time())).total_seconds()


def by_topic(archive: Archive) -> dict[Topic, Ledger]:
    return {each.topic: each for each in archive}


def merged(archive: Archive, other: Archive) -> Archive:
    """Return all that either has, which is `archive` itself if the other adds nothing."""
    if other is archive:
        return archive
    found = by_topic(archive)
    for ledger in other:
        found[ledger.topic] = _joined(found.get(ledger.topic, ledger), ledger)
    return archive if (whole := tuple(found.values())) == archive else whole


def _joined(one: Ledger, other: Ledger) -> Ledger:
    """Keep for each as-of date the first forecast and outcome that neither has voided."""
    if one is other:
        return one
    sides = other.with_voided(one.voided), one.with_voided(other.voided)
    older, newer = sorted(sides, key=lambda each: each.visit.time)
    both = {n: np.concatenate([c, older.columns[n]]) for n, c in newer.columns.items()}

    def firsts(*keys: NDArray[Any]) -> NDArray[np.intp]:
        order = np.lexsort((*keys, both["as_of"]))  # stable, and NaT sorts last
        return order[np.unique(both["as_of"][order], return_index=True)[1]]

    is_newer = np.arange(len(both["as_of"])) < len(newer)
    issued = firsts(is_newer, both["issued_second"], both["issued"])
    rows = dict.fromkeys(both, issued)
    for names, key in ((OF_OUTCOME, both["scored"]), (OF_QUOTE, -both["quote_edits"])):
        found = firsts(key)
        is_for_it = both["target_date"][found] == both["target_date"][issued]
        rows |= dict.fromkeys(names, np.where(is_for_it, found, issued))
    taken = {name: each[rows[name]] for name, each in both.items()}
    is_same = all(np.array_equal(c, taken[n], equal_nan=True) for n, c in one.columns.items())
    is_same = is_same and len(one.voided) == len(newer.voided)
    return one if is_same and one.visit.time == newer.visit.time else newer.with_columns(taken)
