"""A plot's own menu: copy it or save it, as a picture or as data."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog, QMenu, QMessageBox, QWidget

from forecaster.report.cells import Cells, delimited
from forecaster.ui.text import copy_cells

FILTERS = {"PNG picture (*.png)": "png", "CSV data (*.csv)": "csv"}


def plot_menu(
    plot: QWidget, title: str, cells: Callable[[], Cells], frame: Callable[[], None]
) -> QMenu:
    menu = QMenu(plot)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    menu.addAction("Copy image", lambda: QGuiApplication.clipboard().setPixmap(plot.grab()))
    menu.addAction("Copy data", lambda: copy_cells(cells()))
    menu.addAction("Save…", lambda: _ask_and_save(plot, title, cells))
    menu.addSeparator()
    menu.addAction("Reset zoom", frame)
    return menu


def _ask_and_save(plot: QWidget, title: str, cells: Callable[[], Cells]) -> None:
    dialog = QFileDialog(plot, f"Save {title}", filter=";;".join(FILTERS))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    # The dialog adds the suffix itself, so that it asks before it replaces that file.
    dialog.setDefaultSuffix("png")
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(FILTERS[chosen]))
    dialog.fileSelected.connect(lambda name: _save(plot, Path(name), cells))
    dialog.open()


def _save(plot: QWidget, path: Path, cells: Callable[[], Cells]) -> None:
    try:
        if path.suffix.lower() == ".csv":
            path.write_text(delimited(cells(), ","), "utf-8-sig")
        elif not plot.grab().save(str(path)):
            raise OSError(0, "choose a folder that you may write to, and a .png or .csv name")
    except OSError as error:
        text = f"{path.name} could not be saved: {error.strerror}."
        box = QMessageBox(QMessageBox.Icon.Warning, "Save", text, parent=plot)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.open()
