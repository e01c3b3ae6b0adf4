"""A column of labelled inputs, each tied to a place in the model."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from itertools import pairwise
from typing import Any, TypeAlias, TypeVar

from PySide6.QtCore import QCoreApplication, QEvent, QPoint, Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLayout, QScrollArea, QVBoxLayout, QWidget

from treewright.problems import Problem
from treewright_editor import theme
from treewright_editor.widgets import field_style
from treewright_editor.widgets.field_problems import Messages
from treewright_editor.widgets.input import Input
from treewright_editor.widgets.labels import wrapping_label
from treewright_editor.widgets.vocabulary import Vocabulary

Write: TypeAlias = Callable[[str, Any, Hashable | None], None]
AnInput = TypeVar("AnInput", bound=Input)
LABEL_WIDTH = 84
_NESTING = 6


def is_within(field: str, key: str) -> bool:
    return field == key or field.startswith(key + ".")


def line_of(*widgets: QWidget | None, margins: int = 0) -> QHBoxLayout:
    """Widgets side by side. None is the space that stretches."""
    line = QHBoxLayout()
    line.setSpacing(4)
    line.setContentsMargins(margins, margins, margins, margins)
    for widget in widgets:
        if widget is None:
            line.addStretch(1)
        else:
            line.addWidget(widget)
    return line


class FormRow(QWidget):
    def __init__(self, label: str, editor: Input, tip: str, stacked: bool) -> None:
        super().__init__()
        self.input = editor
        self.label = wrapping_label(label, "section" if stacked else "caption")
        self.label.setToolTip(theme.plain_tooltip(tip))
        self.messages = Messages()
        editor.setAccessibleName(label)
        box = QVBoxLayout(self)
        box.setContentsMargins(0, 6 if stacked else 0, 0, 0)
        box.setSpacing(4)
        if stacked:
            heading = line_of()
            heading.addWidget(self.label, 1)
            if accessory := editor.accessory():
                heading.addWidget(accessory)
            box.addLayout(heading)
            box.addWidget(editor)
        else:
            line = line_of(self.label, editor) if label else line_of(editor)
            self.label.setFixedWidth(LABEL_WIDTH)
            self.label.setMinimumHeight(24)
            line.setAlignment(self.label, Qt.AlignmentFlag.AlignTop)
            line.setStretchFactor(editor, 1)
            box.addLayout(line)
        if not label or not stacked:
            editor.setToolTip(theme.plain_tooltip(tip))
        box.addWidget(self.messages)


class Form(QWidget):
    """`write(key, value, gesture)` is told of each edit."""

    def __init__(self, write: Write) -> None:
        super().__init__()
        self._write = write
        self.rows: dict[str, FormRow] = {}
        self.box = QVBoxLayout(self)
        self.box.setContentsMargins(0, 0, 0, 0)
        self.box.setSpacing(6)

    def add(self, key: str, label: str, editor: AnInput, tip: str = "", stacked: bool = False) -> AnInput:
        self.rows[key] = row = FormRow(label, editor, tip, stacked)
        self.box.addWidget(row)
        editor.edited.connect(lambda value, gesture: self._write(key, value, gesture))
        return editor

    def __getitem__(self, key: str) -> Input:
        return self.rows[key].input

    def show_values(self, values: dict[str, Any], vocabulary: Vocabulary | None = None) -> None:
        """Rows that are given no value are hidden."""
        for key, row in self.rows.items():
            if key in values:
                if vocabulary is not None:
                    row.input.set_vocabulary(vocabulary)
                row.input.show_value(values[key])
            row.setVisible(key in values)

    def forget(self) -> None:
        for row in self.rows.values():
            row.input.forget()

    def show_problems(self, problems: Iterable[Problem], prefix: str = "") -> list[Problem]:
        """Puts each under its row, and returns those that have none."""
        left = list(problems)
        for key, row in self.rows.items():
            if not row.isHidden():
                own = [problem for problem in left if is_within(problem.field, prefix + key)]
                left = [problem for problem in left if not is_within(problem.field, prefix + key)]
                row.messages.show_problems(row.input.show_problems(own))
        return left

    def focus(self, field: str, line: int = 0) -> bool:
        for key, row in self.rows.items():
            if is_within(field, key) and not row.isHidden():
                row.input.focus(field[len(key) + 1 :], line)
                return True
        return False


class Panel(QScrollArea):
    """A dock's scrolling column. It is refreshed only while it can be seen."""

    def __init__(self) -> None:
        super().__init__()
        self.setWidgetResizable(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMinimumWidth(240)
        self._restyle()
        theme.signals.changed.connect(self._restyle)
        page = QWidget()
        page.setObjectName("page")
        outer = QVBoxLayout(page)
        outer.setContentsMargins(12, 8, 12, 12)
        self.column = QVBoxLayout()
        self.column.setSpacing(6)
        outer.addLayout(self.column)
        outer.addStretch(1)
        self.setWidget(page)

    def _restyle(self) -> None:
        self.setStyleSheet(field_style.sheet())

    def refresh(self) -> None:
        raise NotImplementedError

    def refresh_if_visible(self, *_: object) -> None:
        if self.isVisible():
            self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.refresh()

    def scroll_to_focus(self) -> None:
        # Rows that have only just appeared have no place until the layout has run.
        QTimer.singleShot(0, self, self._scroll_to_focus)

    def scroll_to(self, widget: QWidget) -> None:
        """Brings as much of it into view as fits, its top first."""
        QTimer.singleShot(0, self, lambda: self._scroll_to(widget))

    def _settle(self) -> None:
        # A request to lay out climbs one widget at a time.
        for _ in range(_NESTING):
            QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)

    def _scroll_to(self, widget: QWidget) -> None:
        self._settle()
        bar = self.verticalScrollBar()
        top = widget.mapTo(self.viewport(), QPoint()).y() + bar.value()
        bar.setValue(min(top, max(bar.value(), top + widget.height() + 12 - self.viewport().height())))

    def _scroll_to_focus(self) -> None:
        self._settle()
        if focused := self.focusWidget():
            self.ensureWidgetVisible(focused, 0, 40)

    def focusNextPrevChild(self, forward: bool) -> bool:
        focused, canvas = self.focusWidget(), getattr(self.window(), "view", None)
        if canvas and self.isVisible() and focused and not focused.isVisible():
            # The field has gone, as after an undo. In the next one, typing would overwrite something else.
            canvas.setFocus()
            return True
        # Rows are made as they are needed, so the order of making is not the order on screen.
        stops = _tab_stops(self.column)
        for first, second in pairwise(stops):
            QWidget.setTabOrder(first, second)
        return super().focusNextPrevChild(forward)


def _tab_stops(layout: QLayout) -> list[QWidget]:
    stops = []
    for item in filter(None, map(layout.itemAt, range(layout.count()))):
        widget = item.widget()
        if widget is not None and widget.isVisible() and widget.focusPolicy() & Qt.FocusPolicy.TabFocus:
            stops.append(widget)
        elif inner := (widget.layout() if widget is not None and widget.isVisible() else item.layout()):
            stops += _tab_stops(inner)
    return stops
