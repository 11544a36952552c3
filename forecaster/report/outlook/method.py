"""The last page of an outlook's report: its method, its networks and its audit trail."""

from collections.abc import Iterator
from dataclasses import replace

from forecaster.data.dataset import Dataset
from forecaster.outlooks.outlook import Outlook
from forecaster.outlooks.rows import Row
from forecaster.report.content import Block, Command, Facts, NumberCell, ReportTable, Text
from forecaster.report.formatting import counted, percent
from forecaster.report.outlook import words
from forecaster.report.pages import provenance
from forecaster.report.pages.reproduce_command import outlook_command
from forecaster.settings.forecast import PARAMETERS, Settings

METHOD = {
    "Cells.": "Each rate is forecast at each date by itself. {start} Each network sees its own "
    "resample of the history, and clusters of stuck fits are dropped.",
    "Reconciling.": "The medians are then smoothed along the curve and along the dates, since "
    "their small separate errors would swamp a spread. The curve's level stays the model's, and "
    "its shape leans towards that of the forwards. A rate that follows the odds at a central "
    "bank's meetings, or the day's quotes, is left as it is.",
    "Joint paths.": "A copula joins the cells, with the correlations of past moves and tails as "
    "heavy as those moves show. The ranges of spreads and all scenarios come from it. "
    "In the middle, a spread has the formula of its rates' medians.",
    "Forwards.": "These are par rates that the curve implies, without any allowance for term "
    "premium.",
}
WITH_BASELINE = (
    "A baseline says what a rate in this state usually does, and small neural networks are fitted "
    "to what it missed."
)
WITHOUT_BASELINE = "Small neural networks are fitted to the rate's own history."
FROM_THE_PROJECT = "For every figure, run forecaster outlook on the saved project."


def _reconciling(outlook: Outlook) -> ReportTable:
    layout, curve = outlook.layout, outlook.curve
    rows: list[list[object]] = [["", *map(words.heading, layout.dates)]]
    for row, shifts in enumerate(outlook.figures.model - curve.unreconciled):
        scale, decimals = {"%": (100, 1), "bp": (1, 1)}.get(layout.units[row], (1, 3))
        cells = (NumberCell(scale * each, decimals, signed=True) for each in shifts.tolist())
        rows.append([layout.titles[row], *cells])
    return ReportTable("What reconciling adds to each median" + ", bp" * all(layout.units), rows)


def _networks(outlook: Outlook) -> ReportTable:
    layout = outlook.layout
    rows: list[list[object]] = [["", *map(words.heading, layout.dates)]]
    for name, *cells in zip(layout.names, *outlook.curve.cells, strict=True):
        said = (
            f"{f.kept_count:,} in {len({*f.labels[f.selection.kept]})}, {percent(f.network_weight)}"
            for f in (cell.forecast for cell in cells)
        )
        rows.append([layout.labels[name], *said])
    total = outlook.curve.cells[0][0].forecast.run.tree.members
    note = f"Of {total:,} networks, so many are kept, in so many clusters, and have this weight."
    return ReportTable("Networks and clusters", rows, note=note)


def _reproduce(outlook: Outlook, dataset: Dataset | None) -> Iterator[tuple[str, str | Command]]:
    """Yield the command for the model's figures, unless only a project can hold their inputs."""
    layout, plan = outlook.layout, outlook.plan
    forecasts = [cell.forecast for cells in outlook.curve.cells for cell in cells]
    if any(each.selection.is_manual or (dataset and each.settings.quotes) for each in forecasts):
        yield "Reproduce", FROM_THE_PROJECT
        return
    shown = {name for row in layout.rows for name, _ in row.legs}
    rows = *layout.rows, *(Row.of(name) for name in layout.names if name not in shown)
    series = [f"{r.name} = " * bool(r.name) + r.formula(layout.labels, 12) for r in rows]
    inputs = dict.fromkeys(each for f in forecasts for each in f.settings.inputs)
    settings = replace(forecasts[0].settings, horizon=None, as_of=layout.as_of, inputs=(*inputs,))
    settings = replace(settings, expectation=Settings().expectation, market=())  # of a gap alone
    yield "Reproduce", outlook_command(series, [*map(str, layout.dates)], settings, dataset)
    if plan.scenarios or plan.overrides:
        yield "Views", f"That leaves out the scenarios and the house view. {FROM_THE_PROJECT}"


def _trail(outlook: Outlook, dataset: Dataset | None) -> Facts:
    layout, pairs = outlook.layout, list[tuple[str, str]]()
    if dataset:
        for source, content in zip(dataset.recipe.sources, dataset.contents, strict=True):
            said = f"{provenance.public(source).name}, SHA-256 {provenance.fingerprint(content)}."
            pairs.append(("Source", said))
        if count := len(dataset.recipe.edits) + len(dataset.recipe.rescales):
            pairs.append(("Corrections", f"The author made {counted(count, 'correction')}."))
    for each in layout.series:
        known = f"{counted(len(each.values), 'value')} up to {each.name_of(-1)}"
        label, fingerprint = layout.labels[each.name], provenance.series_fingerprint(each)
        name = f"{label} is {each.name}" if label != each.name else label
        pairs.append(("Series", f"{name}: {known}, with fingerprint {fingerprint}."))
    for row in (row for row in layout.rows if row.name):
        pairs.append(("Formula", f"{row.name} is {row.formula(layout.labels)}."))
    settings, usual = outlook.curve.cells[0][0].forecast.settings, Settings()
    chosen = [
        f"{about.label.lower()} {about.validator.write(value)}"
        for name, about in PARAMETERS.items()
        if name not in ("horizon", "as_of")
        and (value := getattr(settings, name)) != getattr(usual, name)
    ]
    but = f", but for {'; '.join(chosen)}" * bool(chosen)
    pairs.append(("Settings", f"The defaults{but}."))
    return Facts("Audit trail", [*pairs, *_reproduce(outlook, dataset)], small=True)


def method_blocks(outlook: Outlook, dataset: Dataset | None) -> Iterator[Block]:
    """Yield how the outlook was made, and all that a reader needs to check it."""
    has_baseline = outlook.curve.cells[0][0].forecast.run.fits.baseline
    for label, text in METHOD.items():
        yield Text(
            text.format(start=WITH_BASELINE if has_baseline else WITHOUT_BASELINE), label=label
        )
    notes = [note for s in outlook.layout.series for note in (*s.doubts, *s.edit_notes)]
    for caution in provenance.shareable([*words.warnings(outlook.curve), *notes], dataset):
        yield Text(caution, "warning")
    yield _reconciling(outlook)
    yield _networks(outlook)
    yield _trail(outlook, dataset)
