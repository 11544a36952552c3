"""The desk sheet: what a morning run has to show."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from forecaster.analysis.watch.standing import Standing, standings
from forecaster.analysis.workers import Workers
from forecaster.errors import ForecasterError
from forecaster.project.disk import advice
from forecaster.project.morning import Morning
from forecaster.report.content import Block, Report, Section, Stationery, Table, Text
from forecaster.report.figures import counted, day
from forecaster.report.saving import Originals
from forecaster.report.watch import tables, words
from forecaster.report.writers import write

KEY = (
    "Rates are in percent. Change is since the previous archived forecast. Edge is the model's "
    "mean less the market, and is in brackets where that is within the model's own uncertainty. "
    "It is no evidence of skill: see the track record. "
    "An implied rate is a proxy for a quote. Held counts outcomes inside their 90 % range."
)


class Written(NamedTuple):
    paths: list[Path]
    problems: list[str]


def standings_of(morning: Morning) -> list[Standing]:
    return standings(morning.after.watchlist, morning.after.archive, morning.time.date())


def failures(morning: Morning) -> list[str]:
    """Of the sources, then of rows that failed for a reason of their own."""
    sources = list(morning.refreshed.failures.values())
    visits = ((each.watch.topic, each.visit) for each in standings_of(morning))
    own = [(t, v.problem) for t, v in visits if v and v.problem and v.problem not in sources]
    return [*sources, *(f"{words.name(topic)}: {problem}" for topic, problem in own)]


def summary(rows: Sequence[Standing]) -> str:
    failed = sum("failed" in each.flags for each in rows)
    forecast = sum(bool(each.entry) for each in rows)
    counts = {
        "failed": failed,
        "to look at": sum(each.needs_look for each in rows) - failed,
        "over": sum(each.is_over for each in rows),
    }
    parts = [f"{forecast:,} of {counted(len(rows), 'row')} forecast"]
    parts += [f"{count:,} {what}" for what, count in counts.items() if count]
    if arrivals := sum(len(each.arrivals) for each in rows):
        parts.append(f"{counted(arrivals, 'outcome')} scored")
    return f"{', '.join(parts)}."


def desk_sheet(morning: Morning, title: str) -> Report:
    from forecaster.report.pack.audit import imprint

    rows, refreshed = standings_of(morning), morning.refreshed
    printed = tables.board_text(rows)
    front: list[Block] = [
        Text(summary(rows), "lead"),
        *(Text(each, "warning") for each in refreshed.failures.values()),
        *(Text(each, "note") for each in morning.notes),
        Table("Watchlist", printed, tables.board_exact(rows), KEY, text_columns=3),
    ]
    looks = [[name, " ".join(words.reasons(row))] for name, row in _named(rows) if row.needs_look]
    if looks:
        front.append(Table("To look at", [["Row", "Why"], *looks], text_columns=2))
    if revised := [str(each) for each in refreshed.changes if each.revised]:
        front += [Text("Revised in the sources", "heading"), *map(Text, revised)]
    sections = [Section("Desk", front), Section("Track record", _record(rows))]
    subtitle = f"Morning run of {day(morning.time.date())}, {morning.time:%H:%M}"
    return Report(title, subtitle, sections, imprint(), Stationery(landscape=True))


def _named(rows: Sequence[Standing]) -> list[tuple[str, Standing]]:
    pairs = zip(words.terms(rows), rows, strict=True)
    return [(f"{row.watch.topic.series}, {term}", row) for term, row in pairs]


def _record(rows: Sequence[Standing]) -> list[Block]:
    topics = [(each.watch.topic, each) for each in rows]
    came = [
        [name, *tables.ledger_row(row.watch.topic, entry)]
        for name, row in _named(rows)
        for entry in row.arrivals
    ]
    told = [[words.name(t), words.model(t), words.track(each.ledger)] for t, each in topics]
    scored = [Table("Scored today", [["Row", *tables.LEDGER], *came])] if came else []
    return [*scored, Table("So far", [["Row", "Model", "Record"], *told], text_columns=3)]


def write_sheets(morning: Morning, project: Path, folder: Path | None, workers: Workers) -> Written:
    """By default in a folder beside the project. One that fails does not stop the other."""
    folder, done = folder or project.with_name(f"{project.stem} sheets"), Written([], [])
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        return Written([], [f"The folder {folder} cannot be made. {advice(error)}"])
    report, originals = desk_sheet(morning, project.stem), Originals.of([morning.after.dataset])
    for suffix in ("pdf", "xlsx"):
        path = folder / f"{project.stem} {morning.time.date()}.{suffix}"
        try:
            write(report, path, originals, workers)
            done.paths.append(path)
        except ForecasterError as error:
            done.problems.append(str(error))
    return done
