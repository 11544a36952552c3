"""An index's conventions. They are data: the shipped file, overlaid by the user's own."""

import re
import tomllib
from dataclasses import MISSING, dataclass, fields
from datetime import date
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import platformdirs

from forecaster.data.series import Series, folded
from forecaster.errors import ForecasterError
from forecaster.resources import resource

YEARS = range(1900, 2101)
ROLLS = ("modified following", "half-month modified following", "following")


@dataclass(frozen=True)
class Convention:
    name: str
    lag: int  # business days from a trade to spot, and from a term rate's fixing to its start
    basis: int  # ACT/360 or ACT/365F
    calendars: tuple[str, ...]  # on whose business days it fixes
    payment_calendars: tuple[str, ...] = ()  # that must be open too at a period's start and end
    roll: str = ROLLS[0]
    end_of_month: bool = False
    discounting: str = "standard"  # of an FRA's settlement
    overnight: bool = False
    futures: bool = False  # whether it has futures on IMM dates
    bond_equivalent: bool = False  # interest compounds after half a year
    names: tuple[str, ...] = ()  # that mark a series as this index
    holidays: tuple[date, ...] = ()  # besides the calendars'
    open_days: tuple[date, ...] = ()  # in spite of them

    @property
    def fixing_days(self) -> np.busdaycalendar:
        return _business_days(self.calendars, self.holidays, self.open_days)

    @property
    def payment_days(self) -> np.busdaycalendar:
        both = self.calendars + self.payment_calendars
        return _business_days(both, self.holidays, self.open_days)


@lru_cache(maxsize=64)
def _business_days(
    calendars: tuple[str, ...], added: tuple[date, ...], removed: tuple[date, ...]
) -> np.busdaycalendar:
    closed = np.concatenate([np.array(added, "M8[D]"), *map(_holidays, calendars)])
    return np.busdaycalendar(holidays=np.setdiff1d(closed, np.array(removed, "M8[D]")))


@cache
def _holidays(calendar: str) -> Any:
    """A country or market of the holidays package, with any subdivision, categories and end."""
    import holidays

    name, _, last = calendar.partition(" until ")
    place, *categories = name.split() or [""]
    code, _, subdivision = place.partition("-")
    try:
        years = range(YEARS[0], min(int(last or YEARS[-1]), YEARS[-1]) + 1)
        found = holidays.country_holidays(
            code, subdivision or None, years, categories=categories or None
        )
    except (NotImplementedError, ValueError, TypeError):
        message = f'The holidays package has no calendar "{calendar}". Correct it in {own_file()}.'
        raise ForecasterError(message, "index") from None
    return np.array(list(found), "M8[D]")


def own_file() -> Path:
    return platformdirs.user_config_path("forecaster", appauthor=False) / "conventions.toml"


def conventions() -> dict[str, Convention]:
    """The user's file is read each time, so that an edit takes effect at once."""
    try:
        return _parsed(own_file().read_text("utf-8-sig") if own_file().exists() else "")
    except (OSError, ValueError) as problem:
        raise ForecasterError(f"Correct {own_file()}: {problem}.", "index") from None


@lru_cache(maxsize=1)
def _parsed(own: str) -> dict[str, Convention]:
    tables = tomllib.loads(resource("conventions.toml").read_text("utf-8"))
    for name, table in tomllib.loads(own).items():
        if not isinstance(table, dict):
            raise ValueError(f"{name} must stand under an index's name, such as [EURIBOR]")
        shipped = tables.get(name.upper(), {})
        tables[name.upper()] = shipped | table
        for key in ("holidays", "open_days"):  # these add to what is shipped
            if isinstance(table.get(key), list):
                tables[name.upper()][key] = shipped.get(key, []) + table[key]
    return {name: _checked(name, table) for name, table in tables.items()}


def _list_of(kind: type) -> Any:
    return lambda value: isinstance(value, list) and all(type(each) is kind for each in value)


_FLAG = (lambda value: isinstance(value, bool), "true or false")
_TEXTS = (_list_of(str), 'a list of texts, such as ["CZ"]')
_DAYS = (_list_of(date), "a list of dates without quotes, such as [2025-12-24]")
_KEYS: dict[str, tuple[Any, str]] = {
    "lag": (lambda value: type(value) is int and 0 <= value <= 5, "from 0 to 5"),
    "basis": (lambda value: value in (360, 365), "360 or 365"),
    "roll": (lambda value: value in ROLLS, " or ".join(ROLLS)),
    "discounting": (lambda value: value in ("standard", "yield"), "standard or yield"),
    **dict.fromkeys(("end_of_month", "overnight", "futures", "bond_equivalent"), _FLAG),
    **dict.fromkeys(("calendars", "payment_calendars", "names"), _TEXTS),
    **dict.fromkeys(("holidays", "open_days"), _DAYS),
}


def _checked(name: str, table: dict[str, Any]) -> Convention:
    for key, value in table.items():
        if key not in _KEYS:
            raise ValueError(f"{name} has the key {key}, which is none of {', '.join(_KEYS)}")
        is_valid, expected = _KEYS[key]
        if not is_valid(value):
            raise ValueError(f"{name}'s {key} must be {expected}")
    needed = [each.name for each in fields(Convention)[1:] if each.default is MISSING]
    if missing := [key for key in needed if key not in table]:
        raise ValueError(f"{name} lacks {', '.join(missing)}")
    frozen: dict[str, Any] = {k: tuple(v) if isinstance(v, list) else v for k, v in table.items()}
    return Convention(name, **frozen)


def named_in(series: Series) -> Convention | None:
    """The index that the series' header names, if it names just one."""
    header = folded(" ".join([series.name, *series.labels]))
    found = [
        each
        for each in conventions().values()
        for pattern in ["|".join(re.escape(folded(n)) for n in each.names or [each.name])]
        if re.search(rf"(?<![a-z])({pattern})(?![a-z]{{2}})", header)
    ]
    return found[0] if len(found) == 1 else None


def convention_for(index: str | None, series: Series | None = None) -> Convention:
    known = conventions()
    found = known.get(index.replace("€", "E")) if index else series and named_in(series)
    if found:
        return found
    problem = f'No index is called "{index}".' if index else "The contract's dates need an index."
    raise ForecasterError(f"{problem} Choose one of {', '.join(known)}.", "index")
