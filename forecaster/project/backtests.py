"""The backtests that a comparison of models calls for, beyond those that a document keeps."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from forecaster.data.series import Series
from forecaster.errors import ForecasterError
from forecaster.evaluation.backtest import Backtest, planned_origins, run_backtest, with_rivals
from forecaster.evaluation.named_rivals import rivals_named
from forecaster.evaluation.origins import horizon_of, worked_out
from forecaster.evaluation.settings import BacktestSettings
from forecaster.features.origin import for_any_origin
from forecaster.models.forecast_file import ForecastFile
from forecaster.models.interface import Model
from forecaster.project.document import Document, NamedRun
from forecaster.settings.forecast import Settings
from forecaster.settings.horizon import Horizon
from forecaster.workers import Workers


class Task(NamedTuple):
    """A backtest to run or, if it has `rivals`, those to add to one that has been run."""

    name: str  # of the named run, if it is for one
    settings: Settings
    plan: BacktestSettings
    positions: tuple[int, ...]
    rivals: Sequence[Model] = ()

    def done_in(self, document: Document) -> Backtest | None:
        """Return the document's latest backtest of these settings at these origins."""
        for each in reversed(document.evaluation.backtests):
            is_same = (each.positions, each.plan.growing) == (self.positions, self.plan.growing)
            is_alike = each.has_baseline == self.settings.uses_baseline
            if is_same and is_alike and each.is_for(document.series, self.settings):
                return each
        return None

    def run(
        self, document: Document, workers: Workers, on_progress: Callable[[Backtest], None]
    ) -> Backtest:
        """Return the backtest, with the rivals."""
        series, table = document.series, document.table
        done = self.done_in(document) if self.rivals else None
        done = done or run_backtest(
            series, self.settings, self.plan, workers, table, on_progress, self.positions
        )
        return with_rivals(done, self.rivals, table, workers)


def as_fitted(settings: Settings, had_baseline: bool) -> Settings:
    """Return settings that give the same model today. In format 1 the default had no baseline."""
    return replace(settings, baseline=False) if settings.uses_baseline > had_baseline else settings


def at_horizon(named: NamedRun, series: Series, settings: Settings) -> Settings | None:
    """Return a named run's settings for what these forecast, if it can forecast the same."""
    if named.forecast.run.series.name != series.name:
        return None
    own = as_fitted(named.forecast.settings, bool(named.forecast.run.fits.baseline))
    own = replace(own, as_of=None, horizon=settings.horizon)
    return own if horizon_of(series, own) == horizon_of(series, settings) else None


def tasks_for(
    document: Document, plan: BacktestSettings, horizons: Sequence[Horizon], words: Sequence[str]
) -> list[Task]:
    """Return what it takes to score the settings, the ticked runs and the rivals at each horizon.

    What the document has is not done twice, unless nothing else is asked for.
    """
    series, rivals = document.series, rivals_named(words, document.series)
    for each in rivals if len(horizons) > 1 else ():
        if isinstance(each, ForecastFile) and not each.has_targets:
            advice = 'Give one horizon, or add a column "horizon" to the file.'
            raise ForecasterError(f"{each.file} does not say how far it looks. {advice}", "rivals")
    asked = [for_any_origin(series, replace(document.settings, horizon=each)) for each in horizons]
    tasks = [
        task
        for settings in asked or [document.evaluation_settings]
        for task in _at_one_horizon(document, settings, plan, rivals)
    ]
    missing = []
    for task in tasks:
        done = task.done_in(document)
        has = {each.name for each in done.models if not each.file} if done else set()
        lacking = [each for each in task.rivals if each.name not in has]
        if lacking or not (done or task.rivals):
            missing.append(task._replace(rivals=lacking))
    return missing or [each for each in tasks if not each.name]


def _at_one_horizon(
    document: Document, settings: Settings, plan: BacktestSettings, rivals: Sequence[Model]
) -> Iterator[Task]:
    series = document.series
    if settings.network_weight == 0:  # that is the baseline alone, which every backtest scores
        settings = replace(settings, network_weight=None)
    positions = () if any(each.file for each in rivals) else _shared(document, settings, plan)
    positions = positions or planned_origins(series, settings, plan, document.table, rivals)
    yield Task("", settings, plan, positions)
    seen = {worked_out(series, settings)}
    for named in (each for each in document.evaluation.runs if each.is_shown):
        if (own := at_horizon(named, series, settings)) and worked_out(series, own) not in seen:
            seen.add(worked_out(series, own))
            yield Task(named.name, own, plan, positions)
    if rivals:
        yield Task("", settings, plan, positions, rivals)


def _shared(document: Document, settings: Settings, plan: BacktestSettings) -> tuple[int, ...]:
    """Return the origins of a kept backtest of the same stretch. Another window would move them."""
    horizon = horizon_of(document.series, settings)
    for each in reversed(document.evaluation.backtests):
        is_same = replace(each.plan, growing=plan.growing) == plan and each.horizon == horizon
        if is_same and each.series is document.series and not any(m.file for m in each.models):
            return each.positions
    return ()
