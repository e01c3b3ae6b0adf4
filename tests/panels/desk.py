"""A window with the panels, a small project, and the mouse and keys that work them."""

import json

import pytest
from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QInputMethodEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu, QScrollArea, QTabBar

from tests.shell.window import make_window
from treewright_editor.panels.feature import panels_of
from treewright_editor.shell import Shell

PATIENCE_MS = 20_000
PROJECT = {
    "format": "treewright-project/1",
    "modules": {"aim": "aim.lua"},
    "events": {"hit": "Something struck it."},
    "owner": {
        "fields": {"hp": {"type": "number"}, "armed": {"type": "boolean"}, "mood": {"type": "string"}},
        "methods": {"knows": {"type": "boolean", "params": ["skill"]}},
    },
    "types": {
        "cast": {
            "kind": "action",
            "caption": "Cast {skill}",
            "args": {
                "skill": {"type": "choice", "choices": ["bite", "roar"], "default": "bite"},
                "power": {"type": "integer", "default": 1, "minimum": 0, "maximum": 3},
            },
            "update": "request(args.skill, bb.target)",
        }
    },
}
STATES = [{"id": name, "type": "wait", "name": name, "args": {"seconds": 1}} for name in ("calm", "angry")]
MAIN = {
    "blackboard": {"target": None, "speed": 2},
    "root": {
        "id": "root",
        "type": "sequence",
        "children": [
            {"id": "act", "type": "action", "name": "Act", "update": "return bb.target"},
            {"id": "wait", "type": "wait", "args": {"seconds": 1}},
            {"id": "set", "type": "set", "args": {"key": "target"}},
            {"id": "cast", "type": "cast"},
            {"id": "use", "type": "subtree", "tree": "inner.bt.json", "args": {"range": 4}},
            {
                "id": "machine",
                "type": "state_machine",
                "children": STATES,
                "transitions": [{"from": "calm", "to": "angry", "event": "hit"}],
            },
        ],
    },
}
INNER = {
    "params": {"range": {"type": "number", "default": 3}},
    "blackboard": {"target": None},
    "root": {"id": "near", "type": "condition", "test": "bb.target and params.range > 1"},
}


def write_tree(path, tree):
    path.write_text(json.dumps({"format": "treewright/1", **tree}), encoding="utf-8")


class Desk:
    def __init__(self, qtbot, tree, features=("panels",)):
        self.qtbot = qtbot
        self.shell = make_window(qtbot, features)
        self.document = self.shell.open_path(tree)
        self.folder = tree.parent
        self.panels = panels_of(self.shell)
        self.page = self.panels.inspector.node_page
        self.project = self.shell.workspace.project
        settle()

    def node(self, node_id):
        return self.document.node(node_id)

    def tree(self, name):
        return self.shell.workspace.tree(self.folder / f"{name}.bt.json")

    def inspect(self, node_id):
        """Selects a node, and gives the inspector's form."""
        self.document.select([node_id])
        settle()
        return self.page.form

    def argument(self, name):
        return self.page.arguments.form[name]

    def panel(self, name):
        """Clicks the dock's tab."""
        title = self.shell.dock(name).windowTitle()
        for bar in self.shell.findChildren(QTabBar):
            for tab in range(bar.count()):
                if bar.isVisible() and bar.tabText(tab) == title:
                    click(bar, bar.tabRect(tab).center())
                    return getattr(self.panels, name)
        raise AssertionError(f"there is no tab called {title}")

    def until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)

    def checked(self):
        """Waits for the checks that follow an edit, and gives the problems."""
        workspace = self.shell.workspace
        self.until(lambda: workspace.checker.is_current(workspace.current))
        settle()
        return workspace.problems(workspace.current)

    def answer(self, *answers):
        self.shell.dialogs.answers.extend(answers)

    @property
    def steps(self):
        return len(self.document.history.done)


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "项目"
    folder.mkdir()
    (folder / "treewright.json").write_text(json.dumps(PROJECT), encoding="utf-8")
    (folder / "aim.lua").write_text("local M = {}\nfunction M.lead(at, by) end\nreturn M\n", encoding="utf-8")
    write_tree(folder / "main.bt.json", MAIN)
    write_tree(folder / "inner.bt.json", INNER)
    return folder


@pytest.fixture
def desk(qtbot, folder):
    return Desk(qtbot, folder / "main.bt.json")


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
            settle()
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
