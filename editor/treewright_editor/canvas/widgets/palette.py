"""The dock that new nodes are dragged from."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QPoint, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QDrag, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QTreeWidget, QTreeWidgetItem, QWidget

from treewright.project import Project
from treewright_editor import icons, theme
from treewright_editor.canvas.editing import catalogue
from treewright_editor.canvas.editing.catalogue import Entry
from treewright_editor.i18n import tr
from treewright_editor.widgets.layouts import vbox
from treewright_editor.widgets.mime import type_mime

ENTRY = Qt.ItemDataRole.UserRole
# A longer category starts folded, so that it does not bury the rest.
_MOST_UNFOLDED = 15


def _show_fold(heading: QTreeWidgetItem, collapsed: bool) -> None:
    heading.setIcon(0, icons.icon("right" if collapsed else "down", "caption"))


class _List(QTreeWidget):
    """Follows a drag itself, so that the canvas can show the real card in place of a picture."""

    dragged = Signal(object, QPoint)
    dropped = Signal(object, QPoint)
    abandoned = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setHeaderHidden(True)
        self.setRootIsDecorated(False)
        self.setIndentation(8)
        self.setIconSize(QSize(18, 18))
        self.setExpandsOnDoubleClick(False)
        self._pressed: tuple[Entry, QPoint] | None = None
        self._dragging = False

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        self._end_drag()
        item = self.itemAt(event.position().toPoint())
        if item is not None and event.button() == Qt.MouseButton.LeftButton:
            if entry := item.data(0, ENTRY):
                self._pressed = entry, event.globalPosition().toPoint()
            else:
                item.setExpanded(not item.isExpanded())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed is None:
            super().mouseMoveEvent(event)
            return
        (entry, start), at = self._pressed, event.globalPosition().toPoint()
        self._dragging |= (at - start).manhattanLength() >= QApplication.startDragDistance()
        if self._dragging and self.window().parentWidget() is not None:
            # From a floating dock, only the system knows where the pointer is in another window.
            self._end_drag()
            drag = QDrag(self)
            drag.setMimeData(type_mime(entry.node_type.name))
            drag.setPixmap(icons.type_icon(entry.node_type).pixmap(24, 24))
            drag.exec(Qt.DropAction.CopyAction)
        elif self._dragging:
            self.viewport().setCursor(Qt.CursorShape.ClosedHandCursor)
            self.dragged.emit(entry, at)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._pressed and self._dragging:
            self.dropped.emit(self._pressed[0], event.globalPosition().toPoint())
        else:
            super().mouseReleaseEvent(event)
        self._end_drag()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._end_drag()
        else:
            super().keyPressEvent(event)

    def _end_drag(self) -> None:
        if self._dragging:
            self.viewport().unsetCursor()
            self.abandoned.emit()
        self._pressed, self._dragging = None, False


class Palette(QWidget):
    chosen = Signal(object)

    def __init__(self, project: Callable[[], Project]) -> None:
        super().__init__()
        self._project = project
        # The categories that the user has folded or opened.
        self._collapsed: dict[str, bool] = {}
        self.field = QLineEdit(placeholderText=tr("Filter nodes"), clearButtonEnabled=True)
        self.list = _List()
        top = vbox(self.field)
        top.setContentsMargins(6, 6, 6, 4)
        self.setLayout(vbox(top, self.list))
        self.setFocusProxy(self.field)
        self.field.installEventFilter(self)
        self.field.textChanged.connect(self.refresh)
        self.field.returnPressed.connect(lambda: self._choose(self.list.currentItem()))
        self.list.itemDoubleClicked.connect(self._choose)
        self.list.installEventFilter(self)
        self.list.itemCollapsed.connect(lambda item: self._note_fold(item, True))
        self.list.itemExpanded.connect(lambda item: self._note_fold(item, False))
        theme.signals.changed.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        query, scrolled = self.field.text().strip(), self.list.verticalScrollBar().value()
        self.list.clear()
        headings: dict[str, QTreeWidgetItem] = {}
        among = catalogue.entries(self._project())
        controls = among[0].category
        # A project's own types are used most, so they come straight after the controls.
        among.sort(key=lambda entry: (entry.category != controls, entry.node_type.builtin))
        for entry in catalogue.matching(query, among):
            if not query and entry.category not in headings:
                headings[entry.category] = self._heading(entry.category)
            parent = self.list.invisibleRootItem() if query else headings[entry.category]
            item = QTreeWidgetItem(parent, [f"{entry.title}  {entry.detail}".strip()])
            item.setIcon(0, icons.type_icon(entry.node_type))
            item.setData(0, ENTRY, entry)
            item.setToolTip(0, theme.plain_tooltip(entry.doc))
        with QSignalBlocker(self.list):
            for category, heading in headings.items():
                collapsed = self._collapsed.get(category, heading.childCount() > _MOST_UNFOLDED)
                heading.setExpanded(not collapsed)
                _show_fold(heading, collapsed)
        if query:
            self.list.setCurrentIndex(self.list.model().index(0, 0))
        else:
            self.list.doItemsLayout()
            self.list.verticalScrollBar().setValue(scrolled)

    def _heading(self, category: str) -> QTreeWidgetItem:
        item = QTreeWidgetItem(self.list, [category])
        item.setFlags(Qt.ItemFlag.ItemIsEnabled)
        font = self.list.font()
        font.setBold(True)
        item.setFont(0, font)
        item.setForeground(0, theme.colour("caption"))
        item.setSizeHint(0, QSize(0, max(24, self.fontMetrics().height() + 8)))
        return item

    def _note_fold(self, item: QTreeWidgetItem, collapsed: bool) -> None:
        self._collapsed[item.text(0)] = collapsed
        _show_fold(item, collapsed)

    def _choose(self, item: QTreeWidgetItem | None) -> None:
        if item is not None and (entry := item.data(0, ENTRY)):
            self.chosen.emit(entry)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            if watched is self.field and event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
                QApplication.sendEvent(self.list, event)
                return True
            if watched is self.list and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
                self._choose(self.list.currentItem())
                return True
        return False
