"""Each forecast as it was issued. A ledger only grows, and holds columns so as to stay small."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, fields, replace
from datetime import date, datetime
from typing import Any

import numpy as np
from numpy.typing import NDArray

from forecaster.analysis.origin import slack_days
from forecaster.analysis.watch.watchlist import Topic
from forecaster.data.series import Dates
from forecaster.model.network import Floats, Mask

PERCENTS = (1, 5, 10, 25, 40, 50, 60, 75, 90, 95, 99)
LOW, MEDIAN, HIGH = (PERCENTS.index(each) for each in (5, 50, 95))


@dataclass(frozen=True)
class Entry:
    """In the series' units. NaN stands for a figure that there is none of."""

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
    forward: float = math.nan  # the data's market rate
    quote: float = math.nan  # the middle of one typed on that day
    outcome_date: date | None = None
    scored: date | None = None
    outcome: float = math.nan  # as it stood on the day that it was scored
    revised: float = math.nan  # what the data has made of it since, if anything else

    @property
    def centre(self) -> float:
        """As the ticket has it for a contract, and the Forecast page otherwise."""
        return self.mean if self.start_date else self.quantiles[MEDIAN]

    @property
    def held(self) -> bool | None:
        if not self.outcome_date:
            return None
        return self.quantiles[LOW] <= self.outcome <= self.quantiles[HIGH]


DAYS = tuple(each.name for each in fields(Entry) if str(each.type).startswith("date"))
FIGURES = tuple(each.name for each in fields(Entry) if each.type == "float")
OF_OUTCOME = ("outcome_date", "scored", "outcome", "revised")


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
    doubts: tuple[str, ...] = ()  # about the data


@dataclass(frozen=True, eq=False)
class Ledger:
    """One topic's entries, oldest first, and at most one for an as-of date."""

    topic: Topic
    visit: Visit  # the latest
    days: dict[str, Dates] = field(default_factory=lambda: {n: np.empty(0, "M8[D]") for n in DAYS})
    figures: dict[str, Floats] = field(default_factory=lambda: {n: np.empty(0) for n in FIGURES})
    quantiles: Floats = field(default_factory=lambda: np.empty((0, len(PERCENTS))))
    data_end: date | None = None  # the series' last date, when the entries were last scored

    @classmethod
    def of(cls, topic: Topic, visit: Visit) -> Ledger:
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
    def lacks_outcome(self) -> Mask:
        """Entries whose day the data has passed without giving them an outcome."""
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

    def with_columns(self, changed: dict[str, NDArray[Any]]) -> Ledger:
        found = self.columns | changed
        days, figures = ({name: found[name] for name in names} for names in (DAYS, FIGURES))
        return replace(self, days=days, figures=figures, quantiles=found["quantiles"])


Archive = tuple[Ledger, ...]


def by_topic(archive: Archive) -> dict[Topic, Ledger]:
    return {each.topic: each for each in archive}


def merged(archive: Archive, other: Archive) -> Archive:
    """All that either has. It is `archive` itself if the other adds nothing."""
    if other is archive:
        return archive
    found = by_topic(archive)
    for ledger in other:
        found[ledger.topic] = _joined(found.get(ledger.topic, ledger), ledger)
    return archive if (whole := tuple(found.values())) == archive else whole


def _joined(one: Ledger, other: Ledger) -> Ledger:
    """For each as-of date, the forecast issued first and the outcome scored first."""
    if one is other:
        return one
    older, newer = sorted((other, one), key=lambda each: each.visit.time)
    both = {n: np.concatenate([c, older.columns[n]]) for n, c in newer.columns.items()}

    def firsts(*keys: NDArray[Any]) -> NDArray[np.intp]:
        order = np.lexsort((*keys, both["as_of"]))  # stable, and NaT sorts last
        return order[np.unique(both["as_of"][order], return_index=True)[1]]

    is_newer = np.arange(len(both["as_of"])) < len(newer)
    issued = firsts(is_newer, both["issued_second"], both["issued"])
    scored = firsts(both["scored"])
    scored = np.where(both["target_date"][scored] == both["target_date"][issued], scored, issued)
    taken = {name: each[scored if name in OF_OUTCOME else issued] for name, each in both.items()}
    is_same = all(np.array_equal(c, taken[n], equal_nan=True) for n, c in one.columns.items())
    return one if is_same and one.visit.time == newer.visit.time else newer.with_columns(taken)
