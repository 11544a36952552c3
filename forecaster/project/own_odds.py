"""Keeping the watchlist's contracts valued at the user's odds for the meetings."""

from contextlib import suppress
from dataclasses import replace

from forecaster.desk.archive import Ledger
from forecaster.desk.contract_odds import own_odds, shift_by
from forecaster.desk.curves import curve_for
from forecaster.desk.prices import quotes_in_force
from forecaster.desk.pricing import pricing_for
from forecaster.desk.watchlist import Watch
from forecaster.errors import ForecasterError
from forecaster.instruments.market import Price
from forecaster.project.document import Document
from forecaster.project.watching import current_topic, series_of


def at_own_odds(document: Document) -> Document:
    """Return the document with each row's view by its odds. No archived figure changes."""
    rows, before = {each.topic: each for each in document.desk.watchlist}, document.desk.archive
    archive = tuple(_viewed(document, each, rows.get(each.topic)) for each in before)
    is_same = all(new is old for new, old in zip(archive, before, strict=True))
    return document if is_same else document.edited(archive=archive)


def _viewed(document: Document, ledger: Ledger, row: Watch | None) -> Ledger:
    visit, choices, shift = ledger.visit, document.desk.meetings, 0.0
    if not row or not visit.anchor or not visit.entry:
        return ledger
    topic = current_topic(document, ledger.topic)
    with suppress(ForecasterError):  # the next run says what has become of its series
        if choices.view and topic.ticket:
            settings = replace(topic.settings, as_of=visit.entry.as_of)
            series = series_of(document, ledger.topic)
            pricing = pricing_for(document.table, series, settings, topic.ticket)
            curve = curve_for(document.desk.curves, pricing.contract.convention.name).quotes
            quotes = quotes_in_force(replace(pricing, known_by=visit.time.date()), curve)
            typed = row.quote_on(visit.time.date())
            price = Price(typed.middle, "typed") if typed else visit.anchor.price
            shift = shift_by(own_odds(pricing, price, quotes, choices))
    if shift == visit.anchor.leaning.by_odds:
        return ledger
    anchor = visit.anchor._replace(leaning=visit.anchor.leaning.with_odds(shift))
    return replace(ledger, visit=replace(visit, anchor=anchor))
