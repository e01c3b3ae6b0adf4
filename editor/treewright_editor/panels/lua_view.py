"""The current tree's exported Lua, linked both ways with the selection."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QWidget

from treewright.problems import TreeError
from treewright_editor.document import Change, Document
from treewright_editor.i18n import tr
from treewright_editor.scripting.listing import Listing
from treewright_editor.widgets.buttons import tool_button
from treewright_editor.widgets.labels import wrapping_label
from treewright_editor.widgets.layouts import hbox, vbox

if TYPE_CHECKING:
    from treewright_editor.shell import Shell

_PAUSE_MS = 300
# A larger tree is exported only on request: doing it after each edit would be felt.
LIVE_NODES = 600


class LuaView(QWidget):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell = shell
        self._stale = True
        self._document: Document | None = None
        # For each line, the node of this document that it belongs to; a subtree's lines are its node's.
        self._owners: Sequence[str] = ()
        self._lines: dict[str, list[int]] = {}
        self._following = False
        self.listing = Listing()
        self.listing.setFrameShape(Listing.Shape.NoFrame)
        self.status = wrapping_label(role="caption")
        self.update_button = tool_button("reset", "", self.export, tr("Refresh"))
        self.copy_button = tool_button("copy", tr("Copy all"), self._copy)
        self.setFocusProxy(self.listing)
        bar = hbox(self.status, self.update_button, self.copy_button)
        bar.setStretchFactor(self.status, 1)
        bar.setContentsMargins(8, 0, 4, 0)
        self.setLayout(vbox(bar, self.listing))
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._catch_up)
        self.listing.cursorPositionChanged.connect(self._select_owner)
        shell.workspace.edited.connect(self._on_edited)
        shell.document_changed.connect(self._outdate)
        shell.project_changed.connect(self._outdate)
        shell.workspace.files_changed.connect(self._outdate)
        shell.selection_changed.connect(self._mark_selection)
        # Coming out from behind another dock's tab sends no show event.
        shell.dock("lua").visibilityChanged.connect(self._on_dock_shown)
        self.update_button.hide()
        self._pause.start(0)

    def _on_dock_shown(self, seen: bool) -> None:
        if seen:
            self._pause.start(0)

    def _on_edited(self, _document: Document, change: Change) -> None:
        if change.affects_behaviour:
            self._outdate()

    def _outdate(self, *_: object) -> None:
        self._stale = True
        if self._shell.document is not self._document:
            self._show("", [])
            self._document = self._shell.document
        self._pause.start(_PAUSE_MS)

    def _catch_up(self) -> None:
        if not self._shell.docks["lua"].is_in_front:
            return
        if not self._stale:
            self._mark_selection()
        elif self._size() <= LIVE_NODES:
            self.export()
        else:
            self._say(tr("This tree is large, so its Lua is made only when you ask."), can_update=True)

    def _size(self) -> int:
        document = self._shell.document
        if document is None or len(document) > LIVE_NODES:
            return len(document or ())
        try:
            trees = self._shell.workspace.bundle(document).trees.values()
        except TreeError:
            return 0
        return sum(1 for tree in trees for _ in tree.walk())

    def export(self) -> None:
        from treewright.exporting import export_bundle

        self._stale = False
        self._document = document = self._shell.document
        if document is None:
            self._say("")
            return
        try:
            export = export_bundle(self._shell.workspace.bundle(document))
        except TreeError as error:
            reason = tr("Cannot export: {reason}").format(reason=tr(error.problems[0].message))
            self._say(reason + ("  " + tr("This is the last Lua that worked.") if self._owners else ""))
            return
        # The first part of a key is the id of the outermost node, unless an id has a "/" of its own.
        outermost = [""]
        for node in export.nodes:
            outermost.append(node.id if node.key == node.id else outermost[node.parent])
        self._show(export.source, [outermost[index] for index in export.line_owners])
        self._say(tr("{count} lines. Click one to select its node.").format(count=len(self._owners)))
        self._mark_selection()

    def _say(self, text: str, can_update: bool = False) -> None:
        self.status.setText(text)
        self.update_button.setVisible(can_update)

    def _show(self, source: str, owners: list[str]) -> None:
        self._owners, self._lines = owners, {}
        for line, owner in enumerate(owners, 1):
            self._lines.setdefault(owner, []).append(line)
        if source != self.listing.source():
            self._following = True
            self.listing.show_source(source)
            self._following = False

    def _mark_selection(self) -> None:
        document = self._shell.document
        if not self.isVisible() or document is None or document is not self._document:
            return
        marked = {line: "accent" for node_id in document.selection for line in self._lines.get(node_id, ())}
        self.listing.mark_lines(marked)
        in_view = any(block.blockNumber() + 1 in marked for block, _ in self.listing.visible_blocks())
        if marked and not in_view and not self._following:
            self.listing.verticalScrollBar().setValue(max(_longest_run(sorted(marked)) - 2, 0))

    def _select_owner(self) -> None:
        document, line = self._shell.document, self.listing.textCursor().blockNumber()
        if self._following or document is None or line >= len(self._owners):
            return
        if self._owners[line] in document and not self.listing.textCursor().hasSelection():
            self._following = True
            try:
                self._shell.reveal(document, self._owners[line])
                self.listing.setFocus()
            finally:
                self._following = False

    def _copy(self) -> None:
        QApplication.clipboard().setText(self.listing.source())


def _longest_run(lines: list[int]) -> int:
    """Where the most lines in a row begin: a node also owns stray lines in the file's tables."""
    runs: dict[int, list[int]] = {}
    for place, line in enumerate(lines):
        runs.setdefault(line - place, []).append(line)
    return max(runs.values(), key=len)[0]
