"""Maturities, as series' names give them."""

import re

from forecaster.data.series import Series, Table

DAYS = {"d": 1, "w": 7, "m": 30.4, "y": 365}
TENOR = re.compile(
    r"(?<![0-9.])([0-9]{1,2})[ _-]?"
    r"(d|days?|w|wks?|weeks?|m|mo|mths?|months?|y|yrs?|years?)(?![a-z])",
    re.IGNORECASE,
)


def days_of(series: Series) -> float | None:
    for text in (series.name, *series.labels):
        if len(found := TENOR.findall(text)) == 1:
            return int(found[0][0]) * DAYS[found[0][1][0].lower()]
        if not found and "overnight" in text.lower():
            return 1
    return None


def next_tenor(table: Table, series: Series) -> Series | None:
    """The shortest that is at least half as long again: its spread says where the market looks."""
    own = days_of(series)
    longer = [
        (days, each) for each in table.series if own and (days := days_of(each) or 0) >= 1.5 * own
    ]
    return min(longer, key=lambda pair: pair[0])[1] if longer else None
