"""The watchlist and the archive as cells. Rates are in percent, whatever the file's unit."""

import math
from collections.abc import Iterable, Iterator, Sequence
from datetime import timedelta

from forecaster.data.series import IN_PERCENT
from forecaster.desk.archive import DAYS, HIGH, LOW, PERCENTS, Entry, Ledger, Visit, Voided
from forecaster.desk.track_record import hits
from forecaster.desk.watchlist import Topic
from forecaster.desk.watchlist_status import RowStatus
from forecaster.instruments.terms import is_future
from forecaster.report.content import NumberCell, cell_text
from forecaster.report.formatting import NumberFormat
from forecaster.report.ticket_text import NO_EDGE, cheapness
from forecaster.report.watchlist import words

WATCHLIST_COLUMNS = (
    *("Series", "Term", "Look", "Last", "Age", "For", "Forecast", "5 %", "95 %", "Change"),
    *("Market", "From", "Edge", "View", "Coverage", "Fit"),
)
ARCHIVE_COLUMNS = (
    *("As of", "Issued", "Fitted", "For", "Last", "Forecast", "5 %", "95 %", "Forward", "Quote"),
    *("Outcome", "In range", "Miss", "Revised to"),
)
VOIDED = ("Row", "Voided", "Reason", "On", "As of", "For", "Last", "Forecast", "Outcome")
LEVEL_COLUMNS = (
    *("last_value", "mean", "model_low", "model_high"),
    *("forward", "quote", "outcome", "revised"),
)
LAST_DAYS = ("quoted", "vintage")
QUANTILES = tuple(f"q{each:02d}" for each in PERCENTS)
TERM, EDGE = WATCHLIST_COLUMNS.index("Term"), WATCHLIST_COLUMNS.index("Edge")


def _level(number_format: NumberFormat, value: float) -> NumberCell | None:
    decimals = (
        max(number_format.decimals, 3) if number_format.unit == "%" else number_format.decimals
    )
    unit = "" if number_format.unit == "%" else number_format.unit
    return None if math.isnan(value) else NumberCell(number_format.factor * value, decimals, unit)


def _difference(number_format: NumberFormat, value: float | None) -> NumberCell | None:
    if value is None or math.isnan(value):
        return None
    decimals = 1 if number_format.unit == "%" else number_format.decimals
    return NumberCell(
        number_format.difference_factor * value, decimals, number_format.difference_unit, True
    )


def _forecast(number_format: NumberFormat, entry: Entry) -> list[object]:
    ends = entry.quantiles[LOW], entry.quantiles[HIGH]
    return [_level(number_format, each) for each in (entry.centre, *ends)]


def watchlist_row(status: RowStatus) -> list[object]:
    """Return a row's cells under `WATCHLIST_COLUMNS`."""
    topic, entry, edge, ledger = status.watch.topic, status.shown, status.edge, status.ledger
    forecast: list[object] = [None] * 7
    view = None
    if entry:
        number_format, age = words.entry_format(topic, entry), (status.today - entry.as_of).days
        last = _level(number_format, entry.last_value)
        forecast = [last, NumberCell(age, 0, "d"), entry.target_date]
        forecast += [*_forecast(number_format, entry), _difference(number_format, status.change)]
        view = None if status.view is None else _level(number_format, status.view)
    source = "curve" if entry and entry.from_quotes else None
    market: list[object] = [None, None if topic.ticket else source, None]
    if edge and topic.ticket:
        buyers = -1 if is_future(topic.ticket.term) else 1
        points = NumberCell(buyers * edge.points, 1, "bp", signed=True) if edge.is_clear else None
        market = [NumberCell(edge.market, 3), edge.source, points]
    held = hits(ledger).tolist() if ledger else []
    return [
        *(topic.series, words.term(topic), ", ".join(status.flags), *forecast, *market, view),
        *(f"{sum(held):,} of {len(held):,}" if held else None, words.fit(status)),
    ]


def watchlist_text(statuses: Sequence[RowStatus]) -> list[list[str]]:
    """Return the watchlist as text. An edge reads as it does on the ticket."""
    rows = []
    for status, term in zip(statuses, words.terms(statuses), strict=True):
        cells = watchlist_row(status)
        cells[TERM], edge = term, cells[EDGE]
        if status.edge:
            cells[EDGE] = cheapness(edge.value) if isinstance(edge, NumberCell) else NO_EDGE
        rows.append([cell_text(cell) for cell in cells])
    return [list(WATCHLIST_COLUMNS), *rows]


def watchlist_cells(statuses: Iterable[RowStatus]) -> list[list[object]]:
    """Return the watchlist as cells for a spreadsheet."""
    rows = (
        [*watchlist_row(each), each.edge and each.edge.is_clear, words.model(each.watch.topic)]
        for each in statuses
    )
    return [[*WATCHLIST_COLUMNS, "Clear edge", "Model"], *rows]


def ledger_row(topic: Topic, entry: Entry) -> list[object]:
    """Return an archived forecast's cells under `ARCHIVE_COLUMNS`."""
    number_format = words.entry_format(topic, entry)
    return [
        *(entry.as_of, entry.issued, entry.fitted, entry.target_date),
        _level(number_format, entry.last_value),
        *_forecast(number_format, entry),
        *(_level(number_format, each) for each in (entry.forward, entry.quote, entry.outcome)),
        entry.held,
        _difference(number_format, entry.outcome - entry.centre),
        _level(number_format, entry.revised),
    ]


def voided_row(topic: Topic, voided: Voided) -> list[object]:
    """Return the cells under `VOIDED`."""
    cells = dict(zip(ARCHIVE_COLUMNS, ledger_row(topic, voided.entry), strict=True))
    about = [words.name(topic), voided.part, voided.reason, voided.time.date()]
    return [*about, *(cells[title] for title in VOIDED[len(about) :])]


def unrounded(rows: Iterable[Iterable[object]]) -> list[list[object]]:
    """Return rows with plain numbers in place of those that print rounded."""
    return [[each.value if isinstance(each, NumberCell) else each for each in row] for row in rows]


def archive_rows(archive: Iterable[Ledger]) -> Iterator[list[object]]:
    """Yield a header and every forecast, unrounded, under the names that scripts use."""
    days = [name for name in DAYS if name not in LAST_DAYS]
    yield [
        "series",
        "source",
        "term",
        "model",
        *days,
        "time",
        *LEVEL_COLUMNS,
        *QUANTILES,
        *LAST_DAYS,
    ]
    for ledger in archive:
        topic, percent = ledger.topic, IN_PERCENT.get(ledger.topic.unit, 1.0)
        about = [topic.series, topic.source, words.term(topic), words.model(topic)]
        times = [str(timedelta(seconds=int(each))) for each in ledger.figures["issued_second"]]
        levels = [*(ledger.figures[name] for name in LEVEL_COLUMNS), *ledger.quantiles.T]
        numbers = (percent * each for each in levels)
        columns = [*(ledger.days[name].tolist() for name in days), times]
        columns += [[None if math.isnan(x) else x for x in each.tolist()] for each in numbers]
        columns += [ledger.days[name].tolist() for name in LAST_DAYS]
        yield from ([*about, *row] for row in zip(*columns, strict=True))


def voided_rows(archive: Iterable[Ledger]) -> Iterator[list[object]]:
    """Yield a header and every voided entry as it stood, with what was voided, when and why."""
    yield [*next(archive_rows(())), "voided", "voided_at", "reason"]
    for ledger in archive:
        for each in ledger.voided:
            _, row = archive_rows([Ledger.of(ledger.topic, Visit(each.time, each.entry))])
            yield [*row, each.part, each.time, each.reason]
