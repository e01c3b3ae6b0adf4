"""The mouse and the keyboard, as a user works them on the newest window's widgets."""

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QInputMethodEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu, QScrollArea

from treewright_editor.shell import Shell

PATIENCE_MS = 20_000


def settle():
    for _ in range(3):
        QApplication.processEvents()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    # With no window manager, nothing gives the keyboard back when a popup closes.
    window = Shell.windows[-1]
    if QApplication.activePopupWidget() is None and QApplication.focusWindow() is not window.windowHandle():
        window.activateWindow()
        QApplication.processEvents()


def click(widget, at=None):
    settle()
    holder = widget.parentWidget()
    while holder is not None and not isinstance(holder, QScrollArea):
        holder = holder.parentWidget()
    if holder is not None:
        holder.ensureWidgetVisible(widget)
    assert widget.isVisible() and widget.isEnabled() and not widget.visibleRegion().isEmpty()
    # Sent to the window, so that it lands on whatever is really there.
    window = widget.window()
    place = widget.mapTo(window, at or widget.rect().center())
    QTest.mouseClick(window.windowHandle(), Qt.MouseButton.LeftButton, pos=place)
    settle()


def tick(check_input):
    click(
        check_input.check, check_input.check.rect().adjusted(0, 0, 16 - check_input.check.width(), 0).center()
    )


def _keyboard():
    return Shell.windows[-1].windowHandle()


def press(*shortcuts):
    for keys in shortcuts:
        combination = QKeySequence(keys)[0]
        QTest.keyClick(_keyboard(), combination.key(), combination.keyboardModifiers())
        settle()


def write(text):
    """Types where the focus is. Chinese comes as it does from an input method."""
    for character in text:
        if character == "\n":
            press("Return")
        elif character.isascii():
            QTest.keyClick(_keyboard(), character)
        else:
            event = QInputMethodEvent()
            event.setCommitString(character)
            QApplication.sendEvent(QApplication.focusWidget(), event)
        settle()


def fill(widget, text):
    """Clicks a field, and types over what it holds."""
    click(widget.viewport() if hasattr(widget, "viewport") else widget)
    press("Ctrl+A")
    write(text) if text else press("Del")


def choose(combo, label):
    """Opens a drop-down by its arrow, and clicks an entry."""
    click(combo, combo.rect().adjusted(combo.width() - 16, 0, 0, 0).center())
    view = combo.view()
    assert view.isVisible()
    row = combo.findText(label)
    assert row >= 0, f"{label} is not among {[combo.itemText(n) for n in range(combo.count())]}"
    index = combo.model().index(row, 0)
    view.scrollTo(index)
    QTest.mouseMove(view.viewport(), view.visualRect(index).center())
    click(view.viewport(), view.visualRect(index).center())
    assert not view.isVisible()


def pick(button, *labels):
    """Clicks a button that opens a menu, and then an entry at each level."""
    missed = []

    def walk():
        menu = QApplication.activePopupWidget()
        for label in labels:
            entries = menu.actions() if isinstance(menu, QMenu) else []
            action = next((each for each in entries if each.text() == label), None)
            if action is None:
                missed.append(f"{label} is not among {[each.text() for each in entries]}")
                break
            assert QTest.qWaitForWindowExposed(menu, PATIENCE_MS)
            place = menu.actionGeometry(action).center()
            QTest.mouseMove(menu.windowHandle(), place)
            QTest.mouseClick(menu.windowHandle(), Qt.MouseButton.LeftButton, pos=place)
            menu = QMenu.menuInAction(action)
            if menu is not None and not menu.isVisible():
                QTest.keyClick(QApplication.activePopupWidget(), Qt.Key.Key_Right)
        while missed and (popup := QApplication.activePopupWidget()):
            popup.close()

    settle()
    # A menu may run its own event loop until it closes.
    timer = QTimer(singleShot=True, interval=0)
    timer.timeout.connect(walk)
    button.pressed.connect(timer.start)
    click(button)
    assert not missed, missed[0]


def click_row(results, row):
    click(results.viewport(), results.visualRect(results.model().index(row, 0)).center())
