"""The one registry behind the menus, the toolbar, the shortcuts and the command palette."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QToolBar, QWidget

from treewright_editor import icons, theme
from treewright_editor.i18n import tr, translatable
from treewright_editor.shell.taken_keys import with_second_key

Key = str | QKeySequence.StandardKey

MENUS = {
    "file": translatable("&File"),
    "edit": translatable("&Edit"),
    "node": translatable("&Node"),
    "view": translatable("&View"),
    "project": translatable("&Project"),
    "run": translatable("&Run"),
    "debug": translatable("&Debug"),
    "help": translatable("&Help"),
}
# Groups that close their menu, whatever features add later.
_LAST_GROUPS = ("close", "settings", "quit")


@dataclass(frozen=True)
class Command:
    id: str
    label: str
    run: Callable[[], object]
    shortcut: Key | tuple[Key, ...] = ""
    enabled: Callable[[], object] | None = None
    checked: Callable[[], object] | None = None
    # A key of MENUS, or "KEY/SUBMENU TITLE"; empty for the palette only.
    menu: str = ""
    group: str = ""
    icon: str = ""
    toolbar: bool = False
    # "view" keeps the shortcut to the canvas, where it cannot take keys from a text field.
    scope: str = "window"
    # Shows the label on the toolbar too.
    prominent: bool = False


def key_sequences(shortcut: Key | tuple[Key, ...]) -> list[QKeySequence]:
    sequences: list[QKeySequence] = []
    for key in shortcut if isinstance(shortcut, tuple) else (shortcut,):
        bound = (
            map(QKeySequence, with_second_key(key)) if isinstance(key, str) else QKeySequence.keyBindings(key)
        )
        sequences += [each for each in bound if not each.isEmpty() and each not in sequences]
    return sequences


def without_mnemonic(label: str) -> str:
    """Also for Chinese labels, whose mnemonic is a letter in brackets."""
    head, found, tail = label.partition("(&")
    return head + tail[2:] if found else label.replace("&&", "\0").replace("&", "").replace("\0", "&")


class _Groups:
    """Keeps the actions of a menu or toolbar together by group, with separators between groups."""

    def __init__(self, holder: QMenu | QToolBar) -> None:
        self._holder = holder
        # Each group's rank, and the separator that opens it.
        self._starts: dict[str, tuple[tuple[int, int], QAction]] = {}

    def add(self, group: str, action: QAction, rank: int) -> None:
        if group not in self._starts:
            separator = QAction(self._holder)
            separator.setSeparator(True)
            order = (rank, len(self._starts))
            self._insert(order, separator)
            self._starts[group] = (order, separator)
            first = min(order for order, _ in self._starts.values())
            for its_order, start in self._starts.values():
                start.setVisible(its_order != first)
        self._insert(self._starts[group][0], action)

    def _insert(self, order: tuple[int, int], action: QAction) -> None:
        later = [entry for entry in self._starts.values() if entry[0] > order]
        if later:
            self._holder.insertAction(min(later, key=lambda entry: entry[0])[1], action)
        else:
            self._holder.addAction(action)


class Commands(QObject):
    def __init__(
        self, window: QMainWindow, toolbar: QToolBar, views: QWidget, report: Callable[[BaseException], bool]
    ) -> None:
        """`report` shows the user an error that a command raised, or returns false if it is a bug."""
        super().__init__(window)
        self._report = report
        self._window = window
        self._views = views
        self._commands: dict[str, Command] = {}
        self._actions: dict[str, QAction] = {}
        self._toolbar = _Groups(toolbar)
        self._menus: dict[str, QMenu] = {}
        self._groups: dict[str, _Groups] = {}
        for name, title in MENUS.items():
            menu = self._menus[name] = window.menuBar().addMenu(tr(title))
            menu.menuAction().setVisible(False)
            menu.aboutToShow.connect(self.refresh)
            self._groups[name] = _Groups(menu)

    def __iter__(self) -> Iterator[Command]:
        return iter(self._commands.values())

    def __contains__(self, command_id: object) -> bool:
        return command_id in self._commands

    def add(self, command: Command) -> QAction:
        if command.id in self._commands:
            raise ValueError(f"the command {command.id} is already registered")
        action = QAction(command.label, self)
        action.setObjectName(command.id)
        action.setShortcuts(key_sequences(command.shortcut))
        action.setCheckable(command.checked is not None)
        action.setShortcutVisibleInContextMenu(True)
        if not command.prominent:
            action.setPriority(QAction.Priority.LowPriority)
        if command.icon:
            action.setIcon(icons.icon(command.icon))
            action.setIconVisibleInMenu(command.checked is None)
        action.triggered.connect(lambda: self.run(command.id))
        self._commands[command.id], self._actions[command.id] = command, action
        self.set_label(command.id, command.label)
        if command.scope == "view":
            action.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
            self._views.addAction(action)
        else:
            self._window.addAction(action)
        if command.menu:
            self.menu(command.menu, command.group)
            self._place(command.menu, command.group, action)
        if command.toolbar:
            menu = command.menu.partition("/")[0]
            rank = list(MENUS).index(menu) if menu in MENUS else len(MENUS)
            self._toolbar.add(menu, action, rank)
        return action

    def adder(self, menu: str, group: str, **shared: Any) -> Callable[..., QAction]:
        """A function that takes a Command's arguments, and adds it to this group of this menu."""
        shared |= {"menu": menu, "group": group}

        def add(*args: Any, **own: Any) -> QAction:
            return self.add(Command(*args, **(shared | own)))

        return add

    def menu(self, name: str, group: str = "") -> QMenu:
        """The menu of that name. A submenu is made, in `group` of its parent, when first asked for."""
        if name not in self._menus:
            parent, _, title = name.rpartition("/")
            menu = self._menus[name] = QMenu(title, self.menu(parent, group))
            self._groups[name] = _Groups(menu)
            self._place(parent, group, menu.menuAction())
        return self._menus[name]

    def _place(self, menu: str, group: str, action: QAction) -> None:
        rank = _LAST_GROUPS.index(group) + 1 if group in _LAST_GROUPS else 0
        self._groups[menu].add(group, action, rank)
        self._menus[menu].menuAction().setVisible(True)

    def action(self, command_id: str) -> QAction:
        return self._actions[command_id]

    def set_label(self, command_id: str, label: str) -> None:
        action = self._actions[command_id]
        action.setText(label)
        keys = self.keys(command_id)
        tip = without_mnemonic(label) + (f"  ({keys[0]})" if keys else "")
        # The labels of Undo and Redo hold names from the user's files.
        action.setToolTip(theme.plain_tooltip(tip) if "<" in tip else tip)

    def keys(self, command_id: str) -> list[str]:
        """The command's shortcuts as this platform writes them."""
        native = QKeySequence.SequenceFormat.NativeText
        return [
            each.toString(native).replace("Backtab", "Tab") for each in self._actions[command_id].shortcuts()
        ]

    def is_enabled(self, command_id: str) -> bool:
        enabled = self._commands[command_id].enabled
        return enabled is None or bool(enabled())

    def run(self, command_id: str) -> None:
        """Does nothing while the command's predicate is false."""
        try:
            if self.is_enabled(command_id):
                self._commands[command_id].run()
        except Exception as error:
            if not self._report(error):
                raise
        finally:
            self.refresh()

    def refresh(self) -> None:
        for command in self._commands.values():
            action = self._actions[command.id]
            if command.enabled is not None:
                action.setEnabled(bool(command.enabled()))
            if command.checked is not None:
                action.setChecked(bool(command.checked()))
