"""A rolling-origin backtest: every model is fitted again at each origin, and then scored."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property, lru_cache, partial
from typing import Any, NamedTuple

import numpy as np

from forecaster.arrays import Floats, Mask
from forecaster.data.outliers import spikes_of
from forecaster.data.series import Series, Table
from forecaster.errors import ForecasterError
from forecaster.evaluation.child_processes import map_in_children
from forecaster.evaluation.metrics import MEDIAN, Scores, confidence_set, crps, overlap_of, score
from forecaster.evaluation.origins import horizon_of, origins_of, up_to_as_of, worked_out
from forecaster.evaluation.settings import ORIGINS, BacktestSettings
from forecaster.features.history import history_of
from forecaster.features.origin import Origin, Outcome, moment_of, outcome_of
from forecaster.models.distributions import LEVELS
from forecaster.models.forecast_file import ForecastFile
from forecaster.models.interface import Model, ModelName, NotApplicableError
from forecaster.models.rivals import BASELINE, FORWARD, KEPT, NO_CHANGE, RIVALS
from forecaster.nn import warmup
from forecaster.settings.forecast import MOST_OBSERVATIONS, Settings
from forecaster.settings.horizon import Horizon
from forecaster.workers import ONE_BLAS_THREAD, Workers

NO_QUANTILES = np.full(len(LEVELS), np.nan)


@dataclass(frozen=True, eq=False)
class OriginResult:
    """What each model that applied forecast at one origin, and what then happened."""

    origin: Origin
    outcome: Outcome | None
    quantiles: dict[str, Floats]  # by the model's name, at LEVELS
    means: dict[str, float]


@dataclass(frozen=True, eq=False)
class Backtest:
    """Several models' forecasts at past origins. The first model is the one on trial.

    Where that did not apply, as before a series first moved, the benchmark stands in for all
    that did not. Otherwise a rival is scored and compared on the origins that it has.
    """

    series: Series
    settings: Settings
    plan: BacktestSettings
    positions: tuple[int, ...]  # of all origins that were planned
    models: tuple[ModelName, ...]  # that were asked
    results: tuple[OriginResult, ...]  # those done, in order
    skipped: tuple[str, ...] = ()  # why each origin that could not be forecast was left out
    remarks: dict[str, str] = field(default_factory=dict)  # by model: why it lacks origins

    def settings_at(self, origin: Origin) -> Settings:
        """Return the settings that make this origin's forecast again."""
        window = origin.position + 1 if self.plan.growing else self.settings.window
        return replace(self.settings, as_of=origin.as_of, window=window)

    def is_for(self, series: Series, settings: Settings) -> bool:
        """Return whether it tests these, whatever the as-of date, or the window if it grew."""
        return series is self.series and self.has_settings(settings)

    def has_settings(self, settings: Settings) -> bool:
        """Return whether these settings, written out or left to their defaults, are its own."""
        if self.plan.growing:
            settings = replace(settings, window=self.settings.window)
        return worked_out(self.series, settings) == self._worked_out

    def repeats(self, other: "Backtest") -> bool:
        """Return whether it is the same test as another, with at least the same rivals."""
        is_same = (self.positions, self.plan.growing) == (other.positions, other.plan.growing)
        has_all = {each.name for each in self.models} >= {each.name for each in other.models}
        is_alike = has_all and self.has_baseline == other.has_baseline
        return is_same and is_alike and self.is_for(other.series, other.settings)

    @cached_property
    def _worked_out(self) -> Settings:
        return worked_out(self.series, self.settings)

    @cached_property
    def horizon(self) -> Horizon:
        """Return what was forecast, in the same words for all backtests that forecast it."""
        return horizon_of(self.series, self.settings)

    @property
    def is_finished(self) -> bool:
        """Return whether every origin that was planned has been visited."""
        return len(self.results) + len(self.skipped) == len(self.positions)

    @property
    def benchmark(self) -> ModelName:
        """Return the model that applies at every origin, and against which skill is measured."""
        return NO_CHANGE

    @property
    def has_baseline(self) -> bool:
        """Return whether the networks stood on a baseline."""
        return self.settings.uses_baseline and any(m.name == BASELINE.name for m in self.models)

    @property
    def has_market(self) -> bool:
        """Return whether a contract was forecast against the market's rate for it."""
        return self.settings.uses_market and any(m.name == FORWARD.name for m in self.rivals)

    @property
    def added(self) -> list[ModelName]:
        """Return the rivals that were asked for, beyond the standing ones."""
        standing = {each.name for each in (KEPT, *RIVALS)}
        return [each for each in self.models if each.name not in standing]

    @cached_property
    def scored(self) -> list[OriginResult]:
        return [each for each in self.results if each.outcome]

    @cached_property
    def wild_outcomes(self) -> list[Outcome]:
        """Return the outcome of each origin that is not scored because that is a spike."""
        found = (outcome_of(self.series, each.origin) for each in self.results if not each.outcome)
        return [each for each in found if each and each.position in _spikes(self.series)]

    @cached_property
    def rivals(self) -> list[ModelName]:
        """Return the other models that applied at some origin with an outcome."""
        return [m for m in self.models[1:] if any(m.name in each.means for each in self.scored)]

    @cached_property
    def actual(self) -> Floats:
        return np.array([each.outcome.value for each in self.scored if each.outcome])

    def key_at(self, result: OriginResult, model: str) -> str:
        """Return whose forecast counts as a model's at an origin. The result may lack that."""
        if model in result.means or self.models[0].name in result.means:
            return model
        return (
            model if any(m.name == model and m.file for m in self.models) else self.benchmark.name
        )

    def _keys(self, model: str) -> list[str]:
        """Return whose forecast counts at each scored origin: by default, for the one on trial."""
        model = model or self.models[0].name
        return [self.key_at(each, model) for each in self.scored]

    def quantiles(self, model: str = "") -> Floats:
        """Return a model's quantiles as [scored origin, level], with NaN where it has none."""
        if (found := self._quantiles.get(model)) is None:
            pairs = zip(self.scored, self._keys(model), strict=True)
            found = np.array([each.quantiles.get(key, NO_QUANTILES) for each, key in pairs])
            found.flags.writeable, self._quantiles[model] = False, found
        return found

    @cached_property
    def _quantiles(self) -> dict[str, Floats]:
        return {}

    def means(self, model: str = "") -> Floats:
        """Return a model's mean at each scored origin, with NaN where it has none."""
        pairs = zip(self.scored, self._keys(model), strict=True)
        return np.array([each.means.get(key, np.nan) for each, key in pairs])

    def losses(self, model: str = "", of_median: bool = False) -> Floats:
        """Return a model's CRPS at each scored origin, or its median's absolute error."""
        quantiles = self.quantiles(model)
        return (
            abs(quantiles[:, MEDIAN] - self.actual) if of_median else crps(quantiles, self.actual)
        )

    def agrees_with(self, rival: ModelName) -> bool:
        """Return whether a rival gave the very forecasts of the model on trial."""
        return np.array_equal(self.quantiles(rival.name), self.quantiles())

    def compares_medians(self, rival: ModelName) -> bool:
        """Return whether either side gives no range, so that only their medians can compete."""
        return rival.is_point or self.models[0].is_point

    @cached_property
    def _spans(self) -> Floats:
        return np.array([(each.origin.position, each.origin.horizon) for each in self.scored])

    @cached_property
    def overlap(self) -> float:
        """Return the horizon, measured in origins."""
        return overlap_of(*self._spans.T)

    @property
    def spacing(self) -> int:
        """Return the usual number of observations from one origin to the next."""
        given = self.plan.every if isinstance(self.plan.every, int) else 1
        return round(np.median(np.diff(self.positions))) if len(self.positions) > 1 else given

    @property
    def independent(self) -> int:
        """Return how many independent outcomes the overlapping ones are worth."""
        return int(len(self.scored) / self.overlap)

    @cached_property
    def scores(self) -> dict[str, Scores]:
        """Return each model's scores, on the origins that it has."""
        models, actual = (self.models[0], *self.rivals), self.actual
        ours, last = self.quantiles(models[0].name), self.means(self.benchmark.name)
        found, losses = {}, np.empty((2, len(models), len(actual)))
        for at, model in enumerate(models):
            quantiles, means = self.quantiles(model.name), self.means(model.name)
            losses[:, at] = crps(quantiles, actual), abs(quantiles[:, MEDIAN] - actual)
            has: Mask = np.isfinite(means)
            given = quantiles[has], means[has], ours[has], last[has], actual[has]
            overlap, by_medians = overlap_of(*self._spans[has].T), self.compares_medians(model)
            each = score(*given, overlap=overlap, by_medians=by_medians)
            no_ranges = replace(each, coverage=(), width=(), coverage_p=())
            found[model.name] = no_ranges if model.is_point else each
        best_p = self._best_p(models, losses)
        return {name: replace(each, best_p=best_p[name]) for name, each in found.items()}

    def _best_p(self, models: Sequence[ModelName], losses: Floats) -> dict[str, float]:
        """Test each model against the best of those that have all of its origins.

        `losses` are [CRPS or absolute error, model, origin]. One without a range meets medians.
        """
        has, is_point = np.isfinite(losses[0]), np.array([each.is_point for each in models])
        tested, found = dict[tuple[bytes, bool], Floats](), {}
        for at, model in enumerate(models):
            among = has[:, has[at]].all(axis=1) & (model.is_point | ~is_point)
            if (key := (has[at].tobytes(), model.is_point)) not in tested:
                theirs = losses[int(model.is_point)][among][:, has[at]]
                tested[key] = confidence_set(theirs, overlap_of(*self._spans[has[at]].T))
            found[model.name] = float(tested[key][among[:at].sum()])
        return found


class _Visit(NamedTuple):
    """What came of one origin."""

    result: OriginResult
    reasons: dict[str, str]  # by model: why it did not apply


@lru_cache(maxsize=1)
def _spikes(series: Series) -> set[int]:
    """Return the positions of wild values, which must not count as outcomes."""
    return {position for spike in spikes_of(series) for position in spike}


def _forecast_at(
    series: Series,
    settings: Settings,
    table: Table | None,
    models: Sequence[Model],
    position: int,
    workers: Workers | None = None,
) -> _Visit:
    """Fit each model on the data up to one observation, on this thread, and forecast from there."""
    as_of, found, reasons = moment_of(series, position), {}, {}
    alone = (workers or Workers()).alone()
    try:
        history = history_of(series, replace(settings, as_of=as_of), table, alone)
        for model in models:
            try:
                if fitted := model.fit(history):
                    found[model.name] = fitted.predict(history)
            except NotApplicableError as reason:
                reasons[model.name] = str(reason)
    except ForecasterError as error:
        raise ForecasterError(f"At the origin {as_of}: {error}", error.setting) from None
    outcome = outcome_of(series, history.origin)
    result = OriginResult(
        history.origin,
        None if outcome and outcome.position in _spikes(series) else outcome,
        {name: each.quantile(LEVELS) for name, each in found.items()},
        {name: each.mean for name, each in found.items()},
    )
    return _Visit(result, reasons)


def names_of(models: Sequence[ModelName]) -> tuple[ModelName, ...]:
    """Return the names alone, without what the models hold."""
    keys = [each.name for each in fields(ModelName)]
    return tuple(ModelName(**{key: getattr(each, key) for key in keys}) for each in models)


def _remarks(visits: Sequence[_Visit]) -> dict[str, str]:
    return {name: reason for each in visits for name, reason in each.reasons.items()}


def planned_origins(
    series: Series,
    settings: Settings,
    plan: BacktestSettings,
    table: Table | None,
    rivals: Sequence[Model] = (),
) -> tuple[int, ...]:
    """Return a backtest's origins. Unless the plan spaces them, files of forecasts give them."""
    files = [each for each in rivals if isinstance(each, ForecastFile)]
    given = {position for each in files for position in each.rows}
    positions = origins_of(series, settings, plan, table, ORIGINS, given)
    for each in (each for each in files if each.rows.keys().isdisjoint(positions)):
        advice = "Leave Every out, to test at its own." if plan.every else "Widen the stretch."
        raise ForecasterError(f"{each.file} has none of these origins. {advice}", "rivals")
    return positions


def walk_forward(
    planned: Backtest,
    models: Sequence[Model],
    table: Table | None,
    workers: Workers,
    on_progress: Callable[[Backtest], None] = lambda partial: None,
    stage: str = "Backtesting",
) -> Backtest:
    """Return a backtest that was only planned, with these models and their results."""
    series, settings, positions = planned.series, planned.settings, planned.positions
    planned = replace(planned, models=names_of(models))
    done: list[_Visit] = []
    errors: dict[int, ForecasterError] = {}

    def so_far() -> Backtest:
        visits = sorted(done, key=lambda each: each.result.origin.position)
        results = tuple(each.result for each in visits)
        skipped = tuple(str(error) for _, error in sorted(errors.items()))
        return replace(planned, results=results, skipped=skipped, remarks=_remarks(visits))

    def visit(position: int) -> None:
        try:
            done.append(_forecast_at(series, settings, table, models, position, workers))
        except ForecasterError as error:
            errors[position] = error
        if done and len(done) % (len(positions) // 200 + 1) == 0:
            on_progress(so_far())

    warmup.load()
    with ONE_BLAS_THREAD:
        workers.map(stage, visit, positions)
    backtest = so_far()
    if not backtest.scored and errors:
        raise errors[max(errors)]
    if not backtest.scored:
        raise ForecasterError("No origin has an outcome. Start earlier.", "first")
    return backtest


def with_rivals(
    backtest: Backtest, rivals: Sequence[Model], table: Table | None, workers: Workers
) -> Backtest:
    """Return a backtest with further rivals, which replace any of the same name."""
    if not rivals:
        return backtest
    stage, positions = "Fitting the rivals", [each.origin.position for each in backtest.results]
    visit = partial(_forecast_at, backtest.series, backtest.settings, table, rivals)
    if any(each.holds_gil for each in rivals):
        visits = map_in_children(stage, visit, positions, workers)
    else:
        visits = workers.map(stage, visit, positions)
    names, results = {each.name for each in rivals}, []

    def without_names(by_model: dict[str, Any]) -> dict[str, Any]:
        return {name: each for name, each in by_model.items() if name not in names}

    for old, (new, _) in zip(backtest.results, visits, strict=True):
        quantiles, means = without_names(old.quantiles) | new.quantiles, without_names(old.means)
        results.append(replace(old, quantiles=quantiles, means=means | new.means))
    remarks = without_names(backtest.remarks) | _remarks(visits)
    for file in (each for each in rivals if isinstance(each, ForecastFile)):
        if left := file.count - sum(file.name in each.means for each in results if each.outcome):
            unused = (
                f"Of its {file.count:,} forecasts, {left:,} are for no origin and outcome of this "
                "backtest."
            )
            remarks[file.name] = f"{unused} {remarks.get(file.name, '')}".strip()
    models = (*(each for each in backtest.models if each.name not in names), *names_of(rivals))
    return replace(backtest, models=models, results=tuple(results), remarks=remarks)


def run_backtest(
    series: Series,
    settings: Settings,
    plan: BacktestSettings,
    workers: Workers | None = None,
    table: Table | None = None,
    on_progress: Callable[[Backtest], None] = lambda partial: None,
    positions: Sequence[int] | None = None,
    rivals: Sequence[Model] = (),
) -> Backtest:
    """Run a rolling-origin backtest, against the standing rivals and any further ones.

    `on_progress` gets the backtest so far, and may be called from any thread.
    """
    workers, (series, settings) = workers or Workers(), up_to_as_of(series, settings)
    positions = tuple(positions or planned_origins(series, settings, plan, table, rivals))
    settings = replace(settings, window=MOST_OBSERVATIONS) if plan.growing else settings
    later = [each for each in rivals if each.holds_gil or each.file]
    first = {each.name: each for each in (KEPT, *RIVALS, *rivals) if each not in later}
    planned = Backtest(series, settings, plan, positions, (), ())
    done = walk_forward(planned, list(first.values()), table, workers, on_progress)
    return with_rivals(done, later, table, workers)
