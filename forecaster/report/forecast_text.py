"""What a forecast has to say in plain words: the verdict on its clusters, and its warnings."""

from collections.abc import Iterator
from datetime import date

import numpy as np

from forecaster.data.series import Series
from forecaster.desk.pricing import is_other_tenor
from forecaster.features.origin import Origin, moment_of
from forecaster.models.baseline.outcome import STARTING_WEIGHT
from forecaster.models.ensemble.diagnostics import forward_of, quoted_forward
from forecaster.models.ensemble.forecast import Forecast
from forecaster.models.ensemble.run import Run
from forecaster.models.ensemble.selection import FEWEST_FOR_A_DENSITY
from forecaster.report.formatting import NumberFormat, counted, day, on, percent
from forecaster.settings.forecast import PARAMETERS, Settings
from forecaster.settings.target import Target

FEW_OUTCOMES = 8  # independent ones, below which a range or a record shows little
LEADING_WEIGHT = 0.5  # above which a fault of the networks is a fault of the forecast
WEIGHT_SOURCES = {
    "starting": "the starting fifth",
    "earned": "earned out of sample",
    "chosen": "your view",
    "priced": "none earned on quotes",
    "alone": "there is no baseline",
}


def is_users(forecast: Forecast) -> bool:
    """Return whether the forecast is the user's view: a choice among sound fits, or a weight."""
    return forecast.of_model is not forecast


def is_baseline_alone(forecast: Forecast) -> bool:
    """Return whether the networks have no weight, which a backtest scores as a rival."""
    return forecast.network_weight == 0 and not forecast.run.priced


def weight_source(forecast: Forecast) -> str:
    """Return where the networks' weight comes from, as a key of WEIGHT_SOURCES."""
    fits = forecast.run.fits
    if not fits.baseline:
        return "alone"
    if forecast.run.priced:
        return "chosen" if is_users(forecast) else "priced"
    if forecast.network_weight != fits.earned_weight:
        return "chosen"
    return "earned" if fits.earned_weight > STARTING_WEIGHT else "starting"


def networks_lead(run: Run) -> bool:
    """Return whether the networks have most of the say in the model's own forecast."""
    return run.fits.earned_weight > LEADING_WEIGHT


def whose(forecast: Forecast) -> str:
    """Say in two words whose forecast it is. Dropping stuck fits by hand is not yet a view."""
    if is_users(forecast):
        return "your view"
    return "your selection" if forecast.selection.is_manual else "automatic selection"


def verdict(forecast: Forecast, number_format: NumberFormat) -> str:
    """Say which networks are kept and why, or what the user's view does to the forecast."""
    run, kept = forecast.run, forecast.selection.kept
    keeping = f"You keep {forecast.kept_count:,} of {run.tree.members:,} networks"
    if not forecast.has_density:
        return f"{keeping}, and a forecast needs {FEWEST_FOR_A_DENSITY}. Add another cluster."
    if is_users(forecast):
        return _view(forecast, number_format, keeping)
    if forecast.selection.is_manual:
        stuck = (run.members.stuck & kept).sum()
        return f"{keeping}, {stuck:,} of them stuck. {_effect(forecast, number_format)}".strip()
    return _automatic(forecast, number_format)


def _view(forecast: Forecast, number_format: NumberFormat, keeping: str) -> str:
    weight, median = forecast.network_weight, forecast.of_model.outcome.kept.median
    chosen, is_weighted = keeping, weight_source(forecast) == "chosen"
    if is_weighted:
        chosen = f"{keeping}, at" if forecast.is_view else "You give the networks"
        chosen += f" a weight of {percent(weight)}"
    is_stretched = weight > LEADING_WEIGHT and forecast.run.fits.training.design.inputs_out_of_range
    record = "is the baseline alone" if is_baseline_alone(forecast) else "has no track record"
    return (
        f"{chosen}. Your view is {number_format.move(forecast.outcome.kept.median - median)} from "
        f"the model's {number_format.level(median)}. It {record}, and the standard "
        f"error stays {number_format.difference(forecast.standard_error)}."
    ) + " The networks are extrapolating." * bool(is_weighted and is_stretched)


def _automatic(forecast: Forecast, number_format: NumberFormat) -> str:
    run, total = forecast.run, forecast.run.tree.members
    stuck, kept = run.members.stuck, forecast.selection.kept
    if replaced := int(run.members.replaced.sum()):
        return f"Restarts from the best fit replace {counted(replaced, 'stuck fit')}. All are kept."
    if run.is_linear and kept.all():
        return (
            "Weight decay has removed the hidden units, so the networks are linear. All are kept."
        )
    found = f"{stuck.sum():,} of {total:,} fits {'is' if stuck.sum() == 1 else 'are'} stuck"
    dropped = counted(sum(not cluster.kept for cluster in forecast.clusters), "cluster")
    scattered = f"{found}, but the clusters do not set them apart, so all networks are kept."
    if not networks_lead(run):
        scattered = (
            f"All {total:,} networks are kept. {stuck.sum():,} of them ended a little short of the "
            "best fit, scattered among the clusters, which is normal."
        )
    return {
        "sound": "No fit is stuck, so all networks are kept.",
        "separated": f"{found}. Dropping {dropped} of mostly stuck fits leaves "
        f"{forecast.kept_count:,} networks, {(stuck & kept).sum():,} of them stuck. "
        f"{_effect(forecast, number_format)}",
        "mostly stuck": f"{found}, and so are most of the {forecast.kept_count:,} left after "
        f"dropping the worst {dropped}. {_effect(forecast, number_format)}",
        "scattered": scattered,
        "too few": f"{found}, which leaves too few to choose from. All networks are kept.",
    }[run.structure]


def _effect(forecast: Forecast, number_format: NumberFormat) -> str:
    if forecast.selection.kept.all():
        return ""
    before, after = (density.standard_deviation for density in forecast.model)
    verb = (
        "falls" if after < 0.95 * before else "rises" if after > 1.05 * before else "barely moves,"
    )
    return (
        f"The standard error {verb} from {number_format.difference(before)} to "
        f"{number_format.difference(after)}."
    )


def _is_overdue(run: Run, today: date) -> bool:
    """Return whether a value after the origin's should have come by then."""
    assert run.series.dates is not None
    recent = run.series.dates[run.fitted][-10:]
    waited, spacing = np.datetime64(today) - recent[-1], np.diff(recent).astype(int)
    return bool(waited.astype(int) > max(7, 2.5 * np.median(spacing)))


def age(run: Run, today: date) -> str:
    """Say where the data ends, or how old it is if the forecast starts there and more is due."""
    series = run.series
    last = moment_of(series, len(series.values) - 1)
    ends = f"data ends {on(last)}"
    if not isinstance(last, date) or last != run.origin.as_of or not _is_overdue(run, today):
        return ends
    days = (today - last).days
    size, noun = (365, "year") if days >= 730 else (30, "month") if days >= 61 else (1, "day")
    return f"the data is {counted(days // size, noun)} old"


def threshold_of(run: Run, chosen: float | None) -> float:
    """Return the level whose chance of being passed is told: by default the last value."""
    return NumberFormat.for_run(run).rounded(run.last_value) if chosen is None else chosen


def forecast_title(run: Run) -> str:
    """Say what is forecast, and for when."""
    return f"{run.series.name}{',' * run.origin.is_compounded} {when(run.origin)}"


def when(origin: Origin) -> str:
    """Say for which date or period a forecast is."""
    if (contract := origin.contract) and contract.is_compounded:
        return f"compounded from {day(contract.start_date)} to {day(contract.end_date)}"
    return on(origin.target_date)


def due(origin: Origin) -> str:
    """Return the date that a forecast is for, or the period of a compounded rate."""
    return f"the rate {when(origin)}" if origin.is_compounded else day(origin.target_date)


def expectation(run: Run, number_format: NumberFormat, link: str = "") -> str:
    """Name the market's rate and, after any `link`, its level; or nothing if there is none."""
    if (forward := forward_of(run)) is None:
        return ""
    name = "quoted forward" if forward == quoted_forward(run) else "implied forward"
    if run.forward is not None and run.origin.contract:
        kind = {"deposits": name, "quotes": "forward", "futures": "future's rate"}
        name = f"{run.origin.contract.term} {kind[run.settings.expectation]}"
    return f"{name}{link} {number_format.level(forward)}"


def description(series: Series, settings: Settings) -> str:
    """Sum up a series and its settings in two sentences."""
    full = settings.with_preset_values()
    shape = PARAMETERS["network"].validator.write(settings.shape)
    horizon = settings.horizon or ("1" if series.dates is None else "3M")
    lags = "listed lags" if settings.lags else f"lag step {full.lag_step}"
    window = f", window {settings.window:,}" if settings.window else ""
    more = "".join(f", with {each.name}" for each in settings.inputs)
    if settings.uses_market:
        more += f", on the gap to the market's {settings.expectation}"
    return (
        f"{series.name}, horizon {horizon}. {shape}, {lags}, {settings.preset} preset, "
        f"{settings.replicates:,} replicates{window}{more}."
    )


def warnings(run: Run) -> list[str]:
    """Return the doubts about a run's data, and then the warnings about its fit."""
    return [*run.doubts, *_about_data(run), *_about_fit(run)]


def _about_data(run: Run) -> Iterator[str]:
    origin, asked, rows = run.origin, run.settings.as_of, run.fits.training.design
    oldest_lag = origin.position - rows.lags[-1]
    slips = [each for each in run.findings if each.kind in ("slip", "unit change")]
    gaps = [each for each in run.findings if each.kind == "gap" and each.first >= oldest_lag]
    if slips:
        more = f" There are {len(slips):,} such findings." if slips[1:] else ""
        yield f"Check the data: {slips[-1].message}{more}"
    if gaps:
        yield f"The lags reach across a gap. {gaps[-1].message}"
    if isinstance(asked, date) and isinstance(origin.as_of, date) and _is_overdue(run, asked):
        yield f"No value follows {day(origin.as_of)} by {day(asked)}, so the forecast starts there."
    contract, is_priced = origin.contract, run.settings.expectation == "futures"
    if run.forward is not None and is_priced and contract and contract.instrument != "future":
        yield f"The prices are taken as those of a constant {contract.term}. Most follow IMM dates."
    if contract and is_other_tenor(run.series, contract):
        yield f"The {contract.term} of {contract.convention.name} fixes at another tenor's rate."
    events = run.settings.events if run.settings.count_events else ()
    if events and rows.columns[-1].source != "Events":
        yield f"The events begin on {day(events[0])}, too late to learn from, and are only marked."
    elif events and isinstance(origin.target_date, date) and events[-1] < origin.target_date:
        yield f"The events end on {day(events[-1])}, before the horizon. Add those still to come."


def _about_fit(run: Run) -> Iterator[str]:
    rows, weights = run.fits.training.design, run.fits.training.network.size
    count, (low, high) = len(rows.target), run.outcome.interval()
    if (
        high - low > 3 * np.abs(rows.moves).max()
        and run.fits.training.settings.target is Target.LEVEL
    ):
        yield (
            "Out of sample, these networks missed by more than the series ever moved, so the range "
            "is very wide. Forecasting the change, as the recommended preset does, avoids that."
        )
    if networks_lead(run) and (outside := rows.inputs_out_of_range):
        yield (
            f"{outside} of the {counted(len(rows.columns), 'input')} at the as-of date "
            f"{'lies' if outside == 1 else 'lie'} outside the training range, so the networks "
            "are extrapolating."
        )
    # A range that is learnt from many rates does not rest on this one's few outcomes.
    is_pooled = run.meetings or (run.fits.baseline and run.fits.baseline.vintage)
    if not is_pooled and (independent := count // run.origin.horizon) < FEW_OUTCOMES:
        held = f"only about {independent}" if independent > 1 else "hardly any"
        yield (
            f"The history holds {held} independent outcomes at this horizon, so the range is "
            "rough. A longer history or a shorter horizon would firm it up."
        )
    if networks_lead(run) and weights > count / 2 and not run.is_linear:
        yield (
            f"The network has {weights:,} weights for {count:,} rows, and may be fitting noise. "
            "Try fewer lags or hidden units."
        )
    if not run.tree.exact:
        yield "With these hidden layers, the distances are upper bounds, not exact."
