"""Saying where the user's odds at the meetings do not count."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import date

from forecaster.desk.meetings import MeetingChoices
from forecaster.errors import ForecasterError
from forecaster.models.ensemble.run import Run
from forecaster.models.policy.outcome import bank_at


def odds_left_out(choices: MeetingChoices, runs: Iterable[Run]) -> str:
    """Say that some forecasts do without the user's odds, if those would bear on them."""
    banks = sorted({bank for run in runs if (bank := _viewed_bank(choices, run))})
    if not banks:
        return ""
    return f"Your odds for the {' and '.join(banks)} meetings are not in the model's figures."


def _viewed_bank(choices: MeetingChoices, run: Run) -> str | None:
    """Return the bank behind a run's series, if the user has odds for it within the horizon."""
    start, end = run.origin.as_of, run.origin.target_date
    if not (isinstance(start, date) and isinstance(end, date)):
        return None
    viewed = {each.bank for each in choices.view if start <= each.day <= end}
    with suppress(ForecasterError):  # the data may be unfit for a calendar
        if viewed and (bank := bank_at(run.series, run.table, run.settings, run.origin)):
            return bank.name if bank.name in viewed else None
    return None
