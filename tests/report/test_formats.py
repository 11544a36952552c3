import hashlib
import multiprocessing
import re
import zipfile
from dataclasses import replace
from datetime import date, datetime

import numpy as np
import openpyxl
import pypdf
import pytest

from forecaster.report.backtest_text import judgements
from forecaster.report.chart_data.chart import ChartData, SheetChart
from forecaster.report.chart_data.layers import Bars, Curve
from forecaster.report.content import (
    Chart,
    Columns,
    NumberCell,
    PageSetup,
    Report,
    ReportTable,
    Section,
    Text,
)
from forecaster.report.matplotlib_charts import chart_of
from forecaster.report.pages import build_report, pages_named
from forecaster.report.pages.context import ReportContext
from forecaster.report.palette import ACCENT
from forecaster.report.writers import FORMATS, write
from forecaster.resources import resource
from tests.report.reading import AWKWARD, JAPANESE, Page, cells_of, run_pasted, text_of, texts_of

LOGO = (
    '<svg xmlns="http://www.w3.org/2000/svg" width="90" height="30">'
    '<desc>private-folder</desc><rect width="90" height="30"/></svg>'
)


@pytest.fixture(scope="module")
def files(document, tmp_path_factory):
    folder = tmp_path_factory.mktemp("reports")
    (logo := folder / "logo.svg").write_text(LOGO)
    report = build_report(
        ReportContext.of(document), pages_named("all"), PageSetup("Letter", str(logo))
    )
    for suffix in FORMATS:
        write(report, folder / f"report{suffix}")
    return {suffix: folder / f"report{suffix}" for suffix in FORMATS}


@pytest.mark.parametrize("suffix", FORMATS)
def test_each_format_has_the_forecast_the_trail_and_the_users_words(files, suffix, document, rates):
    text, forecast = text_of(files[suffix]), document.forecast
    number_format, automatic = (
        ReportContext.of(document).number_format,
        replace(forecast, selection=forecast.run.automatic),
    )
    for each in (forecast, automatic):
        assert " ".join(number_format.range(*each.outcome.kept.interval()).split()) in text
    for words in (
        *(AWKWARD, document.commentary.comment, "=SUM(A1:A2)", "据え置き", JAPANESE),
        *("The author's view.", "Seed 0", "Forecaster 0.", rates.name),
        hashlib.sha256(rates.read_bytes()).hexdigest()[:16],
        *(each.question for each in judgements(document.evaluation.backtest)),
    ):
        assert words in text
    assert "private-folder" not in text
    assert document.notes not in text


def test_page_one_stands_by_itself_in_vectors_and_text(files):
    pages = pypdf.PdfReader(files[".pdf"]).pages
    assert len(pages) == 2 + len(pages_named("all"))
    assert (round(pages[0].mediabox.width), round(pages[0].mediabox.height)) == (612, 792)
    assert len(pages[0].images) == 1  # the logo
    for words in ("as of", "Outcome by date", "What makes the median", "Track record"):
        assert words in pages[0].extract_text()
    for words in ("Model uncertainty", "SHA-256", "--fan"):
        assert words in pages[-1].extract_text()
        assert words not in pages[0].extract_text()


def test_the_command_as_copied_from_the_pdf_gives_the_workbooks_numbers(
    files, document, rates, monkeypatch
):
    monkeypatch.chdir(rates.parent)
    printed = re.search(r"forecaster forecast .*--fan", texts_of(files[".pdf"])[-1], re.DOTALL)[0]
    assert "networks:" in printed
    found, book = run_pasted(printed), openpyxl.load_workbook(files[".xlsx"])
    rows = [row for row in book["Quantiles"].values if isinstance(row[0], int)]
    for column, kind in ((1, "outcome"), (4, "model")):
        again = [found[kind]["kept"][f"q{percent:02d}"] for percent in range(1, 100)]
        assert [row[column] for row in rows] == pytest.approx(again, rel=1e-14)
    named = [each for each in found["fan"] if each["occasion"]]
    dated = [row for row in book["Other dates"].values if isinstance(row[0], datetime)]
    assert [row[0].date().isoformat() for row in dated] == [r["target_date"] for r in named]
    assert [row[5] for row in dated] == pytest.approx([r["q50"] for r in named], rel=1e-14)


def test_the_workbook_has_numbers_dates_and_charts_but_no_formula(files, document):
    book = openpyxl.load_workbook(files[".xlsx"])
    for name in ("Quantiles", "Densities", "Members", "Backtest"):
        assert book[name]._charts
    levels, last = book["Forecast"]._charts[0].y_axis.scaling, document.series.values[-1]
    assert 0 < levels.min < last < levels.max
    assert ("Seed", 0) in [row[:2] for row in book["Settings"].values]
    members = [row for row in book["Members"].values if isinstance(row[0], int)]
    assert [row[2] for row in members] == document.forecast.selection.kept.tolist()
    assert [row[5] for row in members] == pytest.approx(document.forecast.run.members.outputs)
    values = np.array([row[:2] for row in book["Densities"].values if isinstance(row[0], float)])
    outcome = values[: len(values) // 2]
    assert np.trapezoid(outcome[:, 1], outcome[:, 0]) == pytest.approx(1, abs=0.05)
    assert not [cell for cell in cells_of(files[".xlsx"]) if cell.data_type == "f"]
    with zipfile.ZipFile(files[".xlsx"]) as parts:
        assert not any(b"private-folder" in parts.read(name) for name in parts.namelist())


def test_the_web_page_loads_nothing(files):
    page = Page(files[".html"])
    assert "svg" in page.tags
    assert not page.tags & {"script", "link", "iframe"}
    assert all(link.startswith(("#", "data:")) for link in page.links)


def test_any_description_is_written_in_every_format(tmp_path):
    """A wide table, a chart of its columns, and a freely drawn one."""
    rows = [
        [name, date(2024, 1, 31), *[NumberCell(n, 1, "bp", True)] * 12]
        for n, name in enumerate([AWKWARD, JAPANESE])
    ]
    table = ReportTable("Desk", [["Series", "Date", *"abcdefghijkl"], *rows])

    def surface(figure):
        x, y = np.mgrid[-1:1:9j, -1:1:9j]
        figure.add_subplot(projection="3d").plot_surface(x, y, x * y)

    bars = Bars(np.arange(2.0), np.zeros(2), np.arange(2.0), ACCENT)
    in_sheet, names = SheetChart({2: ACCENT}, "bars"), [(0, AWKWARD), (1, JAPANESE)]
    moves = chart_of(ChartData("Moves", [bars], sheet_chart=in_sheet, x_ticks=names), 45)
    charts = [[replace(moves, table=table)], [Chart("3-D", surface)]]
    section = Section("Desk: today", [table, Columns(charts)])
    for suffix in FORMATS:
        write(
            Report("Morning", "", [section], "", PageSetup(landscape=True)),
            path := tmp_path / f"a{suffix}",
        )
        assert text_of(path).count(AWKWARD) == (1 if suffix == ".xlsx" else 2)
    (page,) = pypdf.PdfReader(tmp_path / "a.pdf").pages
    assert page.mediabox.width > page.mediabox.height


@pytest.mark.parametrize("name", ["국고채 3년", "Rate 📈", "Rate \U0010fffd"])
def test_a_pdf_is_made_whatever_letters_the_fonts_lack(tmp_path, name):
    table = ReportTable("Rates", [["Day", name], [name, 1.5], ["b", 2.5]])
    curve = Curve(np.arange(2.0), np.arange(2.0), ACCENT, name)
    chart = chart_of(ChartData(name, [curve], x_ticks=[(0, name)]), 45)
    write(Report(name, "", [Section("A", [Text("Still here"), table, chart])]), tmp_path / "a.pdf")
    assert "Still here" in text_of(tmp_path / "a.pdf")


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_worker_makes_a_pdf_after_its_parent_has(tmp_path):
    logo = PageSetup(logo=str(resource("icon.svg")))
    report = Report("Rates", "", [Section("A", [Text("Forked")])], page_setup=logo)
    write(report, tmp_path / "parent.pdf")
    with multiprocessing.get_context("fork").Pool(1) as pool:
        pool.apply_async(write, (report, tmp_path / "child.pdf")).get(60)
    assert "Forked" in text_of(tmp_path / "child.pdf")
