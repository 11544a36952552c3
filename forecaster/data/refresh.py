"""Rereading a dataset's sources, taking those that are sound, and reporting what changed."""

from collections.abc import Collection, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Literal

from forecaster.data.changes import Change, change_of, rescaled_by
from forecaster.data.choices import SourceError
from forecaster.data.dataset import Dataset
from forecaster.data.half_written import fetched_at_rest
from forecaster.data.recipe import Recipe, Rescale, Sampling, Spread
from forecaster.data.rereading import RefusedSourceError, Reread, new_warnings, reread
from forecaster.data.series import Series
from forecaster.data.sources import title_of
from forecaster.errors import ForecasterError

__all__ = ["Change", "Refreshed", "Remedy", "refresh_each"]

KEPT = "The loaded data was kept."
DOWNLOADS = 4  # at a time

Remedy = Literal["accept", "locate"]


@dataclass(frozen=True, eq=False)
class Refreshed:
    """The data after a refresh. Sources are named by their position in the recipe."""

    dataset: Dataset  # the earlier one itself, if nothing changed
    changes: tuple[Change, ...] = ()
    failures: dict[int, str] = field(default_factory=dict)  # these sources stay as they were
    remedies: dict[int, Remedy] = field(default_factory=dict)  # what the user can do about a source
    warnings: tuple[str, ...] = ()  # about reading, where the earlier data did not have them
    renamed: dict[str, str] = field(default_factory=dict)  # the new name of each series, by its old


def refresh_each(
    dataset: Dataset,
    today: date,
    accepted: Collection[int] = (),
    located: Mapping[int, str] | None = None,
    needed: Collection[str] = (),
) -> Refreshed:
    """Reread the sources, and take those that are sound or `accepted` as they are.

    `located` gives the new location of each source that has moved. A series that now raises a
    question is set aside until that is answered, but one that is `needed` fails its source.
    """
    sources = {at: each for at, each in enumerate(dataset.recipe.sources) if each.location != "-"}
    for at, location in (located or {}).items():
        sources[at] = replace(dataset.recipe.sources[at], location=location, text=None)
    with ThreadPoolExecutor(DOWNLOADS, "forecaster-fetch") as pool:
        fetches = {
            at: pool.submit(fetched_at_rest, each, dataset.contents[at])
            for at, each in sources.items()
        }
    errors: dict[int, ForecasterError] = {}
    remedies: dict[int, Remedy] = {}
    rereads: dict[int, Reread] = {}
    for at, fetch in fetches.items():
        try:
            if (sources[at], fetch.result()) != (dataset.recipe.sources[at], dataset.contents[at]):
                rereads[at] = reread(
                    dataset, at, sources[at], fetch.result(), today, at in accepted
                )
        except ForecasterError as error:
            errors[at] = error
            if isinstance(error, RefusedSourceError):
                remedies[at] = "accept"
            elif isinstance(fetch.exception(), SourceError):
                remedies[at] = "locate"
    fresh, renamed, unfitting = _with_those_that_fit(dataset, rereads, needed)
    failures = {at: f"{error} {KEPT}" for at, error in sorted((errors | unfitting).items())}
    if fresh is dataset:
        return Refreshed(dataset, (), failures, remedies)
    warnings = [
        f"{title_of(each.source)}: {line}"
        for at, each in rereads.items()
        if at not in unfitting
        for line in (*new_warnings(dataset.readings[at], each), *_later_tables(fresh, at, each))
    ]
    changes = _changes(dataset, fresh, renamed)
    return Refreshed(fresh, changes, failures, remedies, tuple(warnings), renamed)


def _with_those_that_fit(
    dataset: Dataset, rereads: Mapping[int, Reread], needed: Collection[str]
) -> tuple[Dataset, dict[str, str], dict[int, ForecasterError]]:
    """Take the sources together if they fit, or else one by one. Also return why some did not."""
    errors: dict[int, ForecasterError] = {}
    try:
        return *_with_rereads(dataset, rereads, needed), errors
    except ForecasterError:
        taken: dict[int, Reread] = {}
        for at, each in rereads.items():
            try:
                _with_rereads(dataset, {**taken, at: each}, needed)
                taken[at] = each
            except ForecasterError as error:
                errors[at] = error
        return *_with_rereads(dataset, taken, needed), errors


def _with_rereads(
    dataset: Dataset, rereads: Mapping[int, Reread], needed: Collection[str]
) -> tuple[Dataset, dict[str, str]]:
    """Build the table anew, and return it with the new names of series that have one."""
    if not rereads:
        return dataset, {}
    parts = list(zip(dataset.recipe.sources, dataset.contents, dataset.readings, strict=True))
    sources, contents, readings = zip(
        *(rereads[at][:3] if at in rereads else each for at, each in enumerate(parts)), strict=True
    )
    recipe = replace(dataset.recipe, sources=sources)
    read = replace(dataset, recipe=recipe, contents=contents, readings=readings)
    names = read.with_recipe(replace(_as_published(recipe), spreads=())).names
    renamed: dict[str, str] = {}
    for at, each in rereads.items():
        for before, after in each.pairs:
            name = dataset.names[at][before.name]
            if after and names[at][after.name] != name:
                renamed[name] = names[at][after.name]
            if after and (factor := rescaled_by(before, after)):
                recipe = _in_earlier_unit(replace(dataset, recipe=recipe), at, name, after, factor)
    fresh = read.with_recipe(_with_names(recipe, dataset, renamed) if renamed else recipe)
    for series in fresh.table.unsettled:
        if series.name in needed:
            series.settled()  # raises its question
    return fresh, renamed


def _with_names(recipe: Recipe, dataset: Dataset, renamed: Mapping[str, str]) -> Recipe:
    """Point units, corrections and spreads at the series' new names. A spread keeps its own."""

    def new(name: str) -> str:
        return renamed.get(name, name)

    return replace(
        recipe,
        units=tuple((new(name), unit) for name, unit in recipe.units),
        edits=tuple(replace(each, series=new(each.series)) for each in recipe.edits),
        rescales=tuple(replace(each, series=new(each.series)) for each in recipe.rescales),
        spreads=tuple(Spread(new(s.first), new(s.second), n) for n, s in dataset.spreads.items()),
    )


def _in_earlier_unit(dataset: Dataset, index: int, name: str, new: Series, factor: float) -> Recipe:
    """Convert a rescaled series back, as corrections and archived forecasts are in its old unit."""
    recipe, sources = dataset.recipe, dataset.sources_of(name)
    start = None if index == sources[0] else new.name_of(0)
    end = None if index == sources[-1] else new.name_of(len(new.values) - 1)
    units = [(name, s.unit) for s in dataset.unsampled if s.name == name and new.unit_stated]
    return replace(
        recipe,
        units=tuple(dict([*recipe.units, *units]).items()),
        rescales=(*recipe.rescales, Rescale(name, 1 / factor, start, end)),
    )


def _changes(dataset: Dataset, fresh: Dataset, renamed: Mapping[str, str]) -> tuple[Change, ...]:
    old, new = (each.with_recipe(_as_published(each.recipe)).table for each in (dataset, fresh))
    before = {renamed.get(series.name, series.name): series for series in old.every_series}
    changes = (change_of(before.get(series.name), series) for series in new.series)
    return tuple(c for c in changes if c.added or c.revised or c.removed)


def _as_published(recipe: Recipe) -> Recipe:
    """Return the recipe without edits, range or frequency, which would hide a revision."""
    return replace(recipe, edits=(), rescales=(), sampling=Sampling())


def _later_tables(dataset: Dataset, index: int, found: Reread) -> Iterator[str]:
    """Yield a sentence on each sheet or table that is not read, and goes on where a series ends."""
    ends = {s.name: s.dates[-1] for s in dataset.unsampled if s.dates is not None}
    for place, table in found.tables.items():
        for each in table.series if place != found.reading.place else ():
            end = ends.get(dataset.names[index].get(each.name, ""))
            if end is not None and each.dates is not None and each.dates[-1] > end:
                yield (
                    f'There are later values of "{each.name}" in {place}, up to {each.dates[-1]}. '
                    "To go on with them, append the file on the Data page, and choose that there."
                )
                break
