"""Writes the stored example of the present format: python -m tests.project.fixture

A released format is never written again: raise FORMAT and add a migration first. Until its
release, --unreleased replaces it.
"""

import json
import sys
from dataclasses import replace
from datetime import date, datetime
from pathlib import Path

import numpy as np

from forecaster.data.choices import Choices
from forecaster.data.dataset import open_dataset
from forecaster.data.recipe import Edit, Kept, Recipe, Rescale, Sampling, Source, Spread
from forecaster.data.series import OpenQuestion, Table
from forecaster.desk.archive import Ledger, Visit, Voided
from forecaster.desk.curves import IndexCurve
from forecaster.desk.issuing import issue, row_settings
from forecaster.desk.meetings import AddedDate, MeetingChoices, OwnChance
from forecaster.desk.positions import ContractTrade, CurveTrade
from forecaster.desk.ticket import Rule, Ticket
from forecaster.desk.track_record import scored
from forecaster.desk.valuation import Position
from forecaster.desk.watchlist import Quote, Topic, Watch
from forecaster.error_surface.explore import explore
from forecaster.error_surface.task import built_in, task_for
from forecaster.error_surface.trial import Trial
from forecaster.evaluation.backtest import run_backtest
from forecaster.evaluation.search import search
from forecaster.evaluation.settings import BacktestSettings, SearchSettings
from forecaster.features.gaps import GapScale
from forecaster.features.price_errors import PriceRisk
from forecaster.features.todays_market import Priced
from forecaster.instruments.contract import contract_for
from forecaster.instruments.conventions import convention_for
from forecaster.instruments.market import Price
from forecaster.instruments.quotes import quotes_from
from forecaster.instruments.terms import Months
from forecaster.models.distributions import SCORES
from forecaster.models.ensemble.forecast import Forecast
from forecaster.models.ensemble.run import run
from forecaster.models.fan_chart import fan
from forecaster.models.interface import ModelName
from forecaster.models.policy.outcome import MeetingOutcome
from forecaster.models.priced import Anchor, Earned, Leaning
from forecaster.outlooks.outlook import make_outlook
from forecaster.outlooks.plan import CellSelection, Override, Pin, Plan, Scenario
from forecaster.outlooks.rows import Row
from forecaster.project.document import Alias, Document, ExampleNote, Fan, HeldBack, NamedRun
from forecaster.project.runs import with_run
from forecaster.project.storage.file import save_project
from forecaster.project.storage.package import FORMAT
from forecaster.project.watching import topic_for
from forecaster.settings.forecast import Settings
from forecaster.workers import Workers

FOLDER = Path(__file__).parent / "formats"
NAME = "=1+2 <b>#x $y$ Zürich 金利"
DAY, NOW = date(2021, 7, 1), datetime(2021, 7, 1, 7, 30)
QUICK = Settings(horizon=3, network=(2, 2, 1), lag_step=1, replicates=12, window=80, iterations=40)

QUOTES, GAP_SCALE, EARNED = (
    "2021-01-04; zero; 6M=3.1; SR3U1=96.8",
    GapScale(0.1, True),
    Earned(1, 1),
)
ANCHOR = Anchor(
    Price(3.0, "implied", 0.01, False),
    PriceRisk(3.0, 3.0, 0.2, 0.01, 0.0, 0.25, 1.5, 0.5),
    Leaning(2.9, -0.1, 0.01, True, 0.02, (-0.03, 0.03), 0.2, 0.01),
    tuple(SCORES.tolist()),
)


def rates_text(days=160):
    """Return a CSV of two daily random walks."""
    steps = np.random.default_rng(0).normal(0, 0.03, (days, 2))
    dates = np.busday_offset("2021-01-04", np.arange(days))
    values = steps.cumsum(axis=0) + np.array([3, 4])
    rows = [f"{day},{a:.3f},{b:.3f}\n" for day, (a, b) in zip(dates, values, strict=True)]
    return "".join([f"Date,{NAME},Long\n", *rows])


def fitted(document):
    """Return the document with a forecast for its settings."""
    done = run(document.series, document.settings, table=document.table)
    return replace(document, forecast=Forecast.automatic(done))


def changed(record, path, **changes):
    """Return a copy of a record, with changes to the one that a dotted path leads to."""
    if not path:
        return replace(record, **changes)
    name, _, rest = path.partition(".")
    return replace(record, **{name: changed(getattr(record, name), rest, **changes)})


def full_dataset():
    """Return three daily series, which every step of a recipe but sampling has touched."""
    text, kept = rates_text().replace("Long", "L"), Kept("L", "Longer", "percent")
    source = Source("Pasted table", Choices(zeros="keep"), True, text, (kept,))
    recipe = Recipe(
        (source,),
        names=(("Longer", "Long"),),
        units=(("Long", "percent"),),
        rescales=(Rescale("Long", 1.01, "2021-01-04", "2021-01-05"),),
        edits=(Edit(NAME, "2021-01-06", 3.01), Edit("Long", "2021-01-07")),
        spreads=(Spread("Long", NAME, "Slope"),),
        sampling=Sampling("2021-01-04", "2021-12-31"),
    )
    dataset = open_dataset(recipe)
    guessed = Choices(
        **dict.fromkeys(("table", "first_row", "header_rows", "footer_rows"), 1),
        **dict.fromkeys(("sheet", "date_column", "value_columns", "split_by"), "1"),
        **{"encoding": "utf-8", "separator": "comma", "dates_run": "down", "date_order": "ymd"},
        **{"decimal": "point", "missing": "x", "repeats": "last", "zeros": "keep", "fill": "none"},
        unit="percent",
    )
    return replace(dataset, readings=(replace(dataset.readings[0], guessed=guessed),))


def unusual_run(table):
    """Return a run for a contract on a series of steps, with all that plain runs lack."""
    series, long = table.series[:2]
    steps = replace(
        series.with_doubts("A doubt."),
        values=series.values[np.arange(len(series.values)) // 8 * 8],
        change_dates=series.dates[::8],
        heading=("Rates", NAME),
        joined_from="rates",
    )
    unsettled = replace(long, name="Other", question=OpenQuestion("Which?", "zeros", {"keep": "0"}))
    table = Table((steps, long), ("A warning.",), (unsettled,))
    settings = replace(QUICK, horizon="1x4", index="EURIBOR", window=150, activation="logistic")
    done = run(steps, settings, table=table)
    done = changed(
        changed(done, "tree", exact=False),
        "fits",
        implied_forward=3.1,
        earned_weight=0.3,
        against_market=EARNED,
    )
    meetings = MeetingOutcome("FOMC", 2, 3.0, 0.25 * np.round(SCORES), 0.26)
    done = changed(done, "fits.baseline", tenors=("Long",), step=0.1, meetings=meetings)
    done = changed(done, "fits.training.blocks", stride=2)
    done = changed(
        done,
        "fits.training.design",
        forward=3.0,
        share=0.5,
        usual_spreads={"L": 1.0},
        gap_scale=GAP_SCALE,
    )
    done = replace(done, priced=Priced(ANCHOR.price, ANCHOR.risk))
    return changed(
        done,
        "fits.origin.contract.convention",
        **dict.fromkeys(("overnight", "bond_equivalent", "bank_discount"), True),
        **{"payment_calendars": ("US",), "roll": "following", "discounting": "yield"},
        **{"holidays": (DAY,), "open_days": (DAY,), "payment_lag": 2, "ended": date(2030, 1, 1)},
        **{"lot": 5e5, "monthly_lot": 3e6, "coupon_months": 6},
    )


def watched(document):
    """Return the document with a row that keeps its networks, and a scored forecast of it."""
    series, table = document.series, document.table
    row = Watch(topic_for(document, series), True, quote=Quote(3.0, 3.1, DAY))
    aim = row_settings(row.topic, series.part(slice(-20)), table)
    visit, networks = issue(row, aim, table, (), NOW, Workers())
    networks = replace(
        networks, sound=networks.selection.kept, gap_scale=GAP_SCALE, against_market=EARNED
    )
    ledger = scored(Ledger.of(row.topic, visit), series, document.dataset, date(2021, 8, 16))
    archive = (ledger, unusual_ledger(ledger.entry(0)))
    return document.edited(watchlist=(replace(row, networks=networks),), archive=archive)


def unusual_ledger(entry):
    """Return the ledger of a row that has been removed, with no setting at its default."""
    settings = Settings(
        **{"as_of": DAY, "horizon": "3x6", "preset": "paper", "network": "3-2-2-1", "lag_step": 2},
        **{"lags": "0,1,5", "market": "Long", "expectation": "quotes", "lagged": "changes"},
        **{"baseline": False, "use_curve": False, "network_weight": 0.3},
        **{"direct": True, "error": "robust", "weight_decay": 0, "error_scale": "learnt"},
        **{"count_events": False, "block_length": 5, "wrap": False, "seed": 1},
        **{"linkage": "single", "stuck": "replace", "quotes": QUOTES},
    )
    ticket = Ticket(
        "SOFR", "H25", "sell", "5m", 5, 96.1, 96.2, 99, DAY, DAY, [DAY], [DAY], "1x4=3.2"
    )
    entry = replace(entry, start_date=DAY, end_date=DAY, quoted=DAY, quote_edits=2)
    entry = replace(
        entry, basis=360, forward=3.0, quote=3.05, revised=2.5, from_quotes=1, vintage=DAY
    )
    visit = Visit(
        NOW, entry, "A problem.", True, 1, DAY, True, ("New.",), ("Old.",), ("Held.",), ANCHOR
    )
    visit = replace(visit, view=3.1)
    ledger = Ledger.of(Topic("Gone", "old.csv", "percent", settings, ticket), visit)
    return replace(ledger, voided=(Voided("outcome", replace(entry, outcome=9), NOW, "A typo."),))


def with_surface(document):
    """Return the document with a table of cases, a pin and no trial setting at its default."""
    cases = replace(built_in("xor"), notes=("A note.",))
    pinned = Trial("table", trainer="scg", epochs=5, projection="weights", pair=(1, 4))
    pin = replace(explore(task_for(pinned, cases), Workers()), notes=("A note.",), is_replay=True)
    trial = replace(
        pin.trial,
        **{"member": 1, "bits": 3, "balance": "balanced", "stretch": 1.2, "stairs": 4, "rate": 0.1},
        **{"exponent": 3, "soften": 0.1, "jump": 3, "cut": 5, "reach": 1},
    )
    return document.edited(trial=trial, cases=cases, pins=(pin,))


def with_outlook(document):
    """Return the document with a plan, a published edition and a position of each kind."""
    row, end, forecast = (
        Row((("Long", 1.0), (NAME, -1.0)), "Steep"),
        date(2021, 9, 30),
        document.forecast,
    )
    plan = Plan(
        (row,),
        (end,),
        (Scenario("Up", 0.3, (Pin("Long", end, 4.5),)),),
        (Override(row.legs, end, 90.0, "A reason."),),
        (CellSelection(forecast.run.members.outputs, forecast.selection),),
        "A title",
        "A comment.",
    )
    outlook = make_outlook(document.table, replace(QUICK, as_of=DAY), plan, (), Workers())
    contract = contract_for(convention_for("EURIBOR", None), Months(3, 6), DAY)
    book = (
        CurveTrade(row, 1e3, 90.0, end, 80.0, 120.0),
        ContractTrade("Long", Position(contract, "sell", 1e6, 4.0)),
    )
    return document.edited(plan=plan, editions=outlook.published(DAY), positions=book)


def full_document():
    """Return a document with something in every stored field."""
    document = fitted(Document(full_dataset(), 0, replace(QUICK, preset="paper")))
    settings = replace(
        QUICK, inputs="Long@0,1", events="2021-01-05 2021-06-16", horizon="1W", network_weight=0.5
    )
    document = fitted(replace(with_run(document, "Paper"), settings=settings))
    forecast, series, table = document.forecast.cut(3), document.series, document.table
    hidden = NamedRun("Steps", Forecast.automatic(unusual_run(table)), is_shown=False)
    plan = BacktestSettings("2021-04-23", "2021-08-02", 20)
    tested = run_backtest(series, settings, plan, table=table)
    models = (*tested.models, ModelName("desk", "desk", is_point=True, file="desk.csv"))
    grid = SearchSettings((2,), (1, "widening"), (1,), ("recommended",), 5)
    found = search(series, replace(QUICK, window=130), grid, table=table)
    return with_outlook(with_surface(watched(document))).edited(
        forecast=forecast.selecting(forecast.selection.keeping(np.arange(12) > 2)),
        fan=Fan(forecast.run, tuple(replace(each, forward=3.2) for each in fan(forecast.run))),
        runs=(*document.evaluation.runs, hidden),
        backtests=(replace(tested, skipped=("One.",), remarks={"desk": "Two."}, models=models),),
        search=changed(found, "final.plan", growing=True),
        rule=Rule(3, 1),
        ticket=Ticket(term="1x4"),
        meetings=MeetingChoices(
            "ECB", (AddedDate("ECB", DAY),), (OwnChance("ECB", DAY, -25.0, 1.0),)
        ),
        held_back=(HeldBack("Long", "2021-01-07", 40.0, "wild"),),
        aliases=(Alias("Gone", "old.csv", "Long", "new.csv"),),
        curves=(
            IndexCurve("SOFR", quotes_from(QUOTES), "quotes.csv", quotes_from("2001-01-02; 3M=3")),
        ),
        threshold=3.1,
        notes="Two\nlines, 金利.",
        reason="A reason.",
        report_title="A heading",
        comment="A comment.",
        example=ExampleNote("An example.", np.linspace(3, 4, len(series.values))),
    )


def figures_of(document):
    """Return what a user would see of a project."""
    levels, forecast = [0.05, 0.5, 0.95], document.forecast
    return {
        "outcome": forecast.outcome.kept.quantile(levels).tolist(),
        "model": forecast.model.kept.quantile(levels).tolist(),
        "named": document.evaluation.runs[0].forecast.outcome.kept.quantile(levels).tolist(),
        "fan": [point.quantiles[49] for point in document.fan_points],
        "backtest": document.current_backtest.losses("kept").tolist(),
        "pin": document.surface.pins[0].relief.heights[::50, ::50].ravel().tolist(),
        "archive": document.desk.archive[0].quantiles[0].tolist(),
        "search": [ratio for _, ratio in document.evaluation.search.ranking],
    }


if __name__ == "__main__":
    stem, document = FOLDER / f"format-{FORMAT}", full_document()
    if "--unreleased" in sys.argv:  # saving over it would keep its archive
        Path(f"{stem}.forecaster").unlink(missing_ok=True)
    save_project(document, f"{stem}.forecaster")
    Path(f"{stem}.figures.json").write_text(json.dumps(figures_of(document), indent=1) + "\n")
