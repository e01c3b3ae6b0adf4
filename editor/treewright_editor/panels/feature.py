"""Adds the panels and their commands to the window."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QMenu

from treewright.refactoring import PROJECT, Hit, Sources
from treewright_editor.canvas.feature import Canvases
from treewright_editor.document import Document
from treewright_editor.i18n import tr
from treewright_editor.panels.search.refactor import Refactor
from treewright_editor.panels.search.results import Place
from treewright_editor.shell import Command

if TYPE_CHECKING:
    from treewright_editor.panels.inspector.panel import Inspector
    from treewright_editor.panels.inspector.tree_data import TreeDataPanel
    from treewright_editor.panels.lua_view import LuaView
    from treewright_editor.panels.problems import ProblemsPanel
    from treewright_editor.panels.project.settings_panel import ProjectPanel
    from treewright_editor.panels.project.types_panel import TypesPanel
    from treewright_editor.panels.search.panel import SearchPanel
    from treewright_editor.shell import Shell


class Panels(QObject):
    """Each panel is imported and made when it is first needed, and its dock has its name."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._shell = shell
        self.refactor = Refactor(shell, self._show_uses)

    @cached_property
    def inspector(self) -> Inspector:
        from treewright_editor.panels.inspector.panel import Inspector

        return Inspector(self._shell)

    @cached_property
    def blackboard(self) -> TreeDataPanel:
        from treewright_editor.panels.inspector.tree_data import blackboard_panel

        return blackboard_panel(self._shell, self.refactor)

    @cached_property
    def params(self) -> TreeDataPanel:
        from treewright_editor.panels.inspector.tree_data import parameters_panel

        return parameters_panel(self._shell, self.refactor)

    @cached_property
    def handlers(self) -> TreeDataPanel:
        from treewright_editor.panels.inspector.tree_data import handlers_panel

        return handlers_panel(self._shell, self.refactor)

    @cached_property
    def types(self) -> TypesPanel:
        from treewright_editor.panels.project.types_panel import TypesPanel

        return TypesPanel(self._shell, self.refactor)

    @cached_property
    def project_settings(self) -> ProjectPanel:
        from treewright_editor.panels.project.settings_panel import ProjectPanel

        return ProjectPanel(self._shell, self.refactor)

    @cached_property
    def problems(self) -> ProblemsPanel:
        from treewright_editor.panels.problems import ProblemsPanel

        return ProblemsPanel(self._shell, self.go)

    @cached_property
    def search(self) -> SearchPanel:
        from treewright_editor.panels.search.panel import SearchPanel

        return SearchPanel(self._shell, self.go)

    @cached_property
    def lua(self) -> LuaView:
        from treewright_editor.panels.lua_view import LuaView

        return LuaView(self._shell)

    def focus(self, panel: str, *where: str | int) -> None:
        self._shell.show_dock(panel)
        getattr(self, panel).focus(*where)

    def go(self, place: Place) -> None:
        project = self._shell.workspace.project
        if place.file == PROJECT:
            is_type = place.field.startswith("types.") and all(
                key != place.field for key, _ in project.unread
            )
            self.focus("types" if is_type else "project_settings", place.field, place.line)
        elif module := next((name for name, each in project.modules.items() if each.path == place.file), ""):
            self.focus("project_settings", f"modules.{module}")
        elif place.file.lower().endswith((".lua", ".lua.txt", ".py", ".scenario.json")):
            QApplication.clipboard().setText(f"{self._shell.workspace.library.path(place.file)}:{place.line}")
            self._shell.notify(tr("This file is for a text editor. Its path and line are on the clipboard."))
        else:
            self._shell.reveal(*place)

    def on_revealed(self, document: Document | None, node_id: str, field: str, line: int) -> None:
        if document is None:
            self.go(Place(PROJECT, "", field, line))
        if document is None or not field:
            return
        section, _, rest = field.partition(".")
        if section == "type" and rest and node_id:
            self.focus("types", f"types.{document.node(node_id).type}.{rest}", line)
            return
        if not node_id:
            document.select([])
        is_unread = any(key == field for key, _ in document.tree.unread)
        if not node_id and not is_unread and section in ("blackboard", "params", "handlers"):
            self.focus(section, field, line)
        else:
            self.focus("inspector", field, line)

    def on_activated(self, document: Document, node_id: str) -> None:
        if document is self._shell.document and document.node(node_id).type != "subtree":
            self.focus("inspector")

    def on_transition_activated(self, _document: Document, _machine_id: str, index: int) -> None:
        self.focus("inspector", f"transitions.{index + 1}")

    def count_problems(self, *_: object) -> None:
        count = len(self._shell.shown_problems())
        self._shell.dock("problems").setWindowTitle(tr("Problems") + (f" ({count})" if count else ""))
        self._shell.commands.refresh()

    def step_problem(self, by: int) -> None:
        self._shell.show_dock("problems")
        self.problems.refresh()
        self.problems.results.step(by)

    def selected_type(self) -> str:
        node = self._shell.document.current if self._shell.document else None
        return node.type if node else ""

    def find_uses(self) -> None:
        """Of the selected node's subtree or type; with no node selected, of the tree."""
        workspace, document = self._shell.workspace, self._shell.document
        assert document is not None
        node = document.current
        if node is None or node.tree:
            self.refactor.find_tree(
                workspace.key(workspace.subtree_path(document, node) if node else document)
            )
        else:
            self.refactor.find_type(node.type)

    def make_type(self) -> None:
        if name := self.refactor.make_type():
            self.focus("types", f"types.{name}")

    def _show_uses(self, title: str, find: Callable[[Sources], list[Hit]]) -> None:
        self._shell.show_dock("search")
        self.search.show_uses(title, find)


class _WayBack(QObject):
    """An Escape that no field has used gives the keyboard back to the canvas."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._shell = shell

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        is_escape = isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape
        if is_escape and event.type() == QEvent.Type.KeyPress and (view := self._shell.view):
            view.activateWindow()
            view.setFocus()
            return True
        return False


def install(shell: Shell, canvases: Canvases) -> Panels:
    panels = Panels(shell)
    way_back = _WayBack(shell)
    for name, title, area, visible in (
        ("inspector", tr("Inspector"), "right", True),
        ("types", tr("Types"), "right", True),
        ("project_settings", tr("Settings"), "right", True),
        ("blackboard", tr("Blackboard"), "right_lower", True),
        ("params", tr("Parameters"), "right_lower", True),
        ("handlers", tr("Handlers"), "right_lower", True),
        ("problems", tr("Problems"), "bottom", True),
        ("search", tr("Search"), "bottom", True),
        ("lua", "Lua", "beside", False),
    ):
        shell.add_dock(name, title, partial(getattr, panels, name), area, visible).installEventFilter(
            way_back
        )
    for command in _commands(shell, panels):
        shell.commands.add(command)
    shell.rename_tree = panels.refactor.rename_tree
    shell.revealed.connect(panels.on_revealed)
    shell.problems_changed.connect(panels.count_problems)
    shell.document_changed.connect(panels.count_problems)
    canvases.activated.connect(panels.on_activated)
    canvases.transition_activated.connect(panels.on_transition_activated)

    def add_entries(menu: QMenu, _document: Document, node_id: str | None) -> None:
        actions = map(shell.commands.action, ("refactor.make_type", "types.edit", "search.uses"))
        if node_id is not None:
            menu.addSeparator()
            menu.addActions([action for action in actions if action.isEnabled()])

    canvases.menu_extensions.append(add_entries)
    return panels


def _commands(shell: Shell, panels: Panels) -> list[Command]:
    workspace, refactor = shell.workspace, panels.refactor

    def has_tree() -> bool:
        return shell.document is not None

    def has_node() -> bool:
        return bool(panels.selected_type())

    def has_own_type() -> bool:
        return panels.selected_type() in workspace.project.types

    def has_problems() -> bool:
        return bool(shell.shown_problems())

    node = partial(Command, menu="node", group="inspect")
    find = partial(Command, menu="project", group="search")
    change = partial(Command, menu="project", group="refactor")
    return [
        node("inspector.focus", tr("Edit name"), partial(panels.focus, "inspector", "name"), "", has_node),
        node(
            "inspector.precondition",
            tr("Edit precondition"),
            partial(panels.focus, "inspector", "precondition"),
            "Ctrl+Shift+K",
            has_node,
        ),
        node(
            "refactor.make_type",
            tr("Make this a type…"),
            panels.make_type,
            icon="types",
            enabled=lambda: (
                workspace.folder is not None and panels.selected_type() in ("action", "condition")
            ),
        ),
        node(
            "types.edit",
            tr("Edit its type"),
            lambda: panels.focus("types", f"types.{panels.selected_type()}"),
            enabled=has_own_type,
            icon="edit",
        ),
        find(
            "search.project",
            tr("Search the project"),
            partial(panels.focus, "search"),
            "Ctrl+Shift+F",
            lambda: has_tree() or workspace.folder is not None,
            icon="search",
        ),
        Command(
            "lua.show",
            tr("Show the exported Lua"),
            partial(shell.show_dock, "lua"),
            "Ctrl+Shift+X",
            has_tree,
            menu="project",
            group="search",
            icon="code",
            toolbar=True,
        ),
        find("search.uses", tr("Find uses"), panels.find_uses, "Ctrl+Shift+U", has_tree),
        find("problems.next", tr("Next problem"), partial(panels.step_problem, 1), "F4", has_problems),
        find(
            "problems.previous",
            tr("Previous problem"),
            partial(panels.step_problem, -1),
            "Shift+F4",
            has_problems,
        ),
        change(
            "refactor.rename_tree",
            tr("Rename tree…"),
            refactor.ask_rename_tree,
            icon="rename",
            enabled=lambda: shell.document is not None and shell.document.path is not None,
        ),
        change(
            "refactor.rename_type",
            tr("Rename type…"),
            lambda: refactor.ask_rename_type(panels.selected_type()),
            enabled=has_own_type,
        ),
        change(
            "project.settings",
            tr("Project settings"),
            partial(panels.focus, "project_settings"),
            enabled=lambda: workspace.folder is not None,
            icon="settings",
        ),
    ]
