"""The main window: its commands, its pages, and the ways to open data."""

from functools import partial
from pathlib import Path
from typing import Protocol, runtime_checkable

from PySide6.QtCore import QSettings, QSize, Qt
from PySide6.QtGui import QActionGroup, QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu, QStackedWidget, QTabBar, QWidget

from forecaster.data.recipe import Recipe, Source
from forecaster.project.examples import EXAMPLES, PAPER_EXAMPLE
from forecaster.project.storage.file import is_project
from forecaster.ui import about, open_dialogs, theme
from forecaster.ui.controller import Controller
from forecaster.ui.data.page import DataPage
from forecaster.ui.desk.page import DeskPage
from forecaster.ui.error_surface.page import SurfacePage
from forecaster.ui.export.dialog import ExportDialog
from forecaster.ui.forecast.page import ForecastPage
from forecaster.ui.jobs import Jobs
from forecaster.ui.loader import Loader
from forecaster.ui.manual import CHAPTERS, show_manual
from forecaster.ui.menus import MenuCommand, build_menus, colour_icons, open_context_menu
from forecaster.ui.models.page import ModelsPage
from forecaster.ui.outlook.page import OutlookPage
from forecaster.ui.plots.plot import Plot
from forecaster.ui.project.autosave import AutosaveController
from forecaster.ui.project.file_watcher import FileWatcher
from forecaster.ui.project.notes import Notes
from forecaster.ui.project.refreshing import Refresher
from forecaster.ui.project.save_controller import SaveController
from forecaster.ui.start_page import StartPage
from forecaster.ui.status_bar import StatusBar
from forecaster.ui.widgets.labels import Label, menu_text
from forecaster.ui.widgets.layouts import column, panel


@runtime_checkable
class Runner(Protocol):
    """A page with work of its own. Run, Stop and the status bar find it by these members."""

    @property
    def jobs(self) -> Jobs: ...

    def run(self) -> None: ...

    def stop(self) -> None: ...


class Window(QMainWindow):
    """The pages under their tabs, the menus, and the notices above them."""

    def __init__(self) -> None:
        super().__init__()
        self._theme = str(QSettings().value("theme", theme.CHOICES[0]))
        theme.apply_theme(self._theme)
        self.controller = controller = Controller(self)
        self.loader = loader = Loader(controller)
        self.start, self.pages = StartPage(), dict[str, QWidget]()
        self.page = self.pages["Forecast"] = ForecastPage(controller)
        self.outlook = self.pages["Outlook"] = OutlookPage(controller)
        self.models = self.pages["Models"] = ModelsPage(controller)
        self.surface = self.pages["Error surface"] = SurfacePage(controller)
        self.save_controller = SaveController(self, controller, loader, self.page.parameters.settle)
        self.desk = self.pages["Desk"] = DeskPage(controller, loader, self.save_controller)
        self.data = self.pages["Data"] = DataPage(controller, loader)
        self._runners = [page for page in self.pages.values() if isinstance(page, Runner)]
        page_jobs = [each.jobs for each in self._runners if each.jobs not in self.desk.all_jobs]
        all_jobs = [loader.jobs, *page_jobs, *self.desk.all_jobs]
        self.status = StatusBar(controller, all_jobs, self.page)
        self.refresher = Refresher(self, controller, loader)
        self.file_watcher = FileWatcher(
            controller, loader, self.refresher.refresh, self._run_morning
        )
        self.autosave, self.notes = AutosaveController(self, controller, loader), Notes(controller)
        self.export = ExportDialog(self, controller, self.models.jobs)
        self._inner_tabs = {page: page.findChild(QTabBar) for page in self.pages.values()}
        self._lay_out()
        self.commands = build_menus(self, self.tabs, self._commands())

        self.start.example_clicked.connect(loader.open_example)
        self.start.open_clicked.connect(self.commands["open"].trigger)
        self.start.tour.clicked.connect(self.commands["tour"].trigger)
        self.start.file_clicked.connect(self._open_file)
        self.tabs.currentChanged.connect(self._show_state)
        self.page.form.track_record.button.clicked.connect(self._show_backtest)
        loader.taken.connect(self.models.show_plan)
        for page in (self.outlook, self.models, self.desk):
            page.forecast_asked.connect(partial(self.go_to, "Forecast"))
        loader.taken.connect(self.desk.discard_typing)
        self.desk.ticket.backtest_asked.connect(self._show_backtest)
        self.desk.ticket.example_asked.connect(partial(loader.open_example, PAPER_EXAMPLE.open))
        self.page.results.member_opened.connect(self._show_member)
        self.data.sources.locate_asked.connect(self.refresher.locate)
        self.desk.morning.ran.connect(partial(self.refresher.offer, self.desk.morning.start))
        self.save_controller.saved.connect(self._remember)
        self.save_controller.changed.connect(self.autosave.follow)
        loader.opened.connect(self._opened)
        for each in (controller, loader, self.save_controller):
            each.changed.connect(self._show_state)
        self.page.parameters.typed.connect(self._show_state)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._restyle)
        self.resize(QSize(1500, 900).boundedTo(self.screen().availableSize() - QSize(8, 30)))
        if geometry := QSettings().value("geometry"):
            self.restoreGeometry(geometry)
        self._show_recent()
        self._restyle()
        self._show_state()

    def _lay_out(self) -> None:
        self.tabs, self._pages = QTabBar(drawBase=False), QStackedWidget()
        self._pages.addWidget(self.start)
        for name, page in self.pages.items():
            self.tabs.addTab(name)
            self._pages.addWidget(page)
        self.problem, self.report = Label(role="error", wrap=True), Label(role="accent", wrap=True)
        for line in (self.problem, self.report):
            line.setContentsMargins(10, 8, 10, 0)
        owners = self.save_controller, self.refresher, self.file_watcher
        notices = *(each.notice for each in owners), self.autosave.offer, self.autosave.notice
        self.setCentralWidget(panel(column(self.problem, self.report, *notices, (self._pages, 1))))
        self.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, self.notes)
        self.setStatusBar(self.status)
        self.setAcceptDrops(True)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)

    def _commands(self) -> dict[str, dict[str, MenuCommand | QMenu]]:
        results, loader = self.page.results, self.loader
        self.recent, self.examples = QMenu("Open &recent", self), QMenu("&Examples", self)
        for example in EXAMPLES:
            self.examples.addAction(example.title, partial(loader.open_example, example.open))
        themes, group = QMenu("&Theme", self), QActionGroup(self)
        for choice in theme.CHOICES:
            action = themes.addAction(f"&{choice}", partial(self.set_theme, choice))
            group.addAction(action).setCheckable(True)
            action.setChecked(choice == self._theme)
        files = partial(open_dialogs.ask_for_files, self, self.open, or_project=True)
        link = partial(open_dialogs.ask_for_link, self, self.open)
        paste = partial(open_dialogs.paste, self, self.open)
        pages = {
            name: MenuCommand(f"{name} page", f"Ctrl+{at + 1}", partial(self.go_to, name))
            for at, name in enumerate(self.pages)
        }
        return {
            "&File": {
                "open": MenuCommand("&Open…", "Ctrl+O", files),
                "link": MenuCommand("Open a &link or FRED series…", "Ctrl+L", link),
                "recent": self.recent,
                "examples": self.examples,
                "save": MenuCommand("&Save", "Ctrl+S", self.save_controller.save),
                "save_as": MenuCommand("Save &as…", "Ctrl+Shift+S", self.save_controller.save_as),
                "refresh": MenuCommand("Re&fresh", "Ctrl+Shift+R", self.refresher.refresh),
                "export": MenuCommand("E&xport…", "Ctrl+E", self._export),
                "quit": MenuCommand("&Quit", "Ctrl+Q", self.close),
            },
            "&Edit": {
                "undo": MenuCommand("&Undo", "Ctrl+Z", self._undo),
                "redo": MenuCommand("&Redo", "Ctrl+Shift+Z; Ctrl+Y", self._redo),
                "paste": MenuCommand("&Paste a table", "Ctrl+V", paste),
                "auto": MenuCommand("&Automatic selection", "Ctrl+0", results.select_automatically),
                "all": MenuCommand("&Keep all networks", "Ctrl+K", results.keep_all),
                "menu": MenuCommand("&Menu of this plot or table", "Shift+F10", open_context_menu),
                "name": MenuCommand("&Name this run…", "Ctrl+M", self._name_run),
            },
            "&Run": {
                "run": MenuCommand("&Run", "F5; Ctrl+R", self._run),
                "morning": MenuCommand("&Morning run", "Ctrl+Shift+M", self._run_morning),
                "stop": MenuCommand("&Stop", "Esc", self._stop),
            },
            "&View": {
                **pages,
                "next": MenuCommand("Ne&xt tab", "Ctrl+Tab; Ctrl+PgDown", partial(self._turn, 1)),
                "previous": MenuCommand(
                    "&Previous tab", "Ctrl+Shift+Tab; Ctrl+PgUp", partial(self._turn, -1)
                ),
                "details": MenuCommand("Cluster &details", "Ctrl+D", results.show_details.toggle),
                "notes": MenuCommand("&Notes", "Ctrl+Shift+N", self.notes.toggle),
                "theme": themes,
            },
            "&Help": {
                "manual": MenuCommand("&Manual", "F1", self._show_manual),
                "tour": MenuCommand("Five-minute &tour", "", partial(show_manual, self, "tour.md")),
                "keys": MenuCommand("&Keys", "", partial(show_manual, self, "window.md")),
                "about": MenuCommand("&About", "", partial(about.show_about, self)),
            },
        }

    def go_to(self, name: str) -> None:
        """Show the page of this name."""
        self.tabs.setCurrentIndex(list(self.pages).index(name))

    def _turn(self, step: int) -> None:
        """Go to the next or the previous of the tabs within the page."""
        for tabs in self._pages.findChildren(QTabBar):
            if tabs.isVisible():
                shown = [at for at in range(tabs.count()) if tabs.isTabVisible(at)]
                tabs.setCurrentIndex(shown[(shown.index(tabs.currentIndex()) + step) % len(shown)])

    def set_theme(self, choice: str) -> None:
        """Switch to a theme, and remember it."""
        self._theme = choice
        QSettings().setValue("theme", choice)
        self._restyle()

    def _restyle(self) -> None:
        theme.apply_theme(self._theme)
        self.setStyleSheet(theme.style_sheet())
        colour_icons(self.commands)
        for plot in self.findChildren(Plot):
            plot.restyle()
        for page in self.pages.values():
            if hasattr(page, "restyle"):
                page.restyle()

    def _show_state(self) -> None:
        controller, loader, history = self.controller, self.loader, self.controller.history
        document, is_reading = controller.document, loader.jobs.is_busy
        names = list(self.pages)
        if loader.draft:  # nothing else makes sense until it is settled or cancelled
            self.go_to("Data")
        page = self.pages[names[self.tabs.currentIndex()]]
        self._pages.setCurrentWidget(page if document or loader.draft else self.start)
        is_running = page.jobs.is_busy if isinstance(page, Runner) else controller.activity
        self.tabs.setEnabled(not loader.draft)
        self.commands["tabs"].setVisible(bool(document or loader.draft))
        for name, is_enabled in {
            "undo": loader.draft or (history and (history.past or self.page.parameters.unapplied)),
            "redo": history and history.future,
            "run": document and not is_running and not loader.draft,
            "stop": controller.activity or is_reading or any(s.jobs.is_busy for s in self._runners),
            "morning": document and document.has_morning and not loader.draft,
            "export": (self.outlook.outlook if page is self.outlook else self.page.is_current)
            and not loader.draft,
            "refresh": document and not is_reading and not loader.draft,
            **dict.fromkeys(
                (*names, "save", "save_as", "notes", "name"), document and not loader.draft
            ),
            **dict.fromkeys(("next", "previous"), self._inner_tabs[page]),
            **dict.fromkeys(("auto", "all", "details"), page is self.page and self.page.is_current),
        }.items():
            self.commands[name].setEnabled(bool(is_enabled))
        self.problem.say(str(loader.error or ""))
        self.report.say("\n".join(dict.fromkeys(loader.report.split("\n"))))
        self.status.show_state()
        self.status.saved.setText(self.save_controller.state)
        self.setWindowTitle(self.save_controller.title)

    def _undo(self) -> None:
        """Take back what has not been applied yet, or else the last edit."""
        is_unapplied = self.loader.draft or self.loader.jobs.is_busy
        self.loader.stop()
        if self.page.parameters.unapplied:
            self.page.parameters.discard()
        elif not is_unapplied:
            self.save_controller.undo()

    def _redo(self) -> None:
        self.loader.stop()
        self.save_controller.redo()

    def _run(self) -> None:
        page = self._pages.currentWidget()
        (page if isinstance(page, Runner) else self.page).run()

    def _export(self) -> None:
        (self.outlook.export if self.outlook.isVisible() else self.export).open()

    def _run_morning(self) -> None:
        self.go_to("Desk")
        self.desk.run_morning()

    def _name_run(self) -> None:
        self.go_to("Models")
        self.models.runs.name.setFocus()

    def _show_backtest(self) -> None:
        self.go_to("Models")
        document = self.controller.document
        if document and not document.current_backtest and not self.models.jobs.is_busy:
            self.models.backtest()

    def _show_member(self, member: int) -> None:
        self.surface.show_member(member)
        self.go_to("Error surface")

    def _show_manual(self) -> None:
        page = self.tabs.tabText(self.tabs.currentIndex())
        show_manual(self, "tour.md" if self.start.isVisible() else CHAPTERS[page])

    def _stop(self) -> None:
        if self.loader.jobs.is_busy:
            self.loader.stop()
        for page in self._runners:
            page.stop()
        self.controller.stop()

    def open(self, chosen: list[Source]) -> None:
        """Open a project, or one or more sources of data."""
        if not any(each.text is None and is_project(each.location) for each in chosen):
            open_dialogs.ask_how_to_combine(
                self, chosen, lambda s: self.loader.open(Recipe(tuple(s)))
            )
        elif len(chosen) == 1:
            self.loader.open_project(Path(chosen[0].location))
        else:
            self.loader.refuse("A project cannot be combined with other files. Open it alone.")

    def _open_file(self, path: Path) -> None:
        self.open([Source(str(path))])

    def _opened(self, is_listed: bool) -> None:
        if is_listed or not self.desk.isVisible():  # the desk offers an example of its own
            document = self.controller.document
            has_outlook = not is_listed and document and document.outlook.plan.scenarios
            self.go_to("Outlook" if has_outlook else "Forecast")
        self.notes.show_if_any()
        if is_listed:
            self._remember()

    def _remember(self) -> None:
        history = self.controller.history
        assert history
        path, first = history.home.path, history.document.dataset.recipe.sources[0]
        open_dialogs.remember(Source(str(path)) if path else first)
        self._show_recent()

    def _show_recent(self) -> None:
        paths = open_dialogs.recent_files()
        self.recent.clear()
        self.recent.setEnabled(bool(paths))
        for path in paths:
            self.recent.addAction(menu_text(str(path)), partial(self._open_file, path))
        self.start.show_recent(paths)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.open([Source(u.toLocalFile()) for u in event.mimeData().urls() if u.isLocalFile()])

    def terminate(self) -> None:
        """Close without a question, and leave any unsaved work for the next start to recover."""
        self.keep_work()
        self.autosave.leave_autosave()
        self.save_controller.close()
        self.close()

    def keep_work(self) -> None:
        """Autosave at once, with what is still being typed, as the process may be about to end."""
        if field := QApplication.focusWidget():
            field.clearFocus()
        QApplication.sendPostedEvents()
        self.page.parameters.settle()
        self.autosave.keep_now()

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.save_controller.may_close():
            event.ignore()
            return
        QSettings().setValue("geometry", self.saveGeometry())
        self.export.hide()
        self.controller.fan_timer.stop()
        self.file_watcher.timer.stop()
        self.loader.jobs.close(wait=False)
        for jobs in self.findChildren(Jobs):
            if jobs is not self.loader.jobs:
                jobs.close()
        self.save_controller.close()
        self.autosave.close()
        self.controller.compiled.close()
