"""A forecast for each contract: the Forecast page's if that prices it, else a run of its own."""

from copy import copy
from functools import partial

from PySide6.QtCore import QObject, Signal

from forecaster.desk.pricing import Pricing, contract_forecast, ready_forecast
from forecaster.desk.strip import pricer
from forecaster.errors import ForecasterError
from forecaster.models.ensemble.forecast import Forecast
from forecaster.project.document import Document
from forecaster.settings.forecast import Settings
from forecaster.ui.controller import Controller
from forecaster.ui.jobs import Jobs

RunKey = tuple[str, str, Settings]  # the series' name and unit
MOST_KEPT = 40  # runs: more than a ticket and the longest strip need


class ContractForecasts(QObject):
    """A cache of forecasts. Ask `forecast_for` about each, the urgent first, and then `start`."""

    arrived = Signal()

    def __init__(self, parent: QObject, controller: Controller) -> None:
        super().__init__(parent)
        self._controller, self.jobs = controller, Jobs(self)
        self.is_stopped = False
        self._document: Document | None = None
        self._known: dict[RunKey, Forecast | ForecasterError] = {}
        self._wanted: list[tuple[RunKey, Pricing]] = []
        self._running: RunKey | None = None

    def follow(self, document: Document) -> None:
        """Take a document, and drop what was for other data or settings."""
        before, self._document = self._document, document
        if not before or before.table is not document.table:
            self._known.clear()
        elif (
            before.series is document.series
            and before.settings.without_quotes() == document.settings.without_quotes()
        ):
            return
        self.jobs.stop()
        self.is_stopped = False
        self.price = pricer(document.table, document.series, document.settings)

    def forget(self) -> None:
        """Make the next document count as new, so that all is fitted again."""
        self._document = None

    def stop(self) -> None:
        """Stop fitting until the settings change or the user presses Run."""
        self.is_stopped = self.is_stopped or self.jobs.is_busy
        self.jobs.stop()

    def forecast_for(self, pricing: Pricing) -> Forecast | None:
        """Return a contract's forecast, or None until it is made. Raise what its run raised."""
        document, settings = self._document, pricing.settings
        assert document
        assert settings
        if main := ready_forecast(pricing, document.forecast if document.is_current else None):
            return main
        is_coming = (
            document.series is pricing.series and settings == document.settings.without_quotes()
        )
        if is_coming and self._controller.activity:
            return None
        found = self._known.get(key := (pricing.series.name, pricing.series.unit, settings))
        if isinstance(found, ForecasterError):
            raise copy(found)  # or the one that is kept would hold the whole stack
        if found is None:
            self._wanted.append((key, pricing))
        return found

    def start(self) -> None:
        """Start the first run that has been asked for since the last call."""
        wanted, self._wanted = self._wanted[:1], []
        if not wanted or self.is_stopped or self._controller.activity:
            self.jobs.stop()
        elif not self.jobs.is_busy or self._running != wanted[0][0]:
            assert self._document
            self._running, pricing = wanted[0]
            done = partial(self._done, self._running)
            work = partial(contract_forecast, pricing, self._document.table)
            self.jobs.start(self._controller.compiled.prepared(work), done, done)

    def _done(self, key: RunKey, result: Forecast | ForecasterError) -> None:
        if len(self._known) >= MOST_KEPT:
            del self._known[next(iter(self._known))]
        self._known[key] = result
        self.arrived.emit()
