"""From keywords and pandas series to checked settings and a table."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from forecaster.analysis.declaration import declared
from forecaster.analysis.settings import DECLARED, Settings
from forecaster.data.load import from_pandas
from forecaster.data.series import Series, Table
from forecaster.errors import ForecasterError

Holder = TypeVar("Holder")


def take(holder: type[Holder], given: dict[str, Any]) -> Holder:
    return holder(**{name: given.pop(name) for name in declared(holder) if name in given})


def check_keywords(given: Iterable[str], known: Collection[str]) -> None:
    if unknown := [name for name in given if name not in known]:
        raise ForecasterError(f"{unknown[0]} is no setting. They are: {', '.join(known)}.")


def _named(given: dict[str, Any], setting: str) -> list[tuple[Any, Any]]:
    others = given.pop(setting, None)
    others = None if isinstance(others, list) and not others else others  # as a record has it
    if isinstance(others, pd.Series):
        others = {others.name or setting: others}
    if not isinstance(others, Mapping | pd.DataFrame | None):
        message = f"Give the {setting} as a DataFrame, or as a dict of Series."
        raise ForecasterError(message, setting)
    return [] if others is None else list(others.items())


def prepared(series: "pd.Series[float]", given: dict[str, Any]) -> tuple[Series, Settings, Table]:
    pairs, market = _named(given, "inputs"), _named(given, "market")
    settings, own = take(Settings, given), from_pandas(series)
    check_keywords(given, DECLARED)
    settings = settings.changed("inputs", [name for name, _ in pairs])
    named = zip(settings.inputs, pairs, strict=True)
    companions = [replace(from_pandas(each), name=name) for (name, _), (_, each) in named]
    quotes = [replace(from_pandas(each), name=str(name).strip()) for name, each in market]
    settings = settings.changed("market", [each.name for each in quotes])
    distinct: dict[str, Series] = {}
    for each in (own, *companions, *quotes):
        first = distinct.setdefault(each.name, each)
        if not np.array_equal(first.values, each.values):
            raise ForecasterError(f"Two different series are called {each.name}. Rename one.")
    return own, settings, Table(tuple(distinct.values()))
