"""Gives the window its canvas, its palette and the commands that act on nodes."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeAlias

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMenu

from treewright_editor.canvas.catalogue import Entry
from treewright_editor.canvas.marks import marks_of
from treewright_editor.canvas.palette import Palette
from treewright_editor.canvas.view import CanvasView
from treewright_editor.document import Document, edits
from treewright_editor.i18n import tr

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
        self.menu_extensions: list[MenuExtension] = []
        self.palette = Palette(lambda: shell.workspace.project)

    def join(self) -> None:
        shell = self._shell
        shell.set_view_factory(CanvasView)
        shell.add_dock("palette", tr("Nodes"), self.palette, "left")
        shell.project_changed.connect(self.palette.refresh)
        shell.workspace.problems_changed.connect(self._mark_problems)
        self.palette.chosen.connect(self._add)

    def _add(self, entry: Entry) -> None:
        if document := self._shell.document:
            edits.add(document, entry.node_type.name, document.current and document.current.id)

    def _mark_problems(self, document: Document) -> None:
        own = self._shell.workspace.own_problems(document)
        marks_of(document).set_problems(problem for problems in own.values() for problem in problems)


def signals_of(shell: Shell) -> Canvases:
    canvases = shell.services.get("canvas")
    if not isinstance(canvases, Canvases):
        canvases = shell.services["canvas"] = Canvases(shell)
    return canvases


def add_menu_entries(shell: Shell, extend: MenuExtension) -> None:
    signals_of(shell).menu_extensions.append(extend)


def install(shell: Shell) -> None:
    signals_of(shell).join()
