"""Who fights whom, for a world that offers it."""

from __future__ import annotations

from collections.abc import Mapping

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QSpinBox, QWidget

from treewright_editor.i18n import tr
from treewright_editor.widgets.buttons import tool_button
from treewright_editor.widgets.drop_down import DropDown
from treewright_editor.widgets.labels import plain_label
from treewright_editor.widgets.layouts import hbox, vbox

_MOST_OF_A_KIND = 9999


class _Line(QWidget):
    def __init__(self) -> None:
        super().__init__()
        # Each fighter's title.
        self.offered: dict[str, str] = {}
        # It can be typed in, as a roster may have thousands of rows.
        self.fighter = DropDown(editable=True)
        self.fighter.setAccessibleName(tr("Fighter"))
        if completer := self.fighter.completer():
            completer.setFilterMode(Qt.MatchFlag.MatchContains)
            completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self.count = QSpinBox(minimum=1, maximum=_MOST_OF_A_KIND, prefix="× ")
        self.count.setKeyboardTracking(False)
        self.count.setAccessibleName(tr("How many"))
        self.remove = tool_button("remove", tr("Remove"))
        self.setLayout(hbox(self.fighter, self.count, self.remove))
        if typed := self.fighter.lineEdit():
            typed.editingFinished.connect(lambda: typed.setText(self.offered.get(self.name, "")))

    @property
    def name(self) -> str:
        """The last that was chosen, whatever has been typed since."""
        return str(self.fighter.currentData())

    def show_fighter(self, offered: dict[str, str], name: str, count: int) -> None:
        with QSignalBlocker(self.fighter), QSignalBlocker(self.count):
            if offered != self.offered:
                self.offered = offered
                self.fighter.clear()
                for fighter, title in offered.items():
                    self.fighter.addItem(title, fighter)
            self.fighter.setCurrentIndex(self.fighter.findData(name))
            self.count.setValue(count)


class Side(QWidget):
    # The fighters, with how many of each.
    edited = Signal(object)

    def __init__(self, title: str) -> None:
        super().__init__()
        self.lines: list[_Line] = []
        self._fighters: Mapping[str, int] = {}
        self._offered: dict[str, str] = {}
        self.add = tool_button("add", tr("Add a fighter"), self._add)
        self._column = vbox(hbox(plain_label(title, "section"), None, self.add), gap=4)
        self.setLayout(self._column)

    def show_fighters(
        self, fighters: Mapping[str, int], offered: list[str], titles: Mapping[str, str]
    ) -> None:
        self._fighters = fighters
        self._offered = {name: titles.get(name, name) for name in (*offered, *fighters)}
        while len(self.lines) > len(fighters):
            line = self.lines.pop()
            line.hide()
            line.deleteLater()
        while len(self.lines) < len(fighters):
            self.lines.append(self._new_line())
        for line, (name, count) in zip(self.lines, fighters.items(), strict=True):
            line.show_fighter(self._offered, name, count)
            line.remove.setEnabled(len(fighters) > 1)
        self.add.setEnabled(len(fighters) < len(self._offered))

    def _new_line(self) -> _Line:
        line = _Line()
        line.fighter.currentIndexChanged.connect(lambda: self._report())
        line.count.valueChanged.connect(lambda: self._report())
        line.remove.clicked.connect(lambda: self._report(without=line))
        self._column.addWidget(line)
        return line

    def _report(self, without: _Line | None = None) -> None:
        fighters: dict[str, int] = {}
        for line in self.lines:
            if line is not without:
                fighters[line.name] = fighters.get(line.name, 0) + line.count.value()
        self.edited.emit(fighters)

    def _add(self) -> None:
        name = next(name for name in self._offered if name not in self._fighters)
        self.edited.emit({**self._fighters, name: 1})
