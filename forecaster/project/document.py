"""What the user is working on, and its history of edits."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from forecaster.analysis.backtest import Backtest
from forecaster.analysis.forecast import Forecast
from forecaster.analysis.origin import for_any_origin
from forecaster.analysis.ranking import Search
from forecaster.analysis.settings import Settings
from forecaster.data.dataset import Dataset
from forecaster.data.series import Series, Table
from forecaster.data.sources import title_of
from forecaster.errors import ForecasterError
from forecaster.model.network import Floats

UNDO_DEPTH = 100


@dataclass(frozen=True, eq=False)
class Document:
    dataset: Dataset
    column: int = 0
    settings: Settings = field(default_factory=Settings)
    forecast: Forecast | None = None  # the latest, which may be for other settings
    backtest: Backtest | None = None  # likewise
    search: Search | None = None
    threshold: float | None = None  # of the chance above; None follows the last value
    note: str = ""  # about an example
    reason: str = ""  # the user's, for overruling the automatic selection
    heading: str = ""  # the user's title for reports
    comment: str = ""  # the user's comment in reports
    expected: Floats | None = None  # of a generated series: the true mean of each next value

    @property
    def title(self) -> str:
        return ", ".join(map(title_of, self.dataset.recipe.sources))

    @property
    def table(self) -> Table:
        return self.dataset.table

    @property
    def series(self) -> Series:
        return self.table.series[self.column]

    @property
    def is_current(self) -> bool:
        """Whether the forecast is the one for this series and these settings."""
        run = self.forecast and self.forecast.run
        return bool(run and run.series is self.series and run.settings == self.settings)

    @property
    def study_settings(self) -> Settings:
        """For a backtest or a search, which run over the whole history."""
        with suppress(ForecasterError):
            return for_any_origin(self.series, self.settings)
        return replace(self.settings, as_of=None)

    def studies_alike(self, other: "Document") -> bool:
        is_same = self.settings is other.settings or self.study_settings == other.study_settings
        return self.series is other.series and is_same

    @property
    def record(self) -> Backtest | None:
        """The backtest, if it is of this series and these settings."""
        fits = self.backtest and self.backtest.is_for(self.series, self.study_settings)
        if self.backtest and self.backtest.plan.growing:
            fits = fits and self.settings.window >= len(self.series.values)
        return self.backtest if fits else None

    @property
    def true_forecast(self) -> float | None:
        if self.expected is None or not self.forecast or self.forecast.run.origin.horizon != 1:
            return None
        return float(self.expected[self.forecast.run.origin.position])


class History:
    """The one door through which a document changes. Undo is a stack of its snapshots."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.past: list[Document] = []
        self.future: list[Document] = []
        self._gesture: object = None

    def edit(self, document: Document, gesture: object = None) -> None:
        """Consecutive edits of one gesture, such as a drag, are undone together."""
        if gesture is None or gesture is not self._gesture:
            self.past = [*self.past, self.document][-UNDO_DEPTH:]
        self.future, self._gesture = [], gesture
        self.document = document

    def complete(self, **results: Any) -> None:
        """A run's result belongs to the edit that called for it."""
        self.document = replace(self.document, **results)

    def undo(self) -> None:
        self._step(self.past, self.future)

    def redo(self) -> None:
        self._step(self.future, self.past)

    def _step(self, source: list[Document], other: list[Document]) -> None:
        if source:
            other.append(self.document)
            # A backtest or search is dear, and says itself which settings it is for.
            left, found, self._gesture = self.document, source.pop(), None
            backtest, search = found.record or left.backtest, found.search or left.search
            self.document = replace(found, backtest=backtest or found.backtest, search=search)
