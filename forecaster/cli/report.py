"""`forecaster report`."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from forecaster.analysis.plans import Plan
from forecaster.analysis.settings import DECLARED, Settings
from forecaster.cli.reading import Reader, reading_options
from forecaster.cli.settings import options_for, selection_options, threads_option
from forecaster.errors import ForecasterError

if TYPE_CHECKING:
    from forecaster.analysis.workers import Workers
    from forecaster.project.document import Document


@click.command()
@reading_options
@click.option(
    "--out",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="The report: a name that ends in .pdf, .xlsx or .html.",
)
@click.option(
    "--pages",
    default="",
    metavar="all|A,B",
    help="Further pages: outlook, clusters, backtest, surface, data, method. [default: none]",
)
@click.option("--backtest", "with_backtest", is_flag=True, help="Run a backtest, if there is none.")
@click.option("--title", "heading", help="In place of the series' name.")
@click.option("--comment", help="Your own words, under the forecast.")
@click.option("--reason", help="Why you overruled the automatic selection.")
@click.option("--logo", default="", metavar="PICTURE", help="A PNG, JPEG or SVG file.")
@click.option("--paper", type=click.Choice(["A4", "Letter"], case_sensitive=False), default="A4")
@options_for(Settings, "settings")
@selection_options
@threads_option
def report(read: Reader, settings: Settings, out: Path, **given: Any) -> None:
    """Write a report on a project, or on a data file with the options of forecast."""
    from forecaster.cli.progress import warn, workers_with_progress
    from forecaster.report.content import Stationery
    from forecaster.report.pack import describe, pages_named
    from forecaster.report.pack.subject import Subject
    from forecaster.report.saving import Originals, check_target
    from forecaster.report.words import warnings
    from forecaster.report.writers import format_of, write

    format_of(out)
    pages, document = pages_named(given["pages"]), _document(read, settings)
    also_read = click.get_current_context().meta.get("files", [])
    originals = Originals.of([document.dataset], read.file, given["logo"], *also_read)
    check_target(out, originals)
    words = {name: given[name] for name in ("heading", "comment", "reason")}
    document = replace(document, **{name: text for name, text in words.items() if text is not None})

    with workers_with_progress(given["threads"]) as workers:
        document = _with_forecast(document, given["clusters"], given["keep"], workers)
        if given["with_backtest"] and not document.record:
            document = _with_backtest(document, workers)
        subject, stationery = Subject.of(document), Stationery(given["paper"], given["logo"])
        write(describe(subject, pages, stationery, workers), out, originals, workers)
    lacking = ["There is no backtest for its page. Add --backtest."]
    warn([*document.table.warnings, *document.series.warnings, *warnings(subject.forecast.run)])
    warn(lacking * ("backtest" in pages and not document.record))


def _is_given(name: str) -> bool:
    return click.get_current_context().get_parameter_source(name) is not ParameterSource.DEFAULT


def _document(read: Reader, settings: Settings) -> "Document":
    from forecaster.project.document import Document

    if not read.document:
        names = [series.name for series in read.dataset.table.series]
        return Document(read.dataset, names.index(read().name), settings)
    if any(map(_is_given, ("column", *DECLARED, "clusters", "keep"))):
        raise ForecasterError(
            "A project has its own data, settings and selection. Leave those options out, or "
            "change them in the window."
        )
    return read.document


def _with_forecast(
    document: "Document", clusters: int | None, keep: str, workers: "Workers"
) -> "Document":
    if document.is_current:
        return document

    from forecaster.analysis.forecast import Forecast
    from forecaster.analysis.run import run

    done = run(document.series, document.settings, workers, table=document.table)
    result = Forecast(done, done.automatic)
    result = result if clusters is None else result.cut(clusters)
    return replace(document, forecast=result.keep(keep))


def _with_backtest(document: "Document", workers: "Workers") -> "Document":
    from forecaster.analysis.walk import walk

    done = walk(document.series, document.study_settings, Plan(), workers, document.table)
    return replace(document, backtest=done)
