"""Format 2: every key that a project stores, with its type.

The keys are the format, and stay when a name in memory changes: write `key=Field(type, "name")`.
docs/architecture.md says how to add one. What a run was fitted to and issued is stored, so
that no later change to the features or the models moves its figures.
"""
# mypy: disable-error-code="valid-type, misc"

from datetime import date, datetime
from types import SimpleNamespace
from typing import Any, Literal

import numpy as np

from forecaster.data.cases import Cases
from forecaster.data.choices import Choices
from forecaster.data.dataset import Dataset
from forecaster.data.recipe import Edit, Kept, Recipe, Rescale, Sampling, Source, Spread
from forecaster.data.series import OpenQuestion, Series, Table
from forecaster.desk import archive
from forecaster.desk.curves import IndexCurve
from forecaster.desk.meetings import AddedDate, MeetingChoices, OwnChance
from forecaster.desk.positions import ContractTrade, CurveTrade
from forecaster.desk.ticket import Rule, Ticket
from forecaster.desk.valuation import Position
from forecaster.desk.watchlist import Quote, Topic, Watch
from forecaster.error_surface.results import Exploration, Path, Projection, Relief, Sections
from forecaster.error_surface.trial import Trial
from forecaster.evaluation.backtest import Backtest, OriginResult
from forecaster.evaluation.search import Candidate, Search
from forecaster.evaluation.settings import BacktestSettings, SearchSettings
from forecaster.features.design_matrix import DesignMatrix
from forecaster.features.gaps import GapScale
from forecaster.features.lagged_inputs import Column
from forecaster.features.origin import Origin, Outcome
from forecaster.features.price_errors import PriceRisk
from forecaster.features.todays_market import Priced
from forecaster.features.volatility import StepStatistics
from forecaster.instruments import market
from forecaster.instruments.contract import Contract
from forecaster.instruments.conventions import Convention
from forecaster.instruments.quotes import quotes_from
from forecaster.instruments.terms import Term, term_in
from forecaster.models.baseline.outcome import Baseline
from forecaster.models.baseline.pooled import Shape
from forecaster.models.distributions import Kernel, PointMass
from forecaster.models.ensemble.bootstrap import Bootstrap, Members
from forecaster.models.ensemble.clustering import Tree
from forecaster.models.ensemble.fitted import BesideBaseline, ErrorScale, FittedEnsemble
from forecaster.models.ensemble.forecast import Forecast
from forecaster.models.ensemble.likelihood import ErrorBar
from forecaster.models.ensemble.run import Fits, Run
from forecaster.models.ensemble.selection import Selection
from forecaster.models.fan_chart import FanPoint
from forecaster.models.fitting.errors import Errors
from forecaster.models.fitting.resampling import Blocks
from forecaster.models.fitting.training import Training
from forecaster.models.interface import ModelName
from forecaster.models.policy.outcome import MeetingOutcome
from forecaster.models.priced import Anchor, Earned, Leaning
from forecaster.nn.network import Network
from forecaster.outlooks.editions import Edition
from forecaster.outlooks.plan import CellSelection, Override, Pin, Plan, Scenario
from forecaster.outlooks.rows import Row
from forecaster.params.parameters import parameters_of
from forecaster.project import document
from forecaster.project.saved_sources import AsRead, SavedReading
from forecaster.project.storage.checks import check_kernel
from forecaster.project.storage.codec import (
    Array,
    Converted,
    Field,
    Options,
    Record,
    Shared,
    SourceBytes,
)
from forecaster.settings.forecast import Settings
from forecaster.settings.target import Target


def _pairs(key: Any, value: Any) -> Converted:
    """Return the type of a dictionary whose keys are not text. It is stored as a list of pairs."""
    return Converted(tuple[tuple[key, value], ...], dict.items, dict)


def _in_full(holder: Any) -> Options:
    """Return the type of settings that record what was done, and so follow no later default."""
    return Options(holder, always=parameters_of(holder))


def _term(text: str) -> Term:
    """Return the term of a stored contract."""
    if not (term := term_in(text)):
        raise ValueError("a contract has no term")
    return term


def _dataset(readings: tuple[AsRead, ...], **stored: Any) -> Dataset:
    """Return a dataset whose sources' cells are read again when they are needed."""
    parts = zip(readings, stored["contents"], stored["recipe"].sources, strict=True)
    return Dataset(readings=tuple(SavedReading(*each) for each in parts), **stored)


def _run(influences: dict[tuple[str, str], Any], **stored: Any) -> Run:
    """Return a run whose densities can be rebuilt from its outputs, errors and baseline."""
    if stored.get("kernel"):
        check_kernel(stored["kernel"], stored["members"].outputs)
    run = Run(**stored)
    vars(run)["influences"] = influences  # a cached property, which would need compiled code
    return run


def _ledger(columns: dict[str, Any], **stored: Any) -> archive.Ledger:
    """Return a ledger. A column that is missing is filled with an entry's default."""
    for name in {*archive.DAYS, *archive.FIGURES} - columns.keys():
        dtype = "M8[D]" if name in archive.DAYS else "f8"
        columns[name] = np.full(columns["as_of"].size, getattr(archive.Entry, name), dtype)
    days, figures = ({n: columns[n] for n in names} for names in (archive.DAYS, archive.FIGURES))
    return archive.Ledger(days=days, figures=figures, quantiles=columns["quantiles"], **stored)


def _either(**kinds: Record) -> Converted:
    """Return the type of a value of one of several classes. It is stored under that one's key."""

    def by_kind(value: Any) -> SimpleNamespace:
        return SimpleNamespace(
            **{key: value if type(value) is of.build else None for key, of in kinds.items()}
        )

    def of_kind(stored: dict[str, Any]) -> Any:
        (value,) = filter(None, stored.values())
        return value

    return Converted(
        Record(dict, **{key: of | None for key, of in kinds.items()}), by_kind, of_kind
    )


def _document(dataset: Dataset, **stored: Any) -> document.Document:
    """Return a document, with each stored thing in the part that it belongs to."""
    return document.Document(dataset).edited(**stored)


# fmt: off
FLOATS, INTEGERS, FLAGS, DATES = map(Array, ("float64", "int64", "bool", "datetime64"))
TEXTS, COUNTS, DAYS, MOMENT = tuple[str, ...], tuple[int, ...], tuple[date, ...], date | int
TEXT_PAIRS, SECONDS = tuple[tuple[str, str], ...], Field(float, default=0.0)
UNIT = Literal["percent", "fraction", "basis points", "none"]
SETTINGS, TICKET, CHOICES = Options(Settings), Options(Ticket, always=["term"]), Options(Choices)

# The data
SERIES = Shared("series", Record(
    Series, name=str, values=FLOATS, dates=DATES | None, unit=UNIT, unit_stated=bool, labels=TEXTS,
    warnings=TEXTS, edit_notes=TEXTS, doubts=TEXTS, heading=TEXTS, least_name=str,
    original_name=str, joined_from=str, change_dates=DATES | None,
    question=Record(OpenQuestion, message=str, setting=str, answers=dict[str, str]) | None,
))
TABLE = Shared("tables", Record(
    Table, series=tuple[SERIES, ...], warnings=TEXTS, unsettled=tuple[SERIES, ...],
))
SOURCE = Record(
    Source, location=str, choices=CHOICES, append=bool, text=str | None,
    kept=tuple[Record(Kept, read_as=str, name=str, unit=UNIT | None), ...],
)
SPREAD = Record(Spread, first=str, second=str, name=str)
RESCALE = Record(Rescale, series=str, factor=float, start=str | None, end=str | None)
RECIPE = Record(
    Recipe, sources=tuple[SOURCE, ...], names=TEXT_PAIRS, units=TEXT_PAIRS,
    rescales=tuple[RESCALE, ...], spreads=tuple[SPREAD, ...], sampling=Options(Sampling),
    edits=tuple[Record(Edit, series=str, at=str, value=float | None), ...],
)
DATA = Record(
    _dataset, recipe=RECIPE, contents=tuple[SourceBytes(), ...], table=TABLE,
    readings=tuple[Record(AsRead, table=TABLE, guessed=CHOICES), ...],
    unsampled=tuple[SERIES, ...], names=tuple[dict[str, str], ...], spreads=dict[str, SPREAD],
)

# What is forecast
CONVENTION = Record(
    Convention, name=str, lag=int, basis=int, calendars=TEXTS, payment_calendars=TEXTS, roll=str,
    end_of_month=bool, discounting=str, overnight=bool, futures=bool, bond_equivalent=bool,
    names=TEXTS, codes=TEXTS, holidays=DAYS, open_days=DAYS, payment_lag=int, bank_discount=bool,
    ended=date | None, currency=str, lot=float, monthly_lot=float, coupon_months=int,
    coupon_days=str,
)
CONTRACT = Record(
    Contract, convention=CONVENTION, term=Converted(str, str, _term), trade_date=date,
    instrument=Literal["FRA", "OIS", "future"], fixing_date=date, start_date=date, end_date=date,
)
ORIGIN = Record(
    Origin, position=int, as_of=MOMENT, horizon=int, target_date=MOMENT, is_by_date=bool,
    contract=CONTRACT | None,
)

# Prices
PRICE = Record(market.Price, rate=float, source=market.Source, slack=float, rests_on_quotes=bool)
RISK = Record(
    PriceRisk, unchanged=float, settled=float, volatility=float, noise=float, floor=float,
    years=float, accrued=float, share=float,
)
QUOTES = Converted(str, str, quotes_from)
LEANING = Record(
    Leaning, believed=float | None, premium=float, networks=float, on_quotes=bool, view=float,
    uncertainty=tuple[float, float], reach=float | None, by_odds=float,
)
EARNED = Record(Earned, premium=float, networks=float)
GAP_SCALE = Record(GapScale, mean=float, follows_risk=bool)
CURVE = Record(
    IndexCurve, index=Field(str, "index_name"), quotes=QUOTES, link=str, before=QUOTES,
)

# Forecasts
NETWORK = Record(
    Network, inputs=int, hidden=COUNTS, has_direct=bool, classes=int, form=float,
    activation=Literal["tanh", "logistic", "stretched", "staircase", "sinusoid"],
)
DESIGN = Record(
    DesignMatrix, observations=int, lags=COUNTS, horizon=int, inputs=FLOATS, target=FLOATS,
    columns=tuple[Record(Column, source=str, name=str), ...], today=FLOATS, input_mean=FLOATS,
    input_scale=FLOATS, target_mean=float, target_scale=float, base=float, row_scales=FLOATS,
    volatility=FLOATS, volatility_features=FLOATS, events=FLOATS, last=float, moves=FLOATS,
    steps=Record(StepStatistics, pace=FLOATS, size=FLOATS) | None, forward=float | None,
    share=float, usual_spreads=dict[str, float], days=INTEGERS | None, gap_scale=GAP_SCALE | None,
)
TRAINING = Record(
    Training, design=DESIGN, network=NETWORK, settings=_in_full(Settings),
    blocks=Record(Blocks, rows=int, length=int, wrap=bool, stride=int),
)
POINT_MASS = Record(PointMass, level=float, chance=float)
MEETING_OUTCOME = Record(
    MeetingOutcome, bank=str, meetings=int, start=float, moves=FLOATS, spread=float,
)
BASELINE = Record(
    Baseline, start=float, centre=float, vintage=date | None, percent=float | None,
    own_share=float, days_ahead=float, tenors=TEXTS, effects=FLOATS, step=float,
    meetings=MEETING_OUTCOME | None,
    shape=Record(
        Shape, centre=float, scale=float, skew=float, tails=float, dead_zone=float, room=float,
        margin=float,
    ),
)
FITS = Shared("fits", Record(
    Fits, origin=ORIGIN, training=TRAINING, decay=float,
    bootstrap=Record(
        Bootstrap, best=FLOATS, own=FLOATS, restarted=FLOATS, excess=FLOATS, seconds=SECONDS,
    ),
    errors=Record(Errors, values=FLOATS, point_mass=POINT_MASS, explained=FLOATS | None),
    baseline=BASELINE | None, earned_weight=float, implied_forward=float | None,
    against_market=EARNED,
    likelihood=Record(ErrorBar, estimate=float, standard_error=float, mse=float),
))
SELECTION = Shared("selections", Record(
    Selection, cut=int, kept=FLAGS, chosen_by=Literal["automatic", "cut", "hand"],
))
KERNEL = Record(Kernel, masses=FLOATS, spacing=float, variance=float, point_mass=POINT_MASS)
RUN = Shared("runs", Record(
    _run, series=SERIES, table=TABLE | None, settings=SETTINGS, fits=FITS, automatic=SELECTION,
    members=Record(
        Members, weights=FLOATS, outputs=FLOATS, mse=FLOATS, full_mse=FLOATS, excess=FLOATS,
        replaced=FLAGS,
    ),
    tree=Record(Tree, linkage=FLOATS, exact=bool, seconds=float),
    structure=Literal["sound", "separated", "mostly stuck", "scattered", "too few"],
    kernel=KERNEL | None,
    influences=_pairs(tuple[str, str], FLOATS), seconds=SECONDS,
    priced=_either(price=Record(Priced, price=PRICE, risk=RISK), meetings=MEETING_OUTCOME) | None,
))
FORECAST = Shared("forecasts", Record(
    Forecast, run=RUN, selection=SELECTION, chosen_weight=float | None,
))
FAN_POINT = Record(
    FanPoint, origin=ORIGIN, quantiles=FLOATS, occasion=str, forward=float | None,
    by_weight=FLOATS | None,
)
FAN = Record(document.Fan, run=RUN, points=Field(tuple[FAN_POINT, ...], "fan_points"))
NAMED_RUN = Record(document.NamedRun, name=str, forecast=FORECAST, is_shown=bool)

# Backtests and searches
RESULT = Record(
    OriginResult, origin=ORIGIN, quantiles=dict[str, FLOATS], means=dict[str, float],
    outcome=Record(Outcome, position=int, moment=MOMENT, value=float) | None,
)
MODEL = Record(ModelName, name=str, label=str, question=str, is_point=bool, file=str)
BACKTEST = Shared("backtests", Record(
    Backtest, series=SERIES, settings=SETTINGS, plan=Options(BacktestSettings), positions=COUNTS,
    models=tuple[MODEL, ...], results=tuple[RESULT, ...], skipped=TEXTS, remarks=dict[str, str],
))
CANDIDATE = Record(Candidate, preset=str, units=int, lags=int, lag_step=int | str)
SEARCH = Record(
    Search, series=SERIES, settings=SETTINGS, positions=COUNTS, final=BACKTEST | None,
    plan=_in_full(SearchSettings), ratios=_pairs(CANDIDATE, float | None), trials=BACKTEST | None,
)

# The meetings
MEETINGS = Record(
    MeetingChoices, bank=str | None, dates=tuple[Record(AddedDate, bank=str, day=date), ...],
    view=tuple[Record(OwnChance, bank=str, day=date, step=float, chance=float), ...],
)

# The watchlist and its archive
TOPIC = Record(Topic, series=str, source=str, unit=UNIT, settings=SETTINGS, ticket=TICKET | None)
KEPT_NETWORKS = Record(
    FittedEnsemble, fitted=MOMENT, target=Converted(str, str, Target), network=NETWORK,
    weights=FLOATS, selection=SELECTION, lags=COUNTS, columns=TEXT_PAIRS, input_mean=FLOATS,
    input_scale=FLOATS, input_range=FLOATS, target_mean=float, target_scale=float, errors=FLOATS,
    usual_spreads=dict[str, float], point_mass=float,
    error_scale=Record(ErrorScale, horizon=int, size=float, frequency=float),
    beside=Record(BesideBaseline, is_pooled=bool, weight=float, explained=FLOATS) | None,
    sound=FLAGS | None, gap_scale=GAP_SCALE | None, against_market=EARNED,
)
WATCH = Record(
    Watch, topic=TOPIC, keeps=bool, networks=KEPT_NETWORKS | None,
    quote=Record(Quote, low=float, high=float, typed=date) | None,
)
ENTRY = Record(
    archive.Entry, as_of=date, issued=date, issued_second=float, fitted=date, target_date=date,
    horizon=float, by_date=float, last_value=float, mean=float, quantiles=tuple[float, ...],
    model_low=float, model_high=float, start_date=date | None, end_date=date | None, basis=float,
    forward=float, quote=float, quoted=date | None, quote_edits=float, outcome_date=date | None,
    scored=date | None, outcome=float, revised=float, has_baseline=float, vintage=date | None,
    from_quotes=float,
)
ENTRIES = Record(dict, **{  # an array for each key of an entry
    key: Field(DATES if field.attribute in archive.DAYS else FLOATS, field.attribute)
    for key, field in ENTRY.fields.items()
})
VISIT = Record(
    archive.Visit, time=datetime, entry=ENTRY | None, problem=str, is_over=bool, outside=int,
    stale_from=date | None, is_implied=bool, doubts=TEXTS, reading_doubts=TEXTS, held_back=TEXTS,
    view=float | None,
    anchor=Record(
        Anchor, price=PRICE | None, risk=RISK, leaning=LEANING, moves=tuple[float, ...]
    ) | None,
)
VOIDED = Record(
    archive.Voided, part=Literal["forecast", "outcome"], entry=ENTRY, time=datetime, reason=str,
)
LEDGER = Record(
    _ledger, topic=TOPIC, visit=VISIT, data_end=date | None, voided=tuple[VOIDED, ...],
    entries=Field(Converted(ENTRIES, lambda columns: SimpleNamespace(**columns), dict), "columns"),
)
HELD_BACK = Record(
    document.HeldBack, series=str, at=str, value=float, reason=Literal["future", "wild"],
)
ALIAS = Record(document.Alias, filed_series=str, filed_source=str, series=str, source=str)

# The error surface
PIN = Record(
    Exploration, name=str, trial=_in_full(Trial), rows=int,
    accuracy=float | None, resultant=FLOATS, transfer=FLOATS, notes=TEXTS, is_replay=bool,
    path=Record(Path, weights=FLOATS, errors=FLOATS, evaluations=FLOATS),
    projection=Record(
        Projection, names=tuple[str, str], origin=FLOATS, axes=FLOATS, places=FLOATS,
        shares=FLOATS, captured=float, fitted=int,
    ),
    relief=Record(Relief, x=FLOATS, y=FLOATS, heights=FLOATS),
    sections=Record(Sections, epochs=COUNTS, distances=FLOATS, errors=FLOATS),
)
CASES = Record(Cases, name=str, inputs=FLOATS, labels=INTEGERS, classes=TEXTS, notes=TEXTS)
SURFACE = Record(document.Surface, trial=Options(Trial), cases=CASES | None, pins=tuple[PIN, ...])

# The outlook
LEGS = tuple[tuple[str, float], ...]
ROW = Record(Row, legs=LEGS, name=str)
OVERRIDE = Record(Override, legs=LEGS, day=date, value=float, reason=str)
SCENARIO = Record(
    Scenario, name=str, probability=float | None,
    pins=tuple[Record(Pin, series=str, day=date, value=float), ...],
)
PLAN = Record(
    Plan, rows=tuple[ROW, ...], dates=DAYS, scenarios=tuple[SCENARIO, ...],
    overrides=tuple[OVERRIDE, ...], title=str, comment=str,
    selections=tuple[Record(CellSelection, outputs=FLOATS, selection=SELECTION), ...],
)
EDITION = Record(
    Edition, as_of=date, rows=tuple[ROW, ...], units=TEXTS, dates=DAYS, spot=FLOATS, model=FLOATS,
    low=FLOATS, high=FLOATS, networks=FLOATS, forward=FLOATS, house=FLOATS,
    overrides=tuple[OVERRIDE, ...], published=date | None, has_hindsight=bool,
)
OUTLOOK = Record(document.Outlooks, plan=PLAN, editions=tuple[EDITION, ...])
CURVE_TRADE = Record(
    CurveTrade, row=ROW, size=float, entry=float, day=date, stop=float | None, target=float | None,
)
CONTRACT_TRADE = Record(ContractTrade, series=str, position=Record(
    Position, contract=CONTRACT, side=str, notional=float, strike=float,
))
TRADE = _either(curve=CURVE_TRADE, contract=CONTRACT_TRADE)

PROJECT = Record(
    _document,
    data=Field(DATA, "dataset"), column=int, settings=SETTINGS, notes=str,
    forecast=FORECAST | None, fan=FAN | None, threshold=float | None,
    example=Record(document.ExampleNote, note=str, expected=FLOATS | None),
    commentary=Record(document.Commentary, report_title=str, comment=str, reason=str),
    named_runs=Field(tuple[NAMED_RUN, ...], "evaluation.runs"),
    backtests=Field(tuple[BACKTEST, ...], "evaluation.backtests"),
    search=Field(SEARCH | None, "evaluation.search"),
    trading_rule=Field(Options(Rule), "evaluation.rule"),
    ticket=Field(TICKET, "desk.ticket"),
    watchlist=Field(tuple[WATCH, ...], "desk.watchlist"),
    archive=Field(tuple[LEDGER, ...], "desk.archive"),
    held_back=Field(tuple[HELD_BACK, ...], "desk.held_back"),
    aliases=Field(tuple[ALIAS, ...], "desk.aliases"),
    meetings=Field(MEETINGS, "desk.meetings"),
    curves=Field(tuple[CURVE, ...], "desk.curves"),
    positions=Field(tuple[TRADE, ...], "desk.positions"),
    surface=SURFACE,
    outlook=OUTLOOK,
)
# fmt: on
