"""The main window. It gives a workbench the parts that open, save and watch files."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import ClassVar

from PySide6.QtCore import QByteArray, QEvent, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent

from treewright_editor.document import Document, Refused
from treewright_editor.i18n import tr
from treewright_editor.shell.files.browser import ProjectBrowser
from treewright_editor.shell.files.exporting import Exporting
from treewright_editor.shell.files.opening import Opening
from treewright_editor.shell.files.recovering import Recovering
from treewright_editor.shell.files.saving import Saving
from treewright_editor.shell.files.watching import Watching
from treewright_editor.shell.status import StatusBar
from treewright_editor.shell.tabs import Trail
from treewright_editor.shell.welcome import Welcome
from treewright_editor.shell.workbench import Workbench

_FIRST_SIZE = QSize(1920, 1080)
# Room for the title bar and border, whose size is unknown until the window is shown.
_FRAME = QSize(16, 48)


class Shell(Workbench):
    # The open windows, which Python would otherwise collect.
    windows: ClassVar[list[Shell]] = []

    def __init__(self, another_window: Callable[[], Shell]) -> None:
        super().__init__()
        self.windows.append(self)
        self._another_window = another_window
        self._drop_handlers: list[Callable[[list[Path]], bool]] = []
        self.watching = Watching(self)
        self.exporting = Exporting(self, self.reveal)
        self.saving = Saving(self, self.watching, self.exporting)
        self.opening = Opening(self, self.saving, self._raise_owner, lambda: self.new_window().opening)
        self.recovery = Recovering(self, lambda: self.new_window().recovery)
        self.welcome = Welcome(self, self.opening)
        self._centre.addWidget(self.welcome)
        self.status = StatusBar(self)
        self.browser = ProjectBrowser(self, self.opening)
        self.setAcceptDrops(True)
        self.workspace.front_changed.connect(self._show_page)
        self.workspace.project_opened.connect(self._show_page)
        self.workspace.settled.connect(self.status.refresh)
        self.tabs.close_requested.connect(self.saving.close)
        self.tabs.crumb_chosen.connect(self.go_up)
        self._relay_signals()

    def finish_setup(self) -> None:
        """Once every feature is installed: puts the window as the user left it."""
        geometry = self.settings.value("geometry")
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            self.resize(_FIRST_SIZE.boundedTo(self.screen().availableSize() - _FRAME))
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

    def add_drop_handler(self, handler: Callable[[list[Path]], bool]) -> None:
        """`handler` is offered the files dropped on the window, and returns whether it took them."""
        self._drop_handlers.append(handler)

    def _raise_owner(self, path: Path) -> Opening | None:
        """Brings up the window whose project has this file, if there is one."""
        for shell in self.windows:
            if shell.workspace.belongs_here(path):
                shell.activateWindow()
                return shell.opening
        return None

    def open_path(self, path: Path) -> Document | None:
        return self.opening.try_open(Path(path))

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
            if self.open_other(path, field):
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

    def _show_page(self, *_: object) -> None:
        file, folder = self.workspace.front, self.workspace.folder
        self._centre.setCurrentWidget(self.tabs if file else self.welcome)
        self.docks.set_wanted(bool(file or folder))
        if start := (file.path.parent if file and file.path else folder):
            self.dialogs.start_folder = start
        self.status.refresh()
        self.commands.refresh()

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
        self.docks.save()
        self.closing.emit()
        self.settings.sync()
        self.watching.stop()
        self.tree_check.stop()
        self.project_check.stop()
        self.exporting.wait()
        self.recovery.stop()
