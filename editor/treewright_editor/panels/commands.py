"""The commands that lead into the panels."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from treewright.nodes import script_key
from treewright_editor.i18n import tr
from treewright_editor.panels.docked import Panels
from treewright_editor.shell import Command
from treewright_editor.shell.files.text_editor import choose_text_editor

if TYPE_CHECKING:
    from treewright_editor.shell import Shell


def panel_commands(shell: Shell, panels: Panels) -> list[Command]:
    workspace, refactor = shell.workspace, panels.refactor

    def has_tree() -> bool:
        return shell.document is not None

    def has_node() -> bool:
        return bool(panels.selected_type())

    def has_own_type() -> bool:
        return panels.selected_type() in workspace.project.types

    def has_type_in_file() -> bool:
        node_type = workspace.project.node_type(panels.selected_type())
        return bool(node_type and node_type.file)

    def can_become_type() -> object:
        current = shell.document.current if shell.document else None
        return workspace.folder is not None and current and script_key(current)

    def has_problems() -> bool:
        return bool(shell.project_check.problems)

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
            enabled=can_become_type,
        ),
        node(
            "types.edit",
            tr("Edit its type"),
            lambda: panels.focus("types", f"types.{panels.selected_type()}"),
            enabled=lambda: has_own_type() or has_type_in_file(),
            icon="edit",
        ),
        node(
            "types.open_file",
            tr("Open its Lua file"),
            panels.open_type_file,
            icon="code",
            enabled=has_type_in_file,
        ),
        find(
            "search.project",
            tr("Search the project"),
            partial(panels.focus, "search"),
            "Ctrl+Shift+F",
            lambda: has_tree() or workspace.folder is not None,
            icon="search",
        ),
        find(
            "search.replace",
            tr("Replace in the project"),
            panels.start_replacing,
            "Ctrl+Shift+H",
            lambda: has_tree() or workspace.folder is not None,
            icon="replace",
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
        change("project.text_editor", tr("Text editor…"), partial(choose_text_editor, shell)),
        change(
            "world.settings",
            tr("World settings…"),
            lambda: panels.project_settings.world_window.open_at(),
            enabled=lambda: bool(shell.world_check.declared),
        ),
    ]
