"""What a forecast rests on, in words: its baseline, and what a short history changed."""

from collections.abc import Iterator
from dataclasses import replace

from forecaster.data.series import IN_PERCENT
from forecaster.data.tenors import days_of, months_of
from forecaster.models.ensemble.forecast import Forecast
from forecaster.models.ensemble.run import Run
from forecaster.models.policy.outcome import MeetingOutcome
from forecaster.report.formatting import counted, day, listed
from forecaster.settings.forecast import PARAMETERS, Settings

PREDATES_BASELINE = "This forecast was saved by an earlier release, and has no baseline."


def predates_baseline(run: Run) -> bool:
    """Return whether a run was stored before there was a baseline, which its settings now mean."""
    return run.settings.uses_baseline and not run.fits.baseline


def settings_as_used(forecast: Forecast) -> Settings:
    """Return the settings in full, with the weight as chosen and the baseline as it was fitted."""
    run, weight = forecast.run, forecast.chosen_weight
    fitted = replace(run.settings, baseline=bool(run.fits.baseline)).with_preset_values()
    return replace(
        run.settings_used, network_weight=weight, baseline=fitted.baseline, linkage=fitted.linkage
    )


def basis(run: Run) -> str:
    """Say what the baseline is made from, and what the history's length has changed."""
    return " ".join([_baseline(run), *_sizing(run)])


def _baseline(run: Run) -> str:
    baseline = run.fits.baseline
    if not baseline:
        alone = "There is no baseline: the networks forecast alone."
        return PREDATES_BASELINE if predates_baseline(run) else alone
    if meetings := run.meetings:
        return _by_meetings(run, meetings, baseline.tenors)
    if run.priced:
        return "The baseline is the price that the day's quotes give this date."
    if not baseline.vintage:
        return f"The baseline rests on this series alone, as {_why_alone(run)}."
    learnt = f"The baseline, of vintage {day(baseline.vintage)}, is learnt from many rates"
    if not baseline.tenors:
        return f"{learnt} and uses no other tenor."
    return f"{learnt} and uses the {_tenors(run, baseline.tenors)}."


def _by_meetings(run: Run, meetings: MeetingOutcome, tenors: tuple[str, ...]) -> str:
    if not meetings.meetings:
        return f"The baseline follows the {meetings.bank} meetings, and none takes effect by then."
    source = f"the {_tenors(run, tenors)}" if tenors else "the bank's past moves alone"
    counts = counted(meetings.meetings, f"{meetings.bank} meeting")
    source = "the day's quotes" if run.priced else source
    return f"The baseline is the odds at {counts}, from {source}."


def _tenors(run: Run, tenors: tuple[str, ...]) -> str:
    names = listed([_tenor(run, name) for name in tenors])
    return f"tenors {names}" if len(tenors) > 1 else f"tenor {names}"


def _tenor(run: Run, name: str) -> str:
    """Return a series' tenor as a desk writes it, or its name if it has none."""
    series = run.table.pick(name) if run.table else None
    if not series or not (months := months_of(series)):
        return name
    if months % 1 == 0:
        return f"{months:g}M" if months % 12 else f"{months / 12:g}Y"
    days = round(days_of(series) or 0)
    return "overnight" if days == 1 else f"{days}D" if days % 7 else f"{days // 7}W"


def _why_alone(run: Run) -> str:
    design, baseline = run.fits.training.design, run.fits.baseline
    if run.series.dates is None:
        return "it has no dates"
    if run.series.unit not in IN_PERCENT:
        return "its unit is not a rate's"
    if baseline and baseline.percent:
        return "nothing had been learnt from other rates by that date"
    if design.steps and design.events.any():
        return "it steps on its own events"
    return "it does not move as most rates do"


def _sizing(run: Run) -> Iterator[str]:
    training, horizon = run.fits.training, run.origin.horizon
    design, changed = training.design, []
    if not run.settings.lags and training.settings.shape != run.settings.shape:
        shape = PARAMETERS["network"].validator.write(training.settings.shape)
        changed.append(f"are {shape}")
    if design.horizon < horizon:
        ahead = counted(design.horizon, "step")
        changed.append(f"learn to look {ahead} ahead, scaled up to {horizon:,}")
    if changed:
        values = counted(design.observations, "value")
        yield f"With only {values}, the networks {' and '.join(changed)}."
    if design.observations > run.settings.window_for(horizon):
        yield f"The series stood still in the window, so {design.observations:,} values were used."
