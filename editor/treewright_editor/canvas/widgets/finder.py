"""Find in the open tree."""

from __future__ import annotations

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLabel, QLineEdit

from treewright.model import Node
from treewright.nodetypes import show_argument
from treewright_editor.canvas.layout.faces import titles_finder
from treewright_editor.canvas.surface import Surface
from treewright_editor.canvas.widgets.floating import ENTER, Floating, floating_button, keep_for_typing
from treewright_editor.document import edits
from treewright_editor.i18n import tr
from treewright_editor.widgets.layouts import hbox


def _searchable(node: Node) -> list[str]:
    words = [node.name, node.type, node.note, node.tree, node.precondition, node.score]
    words += [node.on_enter, node.update, node.test, node.on_exit, *map(show_argument, node.args.values())]
    return words + [text for each in node.transitions for text in (each.event, each.when, each.action)]


class Finder(Floating):
    def __init__(self, view: Surface) -> None:
        super().__init__(view)
        self._view = view
        self._texts: dict[str, str] | None = None
        # Which languages' titles the texts hold depends on this.
        self._for_ascii = True
        self.matches: list[str] = []
        self.field = QLineEdit(placeholderText=tr("Find in this tree"))
        self.field.installEventFilter(self)
        self.count = QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
        self.count.setMinimumWidth(64)
        previous = floating_button("up", tr("Find previous"), lambda: self.step(-1))
        following = floating_button("down", tr("Find next"), lambda: self.step(1))
        close = floating_button("close", tr("Close"), self.put_away)
        self.setLayout(hbox(self.field, self.count, previous, following, close, margin=5, gap=2))
        self.field.textChanged.connect(self._on_typed)
        self.resize(340, self.sizeHint().height())
        self.hide()

    def begin(self) -> None:
        self.show()
        self.field.setFocus()
        self.field.selectAll()
        self._search()

    def put_away(self) -> None:
        self._view.setFocus()
        self.hide()
        self.matches = []
        self._view.redraw()

    def on_edited(self) -> None:
        self._texts = None
        if not self.isHidden():
            self._search()

    def _search(self) -> None:
        view, query = self._view, self.field.text().casefold().strip()
        if query and (self._texts is None or self._for_ascii != query.isascii()):
            self._texts, self._for_ascii = {}, query.isascii()
            titles = titles_finder(view.document.project, query)
            for node in view.document.tree.walk():
                card = view.sheet.cards.get(node.id)
                shown = [card.face.title, card.face.caption] if card else []
                self._texts[node.id] = "\n".join(_searchable(node) + shown + titles(node)).casefold()
            self._texts |= {frame.id: frame.text.casefold() for frame in view.document.tree.layout.frames}
        self.matches = [key for key, text in (self._texts or {}).items() if query in text] if query else []
        self._show_count()
        view.redraw()

    def _place(self) -> int | None:
        document = self._view.document
        current = document.current.id if document.current else next(iter(document.selection), None)
        return self.matches.index(current) if current in self.matches else None

    def _show_count(self) -> None:
        place = self._place()
        count = (
            f"{'–' if place is None else place + 1} / {len(self.matches)}" if self.matches else tr("No match")
        )
        self.count.setText(count if self.field.text().strip() else "")

    def _on_typed(self) -> None:
        self._search()
        if self.matches:
            self._go(self.matches[self._place() or 0])

    def step(self, by: int) -> None:
        """Unlike typing, this opens the folds that hide a match."""
        if self.isHidden():
            self.show()
            self._search()
        if not self.matches:
            return
        document, place = self._view.document, self._place()
        if place is None:
            place = 0 if by > 0 else -1
        elif self.matches[place] in self._view.sheet.cards or self.matches[place] not in document:
            place += by
        node_id = self.matches[place % len(self.matches)]
        edits.set_folded(document, [node.id for node in document.ancestors(node_id)], False)
        self._go(node_id)

    def _go(self, node_id: str) -> None:
        self._view.document.select([node_id])
        self._view.reveal(node_id, readable=True)
        self._show_count()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            keep_for_typing(watched, event)
            return True
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            if event.key() == Qt.Key.Key_Escape:
                self.put_away()
            elif event.key() in (*ENTER, Qt.Key.Key_Down, Qt.Key.Key_Up):
                back = event.key() == Qt.Key.Key_Up or event.modifiers() & Qt.KeyboardModifier.ShiftModifier
                self.step(-1 if back else 1)
        return False
