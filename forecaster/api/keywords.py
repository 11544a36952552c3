"""The keywords of the public functions.

Their types stand here, once, where editors and type checkers find them. Their defaults, meanings
and allowed values come from the settings' declarations.
"""

import functools
import inspect
import re
import textwrap
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import Field, fields
from datetime import date
from difflib import get_close_matches
from typing import Any, ParamSpec, TypedDict, TypeVar, get_args, get_type_hints

import pandas as pd

from forecaster.errors import ForecasterError
from forecaster.params.validators import Choice

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
KEYWORD = inspect.Parameter.KEYWORD_ONLY
Moment = str | date | int
Days = str | Iterable[str | date]
OtherSeries = pd.Series | pd.DataFrame | Mapping[str, pd.Series]


class ReadingKeywords(TypedDict, total=False):
    unit: str | None
    zeros: str | None
    repeats: str | None
    missing: str | float | None
    fill: str | None
    date_order: str | None


class DataKeywords(ReadingKeywords, total=False):
    as_of: Moment | None
    inputs: OtherSeries | None
    market: OtherSeries | None


class ModelKeywords(TypedDict, total=False):
    preset: str
    network: str | Sequence[int] | None
    lag_step: int | str | None
    replicates: int
    events: Days | None
    baseline: bool | None
    network_weight: float | None
    use_curve: bool
    quotes: str | Mapping[str, float] | pd.Series | None
    window: int | None
    lags: str | Sequence[int] | None
    activation: str
    target: str | None
    expectation: str
    index: str | None
    lagged: str | None
    direct: bool | None
    error: str | None
    weight_decay: float | str | None
    error_scale: str | None
    count_events: bool
    iterations: int | None
    block_length: int | None
    wrap: bool | None
    seed: int
    linkage: str | None
    stuck: str


class ForecastKeywords(DataKeywords, ModelKeywords, total=False):
    horizon: Moment | None


class OutlookKeywords(ReadingKeywords, ModelKeywords, total=False):
    as_of: Moment | None


class WatchKeywords(ModelKeywords, total=False):
    as_of: Moment | None
    inputs: str | Sequence[str]
    market: str | Sequence[str]


class BacktestKeywords(ForecastKeywords, total=False):
    first: Moment | None
    last: Moment | None
    every: int | str | None
    growing: bool


class SearchKeywords(ForecastKeywords, total=False):
    first: Moment | None
    last: Moment | None
    try_lags: str | Sequence[int]
    try_steps: str | Sequence[int | str]
    try_units: str | Sequence[int]
    try_presets: str | Sequence[str]
    origins: int


class ContractKeywords(TypedDict, total=False):
    index: str | None
    term: str
    side: str
    notional: float | str
    lots: int | None
    trade_date: str | date | None
    end_date: str | date | None
    holidays: Days | None
    open_days: Days | None


class TicketKeywords(ContractKeywords, ForecastKeywords, total=False):
    bid: float | None
    offer: float | None
    confidence: float
    strip: str | Sequence[str]


class SurfaceKeywords(TypedDict, total=False):
    dataset: str
    member: int | None
    bits: int
    balance: str
    network: str | Sequence[int] | None
    direct: bool | None
    activation: str | None
    stretch: float
    stairs: int
    error: str | None
    exponent: float
    weight_decay: float | None
    soften: float
    trainer: str | None
    rate: float | None
    epochs: int | None
    start_range: float | None
    seed: int | None
    jump: int | None
    projection: str
    pair: str | Sequence[int] | None
    through: str | None
    cut: float
    reach: float
    height: str | None


def check_keywords(given: Iterable[str], known: Collection[str]) -> None:
    """Refuse a keyword that is not known, and suggest the nearest one."""
    for name in (name for name in given if name not in known):
        near = get_close_matches(str(name), known, 1)
        advice = f"Did you mean {near[0]}?" if near else f"They are: {', '.join(known)}."
        raise ForecasterError(f"{name} is no setting. {advice}")


def takes(
    *holders: Any, inherited: Collection[str] = ()
) -> Callable[[Callable[Arguments, Result]], Callable[Arguments, Result]]:
    """Spell a function's `**settings: Unpack[...]` out in its signature and its docstring.

    `holders` are the classes that declare the settings. Those that are `inherited` from another
    argument have `...` for their default.
    """

    def decorate(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
        signature = inspect.signature(function)
        *own, rest = signature.parameters.values()
        types, entries = get_type_hints(get_args(rest.annotation)[0]), []
        for spec in (spec for holder in holders for spec in fields(holder)):
            if hint := types.pop(spec.name, None):
                default, entry = _described(spec, hint, spec.name in inherited)
                own.append(
                    rest.replace(name=spec.name, kind=KEYWORD, default=default, annotation=hint)
                )
                entries.append(entry)
        known = [each.name for each in own]

        @functools.wraps(function)
        def checked(*args: Any, **given: Any) -> Result:
            check_keywords(given, known)
            return function(*args, **{k: v for k, v in given.items() if v is not ...})

        vars(checked)["__signature__"] = signature.replace(parameters=own)
        about = inspect.getdoc(function) or ""
        checked.__doc__ = re.sub(r"(?m)^\*\*\w+\n(    .*\n?)+", lambda _: "".join(entries), about)
        return checked

    return decorate


def _described(spec: Field[Any], hint: Any, is_inherited: bool) -> tuple[object, str]:
    """Return a setting's default as a user would type it, and its entry in a NumPy docstring."""
    about, default = spec.metadata["declared"], spec.default if spec.default != () else None
    if not isinstance(default, str | int | float | None):
        default = about.validator.write(default)
    options = (each for each in get_args(hint) or [hint] if each is not type(None))
    kind = " or ".join(each.__name__ for each in options)
    if isinstance(about.validator, Choice):
        kind = "{" + ", ".join(repr(str(name)) for name in about.validator.names) + "}"
    shown = "optional" if default is None or is_inherited else f"default {default!r}"
    unset = "" if default is not None or is_inherited else about.unset or "the preset's"
    text = textwrap.fill(f"{about.help} Default: {unset}." if unset else about.help, 88)
    entry = f"{spec.name} : {kind}, {shown}\n{textwrap.indent(text, '    ')}\n"
    return ... if is_inherited else default, entry
