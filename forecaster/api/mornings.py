"""The watchlist, the morning run and the archive."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from forecaster.analysis.settings import DECLARED
from forecaster.analysis.watch.archive import DAYS
from forecaster.analysis.watch.watchlist import Watch
from forecaster.analysis.workers import Workers
from forecaster.api.arguments import check_keywords
from forecaster.project.document import Document
from forecaster.project.file import open_project
from forecaster.project.morning import run_and_save
from forecaster.project.watching import keeping, topic_for, with_watch
from forecaster.report.records.morning import morning_record
from forecaster.report.watch.sheet import write_sheets
from forecaster.report.watch.tables import archive_rows


def watch(
    document: Document,
    column: str,
    horizon: object = None,
    *,
    keep_networks: bool = False,
    **settings: Any,
) -> Document:
    """With one more row. Its settings are the document's, with those given on top."""
    series, own = document.table.pick(column), document.settings
    check_keywords(settings, DECLARED)
    if series is not document.series:
        own = topic_for(document, series, horizon).settings
    own = own.with_changes(settings)
    chosen = replace(document, column=document.table.series.index(series), settings=own)
    row = Watch(topic_for(chosen, series, horizon))
    return with_watch(document, keeping(document, row, keep_networks))


def morning(
    project: str | Path, out: str | Path | None = None, threads: int | None = None
) -> dict[str, Any]:
    """Does what `forecaster morning` does, and gives its JSON. See `failures` in that."""
    done = run_and_save(project, workers := Workers(threads))
    folder = Path(out).expanduser() if out else None
    return morning_record(done, write_sheets(done, Path(project).expanduser(), folder, workers))


def archive(project: str | Path) -> pd.DataFrame:
    """A row for each forecast that was issued. Rates are in percent."""
    header, *rows = archive_rows(open_project(project).document.archive)
    frame = pd.DataFrame(rows, columns=header)
    levels = frame.columns[header.index("last_value") :]
    return frame.astype(dict.fromkeys(DAYS, "datetime64[s]") | dict.fromkeys(levels, "float64"))
