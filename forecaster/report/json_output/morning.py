"""A morning run as plain values, for JSON."""

import math
from dataclasses import asdict
from typing import Any

from forecaster.desk.archive import PERCENTS, Entry
from forecaster.desk.track_record import track_record
from forecaster.desk.watchlist_status import RowStatus
from forecaster.project.morning import Morning
from forecaster.report.json_values import plain
from forecaster.report.watchlist import words
from forecaster.report.watchlist.desk_sheet import WrittenSheets, failures, statuses_of


def morning_record(morning: Morning, written: WrittenSheets) -> dict[str, Any]:
    """Return what a morning run found, forecast and wrote."""
    return {
        "time": morning.time.isoformat(timespec="seconds"),
        "failures": [*failures(morning), *written.problems],
        "warnings": [*morning.update.warnings, *morning.notes],
        "changes": [str(each) for each in morning.update.changes],
        "held_back": [each._asdict() for each in morning.update.held_back],
        "sheets": [str(each) for each in written.paths],
        "rows": [_row_record(each) for each in statuses_of(morning)],
    }


def _row_record(status: RowStatus) -> dict[str, Any]:
    topic, edge = status.watch.topic, status.edge
    ledger = status.ledger
    summary, earlier = (ledger and track_record(ledger, each) for each in (False, True))
    return {
        "series": topic.series,
        "term": words.term(topic),
        "model": words.model(topic),
        "flags": status.flags,
        "reasons": words.reasons(status),
        "doubts": status.doubts,
        "forecast": _entry_record(status.shown) if status.shown else None,
        "change": status.change,
        "view": status.view,
        "edge": edge._asdict() if edge else None,
        "track_record": asdict(summary) if summary else None,
        "earlier_track_record": asdict(earlier) if earlier else None,
    }


def _entry_record(entry: Entry) -> dict[str, Any]:
    named = {
        name: plain(getattr(entry, name)) for name in ("as_of", "fitted", "last_value", "mean")
    }
    return {
        **named,
        "target_date": plain(entry.target_date),
        "vintage": plain(entry.vintage),
        "forward": None if math.isnan(entry.forward) else entry.forward,
        **{f"q{at:02d}": each for at, each in zip(PERCENTS, entry.quantiles, strict=True)},
    }
