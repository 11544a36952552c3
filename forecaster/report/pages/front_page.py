"""Page one, which stands by itself."""

import math
from collections.abc import Iterator
from datetime import date
from functools import partial

from forecaster.models.ensemble.diagnostics import forward_of, step_odds
from forecaster.report import backtest_text, forecast_text
from forecaster.report.baseline_text import basis
from forecaster.report.content import Block, Chart, Columns, ReportTable, Section, Text
from forecaster.report.forecast_tables import fan_table
from forecaster.report.formatting import chance, on, percent
from forecaster.report.own_odds_text import odds_left_out
from forecaster.report.pages import charts
from forecaster.report.pages.context import ReportContext
from forecaster.report.pages.provenance import public, reading_notes, shareable

SHARES = (62, 38)
WEIGHTS = {
    "starting": "the weight that they start with",
    "earned": "which they have earned out of sample",
    "chosen": "which is the author's choice",
}


def sentence(context: ReportContext) -> str:
    """Say the forecast: its median, its range and the chance above the threshold."""
    run, number_format = context.forecast.run, context.number_format
    outcome, threshold = (
        context.forecast.outcome.kept,
        forecast_text.threshold_of(run, context.threshold),
    )
    is_round = math.isclose(threshold, number_format.rounded(threshold))
    above = number_format.level(threshold, 0 if is_round else 2)
    unmoved = "".join(
        f" The chance of no move is {chance(bucket.chance)}."
        for bucket in step_odds(context.forecast)
        if not bucket.steps
    )
    return (
        f"The median forecast for {forecast_text.due(run.origin)} is "
        f"{number_format.level(outcome.median)}, with a 90\N{NO-BREAK SPACE}% range of "
        f"{number_format.range(*outcome.interval())}. The chance of being above "
        f"{above} is {chance(outcome.chance_above(threshold))}.{unmoved}"
        f"{_against_market(context)}"
    )


def _against_market(context: ReportContext) -> str:
    run, number_format = context.forecast.run, context.number_format
    if (forward := forward_of(run)) is None:
        return ""
    # As both are written, so that the reader's subtraction agrees.
    written = number_format.rounded
    gap = written(context.forecast.outcome.kept.median) - written(forward)
    size = f"{number_format.difference_factor * abs(gap):g}"
    size += f"\N{NO-BREAK SPACE}{number_format.difference_unit}"
    apart = f"{size.strip()} {'below' if gap < 0 else 'above'}" if gap else "level with"
    return f" The median is {apart} the {forecast_text.expectation(run, number_format, ' of')}."


def subtitle(context: ReportContext) -> str:
    """Say where the forecast starts, and how old the data is."""
    run = context.forecast.run
    last = f"{context.number_format.level(run.last_value)} {on(run.origin.as_of)}"
    start = f"{run.series.name}, from" if context.report_title.strip() else "Forecast from"
    return f"{start} {last} · {forecast_text.age(run, date.today())}"


def _authors_choice(context: ReportContext) -> Text:
    """Say what the author chose and why, and what the forecast would be without that."""
    forecast, number_format, reason = (
        context.forecast,
        context.number_format,
        context.reason.strip(),
    )
    chosen = [f"kept {forecast.kept_count:,} of {forecast.run.tree.members:,} networks"]
    chosen *= context.is_manual
    if forecast_text.weight_source(forecast) == "chosen":
        chosen.append(f"gave the networks a weight of {percent(forecast.network_weight)}")
    label, other, instead = "Manual selection.", context.automatic, "The automatic selection"
    if context.is_view:
        label, other = "The author's view.", forecast.of_model
        instead = "A view has no track record. The model"
    outcome = other.outcome.kept
    return Text(
        f"The author {' and '.join(chosen)}. {instead} gives a median of "
        f"{number_format.level(outcome.median)} and a 90\N{NO-BREAK SPACE}% range of "
        f"{number_format.range(*outcome.interval())}. "
        + (f"The author's reason: {reason}" if reason else "No reason was given."),
        "warning",
        label,
    )


def _dates(context: ReportContext) -> ReportTable:
    """Return the outcome at the horizon and at the coming periods' ends."""
    table = partial(fan_table, context.forecast, context.fan_points, context.number_format)
    rows, exact = ([[*row[:2], *row[3:]] for row in table(as_text)] for as_text in (True, False))
    horizon = [at for at, row in enumerate(rows) if row[1] == "horizon"]
    title = context.number_format.titled("Outcome by date")
    return ReportTable(title, rows, exact, text_columns=2, strong=horizon)


def _foundation(context: ReportContext) -> Iterator[Text]:
    forecast, dataset = context.forecast, context.dataset
    yield Text("What it rests on", "heading")
    said = basis(forecast.run)
    if source := WEIGHTS.get(forecast_text.weight_source(forecast)):
        said += (
            f" Small neural networks are fitted to what it missed, and count for "
            f"{percent(forecast.network_weight)}, {source}."
        )
    yield Text(f"{said} {odds_left_out(context.meetings, [forecast.run])}".strip())
    names = ", ".join(public(each).name for each in dataset.recipe.sources) if dataset else ""
    notes = names and f"Source: {names}.", context.example_note, "The audit trail is at the back."
    yield Text(" ".join(filter(None, notes)), "note")


def _track_record(context: ReportContext) -> Iterator[Text]:
    yield Text("Track record", "heading")
    if not (backtest := context.backtest):
        yield Text("Nothing shows yet whether such ranges have held.", label="Not backtested.")
        return
    ranges, *others = backtest_text.judgements(backtest)
    yield Text(f"{ranges.answer} ({ranges.detail}).", label=f"{ranges.question}:")
    for each in others:
        yield Text(f"{each.answer}.", label=f"{each.question}:")
    caveats = backtest_text.caveats(backtest, context.search)
    notes = [f"{backtest_text.extent(backtest)}."]
    notes += [each for each in caveats if each not in backtest.series.doubts]
    if context.is_view:
        notes.append("It is the model's record. The author's view has none.")
    elif context.is_manual:
        notes.append("It is the record of the automatic selection.")
    yield Text(" ".join(notes), "note")


def front_page(context: ReportContext, outcome: Chart) -> Section:
    """Return page one, round the chart of the outcome's density."""
    run = context.forecast.run
    blocks: list[Block] = [Text(sentence(context), "lead")]
    if context.is_manual or context.is_view:
        blocks.append(_authors_choice(context))
    cautions = shareable(forecast_text.warnings(run), context.dataset)
    said = (*cautions, *run.series.edit_notes)
    notes = [each for each in reading_notes(context.dataset, run.series) if each not in said]
    more = [f"Reading the data gave {len(notes) - 1} more such notes."] if notes[1:] else []
    if cautions := [*cautions, *notes[:1], *more]:
        blocks.append(Text(" ".join(cautions), "warning", "Caution."))
    if comment := context.comment.strip():  # last, so that it cannot push those off the page
        blocks.append(Text(comment, "comment"))
    words: list[Text | ReportTable] = [
        _dates(context),
        *_foundation(context),
        *_track_record(context),
    ]
    blocks += [
        charts.fan_chart(context),
        Columns([words, [outcome, charts.waterfall(context)]], SHARES),
    ]
    return Section("Forecast", blocks)
