"""An outlook's report: a first page that stands by itself, and the detail and method behind it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from textwrap import fill
from typing import TYPE_CHECKING

from forecaster.data.dataset import Dataset
from forecaster.outlooks.outlook import Outlook
from forecaster.report.chart_data.chart import ChartData
from forecaster.report.content import Block, Chart, Columns, PageSetup, Report, Section, Text
from forecaster.report.formatting import day, listed
from forecaster.report.matplotlib_charts import chart_of
from forecaster.report.outlook import charts, method, tables, words
from forecaster.report.pages.audit_trail import imprint
from forecaster.report.pages.provenance import public, shareable
from forecaster.report.palette import LIGHT

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

ACROSS = 3  # fans in a row
MOST_IN_A_HALF = 3  # scenarios that fit in half a page's width
MOST_BY_NAME = 3  # overrides whose reasons stand on the first page
REVISIONS = (
    "Spot is the move of the rate itself. Baseline and networks are changes in the move that each "
    "expects from there, and override is the change in the house's distance from the model."
)


def _fans(outlook: Outlook, rows: list[int], across: int, title: str = "") -> Chart:
    """Return some rows' fans side by side, with one legend."""

    def finish(axes: Axes) -> None:
        low, high = axes.get_xlim()
        ticks = [each for each in axes.get_xticks() if low <= each <= high]
        axes.set_xticks(ticks[:: -(-len(ticks) // 4)])

    parts = [chart_of(charts.fan_chart(outlook, row), 0, finish=finish) for row in rows]

    def draw(figure: Figure) -> None:
        panels = figure.subfigures(1, across, squeeze=False, wspace=0.05)[0]
        for part, panel in zip(parts, panels, strict=False):
            part.draw(panel)
            panel.axes[0].set_title(
                fill(part.title, 120 // across), loc="left", size=8, color=LIGHT.text
            )

    return Chart(title, draw, 42, list(dict.fromkeys(key for p in parts for key in p.keys)))


def _curve(data: ChartData | None) -> list[Block]:
    return [chart_of(data, 40)] if data else []


def _scenario_notes(outlook: Outlook) -> Iterator[Block]:
    for each in outlook.scenarios:
        yield Text(words.boldness(each), "note", f"{each.scenario.name}:")


def _side_by_side(parts: list[list[Block]]) -> Iterator[Block]:
    """Yield groups of blocks in two columns."""
    for at in range(0, len(parts), 2):
        yield Columns([*parts[at : at + 2], []][:2])


def _first_page(outlook: Outlook, dataset: Dataset | None) -> Iterator[Block]:
    yield Text(words.lead(outlook), "lead")
    if cautions := shareable(words.warnings(outlook.curve), dataset):
        more = f" The last page has {len(cautions) - 2} more." * (len(cautions) > 2)
        yield Text(" ".join(cautions[:2]) + more, "warning", "Caution.")
    if comment := outlook.plan.comment.strip():
        yield Text(comment, "comment")
    yield tables.summary_table(outlook)
    if 0 < len(outlook.figures.overrides) <= MOST_BY_NAME:
        yield tables.house_table(outlook)
    rows = words.headline_rows(outlook, ACROSS)
    yield _fans(outlook, rows, len(rows), "The past, and the model's ranges")
    halves: list[list[Block]] = []
    if outlook.scenarios:
        halves.append([tables.scenario_table(outlook, -1), *_scenario_notes(outlook)])
    if len(outlook.scenarios) > MOST_IN_A_HALF:
        yield from halves.pop()
    if revised := tables.revised_dates(outlook):
        halves.append([replace(tables.revision_table(outlook, revised[-1], True), note=REVISIONS)])
    if len(halves) < 2 and len(outlook.scenarios) <= MOST_IN_A_HALF:
        halves += filter(None, [_curve(charts.curve_chart(outlook, -1))])
    if halves:
        yield Columns(halves)


def _scenarios(outlook: Outlook) -> Iterator[Block]:
    mean = " Any probability that the scenarios leave over goes to the model."
    yield Text(words.CONDITIONING + mean * (outlook.weighted_mean is not None))
    for each in outlook.scenarios:
        layout = outlook.layout
        path = [
            f"{layout.labels[pin.series]} at {pin.value:z.2f} in {words.heading(pin.day)} "
            f"({words.percentile(share)} percentile)"
            for pin, share in each.shares.items()
        ]
        yield Text(
            f"{listed(path)}." if path else words.boldness(each),
            label=f"{each.scenario.name}:",
        )
    found: list[Block] = [
        tables.scenario_table(outlook, on) for on in range(len(outlook.layout.dates))
    ]
    is_narrow = len(outlook.scenarios) <= MOST_IN_A_HALF
    yield from _side_by_side([[each] for each in found]) if is_narrow else found


def _changes(outlook: Outlook) -> Iterator[Block]:
    if revised := tables.revised_dates(outlook):
        yield Text(f"{words.largest_revision(outlook)} {REVISIONS}")
        yield from (tables.revision_table(outlook, on) for on in revised)
    as_of = outlook.layout.as_of
    earlier = [each for each in outlook.editions if each.as_of < as_of]
    if (record := tables.score_table(earlier, outlook.table, as_of)).rows[1:]:
        yield record


def _charts(outlook: Outlook) -> Iterator[Block]:
    rows = list(range(len(outlook.layout.rows)))
    for at in range(0, len(rows), ACROSS):
        yield _fans(outlook, rows[at : at + ACROSS], ACROSS)
    dates = sorted({0, len(outlook.layout.dates) - 1})
    if curves := [c for on in dates if (c := _curve(charts.curve_chart(outlook, on)))]:
        yield Columns(curves)


def outlook_report(
    outlook: Outlook, dataset: Dataset | None = None, page_setup: PageSetup | None = None
) -> Report:
    """Return an outlook's report. A part that the outlook lacks has no page."""
    house = [tables.house_table(outlook)] * (len(outlook.figures.overrides) > MOST_BY_NAME)
    pages: dict[str, list[Block]] = {
        "Outlook": list(_first_page(outlook, dataset)),
        "In detail": [*house, tables.detail_table(outlook)],
        "Scenarios": list(_scenarios(outlook)) if outlook.scenarios else [],
        "What changed": list(_changes(outlook)),
        "Charts": list(_charts(outlook)),
        "How it was made": list(method.method_blocks(outlook, dataset)),
    }
    sections = [Section(title, blocks) for title, blocks in pages.items() if blocks]
    sections.append(Section("Cells", [tables.cells_table(outlook)], printed=False))
    sources = ", ".join(public(each).name for each in dataset.recipe.sources) if dataset else ""
    return Report(
        outlook.plan.title.strip() or words.TITLE,
        f"As of {day(outlook.layout.as_of)}",
        sections,
        f"Data: {sources} · " * bool(sources) + imprint(),
        page_setup or PageSetup(),
    )
