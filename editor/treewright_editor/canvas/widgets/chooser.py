"""Type to choose, at a place on the canvas."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QIcon, QKeyEvent
from PySide6.QtWidgets import (
    QApplication,
    QLabel,
    QLineEdit,
    QWidget,
)

from treewright_editor.canvas.widgets.floating import ENTER, Prompt
from treewright_editor.i18n import tr
from treewright_editor.widgets.choice_list import STEERING_KEYS, ChoiceList
from treewright_editor.widgets.layouts import vbox

_ROWS = 8


class Option(NamedTuple):
    icon: QIcon
    title: str
    aside: str
    doc: str
    # Is told whether Shift was held.
    take: Callable[[bool], object]


class Chooser(Prompt):
    def __init__(
        self,
        over: QWidget,
        place: QPointF | QRectF,
        heading: str,
        search: Callable[[str], list[Option]],
        typed: str = "",
        takes_keyboard: bool = True,
    ) -> None:
        super().__init__(over)
        self.has_keyboard = False
        self._search = search
        self.options: list[Option] = []
        self.field = QLineEdit(typed, placeholderText=tr("Type to search"))
        self.list = ChoiceList()
        self.list.setIconSize(QSize(18, 18))
        line = self.fontMetrics().height()
        title = QLabel(heading, textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self._doc = QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self._doc.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._doc.setFixedHeight(2 * line + 2)
        self.setLayout(vbox(title, self.field, self.list, self._doc, margin=8, gap=6))
        self.setFocusProxy(self.field)
        self.field.textChanged.connect(self._filter)
        self.list.currentItemChanged.connect(self._explain)
        self.list.itemClicked.connect(lambda: self._accept(False))
        self.list.setMinimumHeight(line + 8)
        wanted = QSize(max(300, 20 * line), (_ROWS + 4) * (line + 9))
        self.resize(wanted.boundedTo(over.size() - QSize(8, 8)))
        if isinstance(place, QRectF):
            self.put_beside(place)
        else:
            self.put_at(place)
        self._full_height = self.height()
        self._filter(typed)
        self.show()
        self.raise_()
        if takes_keyboard:
            self.take_keyboard()

    def take_keyboard(self) -> None:
        self.has_keyboard = True
        self.begin(self.field)

    def take_key(self, event: QKeyEvent) -> bool:
        if event.key() in STEERING_KEYS:
            QApplication.sendEvent(self.list, event)
        elif event.key() in (*ENTER, Qt.Key.Key_Tab):
            self._accept(bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier))
        else:
            return False
        return True

    def _filter(self, query: str) -> None:
        self.options = self._search(query)
        self.list.show_rows((each.icon, each.title, f"{each.aside} ") for each in self.options)
        self._explain()
        spare = max(_ROWS - max(len(self.options), 1), 0) * (self.fontMetrics().height() + 8)
        self.resize(self.width(), self._full_height - spare)

    def _current(self) -> Option | None:
        return self.options[max(self.list.currentIndex().row(), 0)] if self.options else None

    def _explain(self) -> None:
        option = self._current()
        self._doc.setText(option.doc if option else tr("Nothing matches."))

    def _accept(self, shift: bool) -> None:
        if option := self._current():
            self.dismiss()
            option.take(shift)
