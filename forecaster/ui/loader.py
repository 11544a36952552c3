"""Reading data off the GUI thread: opening, changing the recipe, and refreshing."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal

from forecaster.data.dataset import Dataset
from forecaster.data.recipe import Recipe
from forecaster.data.refresh import Refreshed, refresh
from forecaster.errors import ForecasterError
from forecaster.project.document import Document
from forecaster.project.opening import Draft, read_recipe, with_dataset
from forecaster.ui.controller import Controller
from forecaster.ui.jobs import Jobs

CHANGES_SHOWN = 4


class Loader(QObject):
    """Whatever fails, the document stays as it was."""

    changed = Signal()
    opened = Signal(bool)  # whether it is an example

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._controller = controller
        # A download cannot be interrupted, so one that was given up must not hold up the next.
        self.jobs = Jobs(self, lanes=4)
        self.draft: Draft | None = None
        self.error: ForecasterError | None = None
        self.report = ""  # of the last refresh
        self._pending: Recipe | None = None
        self._is_new = False  # whether what is being read will replace the document

    @property
    def recipe(self) -> Recipe | None:
        """The latest that the user has asked for, whether or not it has been applied."""
        document = self._controller.document
        shown = self.draft or (document.dataset if document else None)
        return self._pending or (shown.recipe if shown else None)

    def open(self, recipe: Recipe) -> None:
        self.stop()
        self._is_new = True
        self._read(recipe, None)

    def open_example(self, opener: Callable[[], Document]) -> None:
        self.stop()
        self.jobs.start(partial(self._controller.engine.open, opener), self._opened, self._failed)
        self.changed.emit()

    def change(self, recipe: Recipe) -> None:
        document = self._controller.document
        if recipe != self.recipe:
            self._is_new = self._is_new and bool(self.draft)
            self._read(recipe, self.draft or (document.dataset if document else None))

    def refresh(self) -> None:
        if document := self._controller.document:
            self.stop()
            self.jobs.start(lambda _: refresh(document.dataset), self._refreshed, self._failed)
            self.changed.emit()

    def stop(self) -> None:
        """Give up what is being read or waits for an answer, and clear the messages."""
        self.jobs.stop()
        self.draft = self.error = self._pending = None
        self.report = ""
        self.changed.emit()

    def _read(self, recipe: Recipe, earlier: Dataset | Draft | None) -> None:
        self._pending, self.error, self.report = recipe, None, ""
        self.jobs.start(lambda _: read_recipe(recipe, earlier), self._finished, self._failed)
        self.changed.emit()

    def _finished(self, result: Dataset | Draft) -> None:
        self._pending, self.draft = None, result if isinstance(result, Draft) else None
        document = self._controller.document
        if isinstance(result, Dataset) and (self._is_new or not document):
            self._opened(Document(result), is_example=False)
        elif isinstance(result, Dataset) and document:
            self._controller.replace(with_dataset(document, result))
        self.changed.emit()

    def _opened(self, document: Document, is_example: bool = True) -> None:
        self._is_new = False
        self._controller.replace(document)
        self.opened.emit(is_example)
        self.changed.emit()

    def _refreshed(self, result: Refreshed) -> None:
        document, changes = self._controller.document, result.changes
        if document and result.dataset.contents != document.dataset.contents:
            self._controller.replace(with_dataset(document, result.dataset))
        chosen = document.series.name if document else ""
        lines = [
            str(each) for each in sorted(changes, key=lambda c: (c.series != chosen, not c.revised))
        ]
        if more := lines[CHANGES_SHOWN:]:
            revised = sum(" revised, " in line for line in more)
            lines[CHANGES_SHOWN:] = [
                f"{len(more)} more series changed, {revised} with revised values."
            ]
        self.report = "\n".join(lines) or "Refreshed: nothing has changed."
        self.changed.emit()

    def _failed(self, error: ForecasterError) -> None:
        self._pending, self.error = None, error
        self.changed.emit()
