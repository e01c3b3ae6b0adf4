"""Adds the panels and their commands to the window."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QMenu

from treewright_editor.canvas.feature import Canvases
from treewright_editor.document import Document
from treewright_editor.i18n import tr
from treewright_editor.panels.commands import panel_commands
from treewright_editor.panels.docked import Panels
from treewright_editor.panels.stepping_aside import SteppingAside

if TYPE_CHECKING:
    from treewright_editor.shell import Shell


class _EscapeToCanvas(QObject):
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
    escape = _EscapeToCanvas(shell)
    for name, title, area, visible in (
        ("inspector", tr("Inspector"), "right", True),
        ("types", tr("Types"), "right", True),
        ("project_settings", tr("Settings"), "right", True),
        ("blackboard", tr("Blackboard"), "right_lower", True),
        ("params", tr("Parameters"), "right_lower", True),
        ("handlers", tr("Handlers"), "right_lower", True),
        ("problems", tr("Problems"), "bottom", True),
        ("search", tr("Search"), "bottom", False),
        ("lua", "Lua", "beside", False),
    ):
        shell.add_dock(name, title, partial(getattr, panels, name), area, visible).installEventFilter(escape)
    SteppingAside(shell)
    for command in panel_commands(shell, panels):
        shell.commands.add(command)
    shell.rename_tree = panels.refactor.rename_tree
    shell.revealed.connect(panels.on_revealed)
    shell.project_check.changed.connect(panels.count_problems)
    canvases.activated.connect(panels.on_activated)
    canvases.transition_activated.connect(panels.on_transition_activated)

    def add_entries(menu: QMenu, _document: Document, node_id: str | None) -> None:
        actions = map(shell.commands.action, ("refactor.make_type", "types.edit", "search.uses"))
        if node_id is not None:
            menu.addSeparator()
            menu.addActions([action for action in actions if action.isEnabled()])

    canvases.menu_extensions.append(add_entries)
    return panels
