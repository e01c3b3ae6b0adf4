"""The canvas's context menus, made from the registered commands."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu

from treewright_editor import icons
from treewright_editor.document import Document, edits
from treewright_editor.i18n import tr, translatable

if TYPE_CHECKING:
    from treewright_editor.shell import Shell

# A bar stands for a separator.
_FOR_NODES = """node.add node.add_after node.wrap node.change_type | node.rename node.precondition
    node.disable node.fold | state.transition state.first state.final | edit.cut edit.copy edit.paste
    edit.duplicate edit.delete node.dissolve node.detach | tree.open_subtree tree.inline tree.extract
    canvas.frame canvas.tidy_branch"""
_FOR_TRANSITIONS = "node.open node.rename | node.earlier node.later | edit.delete"
_FOR_FRAMES = "node.rename | edit.cut edit.copy edit.duplicate edit.delete"
_FOR_NOTHING = """node.add canvas.note canvas.frame edit.paste | edit.select_all canvas.unfold_all
    | canvas.tidy canvas.direction canvas.fit"""
_COLOURS = {
    "grey": translatable("Grey"),
    "red": translatable("Red"),
    "orange": translatable("Orange"),
    "yellow": translatable("Yellow"),
    "green": translatable("Green"),
    "teal": translatable("Teal"),
    "blue": translatable("Blue"),
    "purple": translatable("Purple"),
}


def fill(menu: QMenu, shell: Shell, document: Document) -> None:
    """With what applies to the selection."""
    if document.selected_transition:
        ids = _FOR_TRANSITIONS
    elif document.current:
        ids = _FOR_NODES + (" node.make_root" if document.is_loose(document.current.id) else "")
    else:
        ids = _FOR_FRAMES if document.selection else _FOR_NOTHING
    shell.commands.refresh()
    for command_id in ids.split():
        if command_id == "|":
            menu.addSeparator()
        elif command_id in shell.commands and shell.commands.is_enabled(command_id):
            menu.addAction(shell.commands.action(command_id))
    if ids == _FOR_FRAMES:
        menu.addSeparator()
        for colour, label in _COLOURS.items():
            menu.addAction(icons.icon("record", colour), tr(label), partial(_paint_frames, document, colour))


def _paint_frames(document: Document, colour: str) -> None:
    with document.step(tr("Edit frame")):
        for frame_id in document.selection:
            edits.set_frame(document, frame_id, colour=colour)
