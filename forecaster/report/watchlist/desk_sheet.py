"""The desk sheet: what a morning run has to show."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from itertools import product
from pathlib import Path
from typing import NamedTuple

from forecaster.desk.watchlist_status import RECENT, RowStatus, row_statuses
from forecaster.errors import ForecasterError
from forecaster.project.morning import Morning
from forecaster.project.storage.disk import advice
from forecaster.report.content import Block, PageSetup, Report, ReportTable, Section, Text
from forecaster.report.formatting import counted, day
from forecaster.report.outlook.pages import outlook_report
from forecaster.report.pages.audit_trail import imprint
from forecaster.report.saving import ProtectedFiles, save
from forecaster.report.watchlist import tables, words
from forecaster.report.watchlist.linked_workbook import latest_workbook
from forecaster.report.writers import write
from forecaster.workers import Workers

KEY = (
    "Rates are in percent. Change is since the previous archived forecast. A contract starts from "
    "its market rate. It has an edge only where the model has earned one against quotes: cheap "
    "favours paying fixed or buying a future, and is positive in the workbook. "
    "An implied rate is a proxy for a quote. View is by your selection or weight, and for a "
    "contract by your odds at the meetings too; it is not scored. Coverage counts outcomes in "
    "their 90 % range."
)


class WrittenSheets(NamedTuple):
    """The sheets that were written, and why any others were not."""

    paths: list[Path]
    problems: list[str]


def statuses_of(morning: Morning) -> list[RowStatus]:
    """Return the status of each row after a morning run."""
    return row_statuses(
        morning.after.desk.watchlist, morning.after.desk.archive, morning.time.date()
    )


def failures(morning: Morning) -> list[str]:
    """Return why sources failed, and then why rows did, with the rows that share a reason."""
    sources, names = list(morning.update.failures.values()), defaultdict(list)
    for row in statuses_of(morning):
        if row.visit and row.visit.problem and row.visit.problem not in sources:
            names[row.visit.problem].append(words.name(row.watch.topic))
    return [
        *sources,
        *morning.curve_failures,
        *(f"{'; '.join(rows)}: {problem}" for problem, rows in names.items()),
    ]


def summary(rows: Sequence[RowStatus]) -> str:
    """Count the rows that were forecast, failed or need a look."""
    failed = sum("failed" in each.flags for each in rows)
    forecast = sum(bool(each.entry) for each in rows)
    counts = {
        "failed": failed,
        "to look at": sum(each.needs_look for each in rows) - failed,
        "over": sum(each.is_over for each in rows),
    }
    parts = [f"{forecast:,} of {counted(len(rows), 'row')} forecast"]
    parts += [f"{count:,} {what}" for what, count in counts.items() if count]
    if newly_scored := sum(len(each.newly_scored) for each in rows):
        parts.append(f"{counted(newly_scored, 'outcome')} scored")
    return f"{', '.join(parts)}."


def desk_sheet(morning: Morning, title: str) -> Report:
    """Return the report of a morning run."""
    rows, update = statuses_of(morning), morning.update
    printed = tables.watchlist_text(rows)
    front: list[Block] = [
        Text(summary(rows), "lead"),
        *(Text(each, "warning") for each in (*update.failures.values(), *update.warnings)),
        *(Text(each, "warning") for each in morning.curve_failures),
        *(Text(each, "note") for each in morning.notes),
        ReportTable("Watchlist", printed, tables.watchlist_cells(rows), KEY, text_columns=3),
    ]
    flagged = [[name, " ".join(words.reasons(row))] for name, row in _named(rows) if row.needs_look]
    if flagged:
        front.append(ReportTable("To look at", [["Row", "Why"], *flagged], text_columns=2))
    if doubts := _doubts(rows):
        front.append(
            ReportTable("Doubts about the data", [["Series", "Doubt"], *doubts], text_columns=2)
        )
    if revised := [str(each) for each in update.changes if each.revised]:
        front += [Text("Revised in the sources", "heading"), *map(Text, revised)]
    track_record = _track_record(rows, morning.time.date())
    sections = [Section("Desk", front), Section("Track record", track_record)]
    subtitle = f"Morning run of {day(morning.time.date())}, {morning.time:%H:%M}"
    return Report(title, subtitle, sections, imprint(), PageSetup(landscape=True))


def _named(rows: Sequence[RowStatus]) -> list[tuple[str, RowStatus]]:
    pairs = zip(words.terms(rows), rows, strict=True)
    return [(f"{row.watch.topic.series}, {term}", row) for term, row in pairs]


def _doubts(rows: Sequence[RowStatus]) -> list[tuple[str, str]]:
    """Return each doubt about a watched series once, however many rows share it."""
    return list(dict.fromkeys((r.watch.topic.series, each) for r in rows for each in r.doubts))


def _track_record(rows: Sequence[RowStatus], today: date) -> list[Block]:
    topics = [(each.watch.topic, each) for each in rows]
    scored_today = [
        [name, *tables.ledger_row(row.watch.topic, entry)]
        for name, row in _named(rows)
        for entry in row.newly_scored
    ]
    so_far = [[words.name(t), words.model(t), words.track(each.ledger)] for t, each in topics]
    header = ["Row", *tables.ARCHIVE_COLUMNS]
    scored = [ReportTable("Scored today", [header, *scored_today])] if scored_today else []
    voided = [
        tables.voided_row(topic, item)
        for topic, row in topics
        for item in (row.ledger.voided if row.ledger else ())
        if item.time.date() > today - RECENT
    ]
    if voided:
        scored.append(
            ReportTable("Voided in the last week", [tables.VOIDED, *voided], text_columns=3)
        )
    return [*scored, ReportTable("So far", [["Row", "Model", "Record"], *so_far], text_columns=3)]


def write_sheets(
    morning: Morning, project: Path, folder: Path | None, workers: Workers
) -> WrittenSheets:
    """Write the PDF and both workbooks, by default beside the project. One may fail alone."""
    folder, done = folder or project.with_name(f"{project.stem} sheets"), WrittenSheets([], [])
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        return WrittenSheets([], [f"The folder {folder} cannot be made. {advice(error)}"])
    report, protected = (
        desk_sheet(morning, project.stem),
        ProtectedFiles.of([morning.after.dataset]),
    )
    reports = {"": report}
    if isinstance(morning.outlook, str):
        done.problems.append(morning.outlook)
    elif morning.outlook:
        reports[" outlook"] = outlook_report(morning.outlook, morning.after.dataset)
    dated = {
        folder / f"{project.stem}{name} {morning.time.date()}.{suffix}": reports[name]
        for name, suffix in product(reports, ("pdf", "xlsx"))
    }
    for path in (*dated, folder / f"{project.stem} latest.xlsx"):
        try:
            if path in dated:
                write(dated[path], path, protected, workers)
            else:
                save(path, latest_workbook(morning, statuses_of(morning)), protected)
            done.paths.append(path)
        except ForecasterError as error:
            done.problems.append(str(error))
    return done
