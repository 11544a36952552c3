"""The morning run: reread the sources, forecast each row, archive, and score what has come."""

from __future__ import annotations

import traceback
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

import numpy as np

from forecaster.analysis.forecast import Forecast
from forecaster.analysis.watch.archive import Archive, Ledger, Visit, merged
from forecaster.analysis.watch.issuing import aim_of, issue, series_used
from forecaster.analysis.watch.scoring import scored
from forecaster.analysis.watch.watchlist import Networks, Topic, Watch
from forecaster.analysis.workers import ONE_BLAS_THREAD, StoppedError, Workers
from forecaster.data.dataset import Dataset
from forecaster.data.refresh import Refreshed, refresh_each
from forecaster.errors import ForecasterError
from forecaster.model import warmup
from forecaster.project.document import Document
from forecaster.project.file import ChangedError, open_project, write_project
from forecaster.project.locations import withheld_sources
from forecaster.project.log import log_error
from forecaster.project.opening import cleared_quotes, with_dataset
from forecaster.project.runs import with_run
from forecaster.project.watching import series_of

ATTEMPTS = 3  # where a window keeps saving the project meanwhile


def clock() -> datetime:
    return datetime.now()


@dataclass(frozen=True, eq=False)
class Morning:
    time: datetime
    before: Document
    after: Document
    refreshed: Refreshed
    notes: tuple[str, ...]  # about the Forecast page's own analysis

    def applied_to(self, document: Document) -> Document:
        """Which may have been edited since the run began. Those edits stay."""
        before, after = self.before, self.after
        if document.dataset is before.dataset and after.dataset is not before.dataset:
            is_untouched = all(
                getattr(document, name) is getattr(before, name) for name in ("forecast", "runs")
            )
            document = with_dataset(document, after.dataset)
            if is_untouched:
                document = replace(document, forecast=after.forecast, runs=after.runs)
        kept = {each.topic: each.networks for each in after.watchlist}
        rows = tuple(
            replace(w, networks=kept.get(w.topic)) if w.keeps and not w.networks else w
            for w in document.watchlist
        )
        return replace(document, watchlist=rows, archive=merged(after.archive, document.archive))


def run_morning(document: Document, workers: Workers) -> Morning:
    """A source or a row that fails is noted, and the others go on."""
    if not document.watchlist:
        raise ForecasterError("The watchlist is empty. Add rows on the Desk page, under Watchlist.")
    workers.progress("Reading the sources", 0, 0)
    now, refreshed = clock(), refresh_each(document.dataset, withheld_sources(document))
    dataset, rows = refreshed.dataset, document.watchlist
    workers.progress("Loading the compiled code", 0, 0)
    warmup.load()

    def visit(watch: Watch) -> tuple[Visit, Networks | None]:
        return _visit(watch, refreshed, now, workers.alone())

    with ONE_BLAS_THREAD:
        found = list(zip(rows, workers.map("Forecasting the watchlist", visit, rows), strict=True))
    issued = tuple(Ledger.of(watch.topic, each) for watch, (each, _) in found)
    after = replace(
        document,
        watchlist=tuple(replace(watch, networks=kept) for watch, (_, kept) in found),
        archive=_scored(merged(document.archive, issued), dataset, now),
    )
    notes: list[str] = []
    if dataset is not document.dataset:
        after, notes = _brought_up_to_date(after, dataset, now, workers)
        notes += cleared_quotes(document, after)
    return Morning(now, document, after, refreshed, tuple(notes))


def run_and_save(path: str | Path, workers: Workers) -> Morning:
    """If the file is saved elsewhere meanwhile, the run starts again from that."""
    for _ in range(ATTEMPTS):
        document, stamp = open_project(path)
        morning = run_morning(document, workers)
        with suppress(ChangedError):
            write_project(morning.after, path, stamp)
            return morning
    raise ForecasterError("The project kept changing, so nothing was saved. Run it again.")


def _visit(
    watch: Watch, refreshed: Refreshed, now: datetime, workers: Workers
) -> tuple[Visit, Networks | None]:
    dataset = refreshed.dataset
    try:
        series = series_of(dataset, watch.topic)
        _check_sources(refreshed, series_used(watch.topic, series, dataset.table))
        return issue(watch, aim_of(watch.topic, series, dataset.table), dataset.table, now, workers)
    except StoppedError:
        raise
    except ForecasterError as error:
        problem = " ".join(str(error).split())
    except Exception as error:  # a fault of ours in one row must not cost the desk the others
        problem = _logged(error, watch.topic)
    return Visit(now, problem=problem), watch.networks


def _logged(error: Exception, topic: Topic) -> str:
    problem = f"Something unexpected went wrong ({type(error).__name__})."
    with suppress(OSError):
        log_error(f"{topic.series} {topic.term}\n{''.join(traceback.format_exception(error))}")
        problem += " Details are in errors.log."
    return problem


def _check_sources(refreshed: Refreshed, names: set[str]) -> None:
    used = {at for name in names for at in refreshed.dataset.sources_of(name)}
    if failed := used & refreshed.failures.keys():
        raise ForecasterError(refreshed.failures[min(failed)])


def _scored(archive: Archive, dataset: Dataset, now: datetime) -> Archive:
    """Rows that have been removed too, as long as the data has their series."""

    def one(ledger: Ledger) -> Ledger:
        with suppress(ForecasterError):
            return scored(ledger, series_of(dataset, ledger.topic), dataset, now.date())
        return ledger

    return tuple(map(one, archive))


def _brought_up_to_date(
    document: Document, dataset: Dataset, now: datetime, workers: Workers
) -> tuple[Document, list[str]]:
    """The Forecast page's analysis is fitted again. A manual selection is kept, or named."""
    from forecaster.analysis.run import run

    old, moved = document.forecast, with_dataset(document, dataset)
    if not old or not document.is_current:
        return moved, []
    try:
        done = run(moved.series, moved.settings, workers, table=moved.table)
        if np.array_equal(done.members.weights, old.run.members.weights):
            return replace(moved, forecast=Forecast(done, old.selection)), []
        moved = replace(moved, forecast=Forecast.automatic(done))
        if not old.selection.is_manual:
            return moved, []
        name = f"Before {now:%Y-%m-%d %H:%M}"
        note = f'The Forecast page is refitted. Your selection is on the Compare page, as "{name}".'
        return replace(moved, runs=with_run(document, name).runs), [note]
    except ForecasterError as error:
        note = f"The Forecast page keeps its earlier forecast, marked as out of date. {error}"
        return replace(moved, forecast=old), [note]
