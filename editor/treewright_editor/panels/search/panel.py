"""Search across the project, which also lists the uses of a key, a type or a tree."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QLineEdit, QToolButton, QWidget

from treewright.refactoring import Hit, Sources
from treewright.refactoring.replacing import Replacement, matching
from treewright.rosters import load_rosters
from treewright_editor import theme
from treewright_editor.canvas.layout.faces import titles_finder
from treewright_editor.document import Change, Document
from treewright_editor.document.renames import read_sources
from treewright_editor.i18n import tr
from treewright_editor.icons import icon
from treewright_editor.panels.results import Destination, Results
from treewright_editor.panels.search.replace import ReplaceBar
from treewright_editor.widgets.buttons import tool_button
from treewright_editor.widgets.labels import plain_label
from treewright_editor.widgets.layouts import hbox, vbox

if TYPE_CHECKING:
    from treewright_editor.shell import Shell

_PAUSE_MS = 250
# Past this many nodes, searching again after every edit would be felt.
_LIVE_NODES = 1500


def _switch(text: str, tip: str) -> QToolButton:
    button = QToolButton()
    button.setText(text)
    button.setToolTip(tip)
    button.setCheckable(True)
    return button


class SearchPanel(QWidget):
    def __init__(self, shell: Shell, go: Callable[[Destination], None]) -> None:
        super().__init__()
        self._shell = shell
        self._find: Callable[[Sources], list[Hit]] | None = None
        self._is_quick = True
        self.query = QLineEdit(clearButtonEnabled=True)
        self.query.addAction(icon("search", "caption"), QLineEdit.ActionPosition.LeadingPosition)
        self.match_case = _switch("Aa", tr("Match case"))
        self.whole_word = _switch(tr("Word"), tr("Whole words only"))
        self.replacing = _switch(tr("Replace…"), tr("Replace in the project"))
        self.count = plain_label(role="caption")
        self.again = tool_button("reset", tr("The project has changed since"), self.run, tr("Search again"))
        self.results = Results(go)
        self.setFocusProxy(self.query)
        self.replace = ReplaceBar(shell, self.results, self._plan, self.run)
        self.replace.hide()
        switches = (self.match_case, self.whole_word, self.replacing)
        top = hbox(self.query, *switches, self.replace, self.count, self.again, margin=4)
        self.setLayout(vbox(top, self.results))
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self.run)
        self.query.textEdited.connect(self._search)
        for switch in switches:
            switch.toggled.connect(self._search)
        self.replacing.toggled.connect(self.replace.setVisible)
        self.query.returnPressed.connect(self._next)
        shell.workspace.edited.connect(self._on_edited)
        shell.workspace.project_opened.connect(self._clear)
        shell.project_changed.connect(self._outdate)
        self._clear()

    def focus(self) -> None:
        self.query.setFocus()
        self.query.selectAll()

    def start_replacing(self) -> None:
        self.replacing.setChecked(True)
        self.focus()

    def _plan(self, sources: Sources) -> Replacement:
        return Replacement(sources, *self._wanted(), load_rosters(self._shell.workspace.library))

    def _wanted(self) -> tuple[str, bool, bool]:
        return self.query.text(), self.match_case.isChecked(), self.whole_word.isChecked()

    def show_uses(self, title: str, find: Callable[[Sources], list[Hit]]) -> None:
        self.replacing.setChecked(False)
        self._find = find
        self.query.clear()
        self.query.setPlaceholderText(title)
        self.run()

    def _clear(self) -> None:
        self.query.clear()
        self._search()
        self.run()

    def _search(self, *_: object) -> None:
        wanted = self._wanted()
        self._find = (
            (lambda sources: matching(sources, *wanted, titles_finder(sources.project, wanted[0])))
            if self.query.text()
            else None
        )
        self.query.setPlaceholderText(tr("Search the project"))
        self._pause.start()

    def _next(self) -> None:
        if self._pause.isActive() or not self.again.isHidden():
            self.run()
        if self.results.entries:
            self.results.selectRow(0)
            self.results.setFocus()

    def _on_edited(self, _document: Document, change: Change) -> None:
        if change.affects_behaviour:
            self._outdate()

    def _outdate(self) -> None:
        if self._find is None:
            return
        if self._is_quick and self.isVisible() and len(self._shell.document or ()) <= _LIVE_NODES:
            self._pause.start()
        else:
            self.again.show()

    def run(self) -> None:
        self._pause.stop()
        self.again.hide()
        self.count.setVisible(self._find is not None)
        if self._find is None:
            self.replace.clear()
            self.results.show_entries([], tr("Names, scripts, arguments and notes, in every tree and type."))
            return
        sources, unreadable = read_sources(self._shell.workspace)
        self._is_quick = sum(1 for tree in sources.trees.values() for _ in tree.walk()) <= _LIVE_NODES
        if self.replacing.isChecked():
            text = self.replace.preview(sources)
        else:
            hits = self._find(sources)
            self.results.show_entries(hits, tr("Nothing found."))
            text = tr("{count} found").format(count=len(hits))
        if unreadable:
            text += " · " + tr("{count} unreadable").format(count=len(unreadable))
        self.count.setText(text)
        self.count.setToolTip(theme.plain_tooltip("\n".join(unreadable)))
