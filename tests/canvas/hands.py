"""Works a window as a user does: every event enters through the window, and Qt routes it."""

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from treewright_editor.canvas.editing.hits import Part, handles
from treewright_editor.canvas.feature import Canvases
from treewright_editor.canvas.widgets.palette import ENTRY

LEFT, RIGHT, MIDDLE = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton, Qt.MouseButton.MiddleButton
PLAIN = Qt.KeyboardModifier.NoModifier
CTRL, SHIFT = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.ShiftModifier


def point_of(palette, type_name):
    """Scrolls to a type's row, and gives its middle in the list's viewport."""
    everything = palette.list.findItems("", Qt.MatchFlag.MatchContains | Qt.MatchFlag.MatchRecursive)
    [item] = [it for it in everything if (entry := it.data(0, ENTRY)) and entry.node_type.name == type_name]
    palette.list.scrollToItem(item)
    return palette.list.visualItemRect(item).center()


class Hands:
    """A place is a node's id, or a point in the pixels of the canvas."""

    def __init__(self, shell):
        self.shell = shell

    @property
    def view(self):
        return self.shell.view

    @property
    def document(self):
        return self.shell.document

    @property
    def message(self):
        return self.shell.toast.text() if self.shell.toast.isVisible() else ""

    def at(self, place, dx=0, dy=0):
        point = self.view.rect_of(place).center() if isinstance(place, str) else QPointF(place)
        return point + QPointF(dx, dy)

    def on_sheet(self, u, v):
        return self.view.to_view(self.view.sheet.axes.point(u, v))

    def handle(self, node_id, part=Part.PORT):
        return self.on_sheet(*handles(self.view.sheet.cards[node_id], self.view.zoom)[part])

    def wire(self, node_id):
        card = self.view.sheet.cards[node_id]
        return self.on_sheet(card.u, card.v - card.hv - 12)

    def _in_window(self, place, widget=None):
        return (widget or self.view.viewport()).mapTo(self.shell, self.at(place)).toPoint()

    def hover(self, place, widget=None):
        QTest.mouseMove(self.shell.windowHandle(), self._in_window(place, widget))

    def press(self, place, button=LEFT, keys=PLAIN, widget=None):
        QApplication.processEvents()
        self.hover(place, widget)
        QTest.mousePress(self.shell.windowHandle(), button, keys, self._in_window(place, widget))

    def release(self, place, button=LEFT, keys=PLAIN, widget=None):
        QTest.mouseRelease(self.shell.windowHandle(), button, keys, self._in_window(place, widget))

    def click(self, place, button=LEFT, keys=PLAIN, widget=None):
        self.press(place, button, keys, widget)
        self.release(place, button, keys, widget)

    def double_click(self, place, widget=None):
        QTest.mouseDClick(self.shell.windowHandle(), LEFT, PLAIN, self._in_window(place, widget))

    def pull(self, start, end, button=LEFT, keys=PLAIN):
        """A drag that is not let go yet. Returns where it ends."""
        start, end = self.at(start), self.at(end)
        self.press(start, button, keys)
        for point in ((start + end) / 2, end):
            self.hover(point)
        return end

    def drag(self, start, end, button=LEFT, keys=PLAIN):
        self.release(self.pull(start, end, button, keys), button, keys)

    def drag_from_palette(self, type_name, onto):
        """Returns the id of the node that is then selected."""
        self.shell.show_dock("palette")
        palette = self.shell.findChild(Canvases).palette
        QApplication.processEvents()
        self.press(point_of(palette, type_name), widget=palette.list.viewport())
        end = self.at(onto)
        for point in (end - QPoint(20, 0), end):
            self.hover(point)
        self.release(end)
        return self.document.current and self.document.current.id

    def keys(self, *shortcuts):
        for shortcut in shortcuts:
            combination = QKeySequence(shortcut)[0]
            QTest.keyClick(self.shell.windowHandle(), combination.key(), combination.keyboardModifiers())

    def type(self, text):
        """A newline is Enter."""
        for character in text:
            if character == "\n":
                self.keys("Return")
            elif character.isascii():
                QTest.keyClick(self.shell.windowHandle(), character)
            else:
                event = QKeyEvent(QKeyEvent.Type.KeyPress, 0, PLAIN, character)
                QApplication.sendEvent(QApplication.focusWidget(), event)

    def choose(self, label):
        """Clicks an entry of the open context menu."""
        menu = QApplication.activePopupWidget()
        [action] = [each for each in menu.actions() if each.text() == label]
        QTest.mouseClick(menu, LEFT, PLAIN, menu.actionGeometry(action).center())
        self.shell.activateWindow()
        assert QTest.qWaitForWindowActive(self.shell)
