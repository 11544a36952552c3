"""A series as the rest of the product sees it."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from forecaster.errors import ForecasterError

Dates = NDArray[np.datetime64]  # datetime64[D]
Unit = Literal["percent", "fraction", "basis points", "none"]
IN_PERCENT: dict[Unit, float] = {"percent": 1.0, "fraction": 100.0, "basis points": 0.01}


@dataclass(frozen=True, eq=False)
class Series:
    """Finite values as written, oldest first, on distinct dates. Missing values are left out."""

    name: str
    values: NDArray[np.float64]
    dates: Dates | None  # None for an undated series
    unit: Unit = "none"
    warnings: tuple[str, ...] = ()  # what reading did to this series, for the user
    labels: tuple[str, ...] = ()  # its header cells; each can stand for the name
    unit_stated: bool = False  # by the file or the user; otherwise the unit is a proposal
    edit_notes: tuple[str, ...] = ()  # those of the warnings that only repeat the user's edits

    def part(self, positions: slice) -> "Series":
        dates = None if self.dates is None else self.dates[positions]
        return replace(self, values=self.values[positions], dates=dates)

    def up_to(self, position: int) -> "Series":
        """As it was known at this observation."""
        return self.part(slice(position + 1))

    def name_of(self, position: int) -> str:
        """An observation's ISO date, or in an undated series its number from 1."""
        return str(position + 1 if self.dates is None else self.dates[position])


@dataclass(frozen=True, eq=False)
class Table:
    """Series with distinct names, each on its own dates."""

    series: tuple[Series, ...]
    warnings: tuple[str, ...] = ()  # about the source as a whole

    def pick(self, column: str | None) -> Series:
        """The series with this name or header cell, or an unambiguous part of one."""
        return self.series[position_of(column, [(s.name, *s.labels) for s in self.series])]


def series_named(table: Table | None, series: Series, name: str, setting: str) -> Series:
    """Another series that a `setting` names. Without a table, there is only the series itself."""
    try:
        return (table or Table((series,))).pick(name)
    except ForecasterError as error:
        raise ForecasterError(str(error), setting) from None


def position_of(column: str | None, headers: Sequence[Sequence[str]]) -> int:
    """Which of `headers`, each a name followed by its header cells, `column` means."""
    if column is None:
        if len(headers) == 1:
            return 0
        problem, found = f"There are {len(headers)} series.", list(range(len(headers)))
    else:
        wanted = folded(column)
        plain = [[folded(cell) for cell in cells] for cells in headers]
        found = (
            [i for i, cells in enumerate(headers) if column == cells[0]]
            or [i for i, cells in enumerate(plain) if wanted == cells[0]]
            or [i for i, cells in enumerate(plain) if wanted in cells]
            or [i for i, cells in enumerate(plain) if any(wanted in cell for cell in cells)]
        )
        if len(found) == 1:
            return found[0]
        problem = f'"{column}" fits {len(found)} series.' if found else f'No series is "{column}".'
    names = [headers[i][0] for i in found or range(len(headers))]
    listed = "".join(f"\n  {name}" for name in names[:40])
    more = f"\n  and {len(names) - 40} more" if len(names) > 40 else ""
    raise ForecasterError(f"{problem} Choose one of:{listed}{more}", "column")


def folded(text: str) -> str:
    """Text without the differences that a reader does not see: case, spacing and composition."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())
