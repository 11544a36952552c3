"""Documents to start from: a file, or one of the examples."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import NamedTuple

from forecaster.analysis.settings import Settings
from forecaster.data.series import Table
from forecaster.project.document import Document
from forecaster.resources import resource

CREDIT = "Data: Federal Reserve, H.15 release."


def open_file(path: Path) -> Document:
    from forecaster.data.load import load

    return Document(path.name, load(path))


def _treasury(column: str, settings: Settings, note: str) -> Document:
    table = open_file(resource("samples/us-treasury-yields.csv")).table
    position = table.series.index(table.pick(column))
    return Document("US Treasury yields", table, position, settings, note=f"{note} {CREDIT}")


def _paper() -> Document:
    # At the preset's own decay, stuck fits spread over most clusters of this series.
    settings = Settings(preset="paper", as_of=date(1993, 5, 21), weight_decay=1e-4)
    note = (
        "The paper's own series is not published, so this uses the 3-month Treasury yield, with a "
        "weight decay of 0.0001."
    )
    return _treasury("3-month", settings, note)


def _yield() -> Document:
    return _treasury("2-year", Settings(), "Choose another maturity under Series.")


def _known() -> Document:
    from forecaster.analysis.known import SETTINGS, known_series

    known = known_series(seed=0)
    note = "A 10-5-1 network generated this series, so its true forecast one step ahead is known."
    document = Document("A known network", Table((known.series,)), settings=SETTINGS, note=note)
    return replace(document, expected=known.expected)


class Example(NamedTuple):
    title: str
    description: str
    open: Callable[[], Document]


EXAMPLES = (
    Example(
        "The paper's set-up, 21 May 1993",
        "A 10-5-1 network on the 3-month Treasury yield, which stands in for the paper's "
        "unpublished series. Click its clusters.",
        _paper,
    ),
    Example(
        "Forecast a Treasury yield",
        "The 2-year yield three months ahead, with the recommended settings. The sample runs from "
        "1990 to 2017.",
        _yield,
    ),
    Example(
        "A known network",
        "A generated series whose true forecast is drawn, to show what dropping stuck fits does.",
        _known,
    ),
)
