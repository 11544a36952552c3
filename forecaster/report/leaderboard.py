"""The rows of the leaderboard: every model that a document has tested, on common origins."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from forecaster.evaluation.backtest import Backtest
from forecaster.evaluation.leaderboard import Standing, TrackRecord, side_by_side, standings
from forecaster.evaluation.origins import horizon_of, worked_out
from forecaster.evaluation.search import CURRENT, Candidate, Search
from forecaster.features.origin import moment_of
from forecaster.models.interface import ModelName
from forecaster.models.rivals import ALL_NETWORKS, BASELINE, FORWARD, KEPT
from forecaster.project.backtests import as_fitted, at_horizon
from forecaster.project.document import Document
from forecaster.report.formatting import counted, day
from forecaster.settings.forecast import PARAMETERS, Settings
from forecaster.settings.horizon import Horizon

CURRENT_LABEL = "Current settings"
IN_A_SHAPE = ("preset", "network", "lag_step", "horizon", "as_of")


class Topic(NamedTuple):
    """What is forecast. Only models of one topic can be compared."""

    series: str
    horizon: Horizon

    def label(self, chosen: str) -> str:
        """Name the horizon, and the series unless it is the chosen one."""
        ahead = self.horizon
        text = counted(ahead, "observation") if isinstance(ahead, int) else str(ahead)
        return text if self.series == chosen else f"{text}, {self.series}"


class Stretch(NamedTuple):
    """The origins at which models are compared: those of a backtest, or those of a search."""

    label: str
    base: Backtest | None  # a search of format 1 kept no forecasts
    search: Search | None = None  # whose candidates were chosen on it

    def is_of(self, test: Backtest | Search) -> bool:
        """Return whether these are the origins of a search, or of a backtest."""
        if isinstance(test, Search) or self.search or not self.base:
            return isinstance(test, Search) and bool(self.search)
        return test.series is self.base.series and test.positions == self.base.positions


@dataclass(frozen=True, eq=False)
class Entry:
    """A row of the leaderboard."""

    label: str
    record: TrackRecord | None  # None if it has no forecasts at these origins
    settings: Settings | None = None  # that forecast as it does
    candidate: Candidate | None = None
    is_current: bool = False
    runs: Sequence[str] = ()  # the names of those that have its settings
    standing: Standing | None = None


def topic_of(of: Document | Backtest | Search) -> Topic:
    """Return what a document's settings forecast, or what a backtest or a search did."""
    settings = of.evaluation_settings if isinstance(of, Document) else of.settings
    horizon = of.horizon if isinstance(of, Backtest) else horizon_of(of.series, settings)
    return Topic(of.series.name, horizon)


def _backtests(document: Document) -> list[Backtest]:
    """Return the backtests, the latest first, and then the search's final one."""
    search = document.evaluation.search
    final = [search.final] if search and search.final else []
    return [*reversed(document.evaluation.backtests), *final]


def _span(kind: str, test: Backtest | Search, document: Document) -> str:
    positions = test.positions
    if isinstance(test, Backtest) and test.is_finished:
        positions = tuple(each.origin.position for each in test.scored) or positions
    first, last = (day(moment_of(test.series, positions[at])) for at in (0, -1))
    is_old = all(each is not test.series for each in document.table.series)
    origins = counted(len(positions), "origin")
    return f"{kind}: {origins}, {first} to {last}{', on earlier data' * is_old}"


def _rank_as_base(test: Backtest) -> tuple[int, int, str]:
    """Prefer the fullest backtest, and then the plainest, whatever is applied or was run last."""
    usual = Settings()
    changed = sum(getattr(test.settings, name) != getattr(usual, name) for name in PARAMETERS)
    return -len(test.scored), changed, shape_text(test)


def stretches(document: Document) -> dict[Topic, list[Stretch]]:
    """Return the stretches that have been tested, by topic. The document's own topic is first."""
    search, alike = document.evaluation.search, dict[object, list[Backtest]]()
    for each in _backtests(document):
        alike.setdefault((each.series, each.horizon, each.positions), []).append(each)
    found: dict[Topic, list[Stretch]] = {topic_of(document): []}
    for tests in alike.values():
        base = min(tests, key=_rank_as_base)
        kind = "After the search" if search and base is search.final else "Backtest"
        found.setdefault(topic_of(base), []).append(Stretch(_span(kind, base, document), base))
    if search:
        trials = search.trials if search.trials and search.trials.scored else None
        found.setdefault(topic_of(search), []).append(
            Stretch(_span("Search", search, document), trials, search)
        )
    return found


def shape_text(test: Backtest) -> str:
    """Name a backtest's settings as a search would, and then all others that are no default."""
    own = test.settings
    full = worked_out(test.series, own).with_preset_values()
    shape = PARAMETERS["network"].validator.write(full.shape)
    step = f"step {full.lag_step}" if isinstance(full.lag_step, int) else f"{full.lag_step} lags"
    parts, usual = [shape, *[step] * (not own.lags), own.preset], Settings()
    for name, about in PARAMETERS.items():
        if name in IN_A_SHAPE or (value := getattr(own, name)) == getattr(usual, name):
            continue
        if name == "window" and test.plan.growing:
            parts.append("growing window")
        elif isinstance(value, bool):
            parts.append(f"{'with' if value else 'no'} {about.label.lower()}")
        elif name == "events":
            parts.append(counted(len(value), "event"))
        else:
            parts.append(f"{about.label.lower()} {about.validator.write(value)}")
    return ", ".join(parts + ["from before the baseline"] * (own.uses_baseline > test.has_baseline))


@dataclass(frozen=True, eq=False)
class Leaderboard:
    """The models of one topic at the origins of one stretch."""

    document: Document
    topic: Topic
    stretch: Stretch | None

    @property
    def base(self) -> Backtest | None:
        """Return the backtest whose origins these are."""
        return self.stretch.base if self.stretch else None

    @cached_property
    def _origins(self) -> frozenset[int]:
        return frozenset(each.origin.position for each in (self.base.scored if self.base else ()))

    def _shared(self, test: Backtest) -> int:
        return sum(each.origin.position in self._origins for each in test.scored)

    @cached_property
    def _tests(self) -> list[Backtest]:
        """Return the backtests that were for these origins or have half of them, the base first."""
        if not (base := self.base):
            return []
        found = [
            each
            for each in _backtests(self.document)
            if topic_of(each) == self.topic
            and (each.positions == base.positions or 2 * self._shared(each) >= len(self._origins))
        ]
        return sorted(found, key=lambda each: (each is not base, -self._shared(each)))

    def _is_of(self, test: Backtest, settings: Settings) -> bool:
        """Return whether a backtest is of some settings, at its own horizon."""
        moved = replace(settings, horizon=test.settings.horizon)
        return replace(self.document, settings=moved).is_tested_by(test)

    def _names(self, test: Backtest) -> list[str]:
        """Return the names of the runs that have a backtest's settings."""
        tested = worked_out(test.series, as_fitted(test.settings, test.has_baseline))
        return [
            each.name
            for each in self.document.evaluation.runs
            if (own := at_horizon(each, test.series, test.settings))
            and worked_out(test.series, own) == tested
            and not test.plan.growing
        ]

    def _networks(self) -> Iterator[Entry]:
        """Yield the kept networks of each backtest, and then the runs that have none."""
        document, seen, named = self.document, set[object](), set[str]()
        for test in self._tests:
            if (key := (test.series, shape := shape_text(test))) in seen:
                continue
            seen.add(key)
            is_current = self._is_of(test, document.settings)
            named.update(names := self._names(test))
            title = (
                f"{', '.join(names)}{' (current)' * is_current}"
                if names
                else CURRENT_LABEL * is_current
            )
            label = f"{title}: {shape}" if title else shape
            label += ", on other data" * bool(self.base and test.series is not self.base.series)
            settings = as_fitted(test.settings, test.has_baseline)
            record = TrackRecord(test, test.models[0])
            yield Entry(label, record, settings, is_current=is_current, runs=names)
        if self.topic.series == document.series.name:
            like = replace(document.evaluation_settings, horizon=self.topic.horizon)
            for each in (each for each in document.evaluation.runs if each.name not in named):
                if own := at_horizon(each, document.series, like):
                    yield Entry(each.name, None, own)

    @property
    def _search(self) -> Search | None:
        return self.stretch.search if self.stretch else None

    def _candidates(self) -> Iterator[Entry]:
        if not (search := self._search):
            return
        trials, settings = self.base, self.document.evaluation_settings
        records = {m.name: TrackRecord(trials, m) for m in trials.models} if trials else {}
        current = search.candidate_for(settings) if search.series is self.document.series else None
        for each in [*dict(search.ranking), *search.dropped]:
            label = f"{CURRENT_LABEL}: {each}" if each == current else str(each)
            applied = each.applied_to(search.settings)
            yield Entry(label, records.get(str(each)), applied, each, each == current)
        if record := records.get(CURRENT):
            yield self._before(search, record)

    def _before(self, search: Search, record: TrackRecord) -> Entry:
        """Return the row of the settings that a search started from."""
        series, settings = self.document.series, self.document.evaluation_settings
        is_current = series is search.series and settings == search.settings
        label = CURRENT_LABEL if is_current else "The settings before the search"
        return Entry(label, record, search.settings, is_current=is_current)

    def _rivals(self) -> Iterator[Entry]:
        """Yield each rival once, from the first backtest that has it.

        All networks belong to one row's settings, so they stand in its evidence alone.
        """
        seen = {KEPT.name, ALL_NETWORKS.name}
        if search := self._search:
            seen |= {CURRENT, *map(str, search.ratios)}
        has_no_weight = self.document.settings.network_weight == 0
        at_earned_weight = replace(self.document.settings, network_weight=None)
        for test in dict.fromkeys(filter(None, [self.base, *self._tests])):
            for model in (test.models[0], *test.rivals):
                is_current = has_no_weight and model.name == BASELINE.name
                is_current = is_current and self._is_of(test, at_earned_weight)
                if model.name == CURRENT and test is not self.base:
                    continue
                if model.name in seen and not is_current:
                    continue
                seen.add(model.name)
                record, search = TrackRecord(test, model), self.document.evaluation.search
                if search and test is search.final and model.name == CURRENT:
                    yield self._before(search, record)
                elif model.name == BASELINE.name:
                    alone = replace(test.settings, network_weight=0)
                    yield Entry(self._rival_label(record), record, alone, is_current=is_current)
                else:
                    yield Entry(self._rival_label(record), record)

    def _rival_label(self, record: TrackRecord) -> str:
        """Name a rival, and the settings that gave it its rows if others' gave other forecasts."""
        test, model = record
        own = test.quantiles(model.name)
        varies = not self._search and any(
            not np.array_equal(each.quantiles(model.name), own, equal_nan=True)
            for each in self._tests
            if model in each.rivals and not model.file and each.positions == test.positions
        )
        return f"{model.label}: as for {shape_text(test)}" if varies else model.label

    @cached_property
    def _ranked(self) -> tuple[Backtest | None, list[Entry]]:
        # A candidate is one row, although a backtest may have tried it with more networks.
        networks = [] if self._search else list(self._networks())
        entries = [*networks, *self._candidates(), *self._rivals()]
        is_own = self.topic.series == self.document.series.name and not self._search
        if is_own and not any(each.is_current for each in entries):
            entries.insert(len(networks), Entry(CURRENT_LABEL, None, is_current=True))
        if not self.base:
            return None, entries
        base = TrackRecord(self.base, self.base.models[0])
        table, found = standings(base, tuple(each.record for each in entries))
        scored = [replace(entries[at], standing=each) for at, each in found.items()]
        rest = (replace(each, record=None) for at, each in enumerate(entries) if at not in found)
        return table, [*scored, *rest]

    @property
    def common(self) -> Backtest | None:
        """Return all the forecasts as one backtest."""
        return self._ranked[0]

    @property
    def entries(self) -> Sequence[Entry]:
        """Return the rows, the best first, and those without scores last."""
        return self._ranked[1]

    def evidence(self, entry: Entry) -> Backtest | None:
        """Return a backtest at these origins, in which the entry is the model on trial."""
        if not (record := entry.record) or not (base := self.base):
            return None
        test, model = record
        if model.name == KEPT.name and test.positions == base.positions:
            return test
        records = {each.record.model.name: each.record for each in self.entries if each.record}
        names = (each for each in (base.benchmark.name, FORWARD.name) if each != model.name)
        rivals = {records[each].model: records[each] for each in names if each in records}
        others = (each for each in self.entries if each.record and each is not entry)
        if current := next((each.record for each in others if each.is_current), None):
            rivals[ModelName("ours", "The current settings")] = current
        found = side_by_side(record, {model: record} | rivals, self._origins)
        positions = tuple(each.origin.position for each in found.results)
        settings = entry.settings or test.settings
        return replace(found, settings=settings, positions=positions, skipped=(), remarks={})
