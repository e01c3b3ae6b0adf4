"""Type to choose: the command palette, and going to a tree by name."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QPoint, Qt, QTimer
from PySide6.QtGui import QIcon, QKeyEvent, QPixmap
from PySide6.QtWidgets import QApplication, QFrame, QLineEdit, QWidget

from treewright.model import TREE_SUFFIX
from treewright_editor import icons
from treewright_editor.i18n import tr
from treewright_editor.shell.commands import MENUS, Command, without_mnemonic
from treewright_editor.shell.workbench import Workbench
from treewright_editor.widgets.choice_list import STEERING_KEYS, ChoiceList
from treewright_editor.widgets.layouts import USUAL, vbox

_MOST_ROWS = 14


@dataclass(frozen=True)
class Choice:
    label: str
    run: Callable[[], object]
    detail: str = ""
    icon: QIcon | None = None
    # Also matched, so that English names find commands in any language.
    alias: str = ""


def rank(query: str, choice: Choice) -> int | None:
    """Lower is better; None if the choice does not match."""
    query, label = query.casefold().strip(), choice.label.casefold()
    name = label.rpartition(": ")[2].rpartition("/")[2]
    letters = iter(label)
    tests = (
        not query or name.rstrip("…") == query,
        name.startswith(query),
        all(word in label for word in query.split()),
        all(word in f"{label} {choice.alias}" for word in query.split()),
        all(letter in letters for letter in query.replace(" ", "")),
    )
    return tests.index(True) if True in tests else None


class Picker(QFrame):
    def __init__(self, window: QWidget, hint: str, choices: Sequence[Choice]) -> None:
        super().__init__(window, Qt.WindowType.Popup)
        self.setObjectName("picker")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._window = window
        self._choices = choices
        self.shown: list[Choice] = []
        self.field = QLineEdit(placeholderText=hint)
        self.field.installEventFilter(self)
        self.list = ChoiceList()
        self.setLayout(vbox(self.field, self.list, margin=8, gap=USUAL))
        self.field.textChanged.connect(self._filter)
        self.field.returnPressed.connect(self._accept)
        self.list.itemClicked.connect(self._accept)
        self.setFixedWidth(min(600, window.width() - 32))
        self.ensurePolished()
        self._filter("")
        self.move(window.mapToGlobal(QPoint((window.width() - self.width()) // 2, 72)))
        self.show()
        self.field.setFocus()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if (
            isinstance(event, QKeyEvent)
            and event.type() == QEvent.Type.KeyPress
            and event.key() in STEERING_KEYS
        ):
            QApplication.sendEvent(self.list, event)
            return True
        return False

    def _filter(self, query: str) -> None:
        ranked = [(order, each) for each in self._choices if (order := rank(query, each)) is not None]
        self.shown = [choice for _, choice in sorted(ranked, key=lambda pair: pair[0])]
        blank = QPixmap(16, 16)
        blank.fill(Qt.GlobalColor.transparent)
        self.list.show_rows((each.icon or QIcon(blank), each.label, each.detail) for each in self.shown)
        self.list.setVisible(bool(self.shown))
        self.list.setFixedHeight(min(len(self.shown), _MOST_ROWS) * max(self.list.sizeHintForRow(0), 0) + 2)
        self.adjustSize()

    def _accept(self) -> None:
        if self.shown:
            choice = self.shown[max(self.list.currentIndex().row(), 0)]
            self.close()
            # After the focus has gone back to where the user was.
            QTimer.singleShot(0, self._window, choice.run)


def full_label(command: Command) -> str:
    """The label after the name of its menu or submenu."""
    menu = command.menu.rpartition("/")[2]
    label = without_mnemonic(command.label)
    return f"{without_mnemonic(tr(MENUS[menu]) if menu in MENUS else menu)}: {label}" if menu else label


def pick_command(bench: Workbench) -> Picker:
    commands = bench.commands
    choices = [
        Choice(
            full_label(command),
            partial(commands.run, command.id),
            next(iter(commands.keys(command.id)), ""),
            icons.icon(command.icon) if command.icon else None,
            command.id.replace("_", " "),
        )
        for command in commands
        if commands.is_enabled(command.id) and command.id != "view.palette"
    ]
    return Picker(bench, tr("Type the name of a command"), choices)


def pick_tree(bench: Workbench, open_tree: Callable[[Path], object]) -> Picker:
    workspace, icon = bench.workspace, icons.icon("tree")
    choices = [
        Choice(workspace.key(path).removesuffix(TREE_SUFFIX), partial(open_tree, path), icon=icon)
        for path in workspace.tree_paths()
    ]
    return Picker(bench, tr("Type the name of a tree"), choices)
