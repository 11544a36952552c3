"""A source as a project holds it: its series as read, with the cells read again on demand."""

from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from forecaster.data.choices import Choices
from forecaster.data.reading.layout import Layout
from forecaster.data.reading.reader import Reading, read
from forecaster.data.reading.text import split_text
from forecaster.data.recipe import Source
from forecaster.data.series import Table
from forecaster.data.sources import stem_of
from forecaster.errors import ForecasterError

READ_OTHERWISE = "This version reads the source otherwise.\nThe saved values are used.\n"


class AsRead(NamedTuple):
    table: Table
    guessed: Choices


class SavedReading(Reading):
    """Corrections build on the saved series, however a later version reads the bytes."""

    _origin: tuple[bytes, Source]

    def __init__(self, saved: AsRead, content: bytes, source: Source) -> None:
        self.__dict__.update(saved._asdict(), _origin=(content, source))

    def __getattr__(self, name: str) -> Any:
        """The grid, the layout and the origins."""
        if name not in Reading.__dataclass_fields__:
            raise AttributeError(name)
        return getattr(self._afresh, name)

    @cached_property
    def _afresh(self) -> Reading:
        content, source = self._origin
        with suppress(ForecasterError):
            fresh = read(content, source.choices, stem_of(source))
            if _values(fresh.table) == _values(self.table):
                return fresh
        nowhere = {each.name: np.full((len(each.values), 2), -1) for each in self.table.series}
        layout = Layout(False, np.zeros(1, np.intp), {})  # a layout has at least one row
        return Reading(
            split_text(READ_OTHERWISE, "none"), layout, self.table, self.guessed, nowhere
        )


def _values(table: Table) -> dict[str, bytes]:
    return {each.name: each.values.tobytes() for each in table.series}
