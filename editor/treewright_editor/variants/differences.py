"""The inspector's list of what a variant changes in the selected node, or in the whole tree."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QWidget

from treewright.files import tree_stem
from treewright_editor import theme
from treewright_editor.document import Document, variants
from treewright_editor.i18n import tr
from treewright_editor.shell import Shell
from treewright_editor.widgets.buttons import tool_button
from treewright_editor.widgets.labels import wrapping_label
from treewright_editor.widgets.layouts import hbox, vbox

_MOST_LINES = 40


class _Line(NamedTuple):
    text: str
    colour: str
    # Each button's icon, its words and what it does.
    buttons: list[tuple[str, str, Callable[[], object]]]


class Differences(QWidget):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell = shell
        self._box = vbox(gap=2)
        self.setLayout(self._box)
        self.rows: list[QWidget] = []
        self._shown: object = None

    def refresh(self) -> None:
        document = self._shell.document
        lines = list(self._lines(document))[:_MOST_LINES] if document and document.variant else []
        shown = document, document and document.selection, [line[:2] for line in lines], theme.is_dark()
        if shown != self._shown:
            self._shown = shown
            for row in self.rows:
                row.hide()
                row.deleteLater()
            self.rows = list(map(self._row, lines))
        self.setVisible(bool(lines))

    def _row(self, line: _Line) -> QWidget:
        row, label = QWidget(), wrapping_label(line.text)
        label.setStyleSheet(f"color: {theme.hex_colour(line.colour)};")
        buttons = [tool_button(icon, tip, partial(self._run, run)) for icon, tip, run in line.buttons]
        row.setLayout(hbox(label, *buttons, grow=label))
        self._box.addWidget(row)
        return row

    def _run(self, run: Callable[[], object]) -> None:
        with self._shell.reporting():
            run()

    def _lines(self, document: Document) -> Iterator[_Line]:
        workspace, node = self._shell.workspace, document.current
        base = workspace.base_of(workspace.path_of(document))
        assert base is not None and document.tree.origin is not None
        revert, move = tr("Revert to the base"), tr("Move to the base")
        key = node.id if node else variants.TREE
        kind = variants.kinds(document).get(key, "")
        heading = {
            "": tr("A variant of {base}"),
            "inherited": tr("Inherited from {base}"),
            "changed": tr("Changed from {base}"),
            "added": tr("Added to {base}"),
        }[kind].format(base=tree_stem(base))
        if kind in ("changed", "added"):
            hand_over = partial(variants.move_node_to_base, workspace, document, key)
            take_back = partial(variants.revert_node, document, key)
            yield _Line(heading, kind, [("undo", revert, take_back), ("up", move, hand_over)])
        else:
            yield _Line(
                heading, "caption", [("open", tr("Open the base"), partial(self._shell.reveal, base, key))]
            )
        for field, reason in variants.unsettled(document):
            drop = partial(variants.settle, document, field)
            yield _Line(tr(reason), "error", [("delete", tr("Drop the change"), drop)])
        for field in variants.changed_fields(document, key):
            take_back = partial(variants.revert_field, document, key, field)
            hand_over = partial(variants.move_field_to_base, workspace, document, key, field)
            yield _Line(f"~ {field}", "changed", [("undo", revert, take_back), ("up", move, hand_over)])
        children = {
            child.id for each in document.tree.origin.base.walk() if each.id == key for child in each.children
        }
        for lost in variants.removed(document):
            if node is None or lost.id in children:
                restore = partial(variants.restore, document, lost.id)
                hand_over = partial(variants.move_node_to_base, workspace, document, lost.id)
                buttons: list[tuple[str, str, Callable[[], object]]]
                buttons = [("undo", tr("Restore node"), restore), ("up", move, hand_over)]
                yield _Line(tr("Removed: {node}").format(node=lost.label), "removed", buttons)
