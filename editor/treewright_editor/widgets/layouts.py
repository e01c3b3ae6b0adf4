"""Rows and columns of widgets. Among their parts, None is the space that stretches."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QHBoxLayout, QLayout, QSplitter, QVBoxLayout, QWidget

from treewright_editor.widgets.labels import plain_label

_Box = TypeVar("_Box", bound=QBoxLayout)
_Part = QWidget | QBoxLayout | None
# All round, or left, top, right and bottom.
_Margin = int | tuple[int, int, int, int]
# As a margin or a gap: whatever the platform's style uses.
USUAL = -1


def hbox(*parts: _Part, margin: _Margin = 0, gap: int = 4, grow: _Part = None) -> QHBoxLayout:
    """`grow` is the part that takes the spare room."""
    return _filled(QHBoxLayout(), parts, margin, gap, grow)


def vbox(*parts: _Part, margin: _Margin = 0, gap: int = 0, grow: _Part = None) -> QVBoxLayout:
    return _filled(QVBoxLayout(), parts, margin, gap, grow)


def _filled(layout: _Box, parts: tuple[_Part, ...], margin: _Margin, gap: int, grow: _Part) -> _Box:
    layout.setContentsMargins(*(margin if isinstance(margin, tuple) else (margin,) * 4))
    layout.setSpacing(gap)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QWidget):
            layout.addWidget(part, int(part is grow))
        else:
            layout.addLayout(part, int(part is grow))
    return layout


def captioned(fields: Mapping[str, QWidget], grow: Collection[QWidget] = ()) -> QHBoxLayout:
    """A row of fields, each under its caption."""
    row = hbox(gap=8)
    for caption, field in fields.items():
        label = plain_label(caption, "caption")
        label.setBuddy(field)
        row.addLayout(vbox(label, field, gap=2), int(field in grow))
    return row


def holding(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def splitter(left: QWidget, right: QWidget, widths: list[int]) -> QSplitter:
    split = QSplitter(Qt.Orientation.Horizontal, childrenCollapsible=False)
    split.addWidget(left)
    split.addWidget(right)
    split.setSizes(widths)
    return split
