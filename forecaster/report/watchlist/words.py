"""A row, its flags and its track record in sentences."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from forecaster.data.series import Series
from forecaster.desk.archive import HIGH, LOW, Entry, Ledger
from forecaster.desk.track_record import TrackRecord, track_record
from forecaster.desk.watchlist import Topic, Watch
from forecaster.desk.watchlist_status import RowStatus
from forecaster.instruments.terms import is_future
from forecaster.report.forecast_text import FEW_OUTCOMES
from forecaster.report.formatting import NumberFormat, counted, day
from forecaster.report.ticket_text import parts
from forecaster.settings.forecast import PARAMETERS, Settings


def entry_format(topic: Topic, entry: Entry) -> NumberFormat:
    """Return the format in which an archived forecast is shown."""
    spread = (entry.quantiles[HIGH] - entry.quantiles[LOW]) / 3.3  # as for a bell
    return NumberFormat.for_reading(
        Series(topic.series, np.array([entry.last_value]), None, topic.unit), spread
    )


def term(topic: Topic) -> str:
    """Name the horizon or the contract that a row watches."""
    ticket = topic.ticket
    if not ticket:
        return f"{topic.term} obs." if isinstance(topic.settings.horizon, int) else topic.term
    traded = f"of {day(ticket.trade_date)}" if ticket.trade_date else ""
    return " ".join(filter(None, (ticket.index, topic.term, traded)))


def name(topic: Topic) -> str:
    """Name a row by its series and term."""
    return f"{topic.series}, {term(topic)}"


def model(topic: Topic) -> str:
    """List the settings that are not the usual ones, which tell two rows of one name apart."""
    usual = Settings(horizon=topic.settings.horizon)
    found = [
        f"{about.label.lower()} {about.validator.write(value) if field != 'events' else len(value)}"
        for field, about in PARAMETERS.items()
        if (value := getattr(topic.settings, field)) != getattr(usual, field)
    ]
    return ", ".join(found) or "default settings"


def terms(statuses: Sequence[RowStatus]) -> list[str]:
    """Return each row's term, with its model where another row has the same series and term."""
    topics = [each.watch.topic for each in statuses]
    counts = Counter(map(name, topics))
    return [
        f"{term(each)}, {model(each)}" if counts[name(each)] > 1 else term(each) for each in topics
    ]


def quote(watch: Watch) -> str:
    """Write a row's typed quote as one rate, or as bid/offer."""
    return "/".join(f"{each:.6g}" for each in dict.fromkeys(watch.quote[:2])) if watch.quote else ""


def fit(status: RowStatus) -> str:
    """Say whether the networks are refitted or kept, and how far the data has moved on."""
    entry, kept = status.entry, status.watch.networks
    if entry and entry.fitted != entry.as_of:
        return f"kept {(entry.as_of - entry.fitted).days:,} d"
    return "kept" if kept else "to keep" if status.watch.keeps else "refit"


def edge_parts(status: RowStatus) -> str:
    """Say how a contract's forecast comes from its price, or what another's view rests on."""
    ticket, anchor, entry = status.watch.topic.ticket, status.anchor, status.entry
    if not ticket and status.view is not None:
        return "View follows your selection or weight. The model's own forecast is archived."
    if not (ticket and anchor and anchor.price and entry and entry.start_date and entry.end_date):
        return ""
    period = f"{day(entry.start_date)} to {day(entry.end_date)}"
    return f"{parts(anchor, is_future(ticket.term))} · {period}"


def reasons(status: RowStatus) -> list[str]:
    """Return a sentence for each of a row's flags."""
    return [_reason(status, flag) for flag in status.flags]


def _reason(status: RowStatus, flag: str) -> str:
    visit, entry, typed = status.visit, status.entry, status.watch.quote
    if flag == "old quote" and typed:
        return f"The quote was typed on {day(typed.typed)}, and is not used. Type today's."
    if not visit:
        return "It has not been run yet."
    if flag == "no outcome":
        first, *later = status.missing_days
        more = f", nor for {counted(len(later), 'later day')}" if later else ""
        return f"The data gives no outcome for {day(first)}{more}. Complete the source to score it."
    if flag == "outcome outside":
        missed = [each for each in status.newly_scored if not each.held]
        more = f" So did {len(missed) - 1:,} more." if len(missed) > 1 else ""
        return _miss(status.watch.topic, missed[-1]) + more
    return {
        "failed": visit.problem,
        "voided": "Its forecast was voided. Mend the data, and run again to issue another.",
        "held back": " ".join(visit.held_back),
        "stale data": f"The data ends on {day(entry.as_of)}, and more is overdue." if entry else "",
        "check the data": " ".join(visit.doubts),
        "inputs outside": f"The networks are extrapolating, with {counted(visit.outside, 'input')} "
        "outside the training range.",
        "no forward": "The data has no market rate for this day, so the forecast does without it.",
        "revised": "This differs from the forecast first issued for its as-of date, which stays in "
        "the archive.",
        "not run today": f"It was last run on {day(visit.time.date())}.",
        "over": "Its date has passed. You can remove the row.",
    }[flag]


def _miss(topic: Topic, entry: Entry) -> str:
    number_format, quantiles = entry_format(topic, entry), entry.quantiles
    arrived = day(entry.outcome_date or entry.target_date)
    return (
        f"The outcome of {arrived}, {number_format.level(entry.outcome)}, fell "
        f"outside its range of {number_format.range(quantiles[LOW], quantiles[HIGH])}."
    )


def track(ledger: Ledger | None) -> str:
    """Return a ledger's track record in sentences, with a count of what was voided."""
    counts = Counter(each.part for each in ledger.voided) if ledger else Counter()
    voided = " and ".join(counted(count, part) for part, count in sorted(counts.items()))
    summary = _track(ledger) if ledger and len(ledger) else "Nothing is archived yet."
    return f"{summary} Voided, and not counted: {voided}." if voided else summary


def _track(ledger: Ledger) -> str:
    archived = f"{counted(len(ledger), 'forecast')} archived"
    if lacking := int(ledger.lacks_outcome.sum()):
        archived += f", {lacking:,} with no outcome in the data"
    summary, earlier = track_record(ledger), track_record(ledger, earlier=True)
    waiting = ledger.days["target_date"][~ledger.lacks_outcome & ~ledger.is_scored]
    due = f", the first due on {day(waiting.min().item())}" if len(waiting) else ""
    if (is_latest := ledger.is_of_latest_model).all():
        return f"{archived}, {_scores(ledger, summary)}" if summary else f"{archived}{due}."
    models = ["by the networks alone", "from a baseline or a price"]
    old, new = models if ledger.entry(-1).has_baseline else models[::-1]
    since = day(ledger.days["as_of"][np.flatnonzero(~is_latest)[-1] + 1].item())
    now, then = (_scores(ledger, each) if each else "none scored." for each in (summary, earlier))
    return (
        f"{archived}. The model changed on {since}. {is_latest.sum():,} {new}, {now} "
        f"Before that, {(~is_latest).sum():,} {old}, {then}"
    )


def _scores(ledger: Ledger, summary: TrackRecord) -> str:
    apart = entry_format(ledger.topic, ledger.entry(-1)).difference
    rivals = f"a forecast of no change by {apart(summary.no_change_error)}"
    if summary.forward_error is not None:
        rivals += f", the forward by {apart(summary.forward_error)}"
    if summary.independent < FEW_OUTCOMES:
        worth = counted(max(1, round(summary.independent)), "independent outcome")
        verdict = f"That is about {worth}, too few to judge by."
    else:
        fits = "is in line with" if summary.coverage_p >= 0.05 else "differs clearly from"
        verdict = f"The share held {fits} 90 % (p = {summary.coverage_p:.2f})."
    return (
        f"{summary.count:,} scored. The 90 % range held {summary.held:,} of them. On "
        f"average the median missed by {apart(summary.error)}, {rivals}. {verdict}"
    )
