"""Rereading the sources, and what that changed."""

import re
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace

import numpy as np

from forecaster.data.dataset import Dataset, build, contents_of, fetched
from forecaster.data.reading.reader import Reading
from forecaster.data.recipe import Sampling, Source
from forecaster.data.series import Series
from forecaster.data.sources import title_of
from forecaster.data.spelling import NINES
from forecaster.errors import ForecasterError

KEPT = "The loaded data was kept."
CUT = (
    "The file seems half-written: its last line is cut short. "
    "If it is complete, end it with a line break."
)
DOWNLOADS = 4  # at a time
RECENT_ROWS, LONGER_SHARE = 40, 0.1  # a few longer numbers are strays, not the file's precision


@dataclass(frozen=True)
class Change:
    """To one series. Observations are named by ISO date, or by number if it is undated."""

    series: str
    added: tuple[str, ...]
    revised: tuple[tuple[str, float, float], ...]  # with the old value and the new
    removed: tuple[str, ...]

    def __str__(self) -> str:
        parts = [f"{len(self.added)} new, up to {self.added[-1]}"] if self.added else []
        if self.revised:
            at, old, new = self.revised[-1]
            parts.append(f"{len(self.revised)} revised, last {at} from {old:.10g} to {new:.10g}")
        if self.removed:
            parts.append(f"{len(self.removed)} no longer in the source, from {self.removed[0]}")
        return f"{self.series}: {'; '.join(parts)}."


@dataclass(frozen=True)
class Refreshed:
    dataset: Dataset
    changes: tuple[Change, ...]  # empty if nothing changed
    failures: dict[int, str] = field(default_factory=dict)  # by source, which stays as it was


def refresh(dataset: Dataset) -> Refreshed:
    """Raises, leaving `dataset` as it is, if a source is missing, half-written or reshaped."""
    sources = tuple(map(_remembered, dataset.recipe.sources, dataset.readings))
    recipe = replace(dataset.recipe, sources=sources)
    try:
        fresh = build(recipe, contents_of(recipe), dataset)
    except ForecasterError as error:
        error.args = (f"{error} {KEPT}",)
        raise
    for source, old, new in zip(sources, dataset.readings, fresh.readings, strict=True):
        if problem := _problem(old, new):
            raise ForecasterError(f"{title_of(source)}: {problem} {KEPT}")
    return Refreshed(fresh, _changes(dataset, fresh))


def refresh_each(dataset: Dataset, refused: Mapping[int, str]) -> Refreshed:
    """Takes the sources that are sound. `refused` says why some are not to be tried.

    It is stricter than `refresh`, as nobody may be watching and what follows is archived.
    """
    sources, fresh = dataset.recipe.sources, dataset
    failures = {index: f"{title_of(sources[index])}: {why}" for index, why in refused.items()}
    tried = [i for i, each in enumerate(sources) if i not in refused and each.location != "-"]
    with ThreadPoolExecutor(DOWNLOADS, "forecaster-fetch") as pool:
        fetches = {index: pool.submit(fetched, sources[index]) for index in tried}
    for index, fetch in fetches.items():
        try:
            fresh = _with_content(fresh, index, fetch.result())
        except ForecasterError as error:
            failures[index] = f"{error} {KEPT}"
    return Refreshed(fresh, () if fresh is dataset else _changes(dataset, fresh), failures)


def _with_content(dataset: Dataset, index: int, content: bytes) -> Dataset:
    if content == dataset.contents[index]:
        return dataset
    sources, contents = list(dataset.recipe.sources), list(dataset.contents)
    sources[index], contents[index] = _remembered(sources[index], dataset.readings[index]), content
    fresh = build(replace(dataset.recipe, sources=tuple(sources)), contents, dataset)
    problem = _problem(dataset.readings[index], fresh.readings[index])
    if problem or _may_be_cut(dataset, fresh, index):
        raise ForecasterError(f"{title_of(sources[index])}: {problem or CUT}")
    return fresh


def _may_be_cut(old: Dataset, new: Dataset, index: int) -> bool:
    """A number that is cut short is still a number, and editors also drop the final line break.

    So it takes both: the break has gone, and a new last line ends shorter than recent ones do.
    """
    grid = new.readings[index].grid
    has_lost_break = _ends_line(old.contents[index]) and not _ends_line(new.contents[index])
    if not (grid.separator and has_lost_break):
        return False
    if np.array_equal(grid.plain[-1], old.readings[index].grid.plain[-1]):
        return False
    end = max(np.flatnonzero(grid.plain[-1] != ""), default=0)
    return any(map(_ends_short, grid.plain[-RECENT_ROWS:, end:].T))


def _ends_short(cells: Iterable[str]) -> bool:
    """Whether the last could be the mere start of a good share of the others."""
    *before, last = (re.sub(r"^\D?\d+", "9", each).translate(NINES) for each in cells)
    longer = sum(each != last and each.startswith(last) for each in before)
    return longer > LONGER_SHARE * len(before)


def _ends_line(content: bytes) -> bool:
    return content[-100:].rstrip(b"\0\x1a \t").endswith((b"\n", b"\r"))


def _changes(dataset: Dataset, fresh: Dataset) -> tuple[Change, ...]:
    before = {series.name: series for series in _as_published(dataset)}
    changes = (_change(before.get(series.name), series) for series in _as_published(fresh))
    return tuple(c for c in changes if c.added or c.revised or c.removed)


def _as_published(dataset: Dataset) -> tuple[Series, ...]:
    """An edit or a range would hide a revision, and a week's value moves to each new day."""
    recipe = replace(dataset.recipe, edits=(), rescales=(), sampling=Sampling())
    return dataset.with_recipe(recipe).table.series


def _remembered(source: Source, reading: Reading) -> Source:
    """Fixes the guesses that newer data might leave open, or settle otherwise."""
    choices, guessed = source.choices, reading.guessed
    has_rivals = any(note.startswith("Sheet ") for note in reading.layout.notes)
    sheet = guessed.sheet if has_rivals else choices.sheet
    order = choices.date_order or guessed.date_order
    return replace(source, choices=replace(choices, sheet=sheet, date_order=order))


def _problem(old: Reading, new: Reading) -> str | None:
    if new.grid.cut and not old.grid.cut:
        return CUT
    fresh = {series.name: series for series in new.table.series}
    for before in old.table.series:
        after = fresh.get(before.name)
        if after is None:
            return f'The file has changed shape: it no longer has "{before.name}".'
        if (before.dates is None) != (after.dates is None):
            return "The file has changed shape: its dates have come or gone."
        if before.unit_stated and after.unit_stated and before.unit != after.unit:
            return f'The file has changed: "{before.name}" is now in {after.unit}.'
        if factor := _rescaled_by(before, after):
            return (
                f'The file has changed in unit: the values of "{before.name}" are {factor:g} '
                "times what they were. Open it anew to use them."
            )
        if _keys(after)[-1] < _keys(before)[-1]:
            return f'The file seems half-written: "{before.name}" now ends at {_keys(after)[-1]}.'
        # A moving window drops about as many old rows as it gains new ones.
        lost = len(before.values) - len(after.values)
        if lost > min(5, len(before.values) / 5):
            return f'The file seems half-written: "{before.name}" has {lost} values fewer.'
    if old.guessed.value_columns != new.guessed.value_columns and not old.layout.header_rows:
        return "The file has changed shape: it has other columns, and no header to tell them by."
    return None


def _rescaled_by(old: Series, new: Series) -> float | None:
    """The power of ten between nearly all the values that both have, allowing for rounding."""
    _, here, there = np.intersect1d(_keys(old), _keys(new), True, return_indices=True)
    before, after = np.abs(old.values[here]), np.abs(new.values[there])
    both = (before > 0) & (after > 0)
    if both.sum() < 2:
        return None
    powers = np.log10(after[both]) - np.log10(before[both])
    power = np.rint(np.median(powers))
    return float(10**power) if power and np.mean(np.abs(powers - power) < 0.05) >= 0.8 else None


def _keys(series: Series) -> np.ndarray:
    return np.arange(1, len(series.values) + 1) if series.dates is None else series.dates


def _change(old: Series | None, new: Series) -> Change:
    keys = _keys(new)
    if old is None:
        return Change(new.name, tuple(map(str, keys)), (), ())
    common, here, there = np.intersect1d(_keys(old), keys, True, return_indices=True)
    revised = tuple(
        (str(common[i]), float(old.values[here[i]]), float(new.values[there[i]]))
        for i in np.flatnonzero(old.values[here] != new.values[there])
    )
    added, removed = np.delete(keys, there), np.delete(_keys(old), here)
    return Change(new.name, tuple(map(str, added)), revised, tuple(map(str, removed)))
