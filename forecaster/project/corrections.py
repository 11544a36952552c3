"""Edits to a series' values, by their positions in the series as it now stands."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np

from forecaster.data.combine import position_at
from forecaster.data.findings import Finding
from forecaster.data.recipe import Edit, Recipe
from forecaster.data.series import Series
from forecaster.model.network import Indices


def edits_of(recipe: Recipe, series: Series) -> list[Edit]:
    return [edit for edit in recipe.edits if edit.series == series.name]


def names_of(recipe: Recipe, series: Series, positions: Iterable[int]) -> list[str]:
    """What edits call these observations. Undated ones keep the numbers they were read with."""
    if series.dates is not None:
        return [series.name_of(position) for position in positions]
    return [str(number) for number in _numbers_as_read(recipe, series)[list(positions)]]


def position_of(recipe: Recipe, series: Series, at: str) -> int | None:
    if series.dates is not None:
        return position_at(series, at)
    return next(iter(np.flatnonzero(_numbers_as_read(recipe, series) == int(at)).tolist()), None)


def _numbers_as_read(recipe: Recipe, series: Series) -> Indices:
    excluded = [int(edit.at) for edit in edits_of(recipe, series) if edit.value is None]
    return np.setdiff1d(np.arange(1, len(series.values) + len(excluded) + 1), excluded)


def with_values(recipe: Recipe, series: Series, values: Mapping[int, float | None]) -> Recipe:
    """None excludes an observation."""
    named = zip(names_of(recipe, series, values), values.values(), strict=True)
    new = [Edit(series.name, at, value) for at, value in named]
    return replace(recipe, edits=(*without(recipe, new).edits, *new))


def without(recipe: Recipe, edits: Iterable[Edit]) -> Recipe:
    """With the observations that these edits name back as they were read."""
    named = {(edit.series, edit.at) for edit in edits}
    return replace(recipe, edits=tuple(e for e in recipe.edits if (e.series, e.at) not in named))


def remedy(series: Series, finding: Finding) -> tuple[str, dict[int, float | None]] | None:
    """What a user would most likely do about a finding: its name, and the new values."""
    run = range(finding.first, finding.last + 1)
    if finding.sort == "slip":
        return f"Correct to {finding.suggestion:.10g}", {finding.first: finding.suggestion}
    if finding.sort == "stale":
        return f"Exclude the {len(run) - 1:,} repeats", dict.fromkeys(run[1:])
    if finding.sort == "unit change":
        factor = 10.0 ** round(np.log10(series.values[run[0] - 1] / series.values[run[0]]))
        rescaled = {at: float(f"{factor * series.values[at]:.12g}") for at in run}
        reach = "from here on" if run.stop == len(series.values) else f"for {len(run):,} values"
        return f"Multiply by {factor:g} {reach}", dict(rescaled)
    return None
