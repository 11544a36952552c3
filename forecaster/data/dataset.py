"""A recipe with the bytes of its sources, and the table that follows from the two."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import cast

from forecaster.data import combine
from forecaster.data.choices import Question
from forecaster.data.reader import Reading, read
from forecaster.data.recipe import Recipe, Source
from forecaster.data.series import Series, Table, Unit
from forecaster.data.sources import fetch, title_of
from forecaster.errors import ForecasterError


@dataclass(frozen=True, eq=False)
class Dataset:
    recipe: Recipe
    contents: tuple[bytes, ...]  # of each source, when it was last fetched
    readings: tuple[Reading, ...]  # of each source
    table: Table

    def with_recipe(self, recipe: Recipe) -> "Dataset":
        """Fetches only sources that are new, and rereads only those whose choices changed."""
        held = {
            (s.location, s.text): c for s, c in zip(self.recipe.sources, self.contents, strict=True)
        }
        contents = [held.get((s.location, s.text)) or _fetched(s) for s in recipe.sources]
        return build(recipe, contents, self)

    def cell_of(self, name: str, at: str) -> tuple[int, int, int] | None:
        """The source, row and column from which a series' value at a date was read."""
        for index, reading in enumerate(self.readings):
            title = _stem(self.recipe.sources[index])
            for series in reading.table.series:
                position = combine.position_at(series, at)
                if name in (series.name, f"{series.name} ({title})") and position is not None:
                    return index, *reading.cell_of(series.name, position)
        return None


def fetch_all(recipe: Recipe) -> list[bytes]:
    return [_fetched(source) for source in recipe.sources]


def open_dataset(recipe: Recipe) -> Dataset:
    return build(recipe, fetch_all(recipe))


def build(recipe: Recipe, contents: Sequence[bytes], earlier: Dataset | None = None) -> Dataset:
    """Touches neither disk nor network. `earlier` only saves rereading what has not changed."""
    known = {}
    if earlier:
        keys = zip(earlier.recipe.sources, earlier.contents, strict=True)
        known = dict(zip(keys, earlier.readings, strict=True))
    readings: list[Reading] = []
    series: list[Series] = []
    warnings: list[str] = []
    for index, (source, content) in enumerate(zip(recipe.sources, contents, strict=True)):
        with _blamed_on(source, index):
            reading = known.get((source, content)) or read(content, source.choices, _stem(source))
            if source.append and series:
                series = combine.appended(series, reading.table.series, source.choices.repeats)
            else:
                series = combine.joined(series, reading.table.series, _stem(source))
        readings.append(reading)
        prefix = f"{title_of(source)}: " if len(recipe.sources) > 1 else ""
        warnings += [prefix + warning for warning in reading.table.warnings]
    return Dataset(recipe, tuple(contents), tuple(readings), _derived(series, warnings, recipe))


def _derived(series: list[Series], warnings: list[str], recipe: Recipe) -> Table:
    units = dict(recipe.units)

    def adjusted(each: Series) -> Series:
        if each.name in units:
            each = replace(each, unit=cast(Unit, units[each.name]), unit_stated=True)
        return combine.edited(each, [edit for edit in recipe.edits if edit.series == each.name])

    series = [adjusted(each) for each in series]
    for spread in recipe.spreads:
        pick = Table(tuple(series)).pick
        try:
            made = combine.spread_of(pick(spread.first), pick(spread.second), spread.name)
        except ForecasterError as error:
            error.setting = "spread"
            raise
        series.append(adjusted(combine.joined(series, [made], "spread")[-1]))
    for name in sorted({edit.series for edit in recipe.edits} - {each.name for each in series}):
        warnings.append(f'Edits to "{name}" were not applied: there is no such series.')
    series = [combine.sampled(each, recipe.sampling) for each in series]
    if not any(len(each.values) for each in series):
        raise ForecasterError("No observation lies in the chosen range of dates.")
    return Table(tuple(each for each in series if len(each.values)), tuple(warnings))


def _stem(source: Source) -> str:
    return PurePath(title_of(source)).stem or "Series"


def _fetched(source: Source) -> bytes:
    with _blamed_on(source, 0):
        return fetch(source)


@contextmanager
def _blamed_on(source: Source, index: int) -> Iterator[None]:
    title = title_of(source)
    try:
        yield
    except ForecasterError as error:
        if isinstance(error, Question):
            error.source = index
        error.args = (f"{title}: {error}",)
        raise
