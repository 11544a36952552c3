"""Edits to a document's watchlist, and the way from a row back to its analysis."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date

import numpy as np

from forecaster.data.dataset import Dataset
from forecaster.data.series import IN_PERCENT, Series
from forecaster.data.sources import title_of
from forecaster.desk.archive import Archive, Ledger, by_topic
from forecaster.desk.issuing import row_settings
from forecaster.desk.pricing import is_other_tenor, pricing_for, ticket_contract
from forecaster.desk.ticket import Ticket
from forecaster.desk.unit_doubts import points_to_fractions, with_settled_unit
from forecaster.desk.watchlist import Quote, Topic, Watch
from forecaster.errors import ForecasterError
from forecaster.features.origin import locate, term_of
from forecaster.instruments.contract import in_percent
from forecaster.instruments.conventions import convention_for, named_in
from forecaster.instruments.index_names import has_name
from forecaster.instruments.market import is_far
from forecaster.instruments.quote_cells import is_one_quote, levels_in
from forecaster.instruments.terms import Period, term_in
from forecaster.models.ensemble.fitted import FittedEnsemble, fitted_ensemble
from forecaster.models.ensemble.forecast import Forecast
from forecaster.params.validators import Input
from forecaster.project.document import Document
from forecaster.settings.forecast import Settings

MOST_ROWS = 1000
DATING = ("index", "term", "trade_date", "end_date", "holidays", "open_days")


def _frequency_suffix(dataset: Dataset) -> str:
    """Return what a topic adds to its source's title where the data is weekly or monthly."""
    sampling = dataset.recipe.sampling
    return f", {sampling.frequency} {sampling.aggregate or 'last'}" if sampling.frequency else ""


def titles_of(dataset: Dataset, name: str) -> list[str]:
    """Return the titles of the sources that a series is made from."""
    return [title_of(dataset.recipe.sources[at]) for at in dataset.sources_of(name)]


def with_names(settings: Settings, renamed: Mapping[str, str]) -> Settings:
    """Return the settings with other names for the series that are its inputs or its market."""
    if not renamed:
        return settings
    inputs = tuple(Input(renamed.get(name, name), lags) for name, lags in settings.inputs)
    return replace(
        settings, inputs=inputs, market=tuple(renamed.get(n, n) for n in settings.market)
    )


def current_topic(document: Document, topic: Topic) -> Topic:
    """Return a topic under today's names, and with its index if those no longer give that."""
    current, ticket = _under_present_names(document, topic), topic.ticket
    series = next((each for each in document.table.series if each.name == current.series), None)
    if not (ticket and series) or ticket.index or topic.settings.index or named_in(series):
        return current
    filed = replace(series, name=topic.series)
    # The first release took any country's treasury for the US's.
    former = named_in(filed) or (has_name(filed, ["treasury"]) and convention_for("TREASURY"))
    return replace(current, ticket=replace(ticket, index=former.name)) if former else current


def _under_present_names(document: Document, topic: Topic) -> Topic:
    """Return a topic under the names that its series and its source have now."""
    if not document.desk.aliases:
        return topic
    suffix, names = (
        _frequency_suffix(document.dataset),
        {s.name for s in document.table.every_series},
    )
    aliases = [each for each in document.desk.aliases if each.series in names]
    renamed = {each.filed_series: each.series for each in aliases if each.filed_series not in names}
    for each in aliases:
        if (each.filed_series, each.filed_source + suffix) == (topic.series, topic.source):
            topic = replace(topic, series=each.series, source=each.source + suffix)
            break
    return replace(topic, settings=with_names(topic.settings, renamed)) if renamed else topic


def series_of(document: Document, topic: Topic) -> Series:
    """Return the series that a topic is about, or raise if the data no longer has it."""
    dataset, topic = document.dataset, _under_present_names(document, topic)
    series = next((each for each in dataset.table.every_series if each.name == topic.series), None)
    sources = [title + _frequency_suffix(dataset) for title in titles_of(dataset, topic.series)]
    if not series or series.dates is None or topic.source not in sources:
        problem = f'The data no longer has "{topic.series}" from {topic.source}.'
    elif series.unit != topic.unit:
        problem = f'The unit of "{topic.series}" has changed from {topic.unit} to {series.unit}.'
    else:
        return series.settled()
    raise ForecasterError(f"{problem} Restore that on the Data page, or add the row anew.")


def topic_for(document: Document, series: Series, horizon: object = None) -> Topic:
    """Return the topic of a series under the document's settings, and by default its horizon.

    A term makes it a contract's. One that was filed under earlier names is continued.
    """
    if series.dates is None:
        raise ForecasterError(f"{series.name} has no dates, which a watchlist needs.", "column")
    table, settings = document.table, replace(document.settings, as_of=None, quotes=None)
    if series is not document.series:  # which may be among the inputs, and has another market
        inputs = tuple(each for each in settings.inputs if table.pick(each.name) is not series)
        settings = replace(settings, inputs=inputs, market=(), expectation="deposits", index=None)
    own = settings.changed("horizon", horizon) if horizon else settings
    term = term_in(own.horizon) if horizon else term_of(series, own)
    if isinstance(term, Period):
        raise ForecasterError("Watch a term such as 3x6 or H25, not a period.", "horizon")
    if not term:
        settings = own.without_gap()
        locate(series, settings)  # refuses a horizon that cannot be
        ticket = None
    else:
        ticket = Ticket(term=term)
        if series is document.series:
            names = DATING if term == document.desk.ticket.term else ("index",)
            ticket = replace(
                ticket, **{name: getattr(document.desk.ticket, name) for name in names}
            )
        pricing = pricing_for(table, series, settings, ticket)
        if not pricing.settings:
            raise ForecasterError(f"The {term} has fixed. Give a later one.", "horizon")
        if is_other_tenor(pricing.series, pricing.contract):
            message = f"The {term} fixes at another tenor than {series.name}. Give another term."
            raise ForecasterError(message, "horizon")
        if pricing.series is not series:
            series, inputs = pricing.series, pricing.settings.inputs
            settings = replace(settings, inputs=inputs, market=(), expectation="deposits")
        if settings.uses_market and pricing.forward is None:
            settings = replace(settings.without_gap(), expectation="deposits")
        if not settings.market:  # quotes are those of the settings' own term
            settings = replace(settings, horizon=ticket.term)
    source = titles_of(document.dataset, series.name)[0] + _frequency_suffix(document.dataset)
    topic = Topic(series.name, source, series.unit, settings, ticket)
    filed = [row.topic for row in document.desk.watchlist] + [*by_topic(document.desk.archive)]
    alike = (t for t in filed if _under_present_names(document, t).series == series.name)
    return next((each for each in alike if topic in (each, current_topic(document, each))), topic)


def with_watch(document: Document, watch: Watch) -> Document:
    """Return the document with a row in the place of its topic's, or else at the end."""
    rows = {each.topic: each for each in document.desk.watchlist} | {watch.topic: watch}
    if len(rows) > MOST_ROWS:
        raise ForecasterError(f"A watchlist has at most {MOST_ROWS:,} rows. Remove some.")
    return document.edited(watchlist=tuple(rows.values()))


def without_watch(document: Document, watch: Watch) -> Document:
    """Return the document without a row. Its ledger stays in the archive, and is still scored."""
    return document.edited(watchlist=tuple(w for w in document.desk.watchlist if w != watch))


def keeping(document: Document, watch: Watch, keeps: bool) -> Watch:
    """Return a row that keeps its networks, or that refits.

    It keeps the Forecast page's networks and selection if those are for it, and else its next fit.
    """
    return replace(
        watch, keeps=keeps, networks=_shown_networks(document, watch.topic) if keeps else None
    )


def _shown_networks(document: Document, topic: Topic) -> FittedEnsemble | None:
    """Return the Forecast page's networks, if they were fitted for this topic."""
    forecast, series = document.forecast, series_of(document, topic)
    topic = current_topic(document, topic)
    if not (forecast and document.is_current and document.series is series):
        return None
    if not (settings := row_settings(topic, series, document.table).settings):
        return None
    run = forecast.run
    if replace(forecast.settings, as_of=None, quotes=None, horizon=settings.horizon) != settings:
        return None
    then = locate(series, replace(settings, as_of=run.origin.as_of))
    if (then.target_date, then.contract) != (run.origin.target_date, run.origin.contract):
        return None
    _ = forecast.model  # refuses a selection that is too small
    return fitted_ensemble(forecast)


def quoted(document: Document, watch: Watch, text: str, today: date) -> Watch:
    """Return a row with a typed quote or `bid/offer`, as rates or prices. No text removes it."""
    if not (ticket := current_topic(document, watch.topic).ticket) or not text.strip():
        return replace(watch, quote=None)
    series = series_of(document, watch.topic)
    if not is_one_quote(numbers := levels_in(text.strip())):
        raise ForecasterError("Type a quote as 3.21, or a bid and offer as 3.20/3.22.")
    contract = ticket_contract(ticket, today, series, watch.topic.settings.index)
    rates = sorted(contract.rate_of(each) if each > 50 else each for each in numbers)
    # The row's archive is in one unit, which no quote may change.
    is_rescaled = with_settled_unit(series, -1, Ticket(bid=rates[0])).unit != series.unit
    last = float(series.values[-1]) * in_percent(series)
    if is_rescaled or points_to_fractions(rates[0], last, series):
        message = f"By this quote {series.name} is in fractions. Set its unit on the Data page."
        raise ForecasterError(message)
    if any(is_far(each, last) for each in rates):
        raise ForecasterError(f"The quote is far from {last:.2f}. Give it in percent.")
    return replace(watch, quote=Quote(rates[0], rates[-1], today))


def with_quote(document: Document, watch: Watch, text: str, today: date) -> Document:
    """Return the document with a typed quote in its row, and beside today's archived forecast."""
    row = quoted(document, watch, text, today)
    archive = tuple(
        _with_quote(each, row.quote, today) if each.topic == row.topic else each
        for each in document.desk.archive
    )
    return with_watch(document, row).edited(archive=archive)


def with_quote_column(
    document: Document, topics: Sequence[Topic], texts: Sequence[str], today: date
) -> Document:
    """Return the document with a quote for each of these rows in turn, or refuse them all."""
    if len(texts) > len(topics):
        raise ForecasterError(f"There are more quotes than rows: {len(texts)} for {len(topics)}.")
    rows = {each.topic: each for each in document.desk.watchlist}
    for topic, text in zip(topics, texts, strict=False):
        try:
            if text.strip() and not topic.ticket:
                raise ForecasterError(
                    "It is no contract, and takes no quote. Leave its line empty."
                )
            document = with_quote(document, rows[topic], text, today) if topic in rows else document
        except ForecasterError as error:
            row = f"{topic.series}, {topic.term}: " * (len(texts) > 1)
            raise ForecasterError(f"{row}{error}") from None
    return document


def with_quotes(archive: Archive, watchlist: tuple[Watch, ...]) -> Archive:
    """Return the archive with each row's quote, if its latest run was on the quote's day."""
    quotes = {each.topic: each.quote for each in watchlist}
    pairs = ((each, quotes.get(each.topic)) for each in archive)
    return tuple(_with_quote(each, quote, quote.typed) if quote else each for each, quote in pairs)


def _with_quote(ledger: Ledger, quote: Quote | None, day: date) -> Ledger:
    return ledger.with_quote(
        quote.middle / IN_PERCENT[ledger.topic.unit] if quote else math.nan, day
    )


def at_row(document: Document, watch: Watch, today: date) -> Document:
    """Return the document at a row's series, settings and contract, as of any kept fit's date."""
    topic, series = current_topic(document, watch.topic), series_of(document, watch.topic)
    dated = replace(topic.settings, as_of=watch.networks.fitted if watch.networks else None)
    _, settings, pricing = row_settings(replace(topic, settings=dated), series, document.table)
    if not settings:
        raise ForecasterError("Its date has passed. Its forecasts are in the archive.")
    ticket, column = document.desk.ticket, document.table.series.index(series)
    if pricing:
        dating = {name: getattr(topic.ticket, name) for name in DATING}
        ticket = replace(ticket, **dating, bid=None, offer=None)
    if pricing and (quote := watch.quote_on(today)) and not watch.networks:
        bid, offer = sorted(pricing.contract.rate_of(each) for each in quote[:2])
        ticket = replace(ticket, bid=bid, offer=offer)
    return document.at_column(column).edited(settings=settings, ticket=ticket)


def as_kept(forecast: Forecast, networks: FittedEnsemble) -> Forecast | None:
    """Return the forecast with the kept selection, if its run has those very networks."""
    is_same = np.array_equal(forecast.run.members.weights, networks.weights)
    return forecast.selecting(networks.selection) if is_same else None
