"""The panels of one window, and which of them shows a given field."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication

from treewright.model import TRIAL_SUFFIX
from treewright.nodes import runs_tree
from treewright.refactoring import PROJECT, Hit, Sources
from treewright_editor.document import Document
from treewright_editor.i18n import tr
from treewright_editor.panels.results import Destination
from treewright_editor.panels.search.refactor import Refactor
from treewright_editor.shell.files.text_editor import open_in_text_editor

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

    def go(self, place: Destination) -> None:
        project = self._shell.workspace.project
        if place.file == PROJECT:
            is_type = place.field.startswith("types.") and all(
                key != place.field for key, _ in project.unread
            )
            self.focus("types" if is_type else "project_settings", place.field, place.line)
        elif module := next((name for name, each in project.modules.items() if each.path == place.file), ""):
            self.focus("project_settings", f"modules.{module}")
        elif place.file in project.from_lua.sources:
            open_in_text_editor(self._shell, self._shell.workspace.library.path(place.file), place.line)
        elif place.file.lower().endswith(TRIAL_SUFFIX) and project.world and not place.line:
            self._shell.reveal(*place)
        elif place.file.lower().endswith((".lua", ".lua.txt", ".py", ".scenario.json", TRIAL_SUFFIX)):
            QApplication.clipboard().setText(f"{self._shell.workspace.library.path(place.file)}:{place.line}")
            self._shell.notify(tr("This file is for a text editor. Its path and line are on the clipboard."))
        else:
            self._shell.reveal(*place)

    def open_type_file(self) -> None:
        self.types.choose(self.selected_type())
        self.types.open_file()

    def on_revealed(self, document: Document | None, node_id: str, field: str, line: int) -> None:
        if document is None:
            self.go(Destination(PROJECT, "", field, line))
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
        if document is self._shell.document and not runs_tree(document.node(node_id)):
            self.focus("inspector")

    def on_transition_activated(self, _document: Document, _machine_id: str, index: int) -> None:
        self.focus("inspector", f"transitions.{index + 1}")

    def count_problems(self, *_: object) -> None:
        count = len(self._shell.project_check.problems)
        self._shell.dock("problems").setWindowTitle(tr("Problems") + (f" ({count})" if count else ""))
        self._shell.commands.refresh()

    def step_problem(self, by: int) -> None:
        self._shell.show_dock("problems")
        self.problems.step(by)

    def start_replacing(self) -> None:
        self._shell.show_dock("search")
        self.search.start_replacing()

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
