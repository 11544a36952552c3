"""The menus and the tool bar, built from one table of commands."""

from collections.abc import Callable
from typing import NamedTuple

import qtawesome
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QContextMenuEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu, QSizePolicy, QWidget

from forecaster.ui.theme import theme


class Command(NamedTuple):
    text: str
    shortcut: str
    do: Callable[[], object]
    icon: str = ""  # a command with an icon is also on the tool bar


def build_menus(
    window: QMainWindow, tabs: QWidget, table: dict[str, dict[str, Command | QMenu]]
) -> dict[str, QAction]:
    """The actions by name, with the tabs' own as "tabs"."""
    bar, space = window.addToolBar("Pages"), QWidget()
    bar.setMovable(False)
    bar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    bar.setIconSize(QSize(18, 18))
    space.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
    actions = {"tabs": bar.addWidget(tabs)}
    bar.addWidget(space)
    for title, entries in table.items():
        menu = window.menuBar().addMenu(title)
        for name, entry in entries.items():
            if isinstance(entry, QMenu):
                menu.addMenu(entry)
                continue
            action = actions[name] = menu.addAction(entry.text, entry.do)
            action.setShortcuts(QKeySequence.listFromString(entry.shortcut))
            if entry.icon:
                action.setData(f"mdi6.{entry.icon}")
                keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
                action.setToolTip(f"{action.iconText()} ({keys})")
                bar.addAction(action)
    return actions


def open_context_menu() -> None:
    """As the Menu key does, which many keyboards lack."""
    if widget := QApplication.focusWidget():
        at, reason = widget.rect().center(), QContextMenuEvent.Reason.Keyboard
        QApplication.sendEvent(widget, QContextMenuEvent(reason, at, widget.mapToGlobal(at)))


def colour_icons(actions: dict[str, QAction]) -> None:
    for action in actions.values():
        if name := action.data():
            action.setIcon(qtawesome.icon(name, color=theme().accent, color_disabled=theme().line))
