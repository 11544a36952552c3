"""A recipe with the bytes of its sources, and the table that follows from the two."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import cast

from forecaster.data import combine
from forecaster.data.choices import SourceError
from forecaster.data.reading.reader import Reading, read
from forecaster.data.recipe import Recipe, Source, Spread
from forecaster.data.series import Series, Table, Unit
from forecaster.data.sources import fetch, stem_of, title_of
from forecaster.data.units import with_unit
from forecaster.errors import ForecasterError


@dataclass(frozen=True, eq=False)
class Dataset:
    recipe: Recipe
    contents: tuple[bytes, ...]  # of each source, when it was last fetched
    readings: tuple[Reading, ...]  # of each source
    table: Table
    unsampled: tuple[Series, ...]  # each of the table's series, before the range and frequency
    names: tuple[dict[str, str], ...]  # for each source: what its series are called in the table
    spreads: dict[str, Spread]  # by the name of their series

    def with_recipe(self, recipe: Recipe) -> "Dataset":
        """Fetches only sources that are new, and rereads only those whose choices changed."""
        return build(recipe, contents_of(recipe, self.recipe, self.contents), self)

    def sources_of(self, name: str) -> list[int]:
        """Those that a series of the table is made from."""
        if spread := self.spreads.get(name):
            earlier = Table(self.table.series[: [s.name for s in self.table.series].index(name)])
            legs = (earlier.pick(leg).name for leg in (spread.first, spread.second))
            return sorted({source for leg in legs for source in self.sources_of(leg)})
        return [index for index, names in enumerate(self.names) if name in names.values()]

    def cell_of(self, name: str, at: str) -> tuple[int, int, int] | None:
        """The source, row and column from which a series' value at a date was read."""
        for index, reading in enumerate(self.readings):
            for series in reading.table.series:
                if self.names[index][series.name] == name:
                    position = combine.position_at(series, at)
                    if position is not None:
                        return index, *reading.cell_of(series.name, position)
        return None

    def value_in(self, source: int, row: int, column: int) -> tuple[str, str] | None:
        """The series and date of the value that was read from a cell."""
        if not (found := self.readings[source].value_in(row, column)):
            return None
        series, position = found
        return self.names[source][series.name], series.name_of(position)


def contents_of(
    recipe: Recipe, earlier: Recipe | None = None, contents: Sequence[bytes] = ()
) -> tuple[bytes, ...]:
    """Sources whose `contents` an `earlier` recipe has are not fetched again."""
    sources = earlier.sources if earlier else ()
    held = {(s.location, s.text): c for s, c in zip(sources, contents, strict=True)}
    return tuple(held.get((s.location, s.text)) or fetched(s) for s in recipe.sources)


def open_dataset(recipe: Recipe) -> Dataset:
    return build(recipe, contents_of(recipe))


def build(recipe: Recipe, contents: Sequence[bytes], earlier: Dataset | None = None) -> Dataset:
    """Touches neither disk nor network. `earlier` only saves rereading what has not changed."""
    known = {}
    if earlier:
        keys = zip(earlier.recipe.sources, earlier.contents, strict=True)
        known = dict(zip(keys, earlier.readings, strict=True))
    readings: list[Reading] = []
    series: list[Series] = []
    warnings: list[str] = []
    names: list[dict[str, str]] = []
    for index, (source, content) in enumerate(zip(recipe.sources, contents, strict=True)):
        with _blamed_on(source, index):
            reading = known.get((source, content)) or read(content, source.choices, stem_of(source))
            added = reading.table.series
            if source.append and series:
                series, called = combine.appended(series, added, source.choices.repeats)
            else:
                series = combine.joined(series, added, stem_of(source))
                called = [each.name for each in series[-len(added) :]]
        names.append(dict(zip((each.name for each in added), called, strict=True)))
        readings.append(reading)
        prefix = f"{title_of(source)}: " if len(recipe.sources) > 1 else ""
        warnings += [prefix + warning for warning in reading.table.warnings]
    series, spreads = _derived(series, recipe)
    edited = {edit.series for edit in recipe.edits} | {rule.series for rule in recipe.rescales}
    for name in sorted(edited - {each.name for each in series}):
        warnings.append(f'Edits to "{name}" were not applied: there is no such series.')
    pairs = [(combine.sampled(each, recipe.sampling), each) for each in series]
    if not (pairs := [pair for pair in pairs if len(pair[0].values)]):
        raise ForecasterError("No observation lies in the chosen range of dates.")
    sampled, unsampled = zip(*pairs, strict=True)
    table = Table(sampled, tuple(warnings))
    return Dataset(
        recipe, tuple(contents), tuple(readings), table, unsampled, tuple(names), spreads
    )


def _derived(series: list[Series], recipe: Recipe) -> tuple[list[Series], dict[str, Spread]]:
    spreads = {}
    units = dict(recipe.units)

    def adjusted(each: Series) -> Series:
        if each.name in units:
            each = with_unit(each, cast(Unit, units[each.name]))
        for rule in recipe.rescales:
            if rule.series == each.name:
                each = combine.rescaled(each, rule)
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
        spreads[series[-1].name] = spread
    return series, spreads


def fetched(source: Source) -> bytes:
    with _blamed_on(source, 0):
        return fetch(source)


@contextmanager
def _blamed_on(source: Source, index: int) -> Iterator[None]:
    title = title_of(source)
    try:
        yield
    except ForecasterError as error:
        blamed = error if isinstance(error, SourceError) else SourceError("", error.setting)
        blamed.source, blamed.args = index, (f"{title}: {error}",)
        raise blamed from error.__cause__
