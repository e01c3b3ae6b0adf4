"""The window without its handling of files: what the parts in `files/` and `help/` are given."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QDockWidget, QMainWindow, QStackedWidget, QWidget

from treewright.problems import TreeError
from treewright_editor import theme
from treewright_editor.document import Change, Document, Refused, Workspace
from treewright_editor.i18n import tr, tr_problems
from treewright_editor.shell import style
from treewright_editor.shell.background import Background
from treewright_editor.shell.checking import ProjectCheck, TreeCheck, WorldCheck
from treewright_editor.shell.commands import Commands
from treewright_editor.shell.dialogs import Dialogs
from treewright_editor.shell.docking.docks import Docks
from treewright_editor.shell.settings import Recent, open_settings
from treewright_editor.shell.tabs import Tabs
from treewright_editor.shell.toast import Toast


class Workbench(QMainWindow):
    # These four are about the current document.
    document_changed = Signal(object)
    edited = Signal(object)
    selection_changed = Signal()
    problems_changed = Signal()
    project_changed = Signal()
    theme_changed = Signal()
    revealed = Signal(object, str, str, int)
    closing = Signal()

    def __init__(self) -> None:
        super().__init__()
        style.apply()
        self.workspace = Workspace()
        self.settings = open_settings()
        self.recent = Recent(self.settings)
        self.dialogs = Dialogs(self)
        # Checks and backups share this worker. Work that may take long has one of its own.
        self.background = Background(self)
        self.tree_check = TreeCheck(self.workspace, self.background)
        self.world_check = WorldCheck(self.workspace, self)
        self.project_check = ProjectCheck(self.workspace, self.world_check, self)
        # The panels put a function here that also mends the references to the tree.
        self.rename_tree: Callable[[Path, Path], object] = self.workspace.move_tree
        # Each shows a file that is no tree in a tab, at a place in it, and returns whether it was its kind.
        self.openers: list[Callable[[Path, str], bool]] = []
        self._followed: Document | None = None

        self.tabs = Tabs(self.workspace)
        self.docks = Docks(self, self.settings)
        self.toolbar = self.addToolBar(tr("Toolbar"))
        self.toolbar.setObjectName("toolbar")
        self.toolbar.setMovable(False)
        self.toolbar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.toolbar.setIconSize(QSize(18, 18))
        self.commands = Commands(self, self.toolbar, self.tabs.views, self.report)
        self._centre = QStackedWidget()
        self._centre.addWidget(self.tabs)
        self.setCentralWidget(self._centre)
        self.toast = Toast(self._centre)

    def _relay_signals(self) -> None:
        """Call this after connecting whatever must hear of a change before the features do."""
        workspace = self.workspace
        workspace.current_changed.connect(self._on_current_changed)
        workspace.project_changed.connect(self.project_changed.emit)
        workspace.settled.connect(self.commands.refresh)
        workspace.edited.connect(self._on_edited)
        workspace.problems_changed.connect(self._on_problems_changed)
        self.world_check.changed.connect(self.problems_changed)
        self.project_check.changed.connect(lambda: self.tabs.mark(self.project_check.marks))
        self.selection_changed.connect(self.commands.refresh)
        theme.signals.changed.connect(self.theme_changed)

    @property
    def document(self) -> Document | None:
        return self.workspace.current

    @property
    def view(self) -> QWidget | None:
        return self.tabs.view_of(self.document)

    def view_of(self, document: Document) -> QWidget | None:
        return self.tabs.view_of(document)

    def set_view_factory(self, factory: Callable[[Document], QWidget]) -> None:
        self.tabs.view_factories[Document] = factory

    def open_other(self, path: Path, place: str = "") -> bool:
        """False unless a feature shows this file, which is then no tree."""
        return any(opener(path, place) for opener in self.openers)

    def add_dock(
        self, name: str, title: str, panel: QWidget | Callable[[], QWidget], area: str, visible: bool = True
    ) -> QDockWidget:
        """`panel` may be a function, which is called when the dock is first seen."""
        dock = self.docks.add(name, title, panel, area, visible)
        add = self.commands.adder(f"view/{tr('Panels')}", "panels")
        add(f"dock.{name}", title, lambda: self.docks.toggle(name), checked=lambda: not dock.isHidden())
        return dock

    def dock(self, name: str) -> QDockWidget:
        return self.docks[name]

    def show_dock(self, name: str, least_height: int = 0) -> None:
        self.docks.show(name, least_height)

    def notify(self, text: str, error: bool = False) -> None:
        self.toast.say(text, error)

    def report(self, error: BaseException) -> bool:
        """Tells the user of a refusal or a bad file. Returns false for anything else, which is a bug."""
        if isinstance(error, Refused):
            self.notify(tr(str(error)), error=True)
        elif isinstance(error, TreeError):
            self.dialogs.error("Treewright", tr_problems(error.problems))
        elif isinstance(error, OSError) and error.strerror:
            place = f"{error.filename}: " if error.filename else ""
            self.dialogs.error("Treewright", place + tr(error.strerror))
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

    def _on_current_changed(self, document: Document | None) -> None:
        if self._followed is not None:
            self._followed.selection_changed.disconnect(self._on_selection_changed)
        self._followed = document
        if document is not None:
            document.selection_changed.connect(self._on_selection_changed)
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
