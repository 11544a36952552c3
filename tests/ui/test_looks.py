"""Axis labels, icons, and what must fit or be left out."""

from dataclasses import replace

from PySide6.QtGui import QPainter, QPicture

from forecaster.report.chart_data.dendrogram import TreeLayout
from forecaster.report.palette import DARK, LIGHT
from forecaster.ui.icons import ICONS


def test_the_dendrogram_labels_distances_of_any_size(paper):
    axis, tree = paper.results.dendrogram.axes["left"], paper.forecast.run.tree
    for power in range(-12, 7):
        ticks = TreeLayout(replace(tree, linkage=tree.linkage * [1, 1, 10.0**power, 1])).ticks
        axis.setTicks([ticks])
        with QPainter(picture := QPicture()) as painter:
            drawn = axis.generateDrawSpecs(painter)[2]
        assert len(drawn) == len(ticks) > 1, (ticks, picture)
        top = 10.0**power * tree.linkage[-1, 2]
        assert all(top / 1000 < float(text) < 1.5 * top for *_, text in drawn)


def test_each_tool_has_an_icon_in_the_themes_colour(user):
    for choice, palette in (("Dark", DARK), ("Light", LIGHT)):
        user.window.set_theme(choice)
        for name in ICONS:
            image = user.tool(name).icon().pixmap(54).toImage()
            pixels = [image.pixelColor(x, y) for x in range(54) for y in range(54)]
            assert {each.name() for each in pixels if each.alpha() == 255} == {palette.accent}


def test_the_cluster_table_cuts_no_figure_in_a_small_window(paper):
    paper.window.resize(1280, 720)
    paper.click(paper.results.show_details)
    paper.settle()
    table = paper.results.details.table
    assert table.item(0, table.columnCount() - 1).text()
    assert not table.horizontalScrollBar().isVisible()
    for at in range(table.columnCount()):
        assert table.columnWidth(at) >= table.sizeHintForColumn(at)
    paper.click(paper.results.show_details)
    assert paper.results.waterfall.isVisible()


def test_the_status_bar_tells_of_the_run_on_its_own_page_alone(paper):
    paper.settle()
    for page, tells in (("Data", False), ("Forecast", True)):
        paper.go_to(page)
        assert ("100 networks" in paper.window.status.text.text()) is tells
