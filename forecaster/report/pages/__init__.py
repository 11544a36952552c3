"""A forecast's report: page one, the further pages that the user asks for, and the back page."""

from collections.abc import Callable, Collection
from dataclasses import replace
from typing import NamedTuple

from forecaster.errors import ForecasterError
from forecaster.models.fan_chart import fan
from forecaster.report.content import Block, PageSetup, Report, Section
from forecaster.report.pages import charts
from forecaster.report.pages.audit_trail import imprint
from forecaster.report.pages.back_page import back_page
from forecaster.report.pages.backtest import backtest_blocks
from forecaster.report.pages.clusters import cluster_blocks
from forecaster.report.pages.context import ReportContext
from forecaster.report.pages.data import data_blocks
from forecaster.report.pages.error_surface import surface_blocks
from forecaster.report.pages.front_page import front_page, subtitle
from forecaster.report.pages.meetings import meetings_blocks
from forecaster.report.pages.method import method_blocks
from forecaster.report.pages.other_dates import other_dates_blocks
from forecaster.report.pages.ticket import ticket_blocks
from forecaster.report.pages.workbook_sheets import workbook_sheets
from forecaster.workers import Workers


class Page(NamedTuple):
    """A further page that a report can have."""

    title: str
    about: str
    blocks: Callable[[ReportContext], list[Block]]


# The further pages in their order, by the names that `--pages` takes.
PAGES = {
    "outlook": Page(
        "Other dates",
        "Forecasts for other dates, the odds of steps, and what moves the forecast.",
        other_dates_blocks,
    ),
    "clusters": Page(
        "Clusters", "The dendrogram, the cluster table and each network's forecast.", cluster_blocks
    ),
    "backtest": Page(
        "Backtest", "The verdict, past ranges, the scores, and any trading rule.", backtest_blocks
    ),
    "meetings": Page(
        "Meetings", "The priced path, and the odds at each central bank meeting.", meetings_blocks
    ),
    "ticket": Page(
        "Ticket", "The Desk page's ticket, with your side, notional and quote.", ticket_blocks
    ),
    "surface": Page(
        "Error surface", "The surface that its page is set to, and each pinned one.", surface_blocks
    ),
    "data": Page("Data", "The series, your corrections, and what deserves a look.", data_blocks),
    "method": Page("Method", "How the forecast is made, and every setting.", method_blocks),
}
ASKED_FOR = ("meetings", "ticket")  # only by name


def pages_named(names: str | Collection[str]) -> list[str]:
    """Return the pages that these names ask for. "all" omits those that tell a position."""
    words = names.lower().replace(",", " ").split() if isinstance(names, str) else list(names)
    if unknown := [word for word in words if word not in (*PAGES, "all")]:
        raise ForecasterError(
            f"There is no page {unknown[0]}. Give all, or some of {', '.join(PAGES)}."
        )
    return [name for name in PAGES if name in words or ("all" in words and name not in ASKED_FOR)]


def build_report(
    context: ReportContext,
    pages: Collection[str] = (),
    page_setup: PageSetup | None = None,
    workers: Workers | None = None,
) -> Report:
    """Return a report with these further pages between front and back, and a workbook's sheets."""
    workers, run = workers or Workers(), context.forecast.run
    _ = context.forecast.model  # refuses a selection that is too small for a range
    context = replace(context, fan_points=context.fan_points or fan(run, workers), workers=workers)
    densities = charts.density_chart(context, "outcome"), charts.density_chart(context, "model")
    printed = set(pages) - (set() if context.backtest else {"backtest"})
    sections = [
        front_page(context, densities[0]),
        *(
            Section(page.title, page.blocks(context), name in printed)
            for name, page in PAGES.items()
            if name in pages or name == "backtest"
        ),
        back_page(context, densities[1]),
        *workbook_sheets(context, *densities),
    ]
    title = context.report_title.strip() or run.series.name
    return Report(title, subtitle(context), sections, imprint(), page_setup or PageSetup())
