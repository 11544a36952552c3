"""The page's jobs, which run on workers, and what each one's result depends on."""

from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from forecaster.analysis.surface.results import Exploration, MemberMap, Ridge, Shortcut
from forecaster.analysis.surface.trial import Trial
from forecaster.analysis.workers import Workers
from forecaster.data.cases import Cases
from forecaster.project.document import Document
from forecaster.ui.engine import Engine

if TYPE_CHECKING:
    from forecaster.analysis.run import Run
    from forecaster.analysis.surface.task import Task


class Request(NamedTuple):
    trial: Trial
    data: "Run | Cases | None"

    @classmethod
    def of(cls, document: Document) -> "Request":
        run = document.forecast.run if document.forecast else None
        by_dataset = {"forecast": run, "table": document.cases}
        return cls(document.trial, by_dataset.get(document.trial.dataset))

    def trains_alike(self, other: "Request") -> bool:
        return self.data is other.data and self.trial.fits_alike(other.trial)


def _task(engine: Engine, request: Request, workers: Workers) -> "Task":
    engine.prepare(workers, "surface")
    from forecaster.analysis.surface.task import task_for

    return task_for(*request)


def exploration(
    engine: Engine, request: Request, earlier: Exploration | None, workers: Workers
) -> Exploration:
    task = _task(engine, request, workers)
    from forecaster.analysis.surface.explore import explore

    return explore(task, workers, earlier.path if earlier else None)


def shortcuts(engine: Engine, request: Request, workers: Workers) -> list[Shortcut]:
    task = _task(engine, request, workers)
    from forecaster.analysis.surface import shortcuts

    return shortcuts.shortcuts(task, workers)


def member_map(engine: Engine, run: "Run", workers: Workers) -> tuple[MemberMap, "partial[Ridge]"]:
    """Also a function for the ridge between two members, quick enough for the GUI thread."""
    engine.prepare(workers, "surface")
    from forecaster.analysis.surface import members

    return members.member_map(run, workers), members.ridges(run)
