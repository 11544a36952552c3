"""The main window: menus, the tool bar, the pages, and opening files."""

from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

import qtawesome
from PySide6.QtCore import QSettings, QSize, Qt
from PySide6.QtGui import (
    QAction,
    QActionGroup,
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QGuiApplication,
    QKeySequence,
)
from PySide6.QtWidgets import (
    QFileDialog,
    QMainWindow,
    QMessageBox,
    QSizePolicy,
    QStackedWidget,
    QTabBar,
    QVBoxLayout,
    QWidget,
)

from forecaster.project.document import Document
from forecaster.project.opening import EXAMPLES, open_file
from forecaster.ui import theme
from forecaster.ui.controller import Controller
from forecaster.ui.forecast.page import ForecastPage
from forecaster.ui.start.page import StartPage
from forecaster.ui.status import Status
from forecaster.ui.text import Label, menu_text

RECENT_FILES = 8
GESTURES = """Dendrogram
  Click a branch to keep just that. Ctrl toggles it, Shift adds it, Alt removes it.
  Drag the dashed cut to partition the tree.

Cluster table (Ctrl+D)
  Up and Down preview a cluster, Space ticks it, and Enter keeps it alone.

History and outcome
  Drag the as-of line to replay the forecast, and the threshold for its odds.

Plots
  Scroll to zoom, double-click to zoom back, right-click to copy or save."""


class Command(NamedTuple):
    menu: str
    text: str
    shortcut: str
    do: Callable[[], object]
    icon: str = ""  # a command with an icon is also on the tool bar


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self._theme = str(QSettings().value("theme", theme.CHOICES[0]))
        theme.apply_theme(self._theme)
        self.controller = controller = Controller(self)
        self.start, self.page, self.status = (
            StartPage(),
            ForecastPage(controller),
            Status(controller),
        )
        self.problem, self._pages = Label(role="error", wrap=True), QStackedWidget()
        self._opening: Path | None = None
        self.problem.setContentsMargins(14, 8, 14, 4)
        self._pages.addWidget(self.start)
        self._pages.addWidget(self.page)
        centre = QWidget()
        layout = QVBoxLayout(centre)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.problem)
        layout.addWidget(self._pages, 1)
        self.setCentralWidget(centre)
        self.setStatusBar(self.status)
        self.setAcceptDrops(True)
        self.setWindowTitle("Forecaster")
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self._build_menus()

        self.start.example_clicked.connect(self._open_example)
        self.start.open_clicked.connect(self._ask_for_file)
        self.start.file_clicked.connect(self.open)
        controller.opened.connect(self._opened)
        controller.changed.connect(self._show_state)
        self.page.form.typed.connect(self._show_state)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._restyle)
        self.resize(QSize(1500, 900).boundedTo(self.screen().availableSize() - QSize(0, 30)))
        if geometry := QSettings().value("geometry"):
            self.restoreGeometry(geometry)
        self._show_recent()
        self._restyle()
        self._show_state()

    def _commands(self) -> dict[str, Command]:
        controller, results = self.controller, self.page.results
        return {
            "open": Command(
                "&File", "&Open…", "Ctrl+O", self._ask_for_file, "mdi6.folder-open-outline"
            ),
            "quit": Command("&File", "&Quit", "Ctrl+Q", self.close),
            "undo": Command("&Edit", "&Undo", "Ctrl+Z", self._undo),
            "redo": Command("&Edit", "&Redo", "Ctrl+Shift+Z; Ctrl+Y", controller.redo),
            "auto": Command(
                "&Edit", "&Automatic selection", "Ctrl+0", results.select_automatically
            ),
            "all": Command("&Edit", "&Keep all networks", "Ctrl+K", results.keep_all),
            "run": Command("&Run", "&Run", "F5; Ctrl+R", self._run, "mdi6.play"),
            "stop": Command("&Run", "&Stop", "Esc", controller.stop, "mdi6.stop"),
            "details": Command("&View", "Cluster &details", "Ctrl+D", results.show_details.toggle),
            "gestures": Command(
                "&Help", "&Mouse and keyboard", "F1", partial(self._tell, GESTURES)
            ),
            "about": Command("&Help", "&About", "", self._about),
        }

    def _build_menus(self) -> None:
        bar = self.addToolBar("Pages")
        bar.setMovable(False)
        bar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        bar.setIconSize(QSize(18, 18))
        self.tabs, space = QTabBar(drawBase=False), QWidget()
        self.tabs.addTab("Forecast")
        space.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self._tabs_slot = bar.addWidget(self.tabs)
        bar.addWidget(space)

        commands = self._commands()
        menus = {
            name: self.menuBar().addMenu(name)
            for name in dict.fromkeys(c.menu for c in commands.values())
        }
        self.commands: dict[str, QAction] = {}
        for name, command in commands.items():
            action = self.commands[name] = menus[command.menu].addAction(command.text, command.do)
            action.setShortcuts(QKeySequence.listFromString(command.shortcut))
            action.setData(command.icon)
            if command.icon:
                bar.addAction(action)
            if name == "open":
                self._recent_menu = menus[command.menu].addMenu("Open &recent")
                self.examples = menus[command.menu].addMenu("&Examples")
                for example in EXAMPLES:
                    self.examples.addAction(
                        example.title, partial(self._open_example, example.open)
                    )

        themes, group = menus["&View"].addMenu("&Theme"), QActionGroup(self)
        for choice in theme.CHOICES:
            action = group.addAction(
                themes.addAction(f"&{choice}", partial(self.set_theme, choice))
            )
            action.setCheckable(True)
            action.setChecked(choice == self._theme)

    def set_theme(self, choice: str) -> None:
        self._theme = choice
        QSettings().setValue("theme", choice)
        self._restyle()

    def _restyle(self) -> None:
        theme.apply_theme(self._theme)
        self.setStyleSheet(theme.style_sheet())
        colours = {"color": theme.theme().accent, "color_disabled": theme.theme().line}
        for action in self.commands.values():
            if action.data():
                action.setIcon(qtawesome.icon(action.data(), **colours))
        self.page.restyle()

    def _show_state(self) -> None:
        controller, history = self.controller, self.controller.history
        for name, is_enabled in {
            "undo": history and (history.past or self.page.form.is_unsettled),
            "redo": history and history.future,
            "run": history and not controller.activity,
            "stop": controller.activity,
            **dict.fromkeys(("auto", "all", "details"), self.page.is_current),
        }.items():
            self.commands[name].setEnabled(bool(is_enabled))
        self._tabs_slot.setVisible(bool(history))
        error, source = controller.open_error, f"{self._opening.name}: " if self._opening else ""
        self.problem.say(f"{source * (source[:-2] not in str(error))}{error}" if error else "")

    def _undo(self) -> None:
        if self.page.form.is_unsettled:
            self.page.form.discard()
        else:
            self.controller.undo()

    def _run(self) -> None:
        self.page.form.settle()
        if not self.page.form.is_unsettled and not self.controller.activity:
            self.controller.run()

    def open(self, path: Path) -> None:
        self._opening = path.absolute()
        self.controller.open(partial(open_file, self._opening))

    def _open_example(self, opener: Callable[[], Document]) -> None:
        self._opening = None
        self.controller.open(opener)

    def _ask_for_file(self) -> None:
        folder = str(next((path.parent for path in self._recent()), ""))
        kinds = "Tables (*.csv *.tsv *.txt *.xlsx *.xls *.ods);;All files (*)"
        dialog = QFileDialog(self, "Open a rate file", folder, kinds)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.fileSelected.connect(lambda name: self.open(Path(name)))
        dialog.open()

    def _opened(self) -> None:
        assert self.controller.document
        self.setWindowTitle(f"{self.controller.document.title} \N{EN DASH} Forecaster")
        self._pages.setCurrentWidget(self.page)
        if self._opening:
            paths = list(dict.fromkeys([self._opening, *self._recent()]))[:RECENT_FILES]
            QSettings().setValue("recent", [str(path) for path in paths])
            self._show_recent()

    def _recent(self) -> list[Path]:
        return [Path(name) for name in QSettings().value("recent", [], list)]  # type: ignore[attr-defined]

    def _show_recent(self) -> None:
        paths = self._recent()
        self._recent_menu.clear()
        self._recent_menu.setEnabled(bool(paths))
        for path in paths:
            self._recent_menu.addAction(menu_text(str(path)), partial(self.open, path))
        self.start.show_recent(paths)

    def _about(self) -> None:
        self._tell(
            f"Forecaster {version('forecaster')}, under the MIT licence.\n\n"
            "The method is that of Arnfried Ossen and Stefan Rüger. The sample data is from the "
            "Federal Reserve's H.15 release."
        )

    def _tell(self, text: str) -> None:
        box = QMessageBox(QMessageBox.Icon.NoIcon, "Forecaster", text, parent=self)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.open()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.open(next(Path(u.toLocalFile()) for u in event.mimeData().urls() if u.isLocalFile()))

    def closeEvent(self, event: QCloseEvent) -> None:
        QSettings().setValue("geometry", self.saveGeometry())
        self.controller.close()
