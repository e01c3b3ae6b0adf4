"""Gives the window its canvas, its palette and the commands that act on nodes."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, TypeAlias

from PySide6.QtCore import QObject, QPoint, QPointF, Qt, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMenu

from treewright.nodes import runs_tree
from treewright.problems import Problem
from treewright_editor.canvas import commands
from treewright_editor.canvas.editing import targets
from treewright_editor.canvas.editing.catalogue import Entry
from treewright_editor.canvas.layout.make_room import RoomMaker
from treewright_editor.canvas.view import CanvasView
from treewright_editor.canvas.widgets import menus
from treewright_editor.canvas.widgets.palette import Palette
from treewright_editor.document import Document
from treewright_editor.i18n import tr
from treewright_editor.shell.commands import Command

if TYPE_CHECKING:
    from treewright_editor.shell import Shell

# Is given a context menu, its document, and the id of the node under the pointer, if any.
MenuExtension: TypeAlias = Callable[[QMenu, Document, str | None], object]


class Canvases(QObject):
    """What all the canvases of one window share."""

    activated = Signal(object, str)
    transition_activated = Signal(object, str, int)

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._shell = shell
        self._found: list[Problem] = []
        self.menu_extensions: list[MenuExtension] = []
        self.palette = Palette(lambda: shell.workspace.project)

    def join(self) -> None:
        shell = self._shell
        shell.set_view_factory(self._create_view)
        shell.add_dock("palette", tr("Nodes"), self.palette, "left")
        shell.workspace.history.finishing.append(RoomMaker())
        commands.register(shell)
        for option, label, key in (
            ("minimap", tr("Minimap"), "Ctrl+Shift+M"),
            ("animation", tr("Animation"), ""),
        ):
            toggle, is_on = partial(self._toggle, option), partial(self._is_on, option)
            shell.commands.add(
                Command(f"canvas.{option}", label, toggle, key, checked=is_on, menu="view", group="zoom")
            )
        shell.project_changed.connect(self._on_project_changed)
        shell.workspace.project_opened.connect(lambda: self.palette.field.clear())
        shell.revealed.connect(self._on_revealed)
        shell.workspace.problems_changed.connect(self._show_problems)
        shell.document_changed.connect(self._show_found)
        self.palette.chosen.connect(self._add)
        self.palette.list.dragged.connect(self._carry)
        self.palette.list.dropped.connect(self._drop)
        self.palette.list.abandoned.connect(self._abandon)

    def _views(self) -> list[CanvasView]:
        views = map(self._shell.view_of, self._shell.workspace.documents)
        return [view for view in views if isinstance(view, CanvasView)]

    def _create_view(self, document: Document) -> CanvasView:
        view = CanvasView(document)
        view.set_options(self._is_on("minimap"), self._is_on("animation"))
        view.prompts.trees = partial(self._shell.workspace.references_from, document)
        view.activated.connect(self._on_activated)
        view.transition_activated.connect(self._on_transition_activated)
        view.menu_requested.connect(self._show_menu)
        view.refused.connect(self._on_refused)
        return view

    def _is_on(self, option: str) -> bool:
        return self._shell.settings.value(f"canvas/{option}", "on") != "off"

    def _toggle(self, option: str) -> None:
        self._shell.settings.setValue(f"canvas/{option}", "off" if self._is_on(option) else "on")
        for view in self._views():
            view.set_options(self._is_on("minimap"), self._is_on("animation"))

    def _on_project_changed(self) -> None:
        self.palette.refresh()
        for view in self._views():
            view.follow_project()

    def _on_revealed(self, document: Document | None, node_id: str, _field: str, _line: int) -> None:
        if document and isinstance(view := self._shell.view_of(document), CanvasView):
            view.reveal(node_id, readable=True)

    def _show_problems(self, document: Document) -> None:
        if isinstance(view := self._shell.view_of(document), CanvasView):
            own = self._shell.workspace.own_problems(document)
            key = self._shell.workspace.key(document)
            found = [each for each in self._found if each.file == key]
            view.show_problems([*(problem for problems in own.values() for problem in problems), *found])

    def _show_found(self, document: Document | None) -> None:
        if document is not None and self._found:
            self._show_problems(document)

    def mark_found(self, found: list[Problem]) -> None:
        """Marks these on their cards too, beside what the checks say."""
        if found != self._found:
            self._found = found
            for document in self._shell.workspace.documents:
                self._show_problems(document)

    def _on_refused(self, reason: str) -> None:
        self._shell.notify(reason, error=True)

    def _on_activated(self, node_id: str) -> None:
        document = self._shell.document
        assert document is not None
        if runs_tree(document.node(node_id)) and document.node(node_id).tree:
            self._shell.commands.run("tree.open_subtree")
        else:
            self.activated.emit(document, node_id)

    def _on_transition_activated(self, machine_id: str, index: int) -> None:
        self.transition_activated.emit(self._shell.document, machine_id, index)

    def _show_menu(self, at: QPoint) -> None:
        document = self._shell.document
        assert document is not None
        menu = QMenu(self._shell)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menus.fill(menu, self._shell, document)
        node = None if document.selected_transition else document.current
        for extend in self.menu_extensions:
            extend(menu, document, node.id if node else None)
        menu.popup(at)

    def _add(self, entry: Entry) -> None:
        if view := commands.current_view(self._shell):
            with view.guarded():
                view.editing.add(entry, targets.for_selection(view.sheet))
            view.reveal_selection()
            view.setFocus()

    def _carry(self, entry: Entry, at: QPoint) -> None:
        if view := commands.current_view(self._shell):
            pixel = view.viewport().mapFromGlobal(at)
            if view.viewport().rect().contains(pixel):
                view.pointer.carry(entry, QPointF(pixel), QGuiApplication.keyboardModifiers())
            else:
                view.pointer.cancel()

    def _drop(self, entry: Entry, at: QPoint) -> None:
        self._carry(entry, at)
        if (view := commands.current_view(self._shell)) and view.pointer.gesture:
            view.pointer.finish()
            view.setFocus()

    def _abandon(self) -> None:
        if view := commands.current_view(self._shell):
            view.pointer.cancel()


def install(shell: Shell) -> Canvases:
    canvases = Canvases(shell)
    canvases.join()
    return canvases
