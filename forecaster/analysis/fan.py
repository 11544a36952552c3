"""Direct forecasts on the way to the horizon, and at the coming month or quarter ends."""

from contextlib import suppress
from dataclasses import replace
from datetime import date

import numpy as np

from forecaster.analysis.desk.pricing import pricing_for
from forecaster.analysis.desk.terms import Months, term_in
from forecaster.analysis.desk.ticket import Ticket
from forecaster.analysis.forecast import Forecast
from forecaster.analysis.rib import Rib
from forecaster.analysis.run import Run, run
from forecaster.analysis.scores import LEVELS
from forecaster.analysis.settings import Settings
from forecaster.analysis.workers import Workers
from forecaster.data.calendar import calendar_of
from forecaster.errors import ForecasterError

SHARES = (0.04, 0.15, 0.35, 0.65)  # of the horizon: closer together where the fan opens fastest
REPLICATES = 30


def period_ends(main: Run) -> dict[int, str]:
    """The horizons of the next three month ends; past half a year, of four quarter ends."""
    as_of, due, dates = main.origin.as_of, main.origin.target_date, main.series.dates
    if dates is None or not isinstance(as_of, date) or not isinstance(due, date):
        return {}
    calendar = calendar_of(dates[: main.origin.position + 1])
    is_long = (due - as_of).days > 190
    months, count, name = (3, 4, "quarter end") if is_long else (1, 3, "month end")
    if calendar.months:  # an observation stands for its month, whichever day it is dated
        name = name if calendar.day_of_month == 31 else ""
        ahead = range(1, months * count // calendar.months + 1)
        return {n: name for n in ahead if calendar.advance(as_of, n).month % months == 0}
    starts = (np.datetime64(as_of, "M").astype(int) // months + np.arange(1, count + 2)) * months
    ends = (starts.astype("datetime64[M]").astype("datetime64[D]") - 1).tolist()
    steps = [calendar.steps(as_of, end) for end in ends]
    steps = [n - (calendar.advance(as_of, n) > end) for n, end in zip(steps, ends, strict=True)]
    return dict.fromkeys([each for each in steps if each > 0][:count], name)


def _horizons(main: Run) -> list[tuple[Settings, str]]:
    """Each rib's settings and occasion."""
    horizon, ends = main.origin.horizon, period_ends(main)
    on_the_way = {max(1, round(share * horizon)) for share in SHARES}
    on_the_way = {each for each in on_the_way if all(abs(each - end) > each / 5 for end in ends)}
    steps = sorted((on_the_way | set(ends)) - {horizon})
    return [(replace(main.settings, horizon=each), ends.get(each, "")) for each in steps]


def _nearer_terms(main: Run) -> list[tuple[Settings, str]]:
    """A gap has ribs only where the market has a rate."""
    term = term_in(main.origin.contract and main.origin.contract.term)
    if not isinstance(term, Months):
        return []
    found = []
    for start in sorted({max(1, round(share * term.start)) for share in SHARES} - {term.start}):
        nearer = str(Months(start, start + term.end - term.start))
        with suppress(ForecasterError):
            pricing = pricing_for(main.table, main.series, main.settings, Ticket(term=nearer))
            settings = pricing.settings
            if settings and settings.target == "gap" and pricing.series is main.series:
                found.append((settings, nearer))
    return found


def fan(main: Run, workers: Workers | None = None) -> list[Rib]:
    """In order of horizon, without the main one. Each has its own automatic selection.

    A compounded rate belongs to its period alone, and has none.
    """
    if main.origin.is_compounded:
        return []
    ribs, replicates = [], min(main.settings.replicates, REPLICATES)
    for settings, occasion in _horizons(main) if main.forward is None else _nearer_terms(main):
        try:
            done = run(
                main.series, replace(settings, replicates=replicates), workers, table=main.table
            )
        except ForecasterError:  # a period's end may lie further ahead than the history allows
            continue
        outcome = Forecast.automatic(done).outcome.kept
        ribs.append(Rib(done.origin, outcome.quantile(LEVELS), occasion))
    return ribs
