"""The main window. It only connects the workspace, the tabs, the docks and the commands."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import ClassVar

from PySide6.QtCore import QByteArray, QEvent, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QDockWidget, QMainWindow, QStackedWidget, QWidget

from treewright.problems import TreeError
from treewright_editor import courtesy, theme
from treewright_editor.document import Change, Document, Refused, Workspace
from treewright_editor.i18n import tr, tr_message, tr_problems
from treewright_editor.shell import standard_commands, style
from treewright_editor.shell.commands import Command, Commands
from treewright_editor.shell.dialogs import Dialogs
from treewright_editor.shell.docks import Docks
from treewright_editor.shell.files.browser import ProjectBrowser
from treewright_editor.shell.files.exporting import Exporting
from treewright_editor.shell.files.opening import Opening
from treewright_editor.shell.files.recovering import Recovering
from treewright_editor.shell.files.saving import Saving
from treewright_editor.shell.files.watching import Watching
from treewright_editor.shell.settings import Recent, open_settings
from treewright_editor.shell.status import Status
from treewright_editor.shell.tabs import Tabs, Trail
from treewright_editor.shell.toast import Toast
from treewright_editor.shell.welcome import Welcome

_CHECK_DELAY_MS = 200
_FIRST_SIZE = QSize(1920, 1080)
# Room for the title bar and border, whose size is unknown until the window is shown.
_FRAME = QSize(16, 48)


class Shell(QMainWindow):
    # These four are about the current document.
    document_changed = Signal(object)
    edited = Signal(object)
    selection_changed = Signal()
    problems_changed = Signal()
    project_changed = Signal()
    theme_changed = Signal()
    view_created = Signal(object, object)
    revealed = Signal(object, str, str, int)
    closing = Signal()
    _checked = Signal()

    # The open windows, which Python would otherwise collect.
    windows: ClassVar[list[Shell]] = []

    def __init__(self, another_window: Callable[[], Shell] | None = None) -> None:
        super().__init__()
        style.apply()
        self.windows.append(self)
        self.workspace = Workspace()
        self.settings = open_settings()
        self.recent = Recent(self.settings)
        self.dialogs = Dialogs(self)
        self.services: dict[str, object] = {}
        self.rename_tree: Callable[[Path, Path], object] = self.workspace.move_tree
        self._another_window = another_window or Shell
        self._drop_handlers: list[Callable[[list[Path]], bool]] = []
        self._followed: Document | None = None

        self.tabs = Tabs(self.workspace)
        self.docks = Docks(self)
        self.toolbar = self.addToolBar(tr("Toolbar"))
        self.toolbar.setObjectName("toolbar")
        self.toolbar.setMovable(False)
        self.toolbar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.toolbar.setIconSize(QSize(18, 18))
        self.commands = Commands(self, self.toolbar, self.tabs.views, self.report)
        self.opening = Opening(self)
        self.saving = Saving(self)
        self.exporting = Exporting(self)
        self.recovery = Recovering(self)
        self.watching = Watching(self)
        standard_commands.register(self)
        self.welcome = Welcome(self)
        self._centre = QStackedWidget()
        self._centre.addWidget(self.welcome)
        self._centre.addWidget(self.tabs)
        self.setCentralWidget(self._centre)
        self.toast = Toast(self._centre)
        self.status = Status(self)
        self.browser = ProjectBrowser(self)
        self.add_dock("project", tr("Project"), self.browser, "left_lower")
        self.setAcceptDrops(True)
        self._connect()

    def _connect(self) -> None:
        workspace = self.workspace
        workspace.current_changed.connect(self._on_current_changed)
        workspace.project_opened.connect(self._show_page)
        workspace.project_changed.connect(self.project_changed.emit)
        workspace.settled.connect(self._on_state_changed)
        workspace.settled.connect(courtesy.expect_painting)
        workspace.edited.connect(self._on_edited)
        workspace.problems_changed.connect(self._on_problems_changed)
        self._check_timer = QTimer(self, singleShot=True, interval=_CHECK_DELAY_MS)
        self._check_timer.timeout.connect(lambda: workspace.checker.start(self._checked.emit))
        workspace.checker.wanted.connect(self._check_timer.start)
        self._checked.connect(workspace.checker.finish, Qt.ConnectionType.QueuedConnection)
        self.tabs.close_requested.connect(self.saving.close)
        self.tabs.crumb_chosen.connect(self.go_up)
        self.tabs.view_created.connect(self.view_created)
        self.selection_changed.connect(self.commands.refresh)
        theme.signals.changed.connect(self.theme_changed)

    def finish_setup(self) -> None:
        """Once every feature is installed: puts the window as the user left it."""
        geometry, docks = self.settings.value("geometry"), self.settings.value("docks")
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            self.resize(_FIRST_SIZE.boundedTo(self.screen().availableSize() - _FRAME))
        if isinstance(docks, QByteArray):
            self.docks.remember(docks)
        self._show_page()

    def start(self, path: Path | None) -> None:
        """What follows the first showing of the first window."""
        self._centre.show()
        self.recovery.offer()
        if path is not None:
            shell = (
                self.new_window() if self.workspace.loaded and not self.workspace.belongs_here(path) else self
            )
            shell.open_path(path)

    def new_window(self) -> Shell:
        shell = self._another_window()
        shell.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        shell.move(self.x() + 32, self.y() + 32)
        shell.show()
        return shell

    @property
    def document(self) -> Document | None:
        return self.workspace.current

    @property
    def view(self) -> QWidget | None:
        return self.tabs.view_of(self.document)

    def view_of(self, document: Document) -> QWidget | None:
        return self.tabs.view_of(document)

    def set_view_factory(self, factory: Callable[[Document], QWidget]) -> None:
        self.tabs.view_factory = factory

    def add_dock(
        self, name: str, title: str, panel: QWidget | Callable[[], QWidget], area: str, visible: bool = True
    ) -> QDockWidget:
        """`panel` may be a function, which is called when the dock is first seen."""
        dock = self.docks.add(name, title, panel, area, visible)
        self.commands.add(
            Command(
                f"dock.{name}",
                title,
                lambda: self.docks.toggle(name),
                checked=lambda: not dock.isHidden(),
                menu=f"view/{tr('Panels')}",
                group="panels",
            )
        )
        return dock

    def dock(self, name: str) -> QDockWidget:
        return self.docks[name]

    def show_dock(self, name: str) -> None:
        self.docks.show(name)

    def add_drop_handler(self, handler: Callable[[list[Path]], bool]) -> None:
        """`handler` is offered the files dropped on the window, and returns whether it took them."""
        self._drop_handlers.append(handler)

    def notify(self, text: str, error: bool = False) -> None:
        self.toast.say(text, error)

    def report(self, error: BaseException) -> bool:
        """Tells the user of a refusal or a bad file. Returns false for anything else, which is a bug."""
        if isinstance(error, Refused):
            self.notify(str(error), error=True)
        elif isinstance(error, TreeError):
            self.dialogs.error("Treewright", tr_problems(error.problems))
        elif isinstance(error, OSError) and error.strerror:
            self.dialogs.error(
                "Treewright", ": ".join(map(str, filter(None, [error.filename, tr_message(error.strerror)])))
            )
        else:
            return False
        return True

    @contextmanager
    def reporting(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if not self.report(error):
                raise

    def open_path(self, path: Path) -> Document | None:
        """Opens a tree or a project, or says why not."""
        with self.reporting():
            return self.opening.open_path(Path(path))
        return None

    def open_sample(self, name: str, folder: Path) -> Document | None:
        return self.opening.create_project(folder, name)

    def reveal(self, where: Document | Path | str, node_id: str = "", field: str = "", line: int = 0) -> None:
        """Opens a tree (a string is its key), selects a node or frame, and lets the features show it."""
        workspace = self.workspace
        if not isinstance(where, Document):
            path = workspace.library.path(where) if isinstance(where, str) else where
            if path == workspace.project_file.path:
                self.revealed.emit(None, node_id, field, line)
                return
            self.opening.make_readable(path)
            where = workspace.document(path)
        document = workspace.show(where)
        if node_id in document:
            kind, _, rest = field.partition(".")
            number = rest.partition(".")[0]
            count = len(document.node(node_id).transitions)
            if kind == "transitions" and number.isdecimal() and 1 <= int(number) <= count:
                document.select_transition(node_id, int(number) - 1)
            else:
                document.select([node_id])
        elif document.frame(node_id):
            document.select([node_id])
        else:
            node_id = ""
        self.revealed.emit(document, node_id, field, line)

    def open_subtree(self, document: Document, node_id: str) -> Document | None:
        node = document.node(node_id)
        if not node.tree:
            raise Refused(tr("Select a subtree node that names a tree."))
        with self.reporting():
            trail = [*self.tabs.trail(document), (document, node_id)]
            path = self.workspace.subtree_path(document, node)
            self.opening.make_readable(path)
            inner = self.workspace.open(path)
            if all(outer is not inner for outer, _ in trail):
                self.tabs.set_trail(inner, trail)
            return inner
        return None

    def trail(self) -> Trail:
        """The trees that lead to the current one, each with its subtree node."""
        return self.tabs.trail(self.document)

    def go_up(self, place: int = -1) -> None:
        self.reveal(*self.trail()[place])

    def extract_subtree(self, document: Document, node_id: str) -> None:
        self.opening.extract_subtree(document, node_id)

    def _on_current_changed(self, document: Document | None) -> None:
        if self._followed is not None:
            self._followed.selection_changed.disconnect(self._on_selection_changed)
        self._followed = document
        if document is not None:
            document.selection_changed.connect(self._on_selection_changed)
        self._show_page()
        self.document_changed.emit(document)
        self.selection_changed.emit()
        self.problems_changed.emit()
        if view := self.view:
            view.setFocus()

    def _on_selection_changed(self) -> None:
        self.selection_changed.emit()

    def _on_edited(self, document: Document, change: Change) -> None:
        if document is self.document:
            self.edited.emit(change)

    def _on_problems_changed(self, document: Document) -> None:
        if document is self.document:
            self.problems_changed.emit()

    def _on_state_changed(self) -> None:
        self.status.refresh()
        standard_commands.relabel_history(self)
        self.commands.refresh()

    def _show_page(self) -> None:
        document, folder = self.document, self.workspace.folder
        self._centre.setCurrentWidget(self.tabs if document else self.welcome)
        self.docks.set_wanted(bool(document or folder))
        if start := (document.path.parent if document and document.path else folder):
            self.dialogs.start_folder = start
        self._on_state_changed()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        event.acceptProposedAction()
        # Later, so that a dialog does not hold up the program that the files were dragged from.
        QTimer.singleShot(0, self, lambda: self.take_files(paths))

    def take_files(self, paths: list[Path]) -> None:
        if not any(handler(paths) for handler in self._drop_handlers):
            for path in paths:
                self.open_path(path)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            self.watching.rescan_soon()
        super().changeEvent(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        if self in self.windows and not self.saving.may_drop_all():
            event.ignore()
        else:
            self.shut_down()

    def shut_down(self) -> None:
        """Stops all that the window runs, without asking."""
        if self not in self.windows:
            return
        self.windows.remove(self)
        self.opening.remember_tabs()
        self.settings.setValue("geometry", self.saveGeometry())
        if (docks := self.docks.state()) is not None:
            self.settings.setValue("docks", docks)
        self.closing.emit()
        self.settings.sync()
        self.watching.stop()
        self.exporting.wait()
        self.recovery.stop()
        self.workspace.checker.finish()
        self._check_timer.stop()
        self._check_timer.blockSignals(True)
