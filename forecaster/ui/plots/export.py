"""A plot's own menu: copy it or save it, as a picture or as data."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSizeF, Qt
from PySide6.QtGui import QGuiApplication, QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtWidgets import QGraphicsItem, QGraphicsView, QMenu

from forecaster.report.cells import Cells, csv_file
from forecaster.ui.export.files import ask_and_save
from forecaster.ui.text import copy_cells

KINDS = {".png": "PNG picture", ".svg": "SVG drawing", ".pdf": "PDF drawing", ".csv": "CSV data"}
SHARPNESS = 3  # pixels of a saved picture, for each on the screen


def plot_menu(
    plot: QGraphicsView, title: str, cells: Callable[[], Cells], frame: Callable[[], None]
) -> QMenu:
    def made(suffix: str) -> bytes:
        return csv_file(cells()) if suffix == ".csv" else picture_of(plot, suffix)

    menu = QMenu(plot)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    menu.addAction("Copy image", lambda: QGuiApplication.clipboard().setPixmap(plot.grab()))
    menu.addAction("Copy data", lambda: copy_cells(cells()))
    menu.addAction("Save…", partial(ask_and_save, plot, title, KINDS, made))
    menu.addSeparator()
    menu.addAction("Reset zoom", frame)
    return menu


def picture_of(plot: QGraphicsView, suffix: str) -> bytes:
    """As it stands in the window."""
    out, size, dpi = QBuffer(), plot.viewport().size(), plot.logicalDpiX()
    out.open(QBuffer.OpenModeFlag.WriteOnly)
    if suffix == ".svg":
        from PySide6.QtSvg import QSvgGenerator

        drawing = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the default has no clipping
        drawing.setOutputDevice(out)
        drawing.setSize(size)
        drawing.setViewBox(plot.viewport().rect())
        drawing.setResolution(dpi)
        drawing.setTitle(plot.accessibleName())
        _paint(plot, drawing)
    elif suffix == ".pdf":
        page = QPdfWriter(out)
        page.setResolution(dpi)
        exactly = QPageSize.SizeMatchPolicy.ExactMatch
        page.setPageSize(QPageSize(QSizeF(size) * 72 / dpi, QPageSize.Unit.Point, "", exactly))
        page.setPageMargins(QMarginsF())
        _paint(plot, page)
    else:
        image = QImage(size * SHARPNESS, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(SHARPNESS)
        _paint(plot, image)
        image.save(out, "PNG")  # type: ignore[call-overload]
    return bytes(out.data().data())


def _paint(plot: QGraphicsView, device: QPaintDevice) -> None:
    """Without the items' caches, which would be pasted in as pixels."""
    caches = {item: item.cacheMode() for item in plot.items()}
    for item in caches:
        item.setCacheMode(QGraphicsItem.CacheMode.NoCache)
    with QPainter(device) as painter:
        whole = plot.viewport().rect()
        QGraphicsView.render(plot, painter, QRectF(whole), whole)
    for item, mode in caches.items():
        item.setCacheMode(mode)
