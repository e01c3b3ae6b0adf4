"""Rows and columns of widgets. Among their parts, None is the space that stretches."""

from __future__ import annotations

from typing import TypeVar

from PySide6.QtWidgets import QBoxLayout, QHBoxLayout, QVBoxLayout, QWidget

_Box = TypeVar("_Box", bound=QBoxLayout)
_Part = QWidget | QBoxLayout | None


def hbox(*parts: _Part, margin: int = 0, gap: int = 4) -> QHBoxLayout:
    return _filled(QHBoxLayout(), parts, margin, gap)


def vbox(*parts: _Part, margin: int = 0, gap: int = 0) -> QVBoxLayout:
    return _filled(QVBoxLayout(), parts, margin, gap)


def _filled(layout: _Box, parts: tuple[_Part, ...], margin: int, gap: int) -> _Box:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(gap)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QWidget):
            layout.addWidget(part)
        else:
            layout.addLayout(part)
    return layout
