"""Maturities, as series' names give them."""

import re

from forecaster.data.series import Series, Table, folded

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


def months_of(series: Series) -> float | None:
    """Whole where the tenor is in months or years."""
    if (days := days_of(series)) is None:
        return None
    months = days / DAYS["m"]
    return round(months) if months > 0.9 and abs(months - round(months)) < 0.1 else months


def other_tenors(table: Table | None, series: Series) -> list[Series]:
    """Those whose names differ from this one's in the tenor alone."""

    def stem(each: Series) -> str:
        return folded(TENOR.sub(" ", each.name))

    others = (each for each in (table.series if table else ()) if each.name != series.name)
    return [each for each in others if days_of(each) and stem(each) == stem(series)]


def next_tenor(table: Table, series: Series) -> Series | None:
    """The shortest that is at least half as long again: its spread says where the market looks."""
    own = days_of(series)
    longer = [
        (days, each) for each in table.series if own and (days := days_of(each) or 0) >= 1.5 * own
    ]
    return min(longer, key=lambda pair: pair[0])[1] if longer else None
